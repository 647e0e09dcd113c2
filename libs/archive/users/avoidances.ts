import { Injectable } from '@nestjs/common';
import { Database, Sql, sql } from '#platform/database';
import { t } from '#platform/i18n';
import { Invalid } from '#platform/rules';
import { lockAccount } from './member-facts.js';
import { type Member, type Viewer, asMember } from './member.js';
import { hasRole } from './roles.js';

export const MAX_AVOIDED = 2000;

/** A block stops the other person acting towards the member. A mute hides them from the member. */
export type Avoidance = 'block' | 'mute';

/** `userId` and `otherUserId` may be columns. */
export function avoids(kind: Avoidance, userId: number | Sql, otherUserId: number | Sql): Sql {
  return sql`EXISTS (SELECT 1 FROM avoidances av WHERE av.userId = ${userId} AND av.kind = ${kind} AND av.otherUserId = ${otherUserId})`;
}

export function isMutedBy(viewer: Viewer, userId: Sql): Sql {
  const member = asMember(viewer);
  return member?.hasMutes ? avoids('mute', member.id, userId) : sql`FALSE`;
}

/** From a username, a byline such as `pseud (username)`, or the address of one of their pages. Blank if it is none of these. */
export function usernameIn(typed: string): string {
  const [, ...names] =
    /\/users\/(\w+)|\(\s*(\w+)\s*\)$|^@?(\w+)$/.exec(typed.normalize('NFKC').trim().slice(0, 500)) ?? [];
  return names.join('');
}

/** Whom a member has blocked or muted. Nobody is told. */
@Injectable()
export class Avoidances {
  constructor(private readonly db: Database) {}

  /** Newest first. */
  of(member: Member, kind: Avoidance, limit: number, offset: number): Promise<Member[]> {
    return sql`
      SELECT u.id, u.username FROM avoidances av JOIN users u ON u.id = av.otherUserId
      WHERE av.userId = ${member.id} AND av.kind = ${kind} ORDER BY av.createdAt DESC LIMIT ${limit} OFFSET ${offset}`.rows(
      this.db.read,
    );
  }

  async add(member: Member, kind: Avoidance, typed: string): Promise<Member> {
    return this.db.transaction(async (tx) => {
      await lockAccount(tx, member);
      const other = await sql`
        SELECT id, username FROM users WHERE username = ${usernameIn(typed)} AND activatedAt IS NOT NULL AND departure IS NULL`.row<Member>(
        tx,
      );
      if (!other) throw refusal(t('There is no account of that name.'));
      if (other.id === member.id) throw refusal(t('That is your own account.'));
      if (await hasRole(tx, other.id, 'official')) throw refusal(t('An official account cannot be blocked or muted.'));
      const isFull = await sql`
        SELECT 1 FROM avoidances WHERE userId = ${member.id} AND kind = ${kind} AND otherUserId <> ${other.id}
        LIMIT 1 OFFSET ${MAX_AVOIDED - 1}`.row(tx);
      if (isFull)
        throw refusal(t('This list can hold {max, number} accounts. Remove one to add another.', { max: MAX_AVOIDED }));
      await sql`INSERT IGNORE INTO avoidances (userId, kind, otherUserId) VALUES (${[member.id, kind, other.id]})`.run(
        tx,
      );
      return other;
    });
  }

  async remove(member: Member, kind: Avoidance, otherUserId: number): Promise<void> {
    await this.db.transaction((tx) =>
      sql`DELETE FROM avoidances WHERE userId = ${member.id} AND kind = ${kind} AND otherUserId = ${otherUserId}`.run(
        tx,
      ),
    );
  }
}

function refusal(cause: string): Invalid {
  return new Invalid({ name: cause });
}
