import { Database, fromNow, Sql, sql } from '#platform/database';
import { Errands } from './errands.js';

const AT_ONCE = 400;
const AT_ONE_HOST = 20;
const BATCH_SIZE = 50;

/** A row of a table that also has `dueAt`, which is null when there is nothing to do. */
export interface ErrandRow {
  id: number;
  host: string;
  failures: number;
}

/**
 * Runs the errands that a table holds, on any number of workers. A row that is taken falls due again after
 * `holdMilliseconds`, so the errand must move its `dueAt` or delete it, and one that a crash cuts short is done again.
 */
export class DueErrands<Row extends ErrandRow> extends Errands {
  constructor(
    name: string,
    private readonly db: Database,
    private readonly table: Sql,
    private readonly holdMilliseconds: number,
  ) {
    super(name, AT_ONCE);
  }

  async startEach(errand: (row: Row) => Promise<void>): Promise<void> {
    for (let rows; (rows = await this.take()).length > 0;)
      for (const row of rows) this.start(row.host, () => errand(row));
  }

  /** Those that have failed before get only half of the places. */
  async take(): Promise<Row[]> {
    const busy = ['', ...this.hostsWith(AT_ONE_HOST)];
    const due = await sql`
      SELECT id, host FROM ${this.table} WHERE dueAt <= NOW(3) AND host NOT IN (${busy}) AND (failures = 0 OR ${this.room > AT_ONCE / 2})
      ORDER BY dueAt LIMIT ${Math.min(this.room, BATCH_SIZE)}`.rows<ErrandRow>(this.db.read);
    const ids = due
      .filter(
        ({ host }, index) =>
          this.countAt(host) + due.slice(0, index).filter((row) => row.host === host).length < AT_ONE_HOST,
      )
      .map(({ id }) => id);
    if (ids.length === 0) return [];

    return this.db.transaction(async (tx) => {
      const rows = await sql`SELECT * FROM ${this.table} WHERE id IN (${ids}) AND dueAt <= NOW(3) FOR UPDATE`.rows<Row>(
        tx,
      );
      await sql`UPDATE ${this.table} SET dueAt = ${fromNow(this.holdMilliseconds)} WHERE id IN (${rows.map(({ id }) => id)})`.run(
        tx,
      );
      return rows;
    });
  }
}
