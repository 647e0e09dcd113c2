import { setTimeout } from 'node:timers/promises';
import type { estypes } from '@elastic/elasticsearch';
import { Injectable } from '@nestjs/common';
import { WORK_TAG_TYPES } from '#archive/tags';
import type { FilterCount } from '#archive/works';
import { FragmentCache } from '#platform/cache';
import { Site } from '#platform/config';
import { SearchServer } from '#platform/search';
import { STRICTLY } from '../paging.js';
import type { WorkFilter } from './work-filters.js';
import { WorkIndex } from './work-index.js';

export const FACET_SIZE = 10;
/** A count goes on after its page has stopped waiting, so without this they could crowd out the searches themselves. */
const MAX_COUNTS_AT_ONCE = 4;

type Buckets = Record<string, { buckets: { key: string; doc_count: number }[] }>;

/** The most used canonicals among a filter's works. They cost more than all else, so a page never depends on them. */
@Injectable()
export class WorkFacets {
  private readonly underWay = new Map<string, Promise<FilterCount[] | null>>();

  constructor(
    private readonly cache: FragmentCache,
    private readonly index: WorkIndex,
    private readonly server: SearchServer,
    private readonly site: Site,
  ) {}

  /** Null if they are slow, or fail. A slow count still ends up in the cache, for the next visitor. */
  async of(filter: WorkFilter): Promise<FilterCount[] | null> {
    const cacheKey = filter.mayNameCreator ? null : `facets ${JSON.stringify([filter.isForGuest, filter.wanted])}`;
    const [cached] = cacheKey ? await this.cache.getMany([cacheKey]) : [];
    if (cached) return JSON.parse(cached) as FilterCount[];

    const key = cacheKey ?? JSON.stringify([filter.wanted, filter.leftOut]);
    if (!this.underWay.has(key) && this.underWay.size < MAX_COUNTS_AT_ONCE) {
      const counting = this.count(filter, cacheKey).catch(() => null);
      this.underWay.set(
        key,
        counting.finally(() => this.underWay.delete(key)),
      );
    }
    return Promise.race([
      this.underWay.get(key) ?? null,
      setTimeout(this.site.settings.search.facetsWait, null, { ref: false }),
    ]);
  }

  private async count({ wanted, leftOut }: WorkFilter, cacheKey: string | null): Promise<FilterCount[]> {
    const { hits, aggregations } = await this.server.query((client) =>
      client.search<never, Buckets>({
        ...STRICTLY,
        index: this.index.alias,
        query: { bool: { filter: wanted, must_not: leftOut } },
        size: 0,
        track_total_hits: true,
        aggs: Object.fromEntries(
          WORK_TAG_TYPES.map((type) => [type, { terms: { field: `facets.${type}`, size: FACET_SIZE } }]),
        ),
      }),
    );
    const facets = WORK_TAG_TYPES.flatMap((type) =>
      aggregations![type]!.buckets.map(({ key, doc_count: works }) => {
        const [name, id] = key.split(',');
        return { id: Number(id), type, name: name!, works };
      }),
    );

    // A few works are quickly counted, and their counts would be seen to lag.
    const { facetsCachedFrom, facetsFreshFor } = this.site.settings.search;
    if (cacheKey && (hits.total as estypes.SearchTotalHits).value >= facetsCachedFrom)
      this.cache.putMany([{ key: cacheKey, html: JSON.stringify(facets) }], Math.ceil(facetsFreshFor / 1000));
    return facets;
  }
}
