import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { type Member, nameList, ownPseudId, Pseuds } from '#archive/users';
import { Database, type Paged, pageOfRows, Sql, sql, TOTAL, type Transaction } from '#platform/database';
import { t } from '#platform/i18n';
import { Denied, enforce, Invalid, NotFound, validate } from '#platform/rules';
import { type Collection, lockCollection, type ParticipantRole } from './collection.js';
import { canMaintain, canOwn, isMaintainer } from './collection.policy.js';

const PAGE_SIZE = 50;
export const MAX_MAINTAINERS = 100;

export interface Participant {
  id: number;
  userId: number;
  role: ParticipantRole;
  pseud: string;
  username: string;
}

/** Who belongs to a collection. An account has one role in it, under one of its pseuds. */
@Injectable()
export class Participants {
  constructor(
    private readonly db: Database,
    private readonly pseuds: Pseuds,
  ) {}

  /** Those who wait for an answer come first. */
  of({ id }: Collection, page: number): Promise<Paged<Participant>> {
    return pageOfRows(page, PAGE_SIZE, (limit) =>
      sql`
        SELECT cp.id, cp.userId, cp.role, p.name AS pseud, u.username, ${TOTAL}
        FROM collection_participants cp JOIN pseuds p ON p.id = cp.pseudId JOIN users u ON u.id = cp.userId WHERE cp.collectionId = ${id}
        ORDER BY FIELD(cp.role, 'applicant', 'owner', 'moderator', 'member', 'invited'), p.name, cp.id ${limit}`.rows<
        Participant & { total: number }
      >(this.db.read),
    );
  }

  async applicantCountOf({ id }: Collection): Promise<number> {
    return (await sql`SELECT COUNT(*) AS count FROM collection_participants WHERE collectionId = ${id} AND role = 'applicant'`.row<{
      count: number;
    }>(this.db.read))!.count;
  }

  /** Applies, or takes up an invitation. Returns the role that they then have. */
  join(member: Member, collectionId: number): Promise<ParticipantRole> {
    return this.db.transaction(async (tx) => {
      const { role } = await lockCollection(tx, member, collectionId, 'shared');
      if (role && role !== 'invited') return role;
      const row = [collectionId, member.id, await ownPseudId(tx, member, null), 'applicant'];
      await sql`
        INSERT INTO collection_participants (collectionId, userId, pseudId, role) VALUES (${row})
        ON DUPLICATE KEY UPDATE role = IF(role = 'invited', 'member', role)`.run(tx);
      return role ? 'member' : 'applicant';
    });
  }

  leave(member: Member, collectionId: number): Promise<void> {
    return this.db.transaction(async (tx) => {
      await lockCollection(tx, member, collectionId);
      if (
        !(await sql`DELETE FROM collection_participants WHERE collectionId = ${collectionId} AND userId = ${member.id}`.run(
          tx,
        ))
      )
        throw new Denied(
          t('You have no role of your own in this collection. One that comes from its parent is given up there.'),
        );
      await demandAnOwner(tx, collectionId);
    });
  }

  /** Someone who has a role already keeps it, unless they had only applied or been invited. */
  add(member: Member, collectionId: number, input: { names: string; role: string }): Promise<void> {
    const { names, role } = validate(
      z.object({ names: nameList, role: z.enum(['member', 'invited']).catch('member') }),
      input,
    );
    if (names.length === 0) throw new Invalid({ names: t('Name at least one person.') });
    return this.db.transaction(async (tx) => {
      enforce(canMaintain(await lockCollection(tx, member, collectionId)));
      for (const name of names) {
        const pseud = await this.pseuds.findByByline(tx, name);
        if (!pseud) throw new Invalid({ names: t('There is no account called “{name}”.', { name }) });
        await sql`
          INSERT INTO collection_participants (collectionId, userId, pseudId, role) VALUES (${[collectionId, pseud.userId, pseud.id, role]})
          ON DUPLICATE KEY UPDATE role = IF(role = 'applicant', 'member', IF(role = 'invited', ${role}, role))`.run(tx);
      }
    });
  }

  /** With no role, they are removed. */
  setRole(member: Member, collectionId: number, participantId: number, role: ParticipantRole | null): Promise<void> {
    return this.db.transaction(async (tx) => {
      const collection = await lockCollection(tx, member, collectionId);
      enforce(canMaintain(collection));
      const participant =
        await sql`SELECT role FROM collection_participants WHERE id = ${participantId} AND collectionId = ${collectionId}`.row<Participant>(
          tx,
        );
      if (!participant) throw new NotFound();
      if (isMaintainer(participant) || isMaintainer({ role })) enforce(canOwn(collection));

      if (role) await sql`UPDATE collection_participants SET role = ${role} WHERE id = ${participantId}`.run(tx);
      else await sql`DELETE FROM collection_participants WHERE id = ${participantId}`.run(tx);
      await demandAnOwner(tx, collectionId);
      if (
        await sql`SELECT 1 FROM collection_participants WHERE collectionId = ${collectionId} AND role IN ('owner', 'moderator') LIMIT 1 OFFSET ${MAX_MAINTAINERS}`.row(
          tx,
        )
      )
        throw new Denied(t('A collection can have at most {max} owners and moderators.', { max: MAX_MAINTAINERS }));
    });
  }
}

export function soleCollectionsOf(userId: number): Sql {
  return sql`
    SELECT co.id FROM collection_participants cp JOIN collections co ON co.id = cp.collectionId
    WHERE cp.userId = ${userId} AND cp.role = 'owner' AND co.name IS NOT NULL
      AND NOT EXISTS (SELECT 1 FROM collection_participants WHERE collectionId = co.id AND role = 'owner' AND userId <> ${userId})`;
}

async function demandAnOwner(tx: Transaction, collectionId: number): Promise<void> {
  if (
    !(await sql`SELECT 1 FROM collection_participants WHERE collectionId = ${collectionId} AND role = 'owner' LIMIT 1`.row(
      tx,
    ))
  )
    throw new Denied(t('A collection needs an owner. Appoint another first.'));
}
