import type { estypes } from '@elastic/elasticsearch';
import { Injectable } from '@nestjs/common';
import type { Viewer } from '#archive/users';
import { type Listing, PAGE_SIZE, WorkListings, workConcealed } from '#archive/works';
import { Events } from '#platform/events';
import { t } from '#platform/i18n';
import { Invalid } from '#platform/rules';
import { SearchServer } from '#platform/search';
import { searchTermsOf } from '#text';
import type { WorkDocument } from './work-document.js';
import { MARKER_ID, MAX_REACHABLE_RESULTS, WorkIndex } from './work-index.js';

type Query = estypes.QueryDslQueryContainer;
type Hit = Pick<WorkDocument, 'id' | 'concealments'>;

const MAX_QUERY_LENGTH = 1000;
const MAX_TERMS = 60;
const MAX_PENDING_CONCEALMENTS = 10_000;

const FIELDS_SEARCHED = {
  query: ['title^7', 'creators^5', 'summary', 'notes', 'tags'],
  title: ['title'],
  creators: ['creators'],
};

/** What was typed into each box. */
export type SearchCriteria = Record<keyof typeof FIELDS_SEARCHED, string>;

/** The search server only proposes ids. Each is then loaded through the visibility rule. */
@Injectable()
export class WorkSearch {
  constructor(
    private readonly events: Events,
    private readonly listings: WorkListings,
    private readonly server: SearchServer,
    private readonly workIndex: WorkIndex,
  ) {}

  /** Best match first. */
  matching(viewer: Viewer, criteria: SearchCriteria, page: number): Promise<Listing> {
    const boxes = Object.keys(FIELDS_SEARCHED) as (keyof SearchCriteria)[];
    const must = boxes.filter((box) => criteria[box].trim()).map((box) => queryFor(box, criteria[box]));
    return this.find(viewer, { bool: { must } }, ['_score', { id: 'desc' }], page);
  }

  /** Most recently updated first. */
  tagged(viewer: Viewer, tagId: number, page: number): Promise<Listing> {
    return this.find(
      viewer,
      { bool: { filter: { term: { tagIds: tagId } } } },
      [{ revisedAt: 'desc' }, { id: 'desc' }],
      page,
    );
  }

  private async find(viewer: Viewer, wanted: Query, sort: estypes.Sort, wantedPage: number): Promise<Listing> {
    const query = { bool: { must: wanted, must_not: await this.leftOutFor(viewer) } };
    let page = Math.min(wantedPage, MAX_REACHABLE_RESULTS / PAGE_SIZE);
    let { hits, total } = await this.ask(query, sort, page);
    const lastPage = Math.max(1, Math.ceil(Math.min(total, MAX_REACHABLE_RESULTS) / PAGE_SIZE));
    if (page > lastPage) ({ hits, total } = await this.ask(query, sort, (page = lastPage)));

    const listed = await this.listings.among(
      viewer,
      hits.map((hit) => hit.id),
    );
    // A document from before a concealment may have matched on something that is now secret, such as the byline.
    const works = hits.flatMap((hit) =>
      listed.filter((work) => work.id === hit.id && work.concealments === hit.concealments),
    );
    return { works, total: total - (hits.length - works.length), page, lastPage };
  }

  /** Works whose concealment has not reached the index are left out, or the total alone could give a creator away. */
  private async leftOutFor(viewer: Viewer): Promise<Query[]> {
    const concealed = await this.events.pending(workConcealed, MAX_PENDING_CONCEALMENTS);
    const ids = { ids: { values: [MARKER_ID, ...concealed.map(({ workId }) => String(workId))] } };
    return viewer ? [ids] : [ids, { term: { restricted: true } }];
  }

  private async ask(query: Query, sort: estypes.Sort, page: number): Promise<{ hits: Hit[]; total: number }> {
    const { hits } = await this.server.query((client) =>
      client.search<Hit>({
        index: this.workIndex.alias,
        query,
        sort,
        from: (page - 1) * PAGE_SIZE,
        size: PAGE_SIZE,
        track_total_hits: true,
        allow_partial_search_results: false,
        timeout: '5s',
        _source: ['id', 'concealments'],
      }),
    );
    return {
      hits: hits.hits.flatMap((hit) => hit._source ?? []),
      total: (hits.total as estypes.SearchTotalHits).value,
    };
  }
}

/** People's text reaches the server only as phrases to match, never as query syntax. */
function queryFor(box: keyof SearchCriteria, typed: string): Query {
  const terms = searchTermsOf(typed.normalize('NFC'));
  if (typed.length > MAX_QUERY_LENGTH || terms.length > MAX_TERMS) {
    throw new Invalid({
      [box]: t('A search can have up to {words} words and {length, number} characters.', {
        words: MAX_TERMS,
        length: MAX_QUERY_LENGTH,
      }),
    });
  }
  if (terms.length === 0) return { match_none: {} };

  const phrases = (excluded: boolean): Query[] =>
    terms
      .filter((term) => term.excluded === excluded)
      .map(({ text }) => ({ multi_match: { query: text, type: 'phrase', fields: FIELDS_SEARCHED[box] } }));
  return { bool: { must: phrases(false), must_not: phrases(true) } };
}
