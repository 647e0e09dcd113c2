import { Injectable } from '@nestjs/common';
import { Database, type Transaction, sql } from '#platform/database';
import { log } from '#platform/logging';
import { visitorNetworkOf } from '#platform/traffic';
import type { Member } from './member.js';

export interface Trace {
  userId: number | null;
  workId: number | null;
  commentId?: number;
}

/** Where a new work or comment was sent from, for moderators. Nothing else stores an address, and these expire. */
@Injectable()
export class Traces {
  constructor(private readonly db: Database) {}

  /** After the work is saved. A failure here must not make it look as if it had not been. */
  async noteWork(member: Member, workId: number, address: string): Promise<void> {
    await this.db
      .transaction((tx) => this.note({ userId: member.id, workId }, address, tx))
      .catch((err: unknown) => log.warn({ err }, 'The address of a new work could not be recorded'));
  }

  async note({ userId, workId, commentId }: Trace, address: string | undefined, tx: Transaction): Promise<void> {
    if (!address) return;
    const row = [userId, workId, commentId ?? null, address.slice(0, 45), visitorNetworkOf(address)];
    await sql`INSERT INTO traces (userId, workId, commentId, address, network) VALUES (${row})`.run(tx);
  }

  /** Up to `limit`. */
  async commentsFrom(address: string, minutes: number, limit: number): Promise<number> {
    const recent = sql`
      SELECT id FROM traces WHERE network = ${visitorNetworkOf(address)} AND createdAt > NOW() - INTERVAL ${minutes} MINUTE
        AND commentId IS NOT NULL AND userId IS NULL LIMIT ${limit}`;
    return (await recent.ids(this.db.read)).length;
  }
}
