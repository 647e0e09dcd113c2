import { STATISTICS } from '#archive/counts';
import { t } from '#platform/i18n';
import { checkbox, text } from '../forms/fields.js';
import { FormDefinition, type FormOf } from '../forms/form.js';

export const statisticsForm = new FormDefinition({
  year: text('year', () => t('Year')),
  sort: text('sort_column', () => t('Sort by')),
  direction: text('sort_direction', () => t('Order')),
  isFlat: checkbox('flat_view', () => t('One list, not by fandom')),
  figure: text('figure', () => t('Figure')),
  range: text('range', () => t('Period')),
  workId: text('work_id', () => t('Work')),
});

export const DAILY_FIGURES = [...STATISTICS, 'downloads'] as const;
export type DailyFigure = (typeof DAILY_FIGURES)[number];

const LABELS: Record<DailyFigure, () => string> = {
  hits: () => t('Hits'),
  kudos: () => t('Kudos'),
  threads: () => t('Comment threads'),
  allBookmarks: () => t('Bookmarks'),
  subscriptions: () => t('Subscriptions'),
  downloads: () => t('Downloads'),
};

export function statisticLabel(name: DailyFigure): string {
  return LABELS[name]();
}

/** By the names that addresses use. */
export const WORK_ORDERS = {
  hits: { field: 'hits', label: LABELS.hits },
  kudos: { field: 'kudos', label: LABELS.kudos },
  comment_threads: { field: 'threads', label: LABELS.threads },
  bookmarks: { field: 'allBookmarks', label: LABELS.allBookmarks },
  subscriptions: { field: 'subscriptions', label: LABELS.subscriptions },
  word_count: { field: 'words', label: () => t('Words') },
  date: { field: 'revisedAt', label: () => t('Date updated') },
} as const;

export const RANGES = {
  month: { days: 30, unit: 'day', label: () => t('The last 30 days') },
  year: { days: 364, unit: 'week', label: () => t('The last year, by week') },
  all: { days: null, unit: 'month', label: () => t('All time, by month') },
} as const;

export interface Choices {
  year: number | null;
  order: (typeof WORK_ORDERS)[keyof typeof WORK_ORDERS];
  isAscending: boolean;
  figure: DailyFigure;
  range: (typeof RANGES)[keyof typeof RANGES];
  workId: number | undefined;
}

/** Anything that is not in a menu means the menu's first. */
export function choicesIn({ values }: FormOf<typeof statisticsForm>): Choices {
  const among = <Value>(table: Record<string, Value>, typed: string): Value =>
    Object.hasOwn(table, typed) ? table[typed]! : Object.values(table)[0]!;
  return {
    year: /^\d{4}$/.test(values.year) ? Number(values.year) : null,
    order: among<Choices['order']>(WORK_ORDERS, values.sort),
    isAscending: values.direction.toLowerCase() === 'asc',
    figure: DAILY_FIGURES.find((name) => name === values.figure) ?? 'hits',
    range: among<Choices['range']>(RANGES, values.range),
    workId: /^\d{1,15}$/.test(values.workId) ? Number(values.workId) : undefined,
  };
}
