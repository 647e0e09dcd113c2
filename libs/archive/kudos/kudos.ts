import { Injectable } from '@nestjs/common';
import { changeFigures } from '#archive/counts';
import { type Member, type Role, type Viewer, asAdmin, asMember, canPublish } from '#archive/users';
import { type OpenWork, WorkReading, isBlockedByACreator, isOutOfSight } from '#archive/works';
import { Signatures } from '#platform/credentials';
import { Database, Sql, type Transaction, deleteInBatches, isDuplicate, sql } from '#platform/database';
import type { BackgroundWork } from '#platform/events';
import { t } from '#platform/i18n';
import { Denied, type Verdict, deny, enforce } from '#platform/rules';
import { visitorNetworkOf } from '#platform/traffic';

export const KUDOS_NAMED = 50;
const DAYS_GUESTS_REMEMBERED = 30;
const BATCH_SIZE = 200;
const ROLES_WITHOUT_KUDOS: Role[] = ['official', 'archivist'];

/** A column for a query of works: the usernames of the newest, with commas between. */
export function newestKudosOf(workId: number): Sql {
  return sql`(SELECT GROUP_CONCAT(u.username ORDER BY k.createdAt DESC) FROM (
    SELECT userId, createdAt FROM kudos WHERE workId = ${workId} AND isGuest = FALSE ORDER BY createdAt DESC LIMIT ${KUDOS_NAMED}) k
    JOIN users u ON u.id = k.userId)`;
}

export function hasGivenKudos(member: Member): Sql {
  return sql`EXISTS (SELECT 1 FROM kudos WHERE workId = w.id AND userId = ${member.id})`;
}

export class KudosRepeated extends Denied {}

export function canGiveKudos(viewer: Viewer, work: OpenWork & { viewerIsBlocked: number }): Verdict {
  if (asAdmin(viewer)) return deny(t('An admin cannot do that. Log in as a member.'));
  if (work.viewerIsCreator) return deny(t('You cannot leave kudos on your own work.'));
  return isOutOfSight(work) || work.viewerIsBlocked
    ? deny(t('You cannot leave kudos on this work.'))
    : canPublish(viewer);
}

@Injectable()
export class Kudos implements BackgroundWork {
  readonly schedules = [
    {
      name: 'forget guests who left kudos',
      everyMilliseconds: 3_600_000,
      run: () =>
        deleteInBatches(
          this.db,
          sql`DELETE FROM guest_kudos_marks WHERE day <= CURDATE() - INTERVAL ${DAYS_GUESTS_REMEMBERED} DAY`,
        ),
    },
  ];

  constructor(
    private readonly db: Database,
    private readonly signatures: Signatures,
    private readonly works: WorkReading,
  ) {}

  async give(viewer: Viewer, workId: number, clientAddress: string): Promise<void> {
    const member = asMember(viewer);
    const work = await this.works.open<{ viewerIsBlocked: number }>(
      viewer,
      workId,
      sql`${isBlockedByACreator(viewer)} AS viewerIsBlocked`,
    );
    enforce(canGiveKudos(viewer, work));
    if (
      member &&
      (await sql`SELECT 1 FROM user_roles WHERE userId = ${member.id} AND role IN (${ROLES_WITHOUT_KUDOS})`.row(
        this.db.read,
      ))
    )
      throw new Denied(t('Official and archivist accounts cannot leave kudos.'));

    // With the work in it, one guest's marks cannot be linked to each other.
    const mark = member ? null : this.signatures.markOf('kudos', `${workId} ${visitorNetworkOf(clientAddress)}`);
    try {
      await this.db.transaction(async (tx) => {
        if (mark) await sql`INSERT INTO guest_kudos_marks (mark, day) VALUES (${mark}, CURDATE())`.run(tx);
        await sql`INSERT INTO kudos (workId, userId, isGuest) VALUES (${[workId, member?.id ?? null, !member]})`.run(
          tx,
        );
        await changeFigures(tx, [{ workId, kudos: 1, guestKudos: Number(!member) }]);
      });
    } catch (error) {
      throw isDuplicate(error) ? new KudosRepeated(t('You have left kudos here already.')) : error;
    }
  }

  /** Usernames, newest first. */
  async givers(work: OpenWork, limit: number, offset: number): Promise<string[]> {
    const rows = await sql`
      SELECT u.username FROM (
        SELECT id FROM kudos WHERE workId = ${work.id} AND isGuest = FALSE ORDER BY createdAt DESC LIMIT ${limit} OFFSET ${offset}) page
      JOIN kudos k ON k.id = page.id JOIN users u ON u.id = k.userId ORDER BY k.createdAt DESC`.rows<{
      username: string;
    }>(this.db.read);
    return rows.map(({ username }) => username);
  }

  /** The kudos of an account that is being deleted become guests'. */
  async disown(userId: number): Promise<void> {
    const disownSome = async (tx: Transaction): Promise<number> => {
      const workIds =
        await sql`SELECT workId AS id FROM kudos WHERE userId = ${userId} LIMIT ${BATCH_SIZE} FOR UPDATE`.ids(tx);
      await changeFigures(
        tx,
        workIds.map((workId) => ({ workId, guestKudos: 1 })),
      );
      return sql`UPDATE kudos SET userId = NULL, isGuest = TRUE WHERE userId = ${userId} AND workId IN (${workIds})`.run(
        tx,
      );
    };
    while (await this.db.transaction(disownSome));
  }
}
