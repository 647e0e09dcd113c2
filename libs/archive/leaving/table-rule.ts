import { Sql, sql } from '#platform/database';

/**
 * What becomes of each table's rows when a work, a pseud or an account is deleted, when a work is orphaned, and when a
 * member takes a copy of everything. A test fails on a table that refers to any of these and is not in table-rules.ts.
 *
 * A function gives statements, which are run in the order of that list, a few rows at a time. Text says why none is needed.
 */
export interface TableRule {
  deletion: {
    work?: ((workId: number) => Sql[]) | string;
    /** What it had passes to the account's default pseud. */
    pseud?: ((pseudId: number, heirId: number) => Sql[]) | string;
    /** These run once it has no works left. */
    account?: ((userId: number) => Sql[]) | string;
  };
  orphaning: ((workId: number) => Sql[]) | string;
  /** The rows for `data/TABLE.json`. */
  export: ((userId: number) => Sql) | string;
  /** For rows that are large. */
  batchSize?: number;
}

export const CASCADES = 'A foreign key removes them with their parent.';
export const STAYS = 'They stay as they are.';
export const CREDITS_MOVE = 'WorkCredits moves them, under the lock of their work.';
export const SECRET = 'They are keys to the account, and no part of what its member made.';
export const FOR_THE_WORKER = 'They are a list of work for the worker.';
export const BOOKMARKS_GO = 'Bookmarks moves or deletes them, so that figures and search follow.';
export const IN_THE_WORKS = 'They are in the pages under works/.';

export const worksOf = (userId: number): Sql =>
  sql`(SELECT w.id FROM creatorships cr JOIN works w ON w.id = cr.workId WHERE cr.userId = ${userId} AND NOT w.deleted)`;
export const seriesOf = (userId: number): Sql =>
  sql`(SELECT seriesId FROM series_creatorships WHERE userId = ${userId})`;

export const byWork = (table: Sql) => (workId: number) => [sql`DELETE FROM ${table} WHERE workId = ${workId}`];
export const byUser = (table: Sql) => (userId: number) => [sql`DELETE FROM ${table} WHERE userId = ${userId}`];
export const ownRows = (table: Sql) => (userId: number) => sql`SELECT * FROM ${table} WHERE userId = ${userId}`;
export const rowsOfWorks = (table: Sql) => (userId: number) =>
  sql`SELECT * FROM ${table} WHERE workId IN ${worksOf(userId)}`;
export const toHeir = (table: Sql) => (pseudId: number, heirId: number) => [
  sql`UPDATE ${table} SET pseudId = ${heirId} WHERE pseudId = ${pseudId}`,
];

/** An account's list of tags, which is exported by name. */
export function tagsOfAccount(table: Sql): TableRule {
  return {
    deletion: { account: byUser(table) },
    orphaning: STAYS,
    export: (userId) =>
      sql`SELECT t.name AS tag, own.* FROM ${table} own JOIN tags t ON t.id = own.tagId WHERE own.userId = ${userId}`,
  };
}
