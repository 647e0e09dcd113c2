import type { estypes } from '@elastic/elasticsearch';
import { Injectable } from '@nestjs/common';
import type { z } from 'zod';
import { FIXED_TAGS, type FoundTag, TagLookup, type TagRef, canonicalOr, displayName, keyOf } from '#archive/tags';
import type { Viewer } from '#archive/users';
import { type Author, workConcealed } from '#archive/works';
import { Events } from '#platform/events';
import { t } from '#platform/i18n';
import { Invalid, validate } from '#platform/rules';
import { type Period, searchTermsOf } from '#text';
import type { Query } from '../indexes/analysis.js';
import { NOTHING, allOf, phraseIn } from '../text-queries.js';
import { queryFor, within } from './query-box.js';
import { workCriteria } from './work-criteria.js';
import { SORTS, type SortColumn, sortNamed } from './work-sorts.js';

/** The search server takes 1,024 clauses, and the text boxes can use about half. */
const MAX_TAG_CLAUSES = 400;
const MAX_PENDING_CONCEALMENTS = 10_000;
const FIGURES = ['words', 'hits', 'kudos', 'comments', 'bookmarks'] as const;

export type WorkCriteria = z.input<typeof workCriteria>;
type Checked = z.output<typeof workCriteria>;

/** The listing that the criteria narrow. With none of these, it is a search of the whole archive. */
export interface Scope {
  tagId?: number;
  author?: Author;
  language?: string;
}

/** Criteria made ready for one viewer. */
export interface WorkFilter {
  wanted: Query;
  leftOut: Query[];
  sort: estypes.Sort;
  /** The tags that the criteria's ids stand for. */
  tagsById: Map<number, TagRef>;
  /** Whether it could name a creator. Its counts may then never lag behind a work turning anonymous. */
  mayNameCreator: boolean;
  isForGuest: boolean;
}

@Injectable()
export class WorkFilters {
  constructor(
    private readonly events: Events,
    private readonly tags: TagLookup,
  ) {}

  async prepare(viewer: Viewer, input: WorkCriteria, scope: Scope = {}): Promise<WorkFilter> {
    const criteria = validate(workCriteria, input);
    const { query, title, creators } = criteria;
    const { included, excluded, tagsById } = await this.tagQueries(criteria);
    // A range in the box gives way to the same range's own field.
    const hasField = (field: string): boolean => FIGURES.some((figure) => figure === field && criteria[figure]);
    const clauses = query.clauses.filter((clause) => clause.kind !== 'range' || !hasField(clause.field));
    return {
      wanted: {
        bool: {
          must: [...clauses.map(queryFor), title, creators].filter((part) => part !== null),
          filter: [...scopeFilters(scope), ...fieldFilters(criteria), ...included],
          must_not: excluded,
        },
      },
      leftOut: await this.leftOutFor(viewer),
      sort: sortFor(criteria, Object.keys(scope).length > 0 ? 'revised_at' : '_score'),
      tagsById,
      mayNameCreator: Boolean(scope.author ?? creators) || clauses.length > 0,
      isForGuest: viewer === null,
    };
  }

  /** For showing criteria that have not been checked. */
  async tagsIn({ includedIds, excludedIds }: WorkCriteria): Promise<Map<number, TagRef>> {
    const ids = [...includedIds, ...excludedIds].map(Number).filter(Number.isSafeInteger);
    return byOwnId(await this.tags.several({ ids: ids.slice(0, MAX_TAG_CLAUSES) }));
  }

  /** Works whose concealment has not reached the index are left out, or the total alone could give a creator away. */
  async leftOutFor(viewer: Viewer): Promise<Query[]> {
    const concealed = await this.events.pending(workConcealed, MAX_PENDING_CONCEALMENTS, 'search');
    const ids = { ids: { values: concealed.map(({ workId }) => String(workId)) } };
    return viewer ? [ids] : [ids, { term: { restricted: true } }];
  }

  private async tagQueries(
    criteria: Checked,
  ): Promise<{ included: Query[]; excluded: Query[]; tagsById: Map<number, TagRef> }> {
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
      names: [...includedNames, ...excludedNames],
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
    return { included: included.flat(), excluded: excluded.map(allOf), tagsById };
  }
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

function scopeFilters({ tagId, author, language }: Scope): Query[] {
  return termsFor({ filterIds: tagId, userIds: author?.userId, pseudIds: author?.pseudId, language });
}

function fieldFilters(criteria: Checked): Query[] {
  const { complete, crossover, singleChapter, languages, wordsFrom, wordsTo, revised, dateFrom, dateTo } = criteria;
  const revisedIn = ({ from, before }: Period): Query => ({
    range: { revisedAt: { gte: from?.getTime(), lt: before?.getTime(), format: 'epoch_millis' } },
  });
  return [
    ...termsFor({ complete, crossover, expectedChapters: singleChapter ? 1 : null }),
    ...FIGURES.map((figure) => criteria[figure] && within(figure, criteria[figure])),
    languages.length > 0 && { terms: { language: languages } },
    wordsFrom !== null && within('words', { from: wordsFrom }),
    wordsTo !== null && within('words', { to: wordsTo }),
    revised && revisedIn(revised),
    dateFrom && revisedIn({ from: dateFrom.from }),
    dateTo && revisedIn({ before: dateTo.before }),
  ].filter((part) => part !== null && part !== false);
}

function termsFor(values: Record<string, string | number | boolean | null | undefined>): Query[] {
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
