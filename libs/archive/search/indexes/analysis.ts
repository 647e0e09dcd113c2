import type { estypes } from '@elastic/elasticsearch';
import { nameWordsOf } from '#text';

export type Query = estypes.QueryDslQueryContainer;

export const MAX_PREFIX_LENGTH = 20;
const UNSPACED = /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Hangul}\p{Script=Thai}]/gu;

/** The kinds of field that the indexes are made of. */
export const FIELD = {
  /** Whole words, in any case and with no stemming. */
  words: { type: 'text', analyzer: 'words' },
  /** Give it `completionWordsOf` a name, and it matches the start of any of them. */
  prefixes: { type: 'text', analyzer: 'prefixes', search_analyzer: 'whitespace', norms: false },
  /** Ids and codes, to filter by. */
  key: { type: 'keyword', doc_values: false },
  sortKey: { type: 'keyword', index: false },
  number: { type: 'long' },
  flag: { type: 'boolean' },
  date: { type: 'date' },
} as const;

/** Chinese, Japanese, Korean and Thai have no spaces to go by, so a word of theirs can be begun anywhere. */
export function completionWordsOf(name: string): string {
  const words = nameWordsOf(name);
  const endings = words.flatMap((word) =>
    [...word.matchAll(UNSPACED)].filter(({ index }) => index > 0).map(({ index }) => word.slice(index)),
  );
  return [...words, ...endings].map(prefixOf).join(' ');
}

export function prefixOf(word: string): string {
  return Array.from(word).slice(0, MAX_PREFIX_LENGTH).join('');
}

export const ANALYSIS: estypes.IndicesIndexSettingsAnalysis = {
  char_filter: {
    apostrophes: { type: 'mapping', mappings: ['’ => \\u0027', '‘ => \\u0027'] },
    // In lower case, a capital sigma is σ even at the end of a word.
    sigma: { type: 'mapping', mappings: ['ς => σ'] },
    // Or `Re:Zero` and `Dr.Who` would each be one word.
    dividers: { type: 'mapping', mappings: ['. => \\u0020', ': => \\u0020'] },
    // Each Chinese, Japanese or Korean character is a word, so a phrase finds any run of them.
    unspaced: {
      type: 'pattern_replace',
      pattern: '([\\p{IsHan}\\p{IsHiragana}\\p{IsKatakana}\\p{IsHangul}\\p{IsThai}\\u30fc][\\uff9e\\uff9f\\p{M}]*)',
      replacement: ' $1 ',
    },
  },
  filter: { prefixes: { type: 'edge_ngram', min_gram: 1, max_gram: MAX_PREFIX_LENGTH } },
  analyzer: {
    words: {
      type: 'custom',
      char_filter: ['apostrophes', 'sigma', 'dividers', 'unspaced'],
      tokenizer: 'standard',
      filter: ['cjk_width', 'lowercase', 'asciifolding'],
    },
    prefixes: { type: 'custom', tokenizer: 'whitespace', filter: ['prefixes'] },
  },
};
