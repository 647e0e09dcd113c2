import { type TagRef, WORK_TAG_TYPES } from '#archive/tags';
import { t } from '#platform/i18n';
import { checkbox, gathered, text } from '../forms/fields.js';
import { FormDefinition, type FormOf } from '../forms/form.js';

const IDS = String.raw`work_search\[(?:archive_warning|${WORK_TAG_TYPES.join('|')})_ids\](?:\[\d*\])?$`;

const FIELDS = {
  query: text('work_search[query]', () => t('Any field')),
  title: text('work_search[title]', () => t('Title')),
  creators: text('work_search[creators]', () => t('Creator')),
  includedIds: gathered('included_tags', new RegExp(`^(?:include_)?${IDS}`), () => t('Include')),
  excludedIds: gathered('excluded_tags', new RegExp(`^exclude_${IDS}`), () => t('Exclude')),
  collectionIds: gathered(
    'work_search[collection_ids][]',
    /^(?:include_)?work_search\[collection_ids\](?:\[\d*\])?$/,
    () => t('Collections'),
  ),
  fandomNames: text('work_search[fandom_names]', () => t('Fandoms')),
  characterNames: text('work_search[character_names]', () => t('Characters')),
  relationshipNames: text('work_search[relationship_names]', () => t('Relationships')),
  freeformNames: text('work_search[freeform_names]', () => t('Additional tags')),
  otherNames: text('work_search[other_tag_names]', () => t('Other tags to include')),
  excludedNames: text('work_search[excluded_tag_names]', () => t('Other tags to exclude')),
  complete: text('work_search[complete]', () => t('Completion')),
  crossover: text('work_search[crossover]', () => t('Crossovers')),
  singleChapter: checkbox('work_search[single_chapter]', () => t('Single chapter')),
  languages: gathered('work_search[language_id]', /^work_search\[language_id\](?:\[\d*\])?$/, () => t('Language')),
  words: text('work_search[word_count]', () => t('Word count')),
  wordsFrom: text('work_search[words_from]', () => t('Words from')),
  wordsTo: text('work_search[words_to]', () => t('Words up to')),
  hits: text('work_search[hits]', () => t('Hits')),
  kudos: text('work_search[kudos_count]', () => t('Kudos')),
  comments: text('work_search[comments_count]', () => t('Comments')),
  bookmarks: text('work_search[bookmarks_count]', () => t('Bookmarks')),
  revised: text('work_search[revised_at]', () => t('Date updated')),
  dateFrom: text('work_search[date_from]', () => t('Updated from')),
  dateTo: text('work_search[date_to]', () => t('Updated up to')),
  reading: text('work_search[reading]', () => t('My reading')),
  sortColumn: text('work_search[sort_column]', () => t('Sort by')),
  sortDirection: text('work_search[sort_direction]', () => t('Order')),
};

/** The search page and the filters beside a listing each show a part of this, and both accept the whole. */
export const criteriaForm = new FormDefinition(FIELDS);
export const filtersForm = new FormDefinition({
  ...FIELDS,
  query: { ...FIELDS.query, label: () => t('Search within results') },
});
export type CriteriaForm = FormOf<typeof criteriaForm>;
export type Criteria = CriteriaForm['values'];

/** The tags that the criteria's ids stand for. */
export type TagsById = Map<number, TagRef>;

/** traffic.yml sends a request to the search queue by this same sign. */
export function hasCriteria(query: URLSearchParams): boolean {
  return [...query.keys()].some((name) => name.includes('work_search'));
}

export function idsParameter(side: 'include' | 'exclude', type = 'freeform', search = 'work_search'): string {
  const name = type === 'warning' ? 'archive_warning' : type === 'unsorted' && search !== 'work_search' ? 'tag' : type;
  return `${side}_${search}[${name}_ids][]`;
}

/** The shortest query that asks for these criteria. */
export function queryOf(criteria: Partial<Criteria>, tags: TagsById): URLSearchParams {
  const query = new URLSearchParams();
  for (const [key, value] of Object.entries(criteria) as [keyof Criteria, Criteria[keyof Criteria]][]) {
    const side = key === 'includedIds' ? 'include' : key === 'excludedIds' ? 'exclude' : null;
    for (const one of [value]
      .flat()
      .map((part) => (part === true ? '1' : part || ''))
      .filter((part) => part.trim()))
      query.append(side ? idsParameter(side, tags.get(Number(one))?.type) : FIELDS[key].name, one);
  }
  return query;
}

/** The criteria that a form has no controls for, so that sending it again keeps them. */
export function hiddenFieldsFor(criteria: Partial<Criteria>, tags: TagsById): { name: string; value: string }[] {
  return [...queryOf(criteria, tags)].map(([name, value]) => ({ name, value }));
}
