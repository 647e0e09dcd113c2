import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { ActivityLog, type Admin, demand } from '#archive/admins';
import { email } from '#platform/credentials';
import { Database, type Stretch, ifGiven, literally, sql, stretchOfRows } from '#platform/database';
import { validate } from '#platform/rules';
import { mailboxOf } from '#text';

/** Addresses that cannot sign up, join the queue or comment as a guest. `isBlockedEmail` asks it. */
@Injectable()
export class EmailBlocklist {
  constructor(
    private readonly activities: ActivityLog,
    private readonly db: Database,
  ) {}

  search(typed: string, page: number): Promise<Stretch<{ id: number; mailbox: string; createdAt: Date }>> {
    const matches = ifGiven(typed, sql`(mailbox LIKE ${`%${literally(typed)}%`} OR mailbox = ${mailboxOf(typed)})`);
    return stretchOfRows(page, 50, (limit) =>
      sql`SELECT * FROM blocked_emails WHERE ${matches} ORDER BY id DESC ${limit}`.rows(this.db.read),
    );
  }

  /** Returns the address as it is compared. */
  async add(admin: Admin, input: { email: string }): Promise<string> {
    demand(admin, 'keep the email blocklist');
    const mailbox = mailboxOf(validate(z.object({ email }), input).email);
    await this.db.transaction(async (tx) => {
      await sql`DELETE FROM invitation_queue WHERE mailbox = ${mailbox}`.run(tx);
      if (await sql`INSERT IGNORE INTO blocked_emails (mailbox) VALUES (${mailbox})`.run(tx))
        await this.activities.record(tx, admin, { action: 'block email', target: mailbox });
    });
    return mailbox;
  }

  remove(admin: Admin, id: number): Promise<void> {
    demand(admin, 'keep the email blocklist');
    return this.db.transaction(async (tx) => {
      const removed = await sql`DELETE FROM blocked_emails WHERE id = ${id} RETURNING mailbox`.row<{ mailbox: string }>(
        tx,
      );
      if (removed) await this.activities.record(tx, admin, { action: 'unblock email', target: removed.mailbox });
    });
  }
}
