import type { Database } from './database.js';
import { type Sql, sql } from './sql.js';

/** Repeats a DELETE, or an UPDATE that takes rows out of its own condition, a few rows at a time, since one large transaction would stall a whole cluster. */
export async function deleteInBatches(db: Database, statement: Sql, batchSize = 200): Promise<void> {
  let deleted;
  do {
    deleted = await db.transaction((tx) => sql`${statement} LIMIT ${batchSize}`.run(tx));
  } while (deleted === batchSize);
}

/** A long list in parts, so that no one statement or event grows with it. */
export function inBatches<Item>(items: Item[], size: number): Item[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, index) =>
    items.slice(index * size, (index + 1) * size),
  );
}
