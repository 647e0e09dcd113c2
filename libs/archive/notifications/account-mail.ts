import { Injectable } from '@nestjs/common';
import {
  AccountTokens,
  type TokenPurpose,
  User,
  activationRequested,
  passwordChanged,
  passwordResetRequested,
  signUpRepeated,
} from '#archive/users';
import { Site, projectPath } from '#platform/config';
import { Database } from '#platform/database';
import { type BackgroundWork, type EventType, type Listener, listen } from '#platform/events';
import { t } from '#platform/i18n';
import { Outbox } from '#platform/mail';
import { Templates } from '#platform/templates';

interface Letter {
  template: string;
  subject(site: string): string;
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
  ];
  private readonly templates = new Templates(projectPath('libs/archive/notifications/templates'));

  constructor(
    private readonly db: Database,
    private readonly outbox: Outbox,
    private readonly site: Site,
    private readonly tokens: AccountTokens,
  ) {}

  private sendOn(event: EventType<{ userId: number }>, letter: Letter): Listener {
    return listen(event, 'mail', ({ userId }, eventId) => this.send(letter, userId, eventId));
  }

  private send(letter: Letter, userId: number, eventId: number): Promise<void> {
    return this.db.transaction(async (tx) => {
      const user = await tx.findOneBy(User, { id: userId });
      if (!user) return;

      await this.outbox.queue(tx, `event-${eventId}-user-${userId}`, async () => {
        const link = letter.token && (await this.tokens.issue(tx, userId, letter.token));
        const site = { name: this.site.settings.site.name, url: this.site.url };
        const html = this.templates.render(letter.template, { ...link, site, username: user.username });
        return { recipient: user.email, subject: letter.subject(site.name), html: html.toHTML() };
      });
    });
  }
}
