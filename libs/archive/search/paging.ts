import type { estypes } from '@elastic/elasticsearch';
import type { Paged } from '#platform/database';
import type { SearchServer } from '#platform/search';

export const MAX_REACHABLE_RESULTS = 100_000;

export type Results<Item> = Paged<Item>;

/** `related` is its parent or its children, if the query asks for them. */
type Found<Hit> = Hit & { related: Hit[] };

/** Every index holds a marker with no fields, which no search may count. */
export const IS_A_RECORD = { exists: { field: 'id' } };

export const STRICTLY = { allow_partial_search_results: false, timeout: '5s' };

type Search = Required<Pick<estypes.SearchRequest, 'index' | 'query' | 'sort' | 'size'>>;

export async function searchPage<Hit>(
  server: SearchServer,
  search: Search,
  wantedPage: number,
): Promise<Results<Found<Hit>>> {
  const ask = async (page: number): Promise<Results<Found<Hit>>> => {
    const query = { bool: { must: search.query, filter: IS_A_RECORD } };
    const { hits } = await server.query((client) =>
      client.search<Hit>({ ...search, ...STRICTLY, query, from: (page - 1) * search.size, track_total_hits: true }),
    );
    const total = (hits.total as estypes.SearchTotalHits).value;
    const lastPage = Math.max(1, Math.ceil(Math.min(total, MAX_REACHABLE_RESULTS) / search.size));
    const items = hits.hits.map(({ _source, inner_hits = {} }) => ({
      ..._source!,
      related: Object.values(inner_hits).flatMap((inner) => inner.hits.hits.map((hit) => hit._source as Hit)),
    }));
    return { items, total, page, lastPage };
  };
  const results = await ask(Math.min(wantedPage, MAX_REACHABLE_RESULTS / search.size));
  return results.page > results.lastPage ? ask(results.lastPage) : results;
}
