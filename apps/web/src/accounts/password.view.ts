import { t } from '#platform/i18n';
import { type Field, text } from '../forms/fields.js';
import { type Form, FormDefinition } from '../forms/form.js';
import { type Page, Redirect, page } from '../http/index.js';

type RequestFields = Record<'email', Field<string>>;
type ResetFields = Record<'token' | 'password' | 'passwordConfirmation', Field<string>>;

/** The pages for a forgotten password. Members and admins each have their own, at `action`. */
export class PasswordPages {
  readonly requestForm: FormDefinition<RequestFields>;
  readonly resetForm: FormDefinition<ResetFields>;

  constructor(
    account: 'user' | 'admin',
    private readonly action: string,
    private readonly minPassword: number,
  ) {
    this.requestForm = new FormDefinition({ email: text(`${account}[email]`, () => t('Email address')) });
    this.resetForm = new FormDefinition({
      token: text(`${account}[reset_password_token]`),
      password: text(`${account}[password]`, () => t('New password')),
      passwordConfirmation: text(`${account}[password_confirmation]`, () => t('New password again')),
    });
  }

  request(form: Form<RequestFields>): Page {
    const view = { title: t('Reset your password'), mainClass: 'passwords-new', action: this.action };
    return page('accounts/password-request', { ...view, ...form.view }, form.status);
  }

  reset(form: Form<ResetFields>): Page {
    const view = {
      title: t('Choose a new password'),
      mainClass: 'passwords-edit',
      action: this.action,
      minPassword: this.minPassword,
    };
    return page('accounts/password-reset', { ...view, ...form.view }, form.status);
  }

  deadLink(): Redirect {
    const text = t('That link has been used already, or has expired. You can ask for another here.');
    return new Redirect(`${this.action}/new`, { kind: 'error', text });
  }
}
