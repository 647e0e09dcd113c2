import { Injectable } from '@nestjs/common';
import { type Member, type Viewer, asMember } from '#archive/users';
import { type ChapterEntry, type OpenWork, type ReadingStatus, WorkReading, historyKeeper } from '#archive/works';
import { Database, Sql, deleteInBatches, sql } from '#platform/database';
import { t } from '#platform/i18n';
import { Denied, type Verdict, allow, deny, enforce } from '#platform/rules';
import type { Note } from './notes.js';
import { PendingVisits } from './pending-visits.js';

const MAX_PLACE = 1_000_000;

export function canKeepHistory(member: Member): Verdict {
  return historyKeeper(member) ? allow : deny(t('Your history is off. You can turn it on in your preferences.'));
}

/** One's own works are not recorded. */
export function isRecordedFor(viewer: Viewer, work: OpenWork): boolean {
  return historyKeeper(viewer) !== null && !work.viewerIsCreator && !work.draft && !work.hidden;
}

/** What a member has read, is reading, or means to. Only they can see it. */
@Injectable()
export class History {
  constructor(
    private readonly db: Database,
    private readonly pending: PendingVisits,
    private readonly works: WorkReading,
  ) {}

  /**
   * `isGoingOn` means that they came from another page of the work. Every link to a work leads to its first chapter, so
   * opening that one does not move their place.
   */
  async noteVisit(
    viewer: Viewer,
    work: OpenWork,
    chapter: ChapterEntry | undefined,
    isGoingOn: boolean,
  ): Promise<void> {
    if (!isRecordedFor(viewer, work)) return;
    const { majorVersion, minorVersion } = work;
    await this.pending.add(asMember(viewer)!, {
      workId: work.id,
      at: Date.now(),
      opened: { majorVersion, minorVersion, isNewVisit: !isGoingOn },
      chapterId: chapter && chapter.number > 1 ? chapter.id : undefined,
    });
  }

  async notePlace(
    member: Member,
    { place, ...note }: Required<Pick<Note, 'workId' | 'chapterId' | 'place' | 'isAtEnd'>>,
  ): Promise<void> {
    if (historyKeeper(member))
      await this.pending.add(member, { ...note, place: Math.min(place, MAX_PLACE), at: Date.now() });
  }

  markForLater(member: Member, workId: number): Promise<void> {
    return this.change(member, workId, sql`toRead = TRUE, visitedAt = NOW(3)`);
  }

  markAsRead(member: Member, workId: number): Promise<void> {
    return this.setStatus(member, workId, 'finished');
  }

  /** A work that is finished or dropped is no longer for later. No status forgets their place too. */
  setStatus(member: Member, workId: number, status: ReadingStatus | null): Promise<void> {
    const also =
      status === null ? sql`, chapterId = NULL, place = 0` : status === 'reading' ? sql`` : sql`, toRead = FALSE`;
    return this.change(member, workId, sql`status = ${status} ${also}`);
  }

  /** It works when the work can no longer be opened too. */
  async unmark(member: Member, workId: number): Promise<void> {
    await this.db.transaction(async (tx) => {
      await sql`UPDATE readings SET toRead = FALSE WHERE userId = ${member.id} AND workId = ${workId}`.run(tx);
      await sql`DELETE FROM readings WHERE userId = ${member.id} AND workId = ${workId} AND visits = 0 AND status IS NULL`.run(
        tx,
      );
    });
  }

  /** Erasing is open to a member whose history is off. */
  async erase(member: Member, which: { workId: number } | 'all' | 'all but those for later'): Promise<void> {
    await this.pending.storeFor(member);
    // The worker may be holding earlier notes at this moment.
    await this.db.transaction((tx) =>
      sql`UPDATE users SET historyErasedAt = ${Date.now()} WHERE id = ${member.id}`.run(tx),
    );
    const rows =
      which === 'all' ? sql`TRUE` : typeof which === 'string' ? sql`NOT toRead` : sql`workId = ${which.workId}`;
    await deleteInBatches(this.db, sql`DELETE FROM readings WHERE userId = ${member.id} AND ${rows}`, 2000);
  }

  private async change(member: Member, workId: number, assignments: Sql): Promise<void> {
    enforce(canKeepHistory(member));
    const work = await this.works.open(member, workId);
    if (!isRecordedFor(member, work)) throw new Denied(t('Your own works are not kept in your history.'));
    await this.pending.storeFor(member);
    await this.db.transaction(async (tx) => {
      await sql`
        INSERT INTO readings (userId, workId, visits, majorVersion, minorVersion, visitedAt)
        VALUES (${[member.id, workId, 0, work.majorVersion, work.minorVersion]}, NOW(3)) ON DUPLICATE KEY UPDATE visits = visits`.run(
        tx,
      );
      await sql`UPDATE readings SET ${assignments} WHERE userId = ${member.id} AND workId = ${workId}`.run(tx);
    });
  }
}
