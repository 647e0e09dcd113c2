import { mkdir, rename, writeFile } from 'node:fs/promises';
import { isIP } from 'node:net';
import { Injectable } from '@nestjs/common';
import { htmlToText } from 'html-to-text';
import { type SendMailOptions, createTransport } from 'nodemailer';
import { Site } from '#platform/config';
import { Database, deleteInBatches, sql } from '#platform/database';
import { type BackgroundWork, listen } from '#platform/events';
import { log } from '#platform/logging';
import { type Mail, mailQueued } from './outbox.js';

/** The enhanced status codes of RFC 3463 for a recipient's address that is wrong or gone. */
const NO_SUCH_MAILBOX = /^5\d\d[ -]5\.1\.(?:[1236]|10)\b/;

type QueuedMail = Mail & { id: number; createdAt: Date };

/** Hands queued mail to the SMTP server, or writes it to the data folder when there is none. */
@Injectable()
export class MailDelivery implements BackgroundWork {
  readonly listeners = [listen(mailQueued, 'mail', ({ mailKey }) => this.deliver(mailKey))];
  readonly schedules = [{ name: 'forget sent mail', everyMilliseconds: 3_600_000, run: () => this.forgetSent() }];

  constructor(
    private readonly db: Database,
    private readonly site: Site,
  ) {}

  private async deliver(mailKey: string): Promise<void> {
    const mail = await sql`
      SELECT id, recipient, subject, html, createdAt FROM mails WHERE mailKey = ${mailKey} AND doneAt IS NULL
    `.row<QueuedMail>(this.db.read);
    if (!mail) return;
    mail.attachments =
      await sql`SELECT filename, content FROM mail_attachments WHERE mailKey = ${mailKey} ORDER BY id`.rows(
        this.db.read,
      );

    const { smtp } = this.site.settings.mail;
    await (smtp ? this.send(mail, smtp) : this.writeToFolder(mail));
    // The key stays for a while to stop a repeat. The address and the links in the text go at once.
    await this.db.transaction(async (tx) => {
      await sql`UPDATE mails SET doneAt = NOW(), recipient = '', subject = '', html = '' WHERE id = ${mail.id}`.run(tx);
      await sql`DELETE FROM mail_attachments WHERE mailKey = ${mailKey}`.run(tx);
    });
  }

  private async send(mail: QueuedMail, smtp: string): Promise<void> {
    try {
      await createTransport(smtp).sendMail(this.messageFor(mail));
    } catch (err) {
      // Anything but a bad address may be our own fault, such as "relaying denied", and is tried again.
      const { command, response = '' } = err as { command?: string; response?: string };
      if (command !== 'RCPT TO' || !NO_SUCH_MAILBOX.test(response)) throw err;
      log.warn('The mail server refused a recipient');
    }
  }

  private async writeToFolder(mail: QueuedMail): Promise<void> {
    const { message } = await createTransport({ streamTransport: true, buffer: true }).sendMail(this.messageFor(mail));
    const file = this.site.folder.path('mail', `${mail.createdAt.toISOString().replace(/\D|\.000/g, '')}-${mail.id}`);
    await mkdir(this.site.folder.path('mail'), { recursive: true, mode: 0o700 });
    await writeFile(`${file}.part`, message);
    await rename(`${file}.part`, `${file}.eml`);
  }

  private messageFor({ recipient, subject, html, attachments }: QueuedMail): SendMailOptions {
    const { hostname } = new URL(this.site.url);
    const address = this.site.settings.mail.from ?? `no-reply@${isIP(hostname) ? 'localhost' : hostname}`;
    return {
      from: { name: this.site.settings.site.name, address },
      to: { name: '', address: recipient },
      subject,
      html,
      attachments,
      text: htmlToText(html, {
        wordwrap: 72,
        selectors: [{ selector: 'a', options: { hideLinkHrefIfSameAsText: true } }],
      }),
      headers: { 'Auto-Submitted': 'auto-generated' },
    };
  }

  private forgetSent(): Promise<void> {
    return deleteInBatches(this.db, sql`DELETE FROM mails WHERE doneAt < NOW() - INTERVAL 2 DAY`);
  }
}
