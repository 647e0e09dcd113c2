import { Injectable } from '@nestjs/common';
import type { Member } from '#archive/users';
import {
  IS_GONE,
  type ListedRow,
  type ListedWork,
  type OwnReading,
  PAGE_SIZE,
  READING_STATUSES,
  type WorkFacts,
  WorkReading,
  listedColumns,
  listedFrom,
  listedOrMysteryFor,
  wantedBy,
} from '#archive/works';
import { Database, type Paged, Sql, TOTAL, inBatches, pageOfRows, sql } from '#platform/database';
import { enforce } from '#platform/rules';
import { canKeepHistory } from './history.js';
import { PendingVisits } from './pending-visits.js';

export const HISTORY_SHELVES = ['all', 'to-read', ...READING_STATUSES] as const;
export type HistoryShelf = (typeof HISTORY_SHELVES)[number];

const EXPORT_BATCH = 500;

export type HistoryEntry = ListedWork & { isDeleted: number };

export interface ExportedReading extends OwnReading {
  workId: number;
  /** Null if it has been deleted, or is not revealed. */
  work: WorkFacts | null;
}

/** With the readings table as `r`. */
export function onShelf(shelf: HistoryShelf): Sql {
  return shelf === 'all' ? sql`TRUE` : shelf === 'to-read' ? sql`r.toRead` : sql`r.status = ${shelf}`;
}

@Injectable()
export class HistoryReading {
  constructor(
    private readonly db: Database,
    private readonly pending: PendingVisits,
    private readonly works: WorkReading,
  ) {}

  /** The last visited first. */
  async page(member: Member, shelf: HistoryShelf, wanted: number): Promise<Paged<HistoryEntry>> {
    enforce(canKeepHistory(member));
    await this.pending.storeFor(member);
    const found = await pageOfRows(wanted, PAGE_SIZE, (limit) =>
      sql`
        SELECT ${listedColumns(member, sql`page.workId`)}, ${IS_GONE} AS isDeleted, page.total FROM (
          SELECT r.workId, r.visitedAt, ${TOTAL} ${rowsOn(member, shelf)} AND (${IS_GONE} OR ${wantedBy(member)})
          ORDER BY r.visitedAt DESC, r.workId DESC ${limit}) page
        LEFT JOIN works w ON w.id = page.workId ORDER BY page.visitedAt DESC, page.workId DESC
      `.rows<ListedRow & { isDeleted: number; total: number }>(this.db.read),
    );
    return { ...found, items: found.items.map(listedFrom) };
  }

  /** The last visited first, from after a time in milliseconds and a work's id. */
  async after(
    member: Member,
    shelf: HistoryShelf,
    place: [number, number] | undefined,
    limit: number,
  ): Promise<HistoryEntry[]> {
    enforce(canKeepHistory(member));
    await this.pending.storeFor(member);
    const rows = await sql`
      SELECT ${listedColumns(member, sql`page.workId`)}, ${IS_GONE} AS isDeleted FROM (
        SELECT r.workId, r.visitedAt ${rowsOn(member, shelf)} AND ${place ? sql`(r.visitedAt, r.workId) < (${new Date(place[0])}, ${place[1]})` : sql`TRUE`}
        ORDER BY r.visitedAt DESC, r.workId DESC LIMIT ${limit}) page
      LEFT JOIN works w ON w.id = page.workId ORDER BY page.visitedAt DESC, page.workId DESC`.rows<
      ListedRow & { isDeleted: number }
    >(this.db.read);
    return rows.map(listedFrom);
  }

  /** All of it, a batch at a time, whatever is muted or blocked. */
  async *everything(member: Member, shelf: HistoryShelf): AsyncGenerator<ExportedReading> {
    await this.pending.storeFor(member);
    const all = await sql`SELECT r.workId AS id ${rowsOn(member, shelf)} ORDER BY r.visitedAt DESC`.ids(this.db.read);
    for (const ids of inBatches(all, EXPORT_BATCH)) {
      const works = new Map((await this.works.factsFor(member, ids)).map((work) => [work.id, work]));
      const rows = await sql`
        SELECT * FROM readings WHERE userId = ${member.id} AND workId IN (${ids}) ORDER BY visitedAt DESC`.rows<ExportedReading>(
        this.db.read,
      );
      yield* rows.map((row) => ({ ...row, work: works.get(row.workId) ?? null }));
    }
  }
}

function rowsOn(member: Member, shelf: HistoryShelf): Sql {
  return sql`FROM readings r LEFT JOIN works w ON w.id = r.workId
    WHERE r.userId = ${member.id} AND ${onShelf(shelf)} AND (${IS_GONE} OR ${listedOrMysteryFor(member)})`;
}
