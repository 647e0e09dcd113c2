import type { estypes } from '@elastic/elasticsearch';
import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { publicBookmarkCountOf } from '#archive/bookmarks';
import { TagLookup, canonicalOr } from '#archive/tags';
import type { Viewer } from '#archive/users';
import { PAGE_SIZE, listedUnderCreatorFor } from '#archive/works';
import { Database, sql } from '#platform/database';
import { validate } from '#platform/rules';
import { SearchServer } from '#platform/search';
import { complete } from '../completion.js';
import { fandomList } from '../fandom-list.js';
import { type Results, STRICTLY, searchPage } from '../paging.js';
import { wordsIn } from '../text-queries.js';
import { WorkFilters } from '../works/work-filters.js';
import { WorkIndex } from '../works/work-index.js';
import { PeopleIndex } from './people-index.js';

/** The search server lists no more than 65,535 of anything. Past this, a fandom's most prolific are the ones found. */
const MAX_PEOPLE_IN_A_FANDOM = 60_000;

const schema = z.object({
  query: wordsIn(['name^4', 'pseud^3', 'username^2', 'description']),
  name: wordsIn(['name']),
  fandoms: fandomList,
});
export type PeopleCriteria = z.input<typeof schema>;

export interface Person {
  id: number;
  pseud: string;
  username: string;
  works: number;
  bookmarks: number;
}

@Injectable()
export class PeopleSearch {
  constructor(
    private readonly db: Database,
    private readonly filters: WorkFilters,
    private readonly index: PeopleIndex,
    private readonly server: SearchServer,
    private readonly tags: TagLookup,
    private readonly workIndex: WorkIndex,
  ) {}

  async find(viewer: Viewer, input: PeopleCriteria, page: number): Promise<Results<Person>> {
    const { query, name, fandoms } = validate(schema, input);
    const filter = fandoms.length > 0 ? [{ terms: { id: await this.writingIn(viewer, fandoms) } }] : [];
    const sort: estypes.Sort = ['_score', { nameOrder: 'asc' }, { id: 'asc' }];
    const search = {
      index: this.index.alias,
      query: { bool: { must: [query, name].filter((part) => part !== null), filter } },
      sort,
      size: PAGE_SIZE,
    };
    const results = await searchPage<{ id: number }>(this.server, search, page);
    const people = await sql`
      SELECT p.id, p.name AS pseud, u.username,
        (SELECT COUNT(*) FROM creatorships cr JOIN works w ON w.id = cr.workId WHERE cr.pseudId = p.id AND ${listedUnderCreatorFor(viewer)}) AS works,
        ${publicBookmarkCountOf(viewer, sql`p.id`)} AS bookmarks
      FROM pseuds p JOIN users u ON u.id = p.userId WHERE p.id IN (${results.items.map(({ id }) => id)})`.rows<Person>(
      this.db.read,
    );
    return { ...results, items: results.items.flatMap(({ id }) => people.filter((person) => person.id === id)) };
  }

  async bylines(term: string): Promise<string[]> {
    const found = await complete(
      this.server,
      { index: this.index.alias, filter: [], order: [{ nameOrder: 'asc' }] },
      term,
    );
    return found.map(({ name }) => name);
  }

  /** Asked of the works themselves, which name nobody when they are anonymous. */
  private async writingIn(viewer: Viewer, names: string[]): Promise<number[]> {
    const fandoms = await this.tags.several({ names });
    if (fandoms.length < names.length) return [];
    const leftOut = await this.filters.leftOutFor(viewer);

    let pseudIds: number[] | undefined;
    for (const fandom of fandoms.toSorted((a, b) => a.uses - b.uses)) {
      const [sofar, inFandom] = [pseudIds, { term: { filterIds: canonicalOr(fandom).id } }];
      const { aggregations } = await this.server.query((client) =>
        client.search<never, { people: { buckets: { key: number }[] } }>({
          ...STRICTLY,
          index: this.workIndex.alias,
          size: 0,
          query: {
            bool: { filter: [inFandom, ...(sofar ? [{ terms: { pseudIds: sofar } }] : [])], must_not: leftOut },
          },
          aggs: { people: { terms: { field: 'pseudIds', size: MAX_PEOPLE_IN_A_FANDOM } } },
        }),
      );
      // Those works' co-creators come too, and may not have been in the fandoms before.
      const earlier = sofar && new Set(sofar);
      pseudIds = aggregations!.people.buckets.map(({ key }) => key).filter((id) => earlier?.has(id) ?? true);
    }
    return pseudIds ?? [];
  }
}
