import { Controller, Get, Post, Put } from '@nestjs/common';
import { AdminAccounts, AdminTokens, MIN_ADMIN_PASSWORD_LENGTH } from '#archive/admins';
import { t } from '#platform/i18n';
import { PasswordPages } from '../accounts/password.view.js';
import { Access, Fields, Once, type Page, QueryText, type Reply, redirect } from '../http/index.js';

const pages = new PasswordPages('admin', '/admin/password', MIN_ADMIN_PASSWORD_LENGTH);

@Controller('admin/password')
export class AdminPasswordsController {
  constructor(
    private readonly accounts: AdminAccounts,
    private readonly tokens: AdminTokens,
  ) {}

  @Get('new')
  @Access('anyone')
  requestForm(): Page {
    return pages.request(pages.requestForm.with({}));
  }

  @Post()
  @Access('guest')
  async request(@Fields() fields: URLSearchParams): Promise<Reply> {
    const form = pages.requestForm.read(fields);
    try {
      await this.accounts.requestLink(form.values);
      return redirect(
        '/admin/login',
        t('If that address is an admin’s, we have sent it a link for choosing a new password.'),
      );
    } catch (error) {
      return pages.request(form.refusedBy(error));
    }
  }

  @Get('edit')
  @Access('anyone')
  async resetForm(@QueryText('reset_password_token') token: string): Promise<Reply> {
    return (await this.tokens.holderOf(token, 'password'))
      ? pages.reset(pages.resetForm.with({ token }))
      : pages.deadLink();
  }

  @Put()
  @Access('guest')
  @Once()
  async reset(@Fields() fields: URLSearchParams): Promise<Reply> {
    const form = pages.resetForm.read(fields);
    try {
      if (!(await this.accounts.setPassword(form.values.token, form.values))) return pages.deadLink();
      return redirect('/admin/login', t('Your password has been changed. Log in with the new one.'));
    } catch (error) {
      return pages.reset(form.refusedBy(error));
    }
  }
}
