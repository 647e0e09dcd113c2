import { setTimeout } from 'node:timers/promises';
import type { estypes } from '@elastic/elasticsearch';
import { Injectable } from '@nestjs/common';
import { TAG_TYPES, type TagType, WORK_TAG_TYPES } from '#archive/tags';
import type { FilterCount } from '#archive/works';
import { FragmentCache } from '#platform/cache';
import { Site } from '#platform/config';
import { SearchServer } from '#platform/search';
import type { Query } from '../indexes/analysis.js';
import { STRICTLY } from '../paging.js';

export const FACET_SIZE = 10;
/** A count goes on after its page has stopped waiting, so without this they could crowd out the searches themselves. */
const MAX_COUNTS_AT_ONCE = 4;

/** A request that missed the cache just before a count reached it finds the count here. */
const JUST_COUNTED_MILLISECONDS = 1000;

type Bucketed = { buckets: { key: string; doc_count: number }[] };
type Buckets = Record<string, Bucketed> & { children?: { matching: { unsorted: Bucketed } } };

export interface FacetQuestion {
  index: string;
  wanted: Query;
  leftOut: Query[];
  /** For bookmarked items: the bookmarks whose own tags are counted too, as the type `unsorted`. */
  bookmarks?: Query;
  /** Whether it could name a creator. Its counts may then never lag behind a work turning anonymous. */
  mayNameCreator: boolean;
  isForGuest: boolean;
}

/** The most used canonicals among a filter's works. They cost more than all else, so a page never depends on them. */
@Injectable()
export class WorkFacets {
  private readonly underWay = new Map<string, Promise<FilterCount[] | null>>();
  private readonly justCounted = new Map<string, FilterCount[]>();

  constructor(
    private readonly cache: FragmentCache,
    private readonly server: SearchServer,
    private readonly site: Site,
  ) {}

  /** Null if they are slow, or fail. A slow count still ends up in the cache, for the next visitor. */
  async of(filter: FacetQuestion): Promise<FilterCount[] | null> {
    const cacheKey = filter.mayNameCreator ? null : `facets ${JSON.stringify([filter.isForGuest, filter.wanted])}`;
    const [cached] = cacheKey ? await this.cache.getMany([cacheKey]) : [];
    if (cached) return JSON.parse(cached) as FilterCount[];

    const key = cacheKey ?? JSON.stringify([filter.wanted, filter.leftOut]);
    if (this.justCounted.has(key)) return this.justCounted.get(key)!;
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

  private async count(
    { index, wanted, leftOut, bookmarks }: FacetQuestion,
    cacheKey: string | null,
  ): Promise<FilterCount[]> {
    const top = (field: string): estypes.AggregationsAggregationContainer => ({ terms: { field, size: FACET_SIZE } });
    const ownTags = bookmarks && {
      children: {
        children: { type: 'bookmark' },
        aggs: { matching: { filter: bookmarks, aggs: { unsorted: top('ownFacet') } } },
      },
    };
    const { hits, aggregations } = await this.server.query((client) =>
      client.search<never, Buckets>({
        ...STRICTLY,
        index,
        query: { bool: { filter: wanted, must_not: leftOut } },
        size: 0,
        track_total_hits: true,
        aggs: { ...Object.fromEntries(WORK_TAG_TYPES.map((type) => [type, top(`facets.${type}`)])), ...ownTags },
      }),
    );
    const counted = { ...aggregations, ...aggregations!.children?.matching } as Partial<Record<TagType, Bucketed>>;
    const facets = TAG_TYPES.flatMap((type) =>
      (counted[type]?.buckets ?? []).map(({ key, doc_count: works }) => {
        const [name, id] = key.split(',');
        return { id: Number(id), type, name: name!, works };
      }),
    );

    // A few works are quickly counted, and their counts would be seen to lag.
    const { facetsCachedFrom, facetsFreshFor } = this.site.settings.search;
    if (cacheKey && (hits.total as estypes.SearchTotalHits).value >= facetsCachedFrom) {
      this.cache.putMany([{ key: cacheKey, html: JSON.stringify(facets) }], Math.ceil(facetsFreshFor / 1000));
      this.justCounted.set(cacheKey, facets);
      void setTimeout(JUST_COUNTED_MILLISECONDS, null, { ref: false }).then(() => this.justCounted.delete(cacheKey));
    }
    return facets;
  }
}
