import { type Sql, sql } from './sql.js';

/**
 * A column that holds a list, so that one statement can read a record with all that belongs to it.
 *
 *     sql`SELECT (SELECT ${jsonList(sql`'name', t.name`, sql`t.id`)} FROM tags t WHERE …) AS tags FROM works`
 *
 * CONCAT makes plain text of the JSON, which some versions of the driver would otherwise parse and others not.
 */
export function jsonList(pairs: Sql, order: Sql): Sql {
  return sql`CONCAT('[', GROUP_CONCAT(JSON_OBJECT(${pairs}) ORDER BY ${order}), ']')`;
}

export function listFrom<Item>(column: string | null | undefined): Item[] {
  return JSON.parse(column ?? '[]') as Item[];
}
