import { BOOKMARK_SORTS, type BookmarkFilter } from '#archive/search';
import { type TagRef, WORK_TAG_TYPES } from '#archive/tags';
import type { FilterCount } from '#archive/works';
import { t } from '#platform/i18n';
import { facetsView } from '../filters/facets.view.js';
import { checkbox, gathered, optionsFrom, text } from '../forms/fields.js';
import { FormDefinition, type FormOf } from '../forms/form.js';
import { languageMenu } from '../search/criteria.view.js';

const ITEM_IDS = String.raw`bookmark_search\[(?:archive_warning|${WORK_TAG_TYPES.join('|')})_ids\](?:\[\d*\])?$`;
const OWN_IDS = String.raw`bookmark_search\[tag_ids\](?:\[\d*\])?$`;

export const bookmarkCriteriaForm = new FormDefinition({
  query: text('bookmark_search[bookmarkable_query]', () => t('Any field of the work')),
  includedIds: gathered('included_tags', new RegExp(`^(?:include_)?${ITEM_IDS}`), () => t('Include')),
  excludedIds: gathered('excluded_tags', new RegExp(`^exclude_${ITEM_IDS}`), () => t('Exclude')),
  otherNames: text('bookmark_search[other_tag_names]', () => t('Work’s tags to include')),
  excludedNames: text('bookmark_search[excluded_tag_names]', () => t('Work’s tags to exclude')),
  type: text('bookmark_search[bookmarkable_type]', () => t('Type')),
  languages: gathered('bookmark_search[language_id]', /^bookmark_search\[language_id\](?:\[\d*\])?$/, () =>
    t('Language'),
  ),
  words: text('bookmark_search[word_count]', () => t('Word count')),
  wordsFrom: text('bookmark_search[words_from]', () => t('Words from')),
  wordsTo: text('bookmark_search[words_to]', () => t('Words up to')),
  revised: text('bookmark_search[bookmarkable_date]', () => t('Date updated')),
  ownQuery: text('bookmark_search[bookmark_query]', () => t('Any field of the bookmark')),
  includedOwnIds: gathered('included_own_tags', new RegExp(`^(?:include_)?${OWN_IDS}`), () => t('Include')),
  excludedOwnIds: gathered('excluded_own_tags', new RegExp(`^exclude_${OWN_IDS}`), () => t('Exclude')),
  ownNames: text('bookmark_search[other_bookmark_tag_names]', () => t('Bookmarker’s tags to include')),
  excludedOwnNames: text('bookmark_search[excluded_bookmark_tag_names]', () => t('Bookmarker’s tags to exclude')),
  bookmarker: text('bookmark_search[bookmarker]', () => t('Bookmarker')),
  ownNotes: text('bookmark_search[bookmark_notes]', () => t('Notes')),
  isRec: checkbox('bookmark_search[rec]', () => t('Recs only')),
  hasNotes: checkbox('bookmark_search[with_notes]', () => t('Only with notes')),
  bookmarked: text('bookmark_search[date]', () => t('Date bookmarked')),
  sortColumn: text('bookmark_search[sort_column]', () => t('Sort by')),
});

export type BookmarkCriteriaForm = FormOf<typeof bookmarkCriteriaForm>;

/** traffic.yml sends a request to the search queue by this same sign. */
export function hasBookmarkCriteria(query: URLSearchParams): boolean {
  return [...query.keys()].some((name) => name.includes('bookmark_search'));
}

/** What the search page and the filters both need. A listing has no best match. */
export function bookmarkCriteriaView(form: BookmarkCriteriaForm, place: 'search' | 'listing'): object {
  const menu = languageMenu(form.values.languages);
  return {
    ...form.changing({ languages: [] }).view,
    tickedLanguages: menu.ticked,
    options: {
      sorts: optionsFrom(BOOKMARK_SORTS).filter(({ value }) => place === 'search' || value !== '_score'),
      languages: menu.options,
      types: [
        { value: '', label: t('Any') },
        { value: 'Work', label: t('Work') },
        { value: 'Series', label: t('Series') },
        { value: 'External Work', label: t('External Work') },
      ],
    },
  };
}

/** For bookmarks/filters.hbs. `filter` is null if the criteria were refused, or there are none. */
export function bookmarkFiltersView(
  form: BookmarkCriteriaForm,
  path: string,
  counts: FilterCount[] | null,
  filter: BookmarkFilter | null,
): object {
  const { values, view } = form;
  const { includedOwnIds, excludedOwnIds } = values;
  const ownTags = new Map(
    [...(filter?.ownTagsById ?? [])].map(([id, tag]): [number, TagRef] => [id, { ...tag, type: 'unsorted' }]),
  );
  const ofKind = (isOwn: boolean): FilterCount[] | null =>
    counts && counts.filter(({ type, id }) => (type === 'unsorted') === isOwn && !filter?.blockedTagIds.includes(id));
  const kept = (['bookmarker', 'ownNotes', 'words', 'revised', 'bookmarked'] as const).map((key) => view.fields[key]!);
  return {
    ...bookmarkCriteriaView(form, 'listing'),
    action: path,
    hidden: kept.filter(({ value }) => value),
    facets: [
      ...facetsView(ofKind(false), values, filter?.tagsById ?? new Map(), 'bookmark_search'),
      ...facetsView(
        ofKind(true),
        { includedIds: includedOwnIds, excludedIds: excludedOwnIds },
        ownTags,
        'bookmark_search',
        ['unsorted'],
      ),
    ],
    lacksCounts: form.status === 200 && !counts,
  };
}
