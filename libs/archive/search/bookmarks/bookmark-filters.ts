import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { ITEM_TYPES } from '#archive/bookmarks';
import { type TagRef, keyOf } from '#archive/tags';
import { type Viewer, asMember } from '#archive/users';
import type { Author } from '#archive/works';
import { t } from '#platform/i18n';
import { validate } from '#platform/rules';
import type { Query } from '../indexes/analysis.js';
import { allOf, anyOf, choiceOf, wordsIn } from '../text-queries.js';
import { type FieldNames, during, queryBox, queryFor } from '../works/query-box.js';
import { unwantedBy } from '../works/sieve.js';
import { NO_CRITERIA, workCriteria } from '../works/work-criteria.js';
import type { FacetQuestion } from '../works/work-facets.js';
import { type WorkCriteria, type WorkFilter, WorkFilters, termsFor } from '../works/work-filters.js';
import { BookmarkIndex } from './bookmark-index.js';
import { keyFor } from './bookmark-keys.js';

export const BOOKMARK_SORTS = {
  _score: { label: () => t('Best Match') },
  created_at: { label: () => t('Date Bookmarked') },
  bookmarkable_date: { label: () => t('Date Updated') },
  word_count: { label: () => t('Word Count') },
};

/** In the box about the bookmark itself, `notes:` and `tag:` mean its own. */
const OWN_FIELDS: FieldNames = {
  any: ['ownNotes', 'ownTags', 'bookmarker'],
  notes: ['ownNotes'],
  tags: ['ownTags'],
  creators: ['bookmarker'],
};

const schema = z.object({
  type: z
    .string()
    .transform((typed) => typed.replace(/[\s_]/g, ''))
    .pipe(choiceOf(ITEM_TYPES.map((type) => type.toLowerCase()))),
  ownQuery: queryBox,
  bookmarker: wordsIn(['bookmarker']),
  ownNotes: wordsIn(['ownNotes']),
  ownNames: workCriteria.shape.otherNames,
  excludedOwnNames: workCriteria.shape.otherNames,
  includedOwnIds: workCriteria.shape.includedIds,
  excludedOwnIds: workCriteria.shape.includedIds,
  isRec: z.boolean(),
  hasNotes: z.boolean(),
  bookmarked: workCriteria.shape.revised,
  sortColumn: choiceOf(Object.keys(BOOKMARK_SORTS) as (keyof typeof BOOKMARK_SORTS)[]),
});

/** What is asked of the item has the names, and the meaning, that it has in a search for works. */
export type BookmarkCriteria = z.input<typeof schema> &
  Pick<
    WorkCriteria,
    | 'query'
    | 'otherNames'
    | 'excludedNames'
    | 'includedIds'
    | 'excludedIds'
    | 'languages'
    | 'words'
    | 'wordsFrom'
    | 'wordsTo'
    | 'revised'
  >;

/** With none of these, it is a search of the whole archive. */
export interface BookmarkScope {
  tagId?: number;
  owner?: Author;
  collectionId?: number;
}

export interface BookmarkFilter extends FacetQuestion {
  scope: BookmarkScope;
  /** What the item must be, and what the bookmark must be, with all that this viewer leaves out. */
  item: Query;
  bookmark: Query;
  sort: keyof typeof BOOKMARK_SORTS;
  tagsById: Map<number, TagRef>;
  /** The bookmarker's tags that the criteria's ids stand for. */
  ownTagsById: Map<number, TagRef>;
  blockedTagIds: number[];
}

@Injectable()
export class BookmarkFilters {
  constructor(
    private readonly index: BookmarkIndex,
    private readonly workFilters: WorkFilters,
  ) {}

