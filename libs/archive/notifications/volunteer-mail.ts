import { Injectable } from '@nestjs/common';
import { AdminTokens, adminLinkRequested } from '#archive/admins';
import { Database, sql } from '#platform/database';
import { type BackgroundWork, listen } from '#platform/events';
import { t } from '#platform/i18n';
import { Outbox } from '#platform/mail';
import { Letters } from './letters.js';

/** The mail that admins get. */
@Injectable()
export class VolunteerMail implements BackgroundWork {
  readonly listeners = [
    listen(adminLinkRequested, 'mail', ({ adminId }, eventId) => this.sendAdminLink(adminId, eventId)),
  ];

  constructor(
    private readonly db: Database,
    private readonly letters: Letters,
    private readonly outbox: Outbox,
    private readonly tokens: AdminTokens,
  ) {}

  private sendAdminLink(adminId: number, eventId: number): Promise<void> {
    const letter = {
      template: 'admin-password',
      subject: (site: string) => t('Choose your admin password for {site}', { site }),
    };
    return this.db.transaction(async (tx) => {
      const admin = await sql`
        SELECT name AS username, email FROM admins WHERE id = ${adminId} AND NOT locked
      `.row<{ username: string; email: string }>(tx);
      if (!admin) return;
      await this.outbox.queue(tx, `event-${eventId}-admin-${adminId}`, async () =>
        this.letters.write(letter, admin, await this.tokens.issue(tx, adminId, 'password')),
      );
    });
  }
}
