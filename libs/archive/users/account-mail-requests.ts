import { Injectable } from '@nestjs/common';
import { Database, type Transaction, sql } from '#platform/database';
import { type EventType, Events } from '#platform/events';
import type { AccountEvent } from './user.events.js';

const MAX_REQUESTS = 3;
export const REQUEST_WINDOW_HOURS = 12;

/** Mail that anyone can cause by typing an address. It is limited, so that a stranger cannot flood a mailbox. */
@Injectable()
export class AccountMailRequests {
  constructor(
    private readonly db: Database,
    private readonly events: Events,
  ) {}

  /** Past the limit it does nothing, and returns false. Telling a stranger would reveal that the address has an account. */
  async request(
    userId: number,
    purpose: 'reset' | 'sign-up' | 'email',
    event: EventType<AccountEvent>,
    beforeSending?: (tx: Transaction) => Promise<void>,
  ): Promise<boolean> {
    return this.db.transaction(async (tx) => {
      if (!(await sql`SELECT id FROM users WHERE id = ${userId} FOR UPDATE`.row(tx))) return false;
      const recent = await sql`
        SELECT id FROM account_mail_requests
        WHERE userId = ${userId} AND purpose = ${purpose} AND createdAt > NOW() - INTERVAL ${REQUEST_WINDOW_HOURS} HOUR`.rows(
        tx,
      );
      if (recent.length >= MAX_REQUESTS) return false;

      await beforeSending?.(tx);
      await sql`INSERT INTO account_mail_requests (userId, purpose) VALUES (${userId}, ${purpose})`.run(tx);
      await this.events.record(tx, event, { userId });
      return true;
    });
  }
}
