import { Controller, Get, Post } from '@nestjs/common';
import { AdminLogins, type AdminSession } from '#archive/admins';
import { type Viewer, asAdmin } from '#archive/users';
import { t } from '#platform/i18n';
import { BrowserLogins } from '../accounts/browser-logins.js';
import { text } from '../forms/fields.js';
import { FormDefinition, type FormOf } from '../forms/form.js';
import { type FormParts, attempt, laidOut } from '../forms/laid-out.js';
import {
  Access,
  CurrentViewer,
  CurrentVisit,
  type Page,
  QueryText,
  type Reply,
  type Visit,
  WhenReadOnly,
  page,
  redirect,
  redirectWithError,
} from '../http/index.js';
import { localPath } from '../paths.js';

const loginForm = new FormDefinition({
  login: text('admin[login]', () => t('Admin name or email')),
  password: text('admin[password]', () => t('Password')),
  returnTo: text('return_to'),
});

const codeForm = new FormDefinition({
  token: text('token'),
  returnTo: text('return_to'),
  code: text('admin[code]', () => t('The code from your app, or a backup code')),
});

@Controller('admin/login')
export class AdminSessionsController {
  constructor(
    private readonly browsers: BrowserLogins,
    private readonly logins: AdminLogins,
  ) {}

  @Get()
  @Access('anyone')
  form(@CurrentViewer() viewer: Viewer, @QueryText('return_to') returnTo: string): Reply {
    return asAdmin(viewer) ? redirect('/admin') : loginPage(loginForm.with({ returnTo }));
  }

  @Post()
  @Access('guest')
  @WhenReadOnly('allowed')
  async logIn(@CurrentVisit() visit: Visit): Promise<Reply> {
    const form = loginForm.read(visit.fields);
    try {
      const session = await this.logins.logIn(form.values, visit.clientAddress);
      return session.needsCode
        ? codePage(codeForm.with({ token: session.token, returnTo: form.values.returnTo }))
        : await this.enter(visit, session);
    } catch (error) {
      return loginPage(form.refusedBy(error));
    }
  }

  @Post('code')
  @Access('guest')
  @WhenReadOnly('allowed')
  finish(@CurrentVisit() visit: Visit): Promise<Reply> {
    const form = codeForm.read(visit.fields);
    const finish = async (): Promise<Reply> => {
      const session = await this.logins.finishLogIn(form.values.token, form.values.code);
      return session
        ? this.enter(visit, session)
        : redirectWithError('/admin/login', t('That took more than ten minutes. Begin again.'));
    };
    return attempt(form, finish, codePage);
  }

  private async enter(visit: Visit, session: AdminSession): Promise<Reply> {
    return redirect(localPath(visit.fields.get('return_to')) ?? '/admin', t('You are logged in.')).withCookie(
      await this.browsers.replace(visit, null, session),
    );
  }
}

function codePage(form: FormOf<typeof codeForm>): Page {
  const controls: FormParts['controls'] = {
    token: { as: 'hidden-field' },
    returnTo: { as: 'hidden-field' },
    code: { autocomplete: 'one-time-code', required: true, value: '' },
  };
  const view = { title: t('One more step'), mainClass: 'admin-sessions-code', isNarrow: true };
  return page(
    'forms/page',
    { ...view, form: laidOut({ form, controls, action: '/admin/login/code', button: t('Log in') }) },
    form.status,
  );
}

function loginPage(form: FormOf<typeof loginForm>): Page {
  return page('admin/login', { title: t('Admin login'), mainClass: 'admin-sessions-new', ...form.view }, form.status);
}
