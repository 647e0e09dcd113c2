import type { estypes } from '@elastic/elasticsearch';
import { Injectable } from '@nestjs/common';
import type { z } from 'zod';
import {
  FIXED_TAGS,
  type FoundTag,
  TagLookup,
  type TagRef,
  type TagsWanted,
  canonicalOr,
  displayName,
  keyOf,
} from '#archive/tags';
import type { Viewer } from '#archive/users';
import { type Author, historyKeeper } from '#archive/works';
import { Database } from '#platform/database';
import { t } from '#platform/i18n';
import { Invalid, validate } from '#platform/rules';
import { type Period, searchTermsOf } from '#text';
import type { Query } from '../indexes/analysis.js';
import { NOTHING, allOf, phraseIn } from '../text-queries.js';
import { during, queryFor, within } from './query-box.js';
import { READING_FILTERS } from './reading-filters.js';
import { type Sieve, sieveFor, unwantedBy } from './sieve.js';
import { workCriteria } from './work-criteria.js';
import type { FacetQuestion } from './work-facets.js';
import { WorkIndex } from './work-index.js';
import { SORTS, type SortColumn, sortNamed } from './work-sorts.js';

/** The search server takes 1,024 clauses, and the text boxes can use about half. */
const MAX_TAG_CLAUSES = 400;
const FIGURES = ['words', 'hits', 'kudos', 'comments', 'bookmarks'] as const;

export type WorkCriteria = z.input<typeof workCriteria>;
type Checked = z.output<typeof workCriteria>;

/** The listing that the criteria narrow. With none of these, it is a search of the whole archive. */
export interface Scope {
  tagId?: number;
  author?: Author;
  language?: string;
  collectionId?: number;
}

/** Criteria made ready for one viewer. */
export interface WorkFilter extends FacetQuestion {
  /** What this viewer has chosen not to see. Facets are counted without it, so that everyone can share them. */
  unwanted: Query[];
  sort: estypes.Sort;
  /** The tags that the criteria's ids stand for. */
  tagsById: Map<number, TagRef>;
  found: FoundTag[];
  sieve: Sieve;
}

@Injectable()
export class WorkFilters {
  constructor(
    private readonly db: Database,
    private readonly index: WorkIndex,
    private readonly tags: TagLookup,
  ) {}

  /** `alsoTags` are looked up in the same query as the criteria's, and come back in `found`. */
  async prepare(
    viewer: Viewer,
    input: WorkCriteria,
    scope: Scope = {},
    alsoTags: TagsWanted = {},
  ): Promise<WorkFilter> {
    const criteria = validate(workCriteria, input);
    const { query, title, creators } = criteria;
    const { included, excluded, tagsById, found } = await this.tagQueries(criteria, alsoTags);
    const reading = criteria.reading && READING_FILTERS[criteria.reading];
    const sieve = await sieveFor(this.db.read, viewer, reading && historyKeeper(viewer) ? reading.readings : undefined);
    const inHistory = { terms: { id: sieve.readingIds } };
    // A range in the box gives way to the same range's own field.
    const hasField = (field: string): boolean => FIGURES.some((figure) => figure === field && criteria[figure]);
    const clauses = query.clauses.filter((clause) => clause.kind !== 'range' || !hasField(clause.field));
    return {
      wanted: {
        bool: {
          must: [...clauses.map((clause) => queryFor(clause)), title, creators].filter((part) => part !== null),
          filter: [
            ...scopeFilters(scope),
            ...fieldFilters(criteria),
            ...included,
            ...(reading?.hides === false ? [inHistory] : []),
          ],
          must_not: excluded,
        },
      },
      index: this.index.alias,
      leftOut: leftOutBy(viewer, sieve),
      unwanted: [...unwantedBy(viewer, sieve, 'id'), ...(reading?.hides ? [inHistory] : [])],
      sieve,
      found,
      sort: sortFor(criteria, Object.keys(scope).length > 0 ? 'revised_at' : '_score'),
      tagsById,
      mayNameCreator: Boolean(scope.author ?? creators) || reading?.hides === false || clauses.length > 0,
      isForGuest: viewer === null,
    };
  }

  /** For showing criteria that have not been checked. */
  async tagsIn({
    includedIds,
    excludedIds,
  }: Pick<WorkCriteria, 'includedIds' | 'excludedIds'>): Promise<Map<number, TagRef>> {
    const ids = [...includedIds, ...excludedIds].map(Number).filter(Number.isSafeInteger);
    return byOwnId(await this.tags.several({ ids: ids.slice(0, MAX_TAG_CLAUSES) }));
  }

