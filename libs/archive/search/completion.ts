import type { estypes } from '@elastic/elasticsearch';
import type { SearchServer } from '#platform/search';
import { folded, nameWordsOf, singleLine } from '#text';
import { type Query, prefixOf } from './indexes/analysis.js';

const MAX_SUGGESTIONS = 15;
/** More than are shown, since some will be repeats, and the final order is worked out here. */
const CANDIDATES = 40;
const MAX_TYPED_LENGTH = 200;

/** Reading a column is much quicker than unpacking each stored document. */
export const NAMES_ONLY = { stored_fields: '_none_', docvalue_fields: ['names'] };

interface Completing {
  index: string;
  filter: Query[];
  /** The order among names that match equally well. */
  order: estypes.SortCombinations[];
}

/**
 * Every typed word must begin a word of the name, in any order. Names that contain what was typed come first, then those
 * with more of its finished words whole.
 */
export async function complete(
  server: SearchServer,
  { index, filter, order }: Completing,
  term: string,
): Promise<{ name: string; offers: string }[]> {
  const typed = singleLine(term.slice(0, MAX_TYPED_LENGTH));
  const words = nameWordsOf(typed).map(prefixOf);
  if (words.length === 0) return [];

  const sideBySide = { constant_score: { filter: { match_phrase: { prefixes: words.join(' ') } } } };
  const query = {
    bool: {
      filter: [...filter, ...words.map((word) => ({ term: { prefixes: word } }))],
      should: words.length > 1 ? [sideBySide] : [],
    },
  };
  const sort = words.length > 1 ? ['_score', ...order] : order;
  const { hits } = await server.query(
    (client) =>
      client.search({ index, query, sort, size: CANDIDATES, track_total_hits: false, timeout: '1s', ...NAMES_ONLY }),
    'autocomplete',
  );

  const ranked = namesOf(hits.hits).map((found) => {
    const whole = words.slice(0, -1).filter((word) => nameWordsOf(found.name).includes(word)).length;
    return { found, contains: Number(folded(found.name).includes(folded(typed))), whole };
  });
  ranked.sort((a, b) => b.contains - a.contains || b.whole - a.whole);
  return ranked
    .map(({ found }) => found)
    .filter(({ offers }, place, all) => all.findIndex((earlier) => earlier.offers === offers) === place)
    .slice(0, MAX_SUGGESTIONS);
}

/** The field holds a name and, if typing it suggests another, that one on a second line. */
export function namesOf(hits: estypes.SearchHit[]): { name: string; offers: string }[] {
  return hits.map(({ fields }) => {
    const [name = '', offers = name] = String(fields?.names).split('\n');
    return { name, offers };
  });
}
