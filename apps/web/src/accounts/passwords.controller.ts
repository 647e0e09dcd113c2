import { Controller, Get, Post, Put } from '@nestjs/common';
import { MIN_PASSWORD_LENGTH, PasswordResets } from '#archive/users';
import { t } from '#platform/i18n';
import { text } from '../forms/fields.js';
import { FormDefinition, type FormOf } from '../forms/form.js';
import { Access, Fields, Once, type Page, QueryText, Redirect, type Reply, page, redirect } from '../http/index.js';

const requestForm = new FormDefinition({ email: text('user[email]', () => t('Email address')) });

const resetForm = new FormDefinition({
  token: text('user[reset_password_token]'),
  password: text('user[password]', () => t('New password')),
  passwordConfirmation: text('user[password_confirmation]', () => t('New password again')),
});

@Controller('users/password')
export class PasswordsController {
  constructor(private readonly resets: PasswordResets) {}

  @Get('new')
  @Access('anyone')
  requestForm(): Page {
    return requestPage(requestForm.with({}));
  }

  @Post()
  @Access('guest')
  async request(@Fields() fields: URLSearchParams): Promise<Reply> {
    const form = requestForm.read(fields);
    try {
      await this.resets.request(form.values);
      return redirect('/users/password/sent');
    } catch (error) {
      return requestPage(form.refusedBy(error));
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
    return (await this.resets.isValidLink(token)) ? resetPage(resetForm.with({ token })) : deadLink();
  }

  @Put()
  @Access('guest')
  @Once()
  async reset(@Fields() fields: URLSearchParams): Promise<Reply> {
    const form = resetForm.read(fields);
    try {
      const changed = await this.resets.complete(form.values.token, form.values);
      return changed
        ? redirect('/users/login', t('Your password has been changed. Log in with the new one.'))
        : deadLink();
    } catch (error) {
      return resetPage(form.refusedBy(error));
    }
  }
}

function requestPage(form: FormOf<typeof requestForm>): Page {
  return page(
    'accounts/password-request',
    { title: t('Reset your password'), mainClass: 'passwords-new', ...form.view },
    form.status,
  );
}

function resetPage(form: FormOf<typeof resetForm>): Page {
  const view = {
    title: t('Choose a new password'),
    mainClass: 'passwords-edit',
    ...form.view,
    minPassword: MIN_PASSWORD_LENGTH,
  };
  return page('accounts/password-reset', view, form.status);
}

function deadLink(): Redirect {
  return new Redirect('/users/password/new', {
    kind: 'error',
    text: t('That link has been used already, or has expired. You can ask for another here.'),
  });
}
