import type { NumberRange } from './numbers.js';

export const QUERY_LIMITS = { length: 1000, depth: 10, clauses: 60, wildcards: 5, lettersBeforeWildcard: 2 };

/** These are the only fields that a query can name. Any other word before a colon is text, as in `Re:Zero`. */
export const TEXT_FIELDS = {
  title: 'title',
  creator: 'creators',
  creators: 'creators',
  summary: 'summary',
  notes: 'notes',
  endnotes: 'endNotes',
  tag: 'tags',
  'series.title': 'seriesTitles',
} as const;
export const FLAG_FIELDS = {
  otp: 'otp',
  crossover: 'crossover',
  complete: 'complete',
  restricted: 'restricted',
  backdate: 'backdated',
} as const;

export type TextField = (typeof TEXT_FIELDS)[keyof typeof TEXT_FIELDS];
export type Figure = 'words' | 'hits' | 'kudos' | 'comments' | 'bookmarks';

export type QueryNode =
  | { kind: 'all' | 'any'; parts: QueryNode[] }
  | { kind: 'not'; part: QueryNode }
  /** A word is a phrase too: `Ann/Bea` is two words side by side. With no field, it is looked for in all. */
  | { kind: 'phrase'; field?: TextField; text: string }
  /** One folded word, with `*` or `?` in it. */
  | { kind: 'pattern'; field?: TextField; text: string }
  | { kind: 'flag'; field: (typeof FLAG_FIELDS)[keyof typeof FLAG_FIELDS]; value: boolean }
  | { kind: 'range'; field: Figure | 'expectedChapters'; range: NumberRange }
  | { kind: 'tag'; id: number }
  | { kind: 'language'; text: string };

export interface SortOrder {
  /** As typed, such as `kudos` or `updated`. */
  word: string;
  direction?: 'asc' | 'desc';
}

export type QueryFault =
  | 'too long'
  | 'too deep'
  | 'too many clauses'
  | 'too many wildcards'
  | 'early wildcard'
  | 'unclosed quote'
  | 'unclosed bracket'
  | 'unopened bracket'
  | 'nothing before'
  | 'nothing after'
  | 'not a flag'
  | 'not a number';

export class MalformedQuery extends Error {
  /** @param position An index into the query. */
  constructor(
    readonly fault: QueryFault,
    readonly position: number,
  ) {
    super(fault);
  }
}
