import { Controller, Get, Post } from '@nestjs/common';
import { AdminLogins } from '#archive/admins';
import { type Viewer, asAdmin } from '#archive/users';
import { t } from '#platform/i18n';
import { BrowserLogins } from '../accounts/browser-logins.js';
import { text } from '../forms/fields.js';
import { FormDefinition, type FormOf } from '../forms/form.js';
import {
  Access,
  CurrentViewer,
  CurrentVisit,
  type Page,
  type Reply,
  type Visit,
  WhenReadOnly,
  page,
  redirect,
} from '../http/index.js';

const loginForm = new FormDefinition({
  login: text('admin[login]', () => t('Admin name or email')),
  password: text('admin[password]', () => t('Password')),
});

@Controller('admin/login')
export class AdminSessionsController {
  constructor(
    private readonly browsers: BrowserLogins,
    private readonly logins: AdminLogins,
  ) {}

  @Get()
  @Access('anyone')
  form(@CurrentViewer() viewer: Viewer): Reply {
    return asAdmin(viewer) ? redirect('/admin') : loginPage(loginForm.with({}));
  }

  @Post()
  @Access('guest')
  @WhenReadOnly('allowed')
  async logIn(@CurrentVisit() visit: Visit): Promise<Reply> {
    const form = loginForm.read(visit.fields);
    try {
      const session = await this.logins.logIn(form.values, visit.clientAddress);
      return redirect('/admin', t('You are logged in.')).withCookie(await this.browsers.replace(visit, null, session));
    } catch (error) {
      return loginPage(form.refusedBy(error));
    }
  }
}

function loginPage(form: FormOf<typeof loginForm>): Page {
  return page('admin/login', { title: t('Admin login'), mainClass: 'admin-sessions-new', ...form.view }, form.status);
}
