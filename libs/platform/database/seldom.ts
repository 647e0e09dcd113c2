import { Sql, sql } from './sql.js';

/**
 * A column that is empty for most rows. MariaDB opens and plans every table of a statement whether or not it has a row
 * to give, and that is most of what a read costs. So a first statement asks only `isThere`, and a second asks for those
 * that are.
 */
export interface Seldom {
  /** It may be true too often, but never too seldom. Columns with the same test share it. */
  isThere: Sql;
  value: Sql;
}

/** The keys are names of columns, and must never come from a visitor. */
export type SeldomColumns = Record<string, Seldom>;

export function seldom(rows: Sql, value: Sql): Seldom {
  return { isThere: sql`EXISTS (SELECT 1 FROM ${rows})`, value };
}

/** `presence` is a column for the first statement. From its value, `thoseThere` gives the second's columns, if it needs any. `blanks` has null for each. */
export function inTwoSteps(columns: SeldomColumns): {
  blanks: object;
  presence: Sql;
  thoseThere(presence: string): Sql | null;
} {
  const entries = Object.entries(columns);
  const keys = entries.map(([, { isThere }]) => isThere.text + isThere.values.join());
  const distinct = [...new Set(keys)];
  const tests = distinct.map((key) => sql`(${entries[keys.indexOf(key)]![1].isThere}) IS TRUE`);
  return {
    blanks: Object.fromEntries(entries.map(([name]) => [name, null])),
    presence: sql`CONCAT(${commaSeparated(tests)})`,
    thoseThere(presence) {
      const present = entries.filter((_, index) => presence[distinct.indexOf(keys[index]!)] === '1');
      return present.length > 0 ? allColumns(Object.fromEntries(present)) : null;
    },
  };
}

/** For a statement that reads them all at once. */
export function allColumns(columns: SeldomColumns): Sql {
  return commaSeparated(
    Object.entries(columns).map(([name, { value }]) => new Sql(`${value.text} AS ${name}`, value.values)),
  );
}

function commaSeparated(parts: Sql[]): Sql {
  return new Sql(
    parts.map(({ text }) => text).join(', '),
    parts.flatMap(({ values }) => values),
  );
}
