import { Injectable } from '@nestjs/common';
import { type Transaction, sql } from '#platform/database';
import { Events, defineEvent } from '#platform/events';

export interface Mail {
  recipient: string;
  subject: string;
  html: string;
  /** Text files, each under 16 MB. */
  attachments?: { filename: string; content: string }[];
}

export const mailQueued = defineEvent<{ mailKey: string }>('mail.queued');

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
    const { recipient, subject, html, attachments = [] } = await compose();
    for (const { filename, content } of attachments)
      await sql`INSERT INTO mail_attachments (mailKey, filename, content) VALUES (${[mailKey, filename, content]})`.run(
        tx,
      );
    await sql`INSERT INTO mails (mailKey, recipient, subject, html) VALUES (${[mailKey, recipient, subject, html]})`.run(
      tx,
    );
    await this.events.record(tx, mailQueued, { mailKey });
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
