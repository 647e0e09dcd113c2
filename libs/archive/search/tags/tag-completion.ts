import type { estypes } from '@elastic/elasticsearch';
import { Injectable } from '@nestjs/common';
import { TagLookup, type TagRef, type TagType, canonicalOr, namesIn } from '#archive/tags';
import { Unavailable } from '#platform/rules';
import { SearchServer } from '#platform/search';
import { hasWordsIn, likeness, trigramsOf } from '#text';
import { complete } from '../completion.js';
import type { Query } from '../indexes/analysis.js';
import { TagIndex } from './tag-index.js';

const MAX_FANDOMS = 75;
const LOOKALIKES = 3;
const MAX_TRIGRAMS = 60;
const BY_POPULARITY: estypes.SortCombinations[] = [{ popularity: 'desc' }, { id: 'asc' }];

export interface Suggestion {
  id: number;
  name: string;
}

@Injectable()
export class TagCompletion {
  constructor(
    private readonly index: TagIndex,
    private readonly server: SearchServer,
    private readonly tags: TagLookup,
  ) {}

  /** Names of canonicals. Those in the typed `fandoms` are offered if there are any, and otherwise those of all. */
  async canonicals(term: string, types: readonly TagType[], fandoms = ''): Promise<string[]> {
    const filter: Query[] = [{ terms: { type: [...types] } }, { terms: { state: ['canonical', 'synonymous'] } }];
    const parentIds = (await this.tags.several({ names: namesIn(fandoms).slice(0, MAX_FANDOMS) })).map(
      (tag) => canonicalOr(tag).id,
    );
    const inFandoms = parentIds.length > 0 ? await this.matching(term, [...filter, { terms: { parentIds } }]) : [];
    return (inFandoms.length > 0 ? inFandoms : await this.matching(term, filter)).map(({ offers }) => offers);
  }

  /** For wranglers, who are looking for tags to make synonyms of. */
  async unfilterable(term: string, types: readonly TagType[]): Promise<string[]> {
    const found = await this.matching(term, [{ terms: { type: [...types] } }, { term: { state: 'unfilterable' } }]);
    return found.map(({ name }) => name);
  }

  /** For each tag, the canonicals that it may be another spelling of. Null if search is not answering. */
  async lookalikes(tags: TagRef[]): Promise<Suggestion[][] | null> {
    if (tags.length === 0) return [];
    const searches = tags.flatMap(({ id, type, name }) => {
      const should = trigramsOf(name)
        .slice(0, MAX_TRIGRAMS)
        .map((run) => ({ term: { trigrams: run } }));
      const filter = [{ term: { type } }, { term: { state: 'canonical' } }];
      const query = { bool: { filter, must_not: { term: { id } }, should, minimum_should_match: '40%' } };
      return [{}, { query, size: 20, track_total_hits: false, timeout: '1s' }];
    });
    try {
      const { responses } = await this.server.query((client) =>
        client.msearch<Suggestion>({ index: this.index.alias, searches }),
      );
      return responses.map((response, place) => closestTo(tags[place]!, response));
    } catch (error) {
      if (error instanceof Unavailable) return null;
      throw error;
    }
  }

  private matching(term: string, filter: Query[]): ReturnType<typeof complete> {
    return complete(this.server, { index: this.index.alias, filter, order: BY_POPULARITY }, term);
  }
}

function closestTo(own: TagRef, response: estypes.MsearchResponseItem<Suggestion>): Suggestion[] {
  const found = 'hits' in response ? response.hits.hits.flatMap((hit) => hit._source ?? []) : [];
  return found
    .filter((tag) => mayMean(own, tag.name))
    .map((tag) => ({ ...tag, score: likeness(own.name, tag.name) }))
    .sort((a, b) => b.score - a.score)
    .slice(0, LOOKALIKES);
}

/** `Sherlock` may be `Sherlock Holmes`. But `Angst` is not `Light Angst`, and `A/B` is not `A & B`. */
function mayMean({ type, name }: TagRef, other: string): boolean {
  const bonds = [name, other].map((text) => /[/&]/.exec(text)?.[0]).filter(Boolean);
  if (type === 'relationship' && new Set(bonds).size > 1) return false;
  return hasWordsIn(name, other) && (type !== 'freeform' || hasWordsIn(other, name));
}
