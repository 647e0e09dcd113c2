import { Injectable } from '@nestjs/common';
import { SiteSettings } from '#archive/settings';
import { Database, deleteInBatches, sql } from '#platform/database';
import type { BackgroundWork } from '#platform/events';
import { REQUEST_WINDOW_HOURS } from './account-mail-requests.js';

/** Removes accounts that were never activated, and the sessions and links that have run out. */
@Injectable()
export class AccountExpiry implements BackgroundWork {
  readonly schedules = [{ name: 'expire accounts', everyMilliseconds: 3_600_000, run: () => this.expire() }];

  constructor(
    private readonly db: Database,
    private readonly settings: SiteSettings,
  ) {}

  async expire(): Promise<void> {
    await deleteInBatches(this.db, sql`DELETE FROM sessions WHERE expiresAt < NOW()`);
    await this.db.transaction((tx) =>
      sql`UPDATE users u JOIN account_tokens k ON k.userId = u.id SET u.newEmail = NULL WHERE k.expiresAt < NOW() AND k.purpose = 'email'`.run(
        tx,
      ),
    );
    await deleteInBatches(this.db, sql`DELETE FROM account_tokens WHERE expiresAt < NOW()`);
    await deleteInBatches(
      this.db,
      sql`DELETE FROM account_mail_requests WHERE createdAt < NOW() - INTERVAL ${REQUEST_WINDOW_HOURS} HOUR`,
    );
    while (await this.removeSomeUnactivated());
  }

  private removeSomeUnactivated(): Promise<boolean> {
    return this.db.transaction(async (tx) => {
      const { weeksToActivate } = await this.settings.read(tx);
      const users = await sql`
        SELECT id FROM users WHERE activatedAt IS NULL AND createdAt < NOW() - INTERVAL ${weeksToActivate} WEEK
        LIMIT 100 FOR UPDATE`.rows<{ id: number }>(tx);
      const ids = users.map((user) => user.id);
      await sql`DELETE FROM pseuds WHERE userId IN (${ids})`.run(tx);
      await sql`DELETE FROM users WHERE id IN (${ids})`.run(tx);
      return ids.length > 0;
    });
  }
}
