import { z } from 'zod';
import type { Shape } from './named-shapes.js';

const USUAL_LIMIT = 20;
const MAX_LIMIT = 100;

export const pagingParameters = {
  limit: z.coerce.number().int().min(1).max(MAX_LIMIT).default(USUAL_LIMIT).describe('How many to give at most.'),
  cursor: z.string().optional().describe('The nextCursor of the page before, with the other parameters unchanged.'),
};

export const listFields = {
  nextCursor: z
    .string()
    .nullable()
    .describe('Null on the last page. A page can be short, or empty, and still have one after it.'),
  next: z.string().nullable().describe('The whole address of the next page.'),
  total: z.int().optional().describe('Only searches give one.'),
};

/** `after` is the `next` that the endpoint gave for the page before. Clients only see it sealed. */
export interface Paging<Place> {
  after?: Place;
  limit: number;
}

export interface List<Schema extends z.ZodType> {
  items: Shape<Schema>[];
  next?: unknown;
  total?: number;
}

/** For rows that were loaded with one to spare, which shows whether there are more. */
export function cut<Row>(
  rows: Row[],
  { limit }: Paging<unknown>,
  placeOf: (row: Row) => unknown,
): { rows: Row[]; next?: unknown } {
  return { rows: rows.slice(0, limit), next: rows.length > limit ? placeOf(rows[limit - 1]!) : undefined };
}

export type PlaceInList = [id: number, index: number];

/** For a list that is loaded whole. If the last row of the page before has gone, the one that took its place comes next. */
export function cutFrom<Row extends { id: number }>(
  all: Row[],
  paging: Paging<PlaceInList>,
): { rows: Row[]; next?: unknown } {
  const [id, index] = paging.after ?? [0, 0];
  const start = all.findIndex((row) => row.id === id) + 1 || index;
  return cut(all.slice(start), paging, (row) => [row.id, all.indexOf(row)]);
}
