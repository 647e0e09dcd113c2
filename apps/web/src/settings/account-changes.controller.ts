import { Controller, Get, Post } from '@nestjs/common';
import { AccountChanges, DAYS_BETWEEN_RENAMES, MIN_PASSWORD_LENGTH, type Member } from '#archive/users';
import type { Proof } from '#archive/admins';
import { t } from '#platform/i18n';
import { BrowserLogins } from '../accounts/browser-logins.js';
import { text } from '../forms/fields.js';
import { FormDefinition, type FormOf, type FormView } from '../forms/form.js';
import {
  Access,
  CurrentVisit,
  Fields,
  Once,
  OwnAccount,
  type Page,
  QueryText,
  type Reply,
  type Visit,
  WhenSuspended,
  page,
  redirect,
  redirectWithError,
} from '../http/index.js';
import { paths } from '../paths.js';
import { settingsLinks } from './settings.view.js';

export const currentPassword = text('password_check', () => t('Your present password'));

export function proofOf({ fields, clientAddress }: Visit): Proof {
  return { currentPassword: currentPassword.read(fields) ?? '', clientAddress };
}

const usernameForm = new FormDefinition({ username: text('new_login', () => t('New username')), currentPassword });
const emailForm = new FormDefinition({
  email: text('new_email', () => t('New address')),
  emailConfirmation: text('email_confirmation', () => t('New address, again')),
  currentPassword,
});
const passwordForm = new FormDefinition({
  password: text('password', () => t('New password')),
  passwordConfirmation: text('password_confirmation', () => t('New password, again')),
  currentPassword,
});

@Controller('users')
export class AccountChangesController {
  constructor(
    private readonly accounts: AccountChanges,
    private readonly logins: BrowserLogins,
  ) {}

  @Get(':username/change_username')
  @Access('member')
  username(@OwnAccount() member: Member): Page {
    return usernamePage(member, usernameForm.with({}));
  }

  @Post(':username/changed_username')
  @Access('member')
  async rename(@OwnAccount() member: Member, @CurrentVisit() visit: Visit): Promise<Reply> {
    const form = usernameForm.read(visit.fields);
    try {
      const renamed = await this.accounts.rename(member, form.values, proofOf(visit));
      return redirect(paths.user(renamed), t('Your username is now {name}.', { name: renamed.username }));
    } catch (error) {
      return usernamePage(member, form.refusedBy(error));
    }
  }

  @Get(':username/change_email')
  @Access('member')
  email(@OwnAccount() member: Member): Promise<Page> {
    return this.emailPage(member, emailForm.with({}));
  }

  @Post(':username/changed_email')
  @WhenSuspended('allowed')
  @Access('member')
  @Once()
  async requestEmail(@OwnAccount() member: Member, @CurrentVisit() visit: Visit): Promise<Reply> {
    const form = emailForm.read(visit.fields);
    try {
      await this.accounts.requestNewEmail(member, form.values, proofOf(visit));
      return redirect(
        paths.userPage(member, 'change_email'),
        t('We have written to the new address. Follow the link in that email to finish.'),
      );
    } catch (error) {
      return this.emailPage(member, form.refusedBy(error));
    }
  }

  /** It takes a click, since mail programs open links by themselves. */
  @Get('email/confirm')
  @Access('anyone')
  async confirmation(@QueryText('token') token: string): Promise<Reply> {
    if (!(await this.accounts.isAwaited(token))) return deadLink();
    return page('settings/confirm-email', {
      title: t('Confirm your new address'),
      mainClass: 'users-confirm_email',
      token,
    });
  }

  @Post('email/confirm')
  @Access('guest')
  @Once()
  async confirm(@Fields() fields: URLSearchParams): Promise<Reply> {
    return (await this.accounts.confirmNewEmail(fields.get('token') ?? ''))
      ? redirect('/', t('Your email address has been changed.'))
      : deadLink();
  }

  @Get(':username/change_password')
  @Access('member')
  password(@OwnAccount() member: Member): Page {
    return passwordPage(member, passwordForm.with({}));
  }

  @Post(':username/changed_password')
  @WhenSuspended('allowed')
  @Access('member')
  async changePassword(@OwnAccount() member: Member, @CurrentVisit() visit: Visit): Promise<Reply> {
    const form = passwordForm.read(visit.fields);
    try {
      await this.accounts.changePassword(member, form.values, proofOf(visit));
      return redirect('/users/login', t('Your password has been changed. Log in with the new one.')).withCookie(
        await this.logins.end(visit),
      );
    } catch (error) {
      return passwordPage(member, form.refusedBy(error));
    }
  }

  private async emailPage(member: Member, form: FormOf<typeof emailForm>): Promise<Page> {
    const { email, newEmail } = await this.accounts.addressesOf(member);
    const waiting = newEmail ? [t('A change to {newEmail} is waiting for its link to be followed.', { newEmail })] : [];
    return changePage(member, 'email', form, t('Change email address'), [
      t('Your address is {email}.', { email }),
      ...waiting,
    ]);
  }
}

function deadLink(): Reply {
  return redirectWithError(
    '/',
    t('That link has been used or has expired, or the address now belongs to another account.'),
  );
}

function usernamePage(member: Member, form: FormOf<typeof usernameForm>): Page {
  return changePage(member, 'username', form, t('Change username'), [
    t(
      'The pseud with your username is renamed too. Links to your works go on working, and links to your own pages do not.',
    ),
    t('You can do this once in {days} days, and someone else may take the old name.', { days: DAYS_BETWEEN_RENAMES }),
  ]);
}

function passwordPage(member: Member, form: FormOf<typeof passwordForm>): Page {
  return changePage(member, 'password', form, t('Change password'), [t('This logs you out everywhere.')]);
}

function changePage(
  member: Member,
  what: string,
  form: { view: FormView; status: number },
  title: string,
  explanation: string[],
): Page {
  const view = {
    title,
    explanation,
    mainClass: `users-change_${what} dashboard`,
    dashboard: settingsLinks(member, `change_${what}`),
    action: paths.userPage(member, `changed_${what}`),
    minPassword: MIN_PASSWORD_LENGTH,
  };
  return page('settings/account-change', { ...view, ...form.view }, form.status);
}
