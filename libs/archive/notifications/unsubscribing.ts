import { Injectable } from '@nestjs/common';
import { SavedSearches, Subscriptions } from '#archive/subscriptions';
import { Preferences, type SwitchName } from '#archive/users';
import { Site } from '#platform/config';
import { Signatures } from '#platform/credentials';
import { Database, sql } from '#platform/database';
import { t } from '#platform/i18n';
import { Invalid } from '#platform/rules';

const PURPOSE = 'unsubscribe';

/** One kind of mail to one person. */
export type MailStream =
  | { kind: 'preference'; userId: number; name: SwitchName }
  | { kind: 'subscription' | 'search'; userId: number; id: number; name: string }
  | { kind: 'guest'; mark: string };

/** The link in a mail that stops more like it. It needs no login, never expires, and can do nothing else. */
@Injectable()
export class Unsubscribing {
  constructor(
    private readonly db: Database,
    private readonly preferences: Preferences,
    private readonly searches: SavedSearches,
    private readonly signatures: Signatures,
    private readonly site: Site,
    private readonly subscriptions: Subscriptions,
  ) {}

  urlFor(whole: MailStream): string {
    // A header's line is limited to 998 characters.
    const stream = 'id' in whole ? { ...whole, name: Array.from(whole.name).slice(0, 80).join('') } : whole;
    return `${this.site.url}/unsubscribe?token=${this.signatures.sign(PURPOSE, Buffer.from(JSON.stringify(stream)).toString('base64url'))}`;
  }

  streamOf(token: string): MailStream {
    const value = this.signatures.verify(PURPOSE, token.trim());
    if (!value)
      throw new Invalid({ token: t('This link is not whole. Copy all of it from the email, and try again.') });
    return JSON.parse(Buffer.from(value, 'base64url').toString()) as MailStream;
  }

  async stop(stream: MailStream): Promise<void> {
    if (stream.kind === 'guest')
      await this.db.transaction((tx) =>
        sql`INSERT IGNORE INTO guest_mail_refusals (mark) VALUES (UNHEX(${stream.mark}))`.run(tx),
      );
    else if (stream.kind === 'preference')
      await this.db.transaction((tx) => this.preferences.write(tx, stream.userId, { [stream.name]: false }));
    else if (stream.kind === 'search') await this.searches.setMailed(stream.userId, stream.id, false);
    else await this.subscriptions.unsubscribe(stream.userId, [stream.id]);
  }

  /** Null if mail to that address has been stopped. Only its hash is kept for that. */
  async streamToGuest(address: string): Promise<MailStream | null> {
    const mark = this.signatures.markOf('guest mail', address.toLowerCase());
    const isStopped = await sql`SELECT 1 FROM guest_mail_refusals WHERE mark = ${mark}`.row(this.db.read);
    return isStopped ? null : { kind: 'guest', mark: mark.toString('hex') };
  }
}
