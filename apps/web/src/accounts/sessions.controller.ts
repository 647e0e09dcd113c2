import { Controller, Delete, Get, Post } from '@nestjs/common';
import { Logins } from '#archive/users';
import { t, tryAgainIn } from '#platform/i18n';
import { Invalid, TooManyAttempts } from '#platform/rules';
import { keptFormIn, sendAgainPage } from '../forms/kept-form.js';
import { FormTokens } from '../http/form-tokens.js';
import {
  Access,
  CurrentVisit,
  type Reply,
  type Visit,
  WhenReadOnly,
  WhenSuspended,
  page,
  redirect,
} from '../http/index.js';
import { localPath, paths } from '../paths.js';
import { BrowserLogins } from './browser-logins.js';
import { loginForm, loginPage } from './login.view.js';

@Controller()
@WhenSuspended('allowed')
export class SessionsController {
  constructor(
    private readonly browsers: BrowserLogins,
    private readonly logins: Logins,
    private readonly tokens: FormTokens,
  ) {}

  @Get('users/login')
  @Access('anyone')
  form(@CurrentVisit() { member, query, url }: Visit): Reply {
    const membersOnlyPage = /\?members_only=(.*)/.exec(url)?.[1];
    const returnTo = localPath(membersOnlyPage ?? query.get('return_to'));
    if (member) return redirect(returnTo ?? paths.user(member));
    return loginPage(loginForm.with({}), {
      returnTo,
      restricted: query.get('restricted') === 'true',
      membersOnly: Boolean(membersOnlyPage),
    });
  }

  @Post('users/login')
  @Access('guest')
  @WhenReadOnly('allowed')
  async logIn(@CurrentVisit() visit: Visit): Promise<Reply> {
    // One well-known client sends the fields in the query string.
    const fields = new URLSearchParams([...visit.query, ...visit.fields]);
    const form = loginForm.read(fields);
    const purpose = { returnTo: localPath(fields.get('return_to')), kept: keptFormIn(visit.fields) };
    try {
      const { pass, code } = form.values;
      const session = await (pass
        ? this.logins.finishLogIn(pass, code)
        : this.logins.logIn(form.values, visit.clientAddress));
      if (!session) {
        const tooLate = new Invalid({ password: t('That took more than ten minutes. Begin again.') });
        return loginPage(loginForm.with({}).refusedBy(tooLate), purpose);
      }
      if ('pass' in session) return loginPage(loginForm.with(session), purpose).forOneVisitor();
      const cookie = await this.browsers.replace(visit, session.member, session);
      if (purpose.kept)
        return sendAgainPage(
          purpose.kept,
          t('You are logged in again, and nothing has been saved yet.'),
          200,
        ).withCookie(cookie);
      return redirect(purpose.returnTo ?? paths.user(session.member), t('You are logged in.')).withCookie(cookie);
    } catch (error) {
      if (!(error instanceof TooManyAttempts)) return loginPage(form.refusedBy(error), purpose);
      const problem = `${t('There have been too many failed attempts.')} ${tryAgainIn(error.retryAfterSeconds)}`;
      const field = form.values.pass ? 'code' : 'password';
      return loginPage(form.refusedBy(new Invalid({ [field]: problem })), purpose, 429).refusedFor(
        'failed-logins',
        error.retryAfterSeconds,
      );
    }
  }

  /** A link cannot log anyone out, since any page could make a browser follow it. */
  @Get(['users/logout', 'admin/logout'])
  @Access('anyone')
  confirmLogOut(@CurrentVisit() { viewer }: Visit): Reply {
    return viewer ? page('accounts/logout', { title: t('Log out'), mainClass: 'sessions-destroy' }) : redirect('/');
  }

  @Delete(['users/logout', 'admin/logout'])
  @Access('anyone')
  @WhenReadOnly('allowed')
  async logOut(@CurrentVisit() visit: Visit): Promise<Reply> {
    return redirect('/', t('You are logged out.')).withCookie(await this.browsers.end(visit));
  }

  @Post(['users/logout', 'admin/logout'])
  @Access('anyone')
  @WhenReadOnly('allowed')
  logOutByPost(@CurrentVisit() visit: Visit): Promise<Reply> {
    return this.logOut(visit);
  }

  @Get('token_dispenser.json')
  @Access('anyone')
  token(@CurrentVisit() visit: Visit): { token: string } {
    return { token: this.tokens.of(visit) };
  }
}
