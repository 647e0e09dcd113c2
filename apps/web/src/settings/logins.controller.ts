import { Controller, Delete, Get } from '@nestjs/common';
import { type Member, Sessions } from '#archive/users';
import { dayText, t } from '#platform/i18n';
import { type Row, rowsView } from '../lists/rows.view.js';
import { SESSION_COOKIE } from '../http/cookies.js';
import {
  Access,
  CurrentVisit,
  OwnAccount,
  type Reply,
  type Visit,
  WhenSuspended,
  page,
  redirect,
} from '../http/index.js';
import { paths } from '../paths.js';
import { settingsLinks } from './settings.view.js';

const MAX_SHOWN = 50;

@Controller('users/:username/logins')
@WhenSuspended('allowed')
export class LoginsController {
  constructor(private readonly sessions: Sessions) {}

  @Get()
  @Access('member')
  async index(@OwnAccount() member: Member, @CurrentVisit() { cookies }: Visit): Promise<Reply> {
    const logins = await this.sessions.of(member, cookies[SESSION_COOKIE]!, MAX_SHOWN);
    const rows = logins.map(({ isThis, expiresAt }): Row => ({
      title: isThis ? t('This browser') : t('Another browser'),
      hint: [t('Until {date}', { date: dayText(expiresAt) })],
    }));
    const ending = { label: t('Log out everywhere else'), action: paths.userPage(member, 'logins'), method: 'delete' };
    return page('lists/page', {
      title: t('Where you are logged in'),
      mainClass: 'users-logins dashboard',
      dashboard: settingsLinks(member, 'logins'),
      intro: [
        t('We do not record devices or places. If you think that someone else has got in, change your password.'),
      ],
      links: [{ label: t('See the programs that have a token'), path: paths.userPage(member, 'tokens') }],
      buttons: logins.length > 1 && [ending],
      rows: rowsView(rows),
    });
  }

  @Delete()
  @Access('member')
  async endOthers(@OwnAccount() member: Member, @CurrentVisit() { cookies }: Visit): Promise<Reply> {
    await this.sessions.endOthers(member, cookies[SESSION_COOKIE]!);
    return redirect(paths.userPage(member, 'logins'), t('You are logged out everywhere else.'));
  }
}