  async prepare(viewer: Viewer, input: BookmarkCriteria, scope: BookmarkScope = {}): Promise<BookmarkFilter> {
    const criteria = validate(schema, input);
    const { ownNames, excludedOwnNames, includedOwnIds, excludedOwnIds } = criteria;
    const { wanted, sieve, tagsById, found, mayNameCreator } = await this.workFilters.prepare(
      viewer,
      { ...NO_CRITERIA, ...input, sortColumn: '' },
      {},
      {
        names: [...ownNames, ...excludedOwnNames],
        ownIds: [...includedOwnIds, ...excludedOwnIds],
        viewerId: asMember(viewer)?.id,
      },
    );
    const own = bookmarkQuery(viewer, criteria, scope, { found, sieve });
    const type = ITEM_TYPES.find((name) => name.toLowerCase() === criteria.type);
    const withTag =
      scope.tagId &&
      anyOf([{ term: { filterIds: scope.tagId } }, hasBookmark(allOf([own, { term: { ownTagIds: scope.tagId } }]))]);
    const item = {
      bool: {
        must: wanted,
        filter: [...termsFor({ audience: viewer ? 'members' : 'guests', type }), ...(withTag ? [withTag] : [])],
        must_not: scope.owner ? [] : [{ term: { isGone: true } }],
      },
    };
    const leftOut: Query[] = [
      { terms: { workIds: sieve.concealedIds } },
      { terms: { seriesId: sieve.changedSeriesIds } },
    ];
    const namesSomeone = Boolean(scope.owner ?? criteria.bookmarker) || criteria.ownQuery.clauses.length > 0;

    return {
      scope,
      item: { bool: { must: item, must_not: [...leftOut, ...unwantedBy(viewer, sieve, 'workId')] } },
      bookmark: { bool: { must: own, must_not: { terms: { ownerId: sieve.mutedIds } } } },
      sort: criteria.sortColumn ?? (Object.keys(scope).length > 0 ? 'created_at' : '_score'),
      tagsById,
      ownTagsById: new Map(found.map((tag) => [tag.id, tag])),
      blockedTagIds: sieve.blockedTagIds,
      index: this.index.alias,
      wanted: { bool: { filter: [item, hasBookmark(own)] } },
      bookmarks: own,
      leftOut,
      mayNameCreator: mayNameCreator || namesSomeone,
      isForGuest: viewer === null,
    };
  }
}

function hasBookmark(query: Query): Query {
  return { has_child: { type: 'bookmark', query } };
}

/** A bookmarker's tags match only as they were typed. */
function bookmarkQuery(
  viewer: Viewer,
  criteria: z.output<typeof schema>,
  { owner, collectionId }: BookmarkScope,
  { found, sieve }: Pick<WorkFilter, 'found' | 'sieve'>,
): Query {
  const withTags = (ids: number[], names: string[]): Query[] =>
    [...ids, ...names.map((name) => found.find(({ nameKey }) => nameKey === keyOf(name))?.id ?? 0)].map((id) => ({
      term: { ownTagIds: id },
    }));
  const isOwnPage = owner !== undefined && owner.userId === asMember(viewer)?.id;
  const concealed = isOwnPage
    ? []
    : sieve.concealedBookmarkIds.flatMap((id) => [keyFor('bookmark', id), keyFor('bookmark for guests', id)]);
  const facts = {
    ownCollectionIds: collectionId,
    ownerId: owner?.userId,
    ownerPseudId: owner?.pseudId,
    isPrivate: isOwnPage ? null : false,
    isRec: criteria.isRec || null,
    hasNotes: criteria.hasNotes || null,
  };
  return {
    bool: {
      must: [
        ...criteria.ownQuery.clauses.map((clause) => queryFor(clause, OWN_FIELDS)),
        criteria.bookmarker,
        criteria.ownNotes,
      ].filter((part) => part !== null),
      filter: [
        ...termsFor(facts),
        ...withTags(criteria.includedOwnIds, criteria.ownNames),
        ...(criteria.bookmarked ? [during('bookmarkedAt', criteria.bookmarked)] : []),
      ],
      must_not: [...withTags(criteria.excludedOwnIds, criteria.excludedOwnNames), { terms: { id: concealed } }],
    },
  };
}