  async leftOutFor(viewer: Viewer): Promise<Query[]> {
    return leftOutBy(viewer, await sieveFor(this.db.read, null));
  }

  private async tagQueries(
    criteria: Checked,
    alsoTags: TagsWanted,
  ): Promise<Pick<WorkFilter, 'tagsById' | 'found'> & Record<'included' | 'excluded', Query[]>> {
    const {
      fandomNames,
      characterNames,
      relationshipNames,
      freeformNames,
      otherNames,
      excludedNames,
      includedIds,
      excludedIds,
    } = criteria;
    const includedNames = [...fandomNames, ...characterNames, ...relationshipNames, ...freeformNames, ...otherNames];
    const found = await this.tags.several({
      ...alsoTags,
      names: [...includedNames, ...excludedNames, ...(alsoTags.names ?? [])],
      ids: [...includedIds, ...excludedIds],
    });
    const tagsById = byOwnId(found);

    const byId = (id: number): Query[] => [tagsById.has(id) ? { term: { filterIds: tagsById.get(id)!.id } } : NOTHING];
    const included = [...includedIds.map(byId), ...includedNames.map((name) => byName(name, found))];
    const excluded = [...excludedIds.map(byId), ...excludedNames.map((name) => byName(name, found))];
    if ([...included, ...excluded].flat().length > MAX_TAG_CLAUSES)
      throw new Invalid({
        [excluded.length > included.length ? 'excludedNames' : 'otherNames']: t(
          'That is too many tags for one search.',
        ),
      });
    return { included: included.flat(), excluded: excluded.map(allOf), tagsById, found };
  }
}

function leftOutBy(viewer: Viewer, { concealedIds }: Sieve): Query[] {
  const ids = { ids: { values: concealedIds.map(String) } };
  return viewer ? [ids] : [ids, { term: { restricted: true } }];
}

/** A saved filter goes on working after its tag is merged into another. */
function byOwnId(tags: FoundTag[]): Map<number, TagRef> {
  return new Map(tags.map((tag) => [tag.id, canonicalOr(tag)]));
}

/** A name that is no tag's matches works whose tags have all its words between them. */
function byName(name: string, found: FoundTag[]): Query[] {
  const tag =
    found.find(({ nameKey }) => nameKey === keyOf(name)) ??
    FIXED_TAGS.find((fixed) => keyOf(displayName(fixed)) === keyOf(name));
  if (tag) return [{ term: { filterIds: tag.id } }];
  const words = searchTermsOf(name).map(({ text }) => phraseIn(['tags'], text));
  return words.length > 0 ? words : [NOTHING];
}

function scopeFilters({ tagId, author, language, collectionId }: Scope): Query[] {
  return termsFor({
    filterIds: tagId,
    collectionIds: collectionId,
    userIds: author?.userId,
    pseudIds: author?.pseudId,
    language,
  });
}

function fieldFilters(criteria: Checked): Query[] {
  const { complete, crossover, singleChapter, languages, wordsFrom, wordsTo, revised, dateFrom, dateTo } = criteria;
  const revisedIn = (period: Period): Query => during('revisedAt', period);
  return [
    ...termsFor({ complete, crossover, expectedChapters: singleChapter ? 1 : null }),
    ...FIGURES.map((figure) => criteria[figure] && within(figure, criteria[figure])),
    criteria.collectionIds.length > 0 && { terms: { collectionIds: criteria.collectionIds } },
    languages.length > 0 && { terms: { language: languages } },
    wordsFrom !== null && within('words', { from: wordsFrom }),
    wordsTo !== null && within('words', { to: wordsTo }),
    revised && revisedIn(revised),
    dateFrom && revisedIn({ from: dateFrom.from }),
    dateTo && revisedIn({ before: dateTo.before }),
  ].filter((part) => part !== null && part !== false);
}

export function termsFor(values: Record<string, string | number | boolean | null | undefined>): Query[] {
  return Object.entries(values).flatMap(([field, value]) =>
    value === null || value === undefined ? [] : [{ term: { [field]: value } }],
  );
}

/** `sort:` in the box comes before the menu. */
function sortFor({ query, sortColumn, sortDirection }: Checked, usual: SortColumn): estypes.Sort {
  const named = query.sort && sortNamed(query.sort.word);
  const { field, first } = SORTS[named ?? sortColumn ?? usual];
  const order = (named ? query.sort?.direction : null) ?? sortDirection ?? first;
  return [{ [field]: { order } }, { id: { order } }];
}
