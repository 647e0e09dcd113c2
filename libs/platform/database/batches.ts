import type { Database } from './database.js';
import { type Sql, sql } from './sql.js';

/** Repeats a DELETE a few rows at a time, since one large transaction would stall a whole cluster. */
export async function deleteInBatches(db: Database, statement: Sql, batchSize = 200): Promise<void> {
  let deleted;
  do {
    deleted = await db.transaction((tx) => sql`${statement} LIMIT ${batchSize}`.run(tx));
  } while (deleted === batchSize);
}
