import { type Database, type Sql, deleteInBatches } from '#platform/database';
import type { TableRule } from './table-rule.js';
import { TABLE_RULES } from './table-rules.js';

/** Runs one kind of rule over every table. */
export async function followRules<Ids extends number[]>(
  db: Database,
  choose: (rule: TableRule) => ((...ids: Ids) => Sql[]) | string | undefined,
  ...ids: Ids
): Promise<void> {
  for (const rule of Object.values(TABLE_RULES)) {
    const step = choose(rule);
    for (const statement of typeof step === 'function' ? step(...ids) : [])
      await deleteInBatches(db, statement, rule.batchSize);
  }
}
