import { Injectable } from '@nestjs/common';
import { SiteSettings } from '#archive/settings';
import {
  AccountTokens,
  type TokenPurpose,
  activationRequested,
  emailChangeRequested,
  usernameChanged,
  passwordChanged,
  passwordResetRequested,
  signUpRepeated,
  twoStepsTurnedOff,
  twoStepsTurnedOn,
} from '#archive/users';
import { Database, sql } from '#platform/database';
import { type BackgroundWork, type EventType, type Listener, listen } from '#platform/events';
import { t } from '#platform/i18n';
import { Outbox } from '#platform/mail';
import { type Letter, Letters } from './letters.js';
import { recipientOf, recipientsWhere } from './recipients.js';

interface AccountLetter extends Letter {
  /** The link in the mail carries a new token for this. */
  token?: TokenPurpose;
}

/** The mail that an account's holder gets about the account. */
@Injectable()
export class AccountMail implements BackgroundWork {
  readonly listeners = [
    this.sendOn(activationRequested, {
      template: 'activation',
      token: 'activation',
      subject: (site) => t('Activate your account on {site}', { site }),
    }),
    this.sendOn(signUpRepeated, {
      template: 'sign-up-repeated',
      subject: (site) => t('You already have an account on {site}', { site }),
    }),
    this.sendOn(passwordResetRequested, {
      template: 'password-reset',
      token: 'reset',
      subject: (site) => t('Reset your password on {site}', { site }),
    }),
    this.sendOn(passwordChanged, {
      template: 'password-changed',
      subject: (site) => t('Your password on {site} has changed', { site }),
    }),
    this.sendOn(twoStepsTurnedOn, {
      template: 'two-steps-on',
      subject: (site) => t('Two-step login is on for your account on {site}', { site }),
    }),
    this.sendOn(twoStepsTurnedOff, {
      template: 'two-steps-off',
      subject: (site) => t('Two-step login is off for your account on {site}', { site }),
    }),
    this.sendOn(usernameChanged, {
      template: 'username-changed',
      subject: (site) => t('Your username on {site} has changed', { site }),
    }),
    listen(emailChangeRequested, 'mail', ({ userId }, eventId) => this.sendEmailChange(userId, eventId)),
  ];

  constructor(
    private readonly db: Database,
    private readonly letters: Letters,
    private readonly outbox: Outbox,
    private readonly settings: SiteSettings,
    private readonly tokens: AccountTokens,
  ) {}

  private sendOn(event: EventType<{ userId: number }>, letter: AccountLetter): Listener {
    return listen(event, 'mail', ({ userId }, eventId) => this.send(letter, userId, eventId));
  }

  private send(letter: AccountLetter, userId: number, eventId: number): Promise<void> {
    return this.db.transaction(async (tx) => {
      const user = await recipientOf(tx, userId);
      if (!user) return;

      await this.outbox.queue(tx, `event-${eventId}-user-${userId}`, async () => {
        const daysToActivate = (await this.settings.read(tx)).weeksToActivate * 7;
        const days = letter.token === 'activation' ? daysToActivate : undefined;
        const link = letter.token && (await this.tokens.issue(tx, userId, letter.token, days));
        return this.letters.write(letter, user, { ...link, daysToActivate });
      });
    });
  }

  /** The old address is told. The new one gets the link, unless it has an account already. */
  private sendEmailChange(userId: number, eventId: number): Promise<void> {
    const subject = (site: string): string => t('A change of email address on {site}', { site });
    return this.db.transaction(async (tx) => {
      const user = await recipientOf(tx, userId);
      const newEmail = user?.newEmail;
      if (!newEmail) return;
      await this.outbox.queue(tx, `event-${eventId}-old-address`, () =>
        this.letters.write({ template: 'email-change-notice', subject }, user, { newEmail }),
      );
      await this.outbox.queue(tx, `event-${eventId}-new-address`, async () => {
        // Either way there is a token, whose expiry ends the request.
        const link = await this.tokens.issue(tx, userId, 'email');
        const [holder] = await recipientsWhere(tx, sql`u.email = ${newEmail}`);
        return holder
          ? this.letters.write({ template: 'email-taken', subject }, holder)
          : this.letters.write({ template: 'email-change', subject }, { ...user, email: newEmail }, link);
      });
    });
  }
}
