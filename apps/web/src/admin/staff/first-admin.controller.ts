import { Controller, Get, Post } from '@nestjs/common';
import { AdminAccounts, MIN_ADMIN_PASSWORD_LENGTH } from '#archive/admins';
import { t } from '#platform/i18n';
import { text } from '../../forms/fields.js';
import { FormDefinition, type FormOf } from '../../forms/form.js';
import { type FormParts, attempt, laidOut } from '../../forms/laid-out.js';
import { Access, Fields, Once, Page, QueryText, type Reply, page, redirect } from '../../http/index.js';

const firstForm = new FormDefinition({
  token: text('token'),
  name: text('admin[login]', () => t('Name')),
  email: text('admin[email]', () => t('Email address')),
  password: text('admin[password]', () => t('Password')),
  passwordConfirmation: text('admin[password_confirmation]', () => t('Password again')),
});

/** For the link that a site with no admin prints when it starts. */
@Controller('admin/first')
export class FirstAdminController {
  constructor(private readonly admins: AdminAccounts) {}

  @Get()
  @Access('anyone')
  async form(@QueryText('token') token: string): Promise<Page> {
    await this.admins.checkFirstAdminToken(token);
    return firstPage(firstForm.with({ token }));
  }

  @Post()
  @Access('guest')
  @Once()
  create(@Fields() fields: URLSearchParams): Promise<Reply> {
    const form = firstForm.read(fields);
    const create = async (): Promise<Reply> => {
      await this.admins.createFirst(form.values.token, form.values);
      return redirect('/admin/login', t('The account is made. Log in with it.'));
    };
    return attempt(form, create, firstPage);
  }
}

function firstPage(form: FormOf<typeof firstForm>): Page {
  const controls: FormParts['controls'] = {
    token: { as: 'hidden-field' },
    name: { autocomplete: 'username', required: true, hint: t('Only other admins see it.') },
    email: { type: 'email', required: true },
    password: {
      as: 'password-field',
      autocomplete: 'new-password',
      hint: t('At least {min} characters.', { min: MIN_ADMIN_PASSWORD_LENGTH }),
    },
    passwordConfirmation: { as: 'password-field', autocomplete: 'new-password' },
  };
  const view = {
    title: t('Make the first admin'),
    mainClass: 'admins-new',
    isNarrow: true,
    intro: [
      t('This account may do everything, and can add other admins. To post works, make a member’s account as well.'),
    ],
    form: laidOut({ form, controls, action: '/admin/first', button: t('Make the account') }),
  };
  return page('forms/page', view, form.status);
}
