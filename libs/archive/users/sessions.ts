import { Injectable } from '@nestjs/common';
import { hashOf, newToken } from '#platform/credentials';
import { Database, type Transaction, sql } from '#platform/database';
import { MEMBER_FACTS, type MemberRow, memberFrom } from './member-facts.js';
import type { Member } from './member.js';
import type { User } from './user.entity.js';

const DAYS = 14;
const DAYS_IF_REMEMBERED = 92;

export interface Session {
  token: string;
  member: Member;
  days: number;
}

@Injectable()
export class Sessions {
  constructor(private readonly db: Database) {}

  async memberFor(token: string): Promise<Member | undefined> {
    const row = await sql`
      SELECT ${MEMBER_FACTS} FROM sessions s JOIN users u ON u.id = s.userId
      WHERE s.tokenHash = ${hashOf(token)} AND s.expiresAt > NOW()`.row<MemberRow>(this.db.read);
    return row && memberFrom(row);
  }

  async start({ id, username, passwordHash }: User, remembered: boolean): Promise<Session> {
    const token = newToken();
    const days = remembered ? DAYS_IF_REMEMBERED : DAYS;
    // Naming the hash that was checked keeps a login from outliving a password change made at the same moment.
    await this.db.transaction((tx) =>
      sql`
        INSERT INTO sessions (tokenHash, userId, expiresAt)
        SELECT ${hashOf(token)}, id, NOW() + INTERVAL ${days} DAY FROM users
        WHERE id = ${id} AND passwordHash = ${passwordHash} LOCK IN SHARE MODE`.run(tx),
    );
    return { token, member: { id, username }, days };
  }

  async end(token: string): Promise<void> {
    await this.db.transaction((tx) => sql`DELETE FROM sessions WHERE tokenHash = ${hashOf(token)}`.run(tx));
  }

  /** Access tokens go too, since whoever had a login could have made one. */
  async endAll(tx: Transaction, userId: number): Promise<void> {
    await sql`DELETE FROM access_tokens WHERE userId = ${userId}`.run(tx);
    await sql`DELETE FROM sessions WHERE userId = ${userId}`.run(tx);
  }
}
