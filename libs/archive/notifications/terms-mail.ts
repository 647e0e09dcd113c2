import { Injectable } from '@nestjs/common';
import { termsChanged } from '#archive/site';
import { Database, sql } from '#platform/database';
import { type BackgroundWork, Events, listen } from '#platform/events';
import { t } from '#platform/i18n';
import { type Mail, Outbox, defineMail, writes } from '#platform/mail';
import { Letters } from './letters.js';
import { recipientOf } from './recipients.js';

const MEMBERS_AT_A_TIME = 500;

const termsMail = defineMail<{ userId: number }>('terms', 'bulk');

/** Tells every member that the terms have changed. */
@Injectable()
export class TermsMail implements BackgroundWork {
  readonly listeners = [listen(termsChanged, 'mail-bulk', (change, eventId) => this.tellSome(change, eventId))];
  readonly writers = [writes(termsMail, ({ userId }) => this.write(userId))];

  constructor(
    private readonly db: Database,
    private readonly events: Events,
    private readonly letters: Letters,
    private readonly outbox: Outbox,
  ) {}

  private async tellSome({ edits, afterId }: { edits: number; afterId: number }, eventId: number): Promise<void> {
    const ids = await sql`
      SELECT id FROM users WHERE id > ${afterId} AND activatedAt IS NOT NULL AND passwordHash <> '' AND NOT banned ORDER BY id LIMIT ${MEMBERS_AT_A_TIME}`.ids(
      this.db.read,
    );
    await this.db.transaction((tx) =>
      this.outbox.promise(
        tx,
        termsMail,
        ids.map((userId) => ({ key: `${edits}-${userId}`, payload: { userId } })),
      ),
    );
    if (ids.length === MEMBERS_AT_A_TIME)
      await this.events.continueWith(eventId, termsChanged, { edits, afterId: ids.at(-1)! });
  }

  private async write(userId: number): Promise<Mail | null> {
    const member = await recipientOf(this.db.read, userId);
    if (!member) return null;
    return this.letters.notice(member, (site) => ({
      subject: t('The terms of {site} have changed', { site }),
      paragraphs: [t('You will be asked to accept them at your next visit. You can read them here:')],
      path: '/tos',
    }));
  }
}
