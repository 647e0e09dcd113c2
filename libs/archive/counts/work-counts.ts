import { Injectable } from '@nestjs/common';
import { LISTED_FOR_MEMBERS, worksRefreshed } from '#archive/works';
import { Site } from '#platform/config';
import { Database, type Transaction, sql } from '#platform/database';
import { type BackgroundWork, Events } from '#platform/events';
import { recountFeedback } from './figure-changes.js';

export const COUNT_KINDS = ['hits', 'downloads'] as const;
export type CountKind = (typeof COUNT_KINDS)[number];

export interface Tally {
  workId: number;
  /** Such as 2024-03-09, in UTC. */
  day: string;
  count: number;
}

const RECOUNT_BATCH = 200;

/** Each work's hits and downloads, by day and in total. The days are the record, and the totals can be made from them. */
@Injectable()
export class WorkCounts implements BackgroundWork {
  readonly schedules = [
    {
      name: 'announce new figures',
      everyMilliseconds: this.site.settings.search.figuresInterval,
      run: () => this.announceFigures(),
    },
  ];

  constructor(
    private readonly db: Database,
    private readonly events: Events,
    private readonly site: Site,
  ) {}

  /** nginx counts any number that it is sent, so drafts, concealed works and ids that nothing has are dropped here. */
  async add(tx: Transaction, kind: CountKind, tallies: Tally[]): Promise<void> {
    const works = await sql`
      SELECT w.id FROM works w WHERE w.id IN (${tallies.map(({ workId }) => workId)}) AND ${LISTED_FOR_MEMBERS}
    `.rows<{ id: number }>(tx);
    const counted = new Set(works.map(({ id }) => id));
    const kept = tallies.filter(({ workId }) => counted.has(workId)).sort((a, b) => a.workId - b.workId);
    if (kept.length === 0) return;

    const column = kind === 'hits' ? sql`hits` : sql`downloads`;
    const adding = sql`ON DUPLICATE KEY UPDATE ${column} = ${column} + VALUES(${column})`;
    const totals = kept.map(({ workId, count }) => [workId, count]);
    const days = kept.map(({ workId, day, count }) => [workId, day, count]);
    // The totals come first: their locks keep a recount from running in between.
    await sql`INSERT INTO work_counters (workId, ${column}) VALUES ${totals} ${adding}`.run(tx);
    await sql`INSERT INTO work_daily_counts (workId, day, ${column}) VALUES ${days} ${adding}`.run(tx);
    if (kind === 'hits') await noteStale(tx, [...counted]);
  }

  /** Makes every work's hits the sum of its days, and counts its feedback again. It is safe while the site runs. */
  async recount(onProgress: (works: number) => void): Promise<{ works: number; corrected: number }> {
    const done = { works: 0, corrected: 0 };
    for (let afterId = 0; ;) {
      const works = await sql`
        SELECT id FROM works WHERE id > ${afterId} ORDER BY id LIMIT ${RECOUNT_BATCH}`.rows<{ id: number }>(
        this.db.read,
      );
      if (works.length === 0) return done;
      const ids = works.map(({ id }) => id);
      done.corrected += await this.db.transaction((tx) => this.recountSome(tx, ids));
      onProgress((done.works += ids.length));
      afterId = ids.at(-1)!;
    }
  }

  private async recountSome(tx: Transaction, ids: number[]): Promise<number> {
    await sql`
      INSERT INTO work_counters (workId) SELECT id FROM works WHERE id IN (${ids}) ORDER BY id
      ON DUPLICATE KEY UPDATE hits = hits`.run(tx);
    const wrong = await sql`
      SELECT c.workId, COALESCE(SUM(d.hits), 0) AS rightHits, COALESCE(SUM(d.downloads), 0) AS rightDownloads
      FROM work_counters c LEFT JOIN work_daily_counts d ON d.workId = c.workId WHERE c.workId IN (${ids})
      GROUP BY c.workId HAVING rightHits <> MAX(c.hits) OR rightDownloads <> MAX(c.downloads)
    `.rows<{ workId: number; rightHits: string; rightDownloads: string }>(tx);
    for (const { workId, rightHits, rightDownloads } of wrong)
      await sql`UPDATE work_counters SET hits = ${rightHits}, downloads = ${rightDownloads} WHERE workId = ${workId}`.run(
        tx,
      );
    const corrected = [...new Set([...wrong.map(({ workId }) => workId), ...(await recountFeedback(tx, ids))])];
    await noteStale(tx, corrected);
    return corrected.length;
  }

  /** Search sorts by hits. It hears of them now and then, or a popular work would be indexed at every batch. */
  private async announceFigures(): Promise<void> {
    for (let afterId: number | undefined = 0; afterId !== undefined;) {
      const after: number = afterId;
      afterId = await this.db.transaction(async (tx) => {
        const workIds = await sql`
          DELETE FROM stale_figures WHERE workId > ${after} ORDER BY workId LIMIT ${RECOUNT_BATCH} RETURNING workId AS id`.ids(
          tx,
        );
        if (workIds.length > 0) await this.events.record(tx, worksRefreshed, { workIds });
        return workIds.at(-1);
      });
    }
  }
}

async function noteStale(tx: Transaction, workIds: number[]): Promise<void> {
  if (workIds.length > 0)
    await sql`INSERT IGNORE INTO stale_figures (workId) VALUES ${workIds.map((id) => [id])}`.run(tx);
}
