import { Controller, Get, Post, Put } from '@nestjs/common';
import { MIN_PASSWORD_LENGTH, PasswordResets } from '#archive/users';
import { t } from '#platform/i18n';
import { Access, Fields, Once, type Page, QueryText, type Reply, page, redirect } from '../http/index.js';
import { PasswordPages } from './password.view.js';

const pages = new PasswordPages('user', '/users/password', MIN_PASSWORD_LENGTH);

@Controller('users/password')
export class PasswordsController {
  constructor(private readonly resets: PasswordResets) {}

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
      await this.resets.request(form.values);
      return redirect('/users/password/sent');
    } catch (error) {
      return pages.request(form.refusedBy(error));
    }
  }

  @Get('sent')
  @Access('anyone')
  sent(): Page {
    const message = t(
      'If that address has an account, we have sent it a link for choosing a new password. We send at most three in twelve hours.',
    );
    return page('accounts/mail-sent', { title: t('Check your email'), mainClass: 'passwords-create', message });
  }

  @Get('edit')
  @Access('anyone')
  async resetForm(@QueryText('reset_password_token') token: string): Promise<Reply> {
    return (await this.resets.isValidLink(token)) ? pages.reset(pages.resetForm.with({ token })) : pages.deadLink();
  }

  @Put()
  @Access('guest')
  @Once()
  async reset(@Fields() fields: URLSearchParams): Promise<Reply> {
    const form = pages.resetForm.read(fields);
    try {
      const changed = await this.resets.complete(form.values.token, form.values);
      return changed
        ? redirect('/users/login', t('Your password has been changed. Log in with the new one.'))
        : pages.deadLink();
    } catch (error) {
      return pages.reset(form.refusedBy(error));
    }
  }
}
