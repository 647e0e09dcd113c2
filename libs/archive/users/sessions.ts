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

  async start({ id, username, passwordHash, hasTotp }: User, remembered: boolean): Promise<Session> {
    const token = newToken();
    const days = remembered ? DAYS_IF_REMEMBERED : DAYS;
    // Naming what was checked keeps a login from outliving a change to it that is made at the same moment.
    await this.db.transaction((tx) =>
      sql`
        INSERT INTO sessions (tokenHash, userId, expiresAt)
        SELECT ${hashOf(token)}, id, NOW() + INTERVAL ${days} DAY FROM users
        WHERE id = ${id} AND passwordHash = ${passwordHash} AND hasTotp = ${hasTotp} LOCK IN SHARE MODE`.run(tx),
    );
    return { token, member: { id, username }, days };
  }

  async end(token: string): Promise<void> {
    await this.db.transaction((tx) => sql`DELETE FROM sessions WHERE tokenHash = ${hashOf(token)}`.run(tx));
  }

  /** The latest to end first. Nothing else is known about a login. */
  of({ id }: Member, token: string, limit: number): Promise<{ expiresAt: Date; isThis: number }[]> {
    return sql`
      SELECT expiresAt, tokenHash = ${hashOf(token)} AS isThis FROM sessions WHERE userId = ${id} AND expiresAt > NOW()
      ORDER BY isThis DESC, expiresAt DESC LIMIT ${limit}`.rows(this.db.read);
  }

  endOthers(member: Member, token: string): Promise<void> {
    return this.db.transaction((tx) => this.endAllBut(tx, member, token));
  }

  async endAllBut(tx: Transaction, { id }: Member, token: string): Promise<void> {
    await sql`DELETE FROM sessions WHERE userId = ${id} AND tokenHash <> ${hashOf(token)}`.run(tx);
  }

  /** Access tokens go too, since whoever had a login could have made one. */
  async endAll(tx: Transaction, userId: number): Promise<void> {
    await sql`DELETE FROM access_tokens WHERE userId = ${userId}`.run(tx);
    await sql`DELETE FROM sessions WHERE userId = ${userId}`.run(tx);
  }
}
