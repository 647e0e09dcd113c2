import { t } from '#platform/i18n';

/** By the names that addresses use. `words` are what `sort:` in the query box may say. */
export const SORTS = {
  _score: { field: '_score', first: 'desc', label: () => t('Best Match'), words: ['best', 'match', 'relevance'] },
  authors_to_sort_on: { field: 'creatorOrder', first: 'asc', label: () => t('Creator'), words: ['creator', 'author'] },
  title_to_sort_on: { field: 'titleOrder', first: 'asc', label: () => t('Title'), words: ['title'] },
  created_at: { field: 'createdAt', first: 'desc', label: () => t('Date Posted'), words: ['posted', 'created'] },
  revised_at: {
    field: 'revisedAt',
    first: 'desc',
    label: () => t('Date Updated'),
    words: ['updated', 'revised', 'date'],
  },
  word_count: { field: 'words', first: 'desc', label: () => t('Word Count'), words: ['word'] },
  hits: { field: 'hits', first: 'desc', label: () => t('Hits'), words: ['hit'] },
  kudos_count: { field: 'kudos', first: 'desc', label: () => t('Kudos'), words: ['kudo'] },
  comments_count: { field: 'comments', first: 'desc', label: () => t('Comments'), words: ['comment'] },
  bookmarks_count: { field: 'bookmarks', first: 'desc', label: () => t('Bookmarks'), words: ['bookmark'] },
} as const;

export type SortColumn = keyof typeof SORTS;
export const SORT_COLUMNS = Object.keys(SORTS) as SortColumn[];

export function sortNamed(typed: string): SortColumn | undefined {
  const word = typed.replace(/s?(?:_?count)?$/, '');
  return SORT_COLUMNS.find((column) => column === typed || SORTS[column].words.some((known) => known === word));
}
