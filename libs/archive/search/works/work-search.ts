import { Injectable } from '@nestjs/common';
import type { Viewer } from '#archive/users';
import { type Listing, PAGE_SIZE, WorkListings } from '#archive/works';
import { SearchServer } from '#platform/search';
import { type Results, type Resuming, searchPage } from '../paging.js';
import { type WorkFilter, WorkFilters } from './work-filters.js';
import { WorkIndex } from './work-index.js';

const FEED_SIZE = 25;

/** The search server only proposes ids. Each is then loaded through the visibility rule. */
@Injectable()
export class WorkSearch {
  constructor(
    private readonly filters: WorkFilters,
    private readonly index: WorkIndex,
    private readonly listings: WorkListings,
    private readonly server: SearchServer,
  ) {}

  async find(
    viewer: Viewer,
    { wanted, leftOut, unwanted, sort }: Pick<WorkFilter, 'wanted' | 'leftOut' | 'unwanted' | 'sort'>,
    wantedPage: number | Resuming,
    size = PAGE_SIZE,
  ): Promise<Listing & Pick<Results<never>, 'next'>> {
    const search = {
      index: this.index.alias,
      query: { bool: { must: wanted, must_not: [...leftOut, ...unwanted] } },
      sort,
      size,
      docvalue_fields: ['id', 'concealments'],
    };
    const {
      items: hits,
      total,
      page,
      lastPage,
      next,
    } = await searchPage<{ id: number; concealments: number }>(this.server, search, wantedPage);
    const listed = await this.listings.among(
      viewer,
      hits.map((hit) => hit.id),
    );
    // A document from before a concealment may have matched on something that is now secret, such as the byline.
    const works = hits.flatMap((hit) =>
      listed.filter((work) => work.id === hit.id && work.concealments === hit.concealments),
    );
    return { works, total: total - (hits.length - works.length), page, lastPage, next };
  }

  /** By when they were created, so that a new chapter does not bring a work up again. A feed is the same for everyone. */
  async newestPublic(tagId: number): Promise<Listing> {
    const filter = { wanted: { term: { filterIds: tagId } }, leftOut: await this.filters.leftOutFor(null) };
    return this.newest(filter);
  }

  newest({ wanted, leftOut }: Pick<WorkFilter, 'wanted' | 'leftOut'>): Promise<Listing> {
    return this.find(
      null,
      { wanted, leftOut, unwanted: [], sort: [{ createdAt: 'desc' }, { id: 'desc' }] },
      1,
      FEED_SIZE,
    );
  }
}
