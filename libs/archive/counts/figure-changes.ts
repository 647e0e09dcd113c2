import { Injectable } from '@nestjs/common';
import { FEEDBACK_FIGURES, FIGURES, type FeedbackFigure, eachFigure, figuresFrom } from '#archive/works';
import { Site } from '#platform/config';
import { Database, Sql, type Transaction, sql } from '#platform/database';
import type { BackgroundWork } from '#platform/events';
import { Flags } from '#platform/flags';

const BATCH_SIZE = 500;

export type FigureChange = { workId: number } & Partial<Record<FeedbackFigure, number>>;

/**
 * Call this in the transaction that adds or removes a kudos, comment, bookmark or subscription. It only appends, so that
 * the readers of one work never wait for each other.
 */
export async function changeFigures(tx: Transaction, changes: FigureChange[]): Promise<void> {
  const day = new Date().toISOString().slice(0, 10);
  const rows = changes
    .filter((change) => FEEDBACK_FIGURES.some((name) => change[name]))
    .map((change) => [change.workId, day, ...FEEDBACK_FIGURES.map((name) => change[name] ?? 0)]);
  if (rows.length > 0) await sql`INSERT INTO figure_changes (workId, day, ${eachFigure()}) VALUES ${rows}`.run(tx);
}

/** Adds the changes to each work's totals and to those of its days. */
@Injectable()
export class FigureChanges implements BackgroundWork {
  readonly schedules = [
    { name: 'add up feedback', everyMilliseconds: this.site.settings.counts.interval, run: () => this.addUp() },
  ];

  constructor(
    private readonly db: Database,
    private readonly flags: Flags,
    private readonly site: Site,
  ) {}

  async addUp(): Promise<void> {
    if (!(await sql`SELECT 1 FROM figure_changes LIMIT 1`.row(this.db.read))) return;
    while (this.flags.isOn('counts') && (await this.db.transaction((tx) => this.addSome(tx))) === BATCH_SIZE);
  }

  private async addSome(tx: Transaction): Promise<number> {
    const ids = await sql`SELECT id FROM figure_changes ORDER BY id LIMIT ${BATCH_SIZE} FOR UPDATE SKIP LOCKED`.ids(tx);
    if (ids.length === 0) return 0;
    const changes = sql`FROM figure_changes f JOIN works w ON w.id = f.workId WHERE f.id IN (${ids}) AND NOT w.deleted`;
    const sums = eachFigure((name) => `SUM(f.${name})`);
    const adding = (table: string): Sql =>
      sql`ON DUPLICATE KEY UPDATE ${eachFigure((name) => `${name} = ${table}.${name} + VALUES(${name})`)}`;

    await sql`
      INSERT INTO work_counters (workId, ${eachFigure()}) SELECT f.workId, ${sums} ${changes} GROUP BY f.workId ${adding('work_counters')}`.run(
      tx,
    );
    await sql`
      INSERT INTO work_daily_counts (workId, day, ${eachFigure()}) SELECT f.workId, f.day, ${sums} ${changes} GROUP BY f.workId, f.day
      ${adding('work_daily_counts')}`.run(tx);
    await sql`INSERT IGNORE INTO stale_figures (workId) SELECT DISTINCT f.workId ${changes}`.run(tx);
    return sql`DELETE FROM figure_changes WHERE id IN (${ids})`.run(tx);
  }
}

const counting = (table: Sql, condition = sql`TRUE`): Sql =>
  sql`(SELECT COUNT(*) FROM ${table} WHERE workId = w.id AND ${condition})`;
const IS_COUNTED = sql`review = 'approved' AND NOT hidden AND NOT deleted`;

const TRUE_FIGURES = sql`CONCAT_WS(' ', 0, ${counting(sql`kudos`)}, ${counting(sql`kudos`, sql`isGuest`)},
  ${counting(sql`comments`, IS_COUNTED)}, ${counting(sql`comments`, sql`${IS_COUNTED} AND depth = 0`)},
  ${counting(sql`bookmarks`, sql`NOT hidden AND NOT isPrivate`)}, ${counting(sql`bookmarks`, sql`NOT hidden`)}, ${counting(sql`subscriptions`)})`;

/** Returns the works that were wrong. One statement reads both sides, so a write at the same moment is in both or neither. */
export async function recountFeedback(tx: Transaction, workIds: number[]): Promise<number[]> {
  const rows =
    await sql`SELECT w.id, ${FIGURES} AS kept, ${TRUE_FIGURES} AS counted FROM works w WHERE w.id IN (${workIds})`.rows<{
      id: number;
      kept: string;
      counted: string;
    }>(tx);
  const wrong = [];
  for (const row of rows) {
    const [kept, counted] = [figuresFrom(row.kept), figuresFrom(row.counted)];
    if (FEEDBACK_FIGURES.every((name) => kept[name] === counted[name])) continue;
    await sql`UPDATE work_counters SET ${eachFigure((name) => `${name} = ${name} + ${counted[name] - kept[name]}`)} WHERE workId = ${row.id}`.run(
      tx,
    );
    wrong.push(row.id);
  }
  return wrong;
}
