import type { estypes } from '@elastic/elasticsearch';
import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import {
  canonicalOr,
  type FoundTag,
  keyOf,
  MAX_RELATED_SHOWN,
  OPEN_TYPES,
  PARENT_TYPES,
  TagLookup,
  type TagName,
  type TagRef,
  type TagState,
  tagTypeFrom,
} from '#archive/tags';
import { t } from '#platform/i18n';
import { refuse, validate } from '#platform/rules';
import { SearchServer } from '#platform/search';
import { folded, QUERY_LIMITS, searchTermsOf } from '#text';
import { NAMES_ONLY, namesOf } from '../completion.js';
import { fandomList } from '../fandom-list.js';
import type { Query } from '../indexes/analysis.js';
import { type Results, type Resuming, searchPage } from '../paging.js';
import { choiceOf, NOTHING, patternIn, phraseIn, tooMuchText } from '../text-queries.js';
import { TagIndex } from './tag-index.js';

const PAGE_SIZE = 50;
const MAX_PATTERN_LENGTH = 50;

export const TAG_STATUSES = {
  canonical: { states: ['canonical'], label: () => t('Canonical') },
  noncanonical: { states: ['synonymous', 'unfilterable', 'unwrangleable'], label: () => t('Not canonical') },
  synonymous: { states: ['synonymous'], label: () => t('Synonym') },
  canonical_synonymous: { states: ['canonical', 'synonymous'], label: () => t('Canonical or synonym') },
  noncanonical_nonsynonymous: {
    states: ['unfilterable', 'unwrangleable'],
    label: () => t('Neither canonical nor synonym'),
  },
  noncanonical_nonsynonymous_not_unwrangleable: {
    states: ['unfilterable'],
    label: () => t('Neither, and not unwrangleable'),
  },
  unwrangleable: { states: ['unwrangleable'], label: () => t('Unwrangleable') },
} satisfies Record<string, { states: TagState[]; label(): string }>;

export const TAG_SORTS = {
  name: { field: 'nameOrder', first: 'asc', label: () => t('Name') },
  created_at: { field: 'createdAt', first: 'desc', label: () => t('Date Created') },
  uses: { field: 'uses', first: 'desc', label: () => t('Uses') },
} as const;

/** Every word is required. Only `*` is special. */
const nameBox = z.string().transform((typed, context): Query[] => {
  if (typed.length > QUERY_LIMITS.length) return refuse(context, tooMuchText());
  const words = searchTermsOf(typed.normalize('NFC').replace(/["“”]/g, ' ')).flatMap(({ text }) =>
    text.includes('*')
      ? folded(text)
          .replace(/\*+/g, '*')
          .split(/[^\p{L}\p{N}\p{M}'_*]+/u)
          .filter((word) => /[^*]/.test(word))
      : [text],
  );
  if (words.length > QUERY_LIMITS.clauses) return refuse(context, tooMuchText());
  const isPattern = (word: string): boolean =>
    word.includes('*') && !/[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Hangul}]/u.test(word);
  const patterns = words.filter(isPattern);
  if (
    patterns.join('').split('*').length - 1 > QUERY_LIMITS.wildcards ||
    patterns.some(({ length }) => length > MAX_PATTERN_LENGTH)
  )
    return refuse(context, t('A search can have up to {wildcards} wildcards.', QUERY_LIMITS));
  if (words.length === 0 && /[^\s*]/.test(typed)) return [NOTHING];
  return words.map((word) => (isPattern(word) ? patternIn : phraseIn)(['name'], word));
});

const schema = z.object({
  name: nameBox,
  fandoms: fandomList,
  type: z
    .string()
    .transform((typed, context) =>
      typed.trim() ? (tagTypeFrom(typed) ?? refuse(context, t('Choose a type.'))) : null,
    ),
  status: choiceOf(Object.keys(TAG_STATUSES) as (keyof typeof TAG_STATUSES)[]),
  sortColumn: choiceOf(Object.keys(TAG_SORTS) as (keyof typeof TAG_SORTS)[]),
  sortDirection: choiceOf(['asc', 'desc']),
});
export type TagCriteria = z.input<typeof schema>;

@Injectable()
export class TagSearch {
  constructor(
    private readonly index: TagIndex,
    private readonly server: SearchServer,
    private readonly tags: TagLookup,
  ) {}

  async find(input: TagCriteria, page: number | Resuming): Promise<Results<FoundTag>> {
    const { name, fandoms, type, status, sortColumn, sortDirection } = validate(schema, input);
    const parents = await this.tags.several({ names: fandoms });
    const inFandom = (typed: string): Query => {
      const fandom = parents.find(({ nameKey }) => nameKey === keyOf(typed));
      return fandom ? { term: { parentIds: canonicalOr(fandom).id } } : NOTHING;
    };
    const filter = [
      ...name,
      ...fandoms.map(inFandom),
      ...(type ? [{ term: { type } }] : []),
      ...(status ? [{ terms: { state: TAG_STATUSES[status].states } }] : []),
    ];
    const { field, first } = TAG_SORTS[sortColumn ?? 'name'];
    const order = sortDirection ?? first;
    const sort: estypes.Sort = [
      { [field]: { order } },
      ...(field === 'uses' ? [{ nameOrder: 'asc' as const }] : []),
      { id: { order } },
    ];

    const results = await searchPage<{ id: number }>(
      this.server,
      { index: this.index.alias, query: { bool: { filter } }, sort, size: PAGE_SIZE },
      page,
    );
    const found = await this.tags.several({ ids: results.items.map(({ id }) => id) });
    const items = results.items.flatMap(({ id }) => found.filter((tag) => tag.id === id));
    return { ...results, items, total: results.total - (results.items.length - items.length) };
  }

  /** The most used of each type that belong to a canonical. */
  async childrenOf(parent: TagRef): Promise<TagName[]> {
    const types = OPEN_TYPES.filter((type) => PARENT_TYPES[type]?.includes(parent.type));
    if (types.length === 0) return [];
    const sort: estypes.Sort = [{ uses: 'desc' }, { nameOrder: 'asc' }];
    const searches = types.flatMap((type) => [
      {},
      {
        query: { bool: { filter: [{ term: { parentIds: parent.id } }, { term: { type } }] } },
        sort,
        size: MAX_RELATED_SHOWN,
        track_total_hits: false,
        ...NAMES_ONLY,
      },
    ]);
    const { responses } = await this.server.query((client) => client.msearch({ index: this.index.alias, searches }));
    return responses.flatMap((response, place) =>
      ('hits' in response ? namesOf(response.hits.hits) : []).map(({ name }) => ({ type: types[place]!, name })),
    );
  }
}
