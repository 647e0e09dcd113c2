import { Injectable } from '@nestjs/common';
import { type Transaction, sql } from '#platform/database';
import { Events, defineEvent } from '#platform/events';
import type { Mail, MailKind } from './mail.js';

export const mailWithdrawn = defineEvent<{ mailKey: string }>('mail.withdrawn');

/** A mail is a row here until a mail server has accepted it. */
@Injectable()
export class Outbox {
  constructor(private readonly events: Events) {}

  /**
   * `mailKey` names this one mail, such as by the event that caused it. If it has been queued before, `compose` is not
   * called, so a listener that runs twice sends once.
   */
  async queue(tx: Transaction, mailKey: string, compose: () => Promise<Mail> | Mail): Promise<void> {
    if (await sql`SELECT 1 FROM mails WHERE mailKey = ${mailKey}`.row(tx)) return;
    const { recipient, subject, html, attachments = [], unsubscribeUrl = null } = await compose();
    for (const { filename, content } of attachments)
      await sql`INSERT INTO mail_attachments (mailKey, filename, content) VALUES (${[mailKey, filename, content]})`.run(
        tx,
      );
    await sql`
      INSERT INTO mails (mailKey, recipient, subject, html, unsubscribeUrl)
      VALUES (${[mailKey, recipient, subject, html, unsubscribeUrl]})`.run(tx);
  }

  /** Queues mails that are written when their turn comes. A key that has been queued before is passed over. */
  async promise<Payload>(
    tx: Transaction,
    kind: MailKind<Payload>,
    mails: { key: string; payload: Payload }[],
  ): Promise<void> {
    const rows = mails.map(({ key, payload }) => [
      `${kind.name}-${key}`,
      kind.name,
      kind.lane,
      JSON.stringify(payload),
      '',
      '',
      '',
    ]);
    if (rows.length > 0)
      await sql`INSERT IGNORE INTO mails (mailKey, kind, lane, payload, recipient, subject, html) VALUES ${rows}`.run(
        tx,
      );
  }

  /** Drops the unsent mails whose keys begin so. Whoever wrote one can listen, and write it again. */
  async withdraw(tx: Transaction, keyPrefix: string): Promise<void> {
    const waiting =
      await sql`DELETE FROM mails WHERE mailKey LIKE ${`${keyPrefix}%`} AND doneAt IS NULL RETURNING mailKey`.rows<{
        mailKey: string;
      }>(tx);
    for (const { mailKey } of waiting) await this.events.record(tx, mailWithdrawn, { mailKey });
  }
}
