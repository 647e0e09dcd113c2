import type { estypes } from '@elastic/elasticsearch';
import { Injectable } from '@nestjs/common';
import { BookmarkListings, type ListedBookmark } from '#archive/bookmarks';
import type { Viewer } from '#archive/users';
import { PAGE_SIZE } from '#archive/works';
import type { Paged } from '#platform/database';
import { SearchServer } from '#platform/search';
import type { Query } from '../indexes/analysis.js';
import { searchPage } from '../paging.js';
import type { BookmarkFilter } from './bookmark-filters.js';
import { BookmarkIndex } from './bookmark-index.js';
import { recordIdOf } from './bookmark-keys.js';

const BOOKMARKS_UNDER_AN_ITEM = 5;

interface Hit {
  id: number;
  concealments?: number;
}

/** The search server only proposes ids. Each is then loaded through the visibility rule. */
@Injectable()
export class BookmarkSearch {
  constructor(
    private readonly index: BookmarkIndex,
    private readonly listings: BookmarkListings,
    private readonly server: SearchServer,
  ) {}

  /** Each row is one bookmark, or on a tag's or a collection's page an item's newest. */
  async find(viewer: Viewer, filter: BookmarkFilter, page: number): Promise<Paged<ListedBookmark[]>> {
    const isByItem = (filter.scope.tagId ?? filter.scope.collectionId) !== undefined;
    const search = {
      index: this.index.alias,
      size: PAGE_SIZE,
      ...(isByItem ? itemsFor(filter) : bookmarksFor(filter)),
    };
    const { items, ...results } = await searchPage<Hit>(this.server, search, page);

    const proposals = items.map(({ related, ...hit }) => ({
      ids: (isByItem ? related : [hit]).map(({ id }) => recordIdOf(id)),
      concealments: (isByItem ? hit : related[0])?.concealments,
    }));
    const listed = await this.listings.among(
      viewer,
      proposals.flatMap(({ ids }) => ids),
      filter.scope.owner,
    );
    const rows = proposals
      .map(({ ids, concealments }) =>
        listed.filter(({ id, work }) => ids.includes(id) && (!work || work.concealments === concealments)),
      )
      .filter((row) => row.length > 0);
    return { ...results, items: rows, total: results.total - (items.length - rows.length) };
  }
}

type Search = { query: NonNullable<Query>; sort: estypes.Sort };
const BY_SCORE: estypes.Sort = ['_score', { id: 'desc' }];

function bookmarksFor({ item, bookmark, sort }: BookmarkFilter): Search {
  const isByItem = sort === 'bookmarkable_date' || sort === 'word_count';
  const scored = sort === 'word_count' ? byWords(item) : isByItem ? byNewest('revisedAt', item) : item;
  const parent = { has_parent: { parent_type: 'item', query: scored, score: sort !== 'created_at', inner_hits: {} } };
  return {
    query: { bool: isByItem ? { must: parent, filter: bookmark } : { must: [parent, bookmark] } },
    sort: sort === 'created_at' ? [{ bookmarkedAt: 'desc' }, { id: 'desc' }] : BY_SCORE,
  };
}

function itemsFor({ item, bookmark, sort }: BookmarkFilter): Search {
  const newest = { size: BOOKMARKS_UNDER_AN_ITEM, sort: [{ bookmarkedAt: 'desc' as const }] };
  const children = {
    has_child: {
      type: 'bookmark',
      query: byNewest('bookmarkedAt', bookmark),
      score_mode: 'max' as const,
      inner_hits: newest,
    },
  };
  const field = sort === 'word_count' ? 'words' : sort === 'bookmarkable_date' ? 'revisedAt' : null;
  return {
    query: { bool: { must: children, filter: item } },
    sort: field ? [{ [field]: 'desc' }, { id: 'desc' }] : BY_SCORE,
  };
}

// A document can be sorted by its parent or its children only through its score.

/** A score has seven figures, too few for a time. One that falls with age tells recent times apart. */
function byNewest(field: string, filter: Query): Query {
  return { bool: { filter, should: { distance_feature: { field, origin: 'now+1m/m', pivot: '1s' } } } };
}

function byWords(filter: Query): Query {
  return {
    function_score: {
      query: { bool: { filter } },
      functions: [{ field_value_factor: { field: 'words', missing: 0 } }],
      boost_mode: 'replace',
    },
  };
}
