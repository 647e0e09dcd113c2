import { t } from '#platform/i18n';
import { checkbox, text } from '../forms/fields.js';
import { FormDefinition, type FormOf } from '../forms/form.js';
import type { KeptForm } from '../forms/kept-form.js';
import { type Page, page } from '../http/replies.js';

export const loginForm = new FormDefinition({
  login: text('user[login]', () => t('Username or email')),
  password: text('user[password]', () => t('Password')),
  remember: checkbox('user[remember_me]', () => t('Keep me logged in for three months')),
  /** The second step has these two instead. */
  pass: text('pass'),
  code: text('user[code]', () => t('The code from your app, or a backup code')),
});

export interface LoginPurpose {
  returnTo?: string | null;
  /** The visitor came from a members-only work. */
  restricted?: boolean;
  /** They came from a page that traffic.yml keeps for members. */
  membersOnly?: boolean;
  /** A form that they sent while logged out. */
  kept?: KeptForm | null;
}

export function loginPage(form: FormOf<typeof loginForm>, purpose: LoginPurpose, status = form.status): Page {
  return page('accounts/login', { title: t('Log in'), mainClass: 'sessions-new', ...form.view, ...purpose }, status);
}
