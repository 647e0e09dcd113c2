import { Sql, sql } from '#platform/database';

/** `bookmarks` is the public ones, and `threads` the comments that answer no other. `kudos` includes guests'. */
export const FEEDBACK_FIGURES = [
  'kudos',
  'guestKudos',
  'comments',
  'threads',
  'bookmarks',
  'allBookmarks',
  'subscriptions',
] as const;
export type FeedbackFigure = (typeof FEEDBACK_FIGURES)[number];
export type Figures = Record<FeedbackFigure | 'hits', number>;

/** `kudos, guestKudos, …`, each as `spell` writes it. */
export function eachFigure(spell: (name: FeedbackFigure) => string = (name) => name): Sql {
  return new Sql(FEEDBACK_FIGURES.map(spell).join(', '), []);
}

/** A column for `figuresFrom`: the work's counters, and the changes that the worker has yet to add to them. */
export const FIGURES = sql`CONCAT_WS(';',
  (SELECT CONCAT_WS(' ', hits, ${eachFigure()}) FROM work_counters WHERE workId = w.id),
  (SELECT CONCAT_WS(' ', 0, ${eachFigure((name) => `SUM(${name})`)}) FROM figure_changes WHERE workId = w.id))`;

export function figuresFrom(column: string): Figures {
  const parts = column.split(';').map((part) => part.split(' ').map(Number));
  const sums = ['hits', ...FEEDBACK_FIGURES].map((name, place) => [
    name,
    parts.reduce((sum, part) => sum + (part[place] ?? 0), 0),
  ]);
  return Object.fromEntries(sums) as Figures;
}
