import { Injectable } from '@nestjs/common';
import type { Viewer } from '#archive/users';
import { LISTED_FOR_MEMBERS, listedFor } from '#archive/works';
import { Site } from '#platform/config';
import { Database, type Sql, sql } from '#platform/database';
import type { BackgroundWork } from '#platform/events';

export interface Totals {
  works: number;
  fandoms: number;
  members: number;
}

const ROWS_AT_ONCE = 5000;
/** In a large archive the totals are counted less often, so that it takes a hundredth of the time at most. */
const REST_FACTOR = 100;

/** The figures of the home page. The worker counts them, and a page only reads the result. */
@Injectable()
export class SiteTotals implements BackgroundWork {
  readonly schedules = [
    {
      name: 'count totals',
      everyMilliseconds: this.site.settings.counts.totalsInterval,
      run: () => this.countIfRested(),
    },
  ];
  private restsUntil = 0;

  constructor(
    private readonly db: Database,
    private readonly site: Site,
  ) {}

  /** Rounded, or null if they have never been counted. */
  async for(viewer: Viewer): Promise<Totals | null> {
    const row = await sql`
      SELECT ${viewer ? sql`works` : sql`worksForGuests`} AS works, fandoms, members FROM site_totals WHERE id = 1
    `.row<Totals>(this.db.read);
    if (!row) return null;
    return { works: roundedDown(row.works), fandoms: roundedDown(row.fandoms), members: roundedDown(row.members) };
  }

  async count(): Promise<void> {
    const inUse = sql`EXISTS (SELECT 1 FROM taggings tg JOIN works w ON w.id = tg.workId WHERE tg.tagId = t.id AND ${listedFor(null)})`;
    const totals = [
      await this.countRows(sql`works w`, LISTED_FOR_MEMBERS),
      await this.countRows(sql`works w`, listedFor(null)),
      await this.countRows(sql`tags t`, sql`t.type = 'fandom' AND ${inUse}`),
      await this.countRows(sql`users u`, sql`u.activatedAt IS NOT NULL`),
    ];
    await this.db.transaction((tx) =>
      sql`REPLACE INTO site_totals (id, works, worksForGuests, fandoms, members) VALUES (1, ${totals})`.run(tx),
    );
  }

  private async countIfRested(): Promise<void> {
    const began = Date.now();
    if (began < this.restsUntil) return;
    await this.count();
    this.restsUntil = Date.now() + (Date.now() - began) * REST_FACTOR;
  }

  /** A stretch of ids at a time, so that no statement scans a whole table. */
  private async countRows(table: Sql, condition: Sql): Promise<number> {
    let total = 0;
    for (let afterId: number | null = 0; afterId !== null;) {
      const stretch: { lastId: number | null; found: number } | undefined = await sql`
        SELECT MAX(id) AS lastId, COUNT(IF(counts, 1, NULL)) AS found
        FROM (SELECT id, ${condition} AS counts FROM ${table} WHERE id > ${afterId} ORDER BY id LIMIT ${ROWS_AT_ONCE}) stretch
      `.row(this.db.read);
      total += Number(stretch?.found);
      afterId = stretch?.lastId ?? null;
    }
    return total;
  }
}

/** To two figures, or three from 10,000 up. */
export function roundedDown(count: number): number {
  const step = 10 ** Math.max(0, String(count).length - (count < 10_000 ? 2 : 3));
  return Math.floor(count / step) * step;
}
