import { crc32 } from 'node:zlib';
import type { estypes } from '@elastic/elasticsearch';
import type { Paged } from '#platform/database';
import type { SearchServer } from '#platform/search';

export const MAX_REACHABLE_RESULTS = 100_000;

/** `next` is set for a `Resuming` that has more after it. */
export type Results<Item> = Paged<Item> & { next?: estypes.SortResults };

/** In the place of a page's number: the hits that sort after an earlier result's `next`, however deep that is. */
export interface Resuming {
  after?: estypes.SortResults;
  limit: number;
}

/** `related` is its parent or its children, if the query asks for them. */
type Found<Hit> = Hit & { related: Hit[] };

/** Every index holds a marker with no fields, which no search may count. */
export const IS_A_RECORD = { exists: { field: 'id' } };

export const STRICTLY = { allow_partial_search_results: false, timeout: '5s' };

/** With `docvalue_fields`, a hit is made of those. That spares the server from unpacking each document's source, and it keeps the ranking until the index next changes. */
type Search = Required<Pick<estypes.SearchRequest, 'index' | 'query' | 'sort' | 'size'>> & {
  docvalue_fields?: string[];
};

const WITHOUT_SOURCE = {
  stored_fields: '_none_',
  request_cache: true,
  filter_path: 'hits.total,hits.hits.fields,hits.hits.sort',
};

export async function searchPage<Hit>(
  server: SearchServer,
  search: Search,
  wanted: number | Resuming,
): Promise<Results<Found<Hit>>> {
  const resuming = typeof wanted === 'number' ? null : wanted;
  const size = resuming?.limit ?? search.size;
  // The copies of an index score a little differently, so every page of one search asks the same copy.
  const preference = JSON.stringify(search.sort).includes('_score')
    ? String(crc32(JSON.stringify(search.query)))
    : undefined;
  const ask = async (page: number): Promise<Results<Found<Hit>>> => {
    const part = resuming ? { search_after: resuming.after, size: size + 1 } : { from: (page - 1) * size };
    const query = { bool: { must: search.query, filter: IS_A_RECORD } };
    const { hits } = await server.query((client) =>
      client.search<Hit>({
        ...search,
        ...STRICTLY,
        ...(search.docvalue_fields && WITHOUT_SOURCE),
        query,
        ...part,
        preference,
        track_total_hits: true,
      }),
    );
    const total = (hits.total as estypes.SearchTotalHits).value;
    const lastPage = Math.max(1, Math.ceil(Math.min(total, MAX_REACHABLE_RESULTS) / search.size));
    const found = hits.hits ?? [];
    const items = found.slice(0, size).map(({ _source, fields = {}, inner_hits = {} }) => ({
      ...(_source ??
        (Object.fromEntries(
          Object.entries(fields as Record<string, unknown[]>).map(([name, [value]]) => [name, value]),
        ) as Hit)),
      related: Object.values(inner_hits).flatMap((inner) => inner.hits.hits.map((hit) => hit._source as Hit)),
    }));
    return { items, total, page, lastPage, next: found[size] && found[size - 1]!.sort };
  };
  if (typeof wanted !== 'number') return ask(1);
  const results = await ask(Math.min(wanted, MAX_REACHABLE_RESULTS / search.size));
  return results.page > results.lastPage ? ask(results.lastPage) : results;
}
