import { Sql, sql } from './sql.js';

export interface Paged<Item> {
  items: Item[];
  total: number;
  /** The page that was asked for, or the last one if there are not so many. */
  page: number;
  lastPage: number;
}

/** The column by which a statement tells `pageOfRows` how long its whole list is. */
export const TOTAL = sql`COUNT(*) OVER () AS total`;

/** One statement, unless the page is past the end. `load` gets its `LIMIT … OFFSET …`. */
export async function pageOfRows<Row extends { total: number }>(
  wanted: number,
  size: number,
  load: (limit: Sql) => Promise<Row[]>,
): Promise<Paged<Row>> {
  const at = (page: number): Promise<Row[]> => load(sql`LIMIT ${size} OFFSET ${(Math.min(page, 1e9) - 1) * size}`);
  const asked = await at(wanted);
  const sample = asked.length > 0 || wanted === 1 ? asked : await at(1);
  const total = Number(sample[0]?.total ?? 0);
  const lastPage = Math.max(1, Math.ceil(total / size));
  const page = Math.min(wanted, lastPage);
  return { items: page === wanted ? asked : page === 1 ? sample : await at(page), total, page, lastPage };
}

export interface Stretch<Item> {
  items: Item[];
  hasMore: boolean;
}

/** A page of a list that is too long to count. `load` gets its `LIMIT … OFFSET …`. */
export async function stretchOfRows<Row>(
  page: number,
  size: number,
  load: (limit: Sql) => Promise<Row[]>,
): Promise<Stretch<Row>> {
  const rows = await load(sql`LIMIT ${size + 1} OFFSET ${(Math.min(page, 1e9) - 1) * size}`);
  return { items: rows.slice(0, size), hasMore: rows.length > size };
}
