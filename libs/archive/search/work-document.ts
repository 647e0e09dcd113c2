import type { estypes } from '@elastic/elasticsearch';
import { type WorkFacts, bylineOf, bylineText } from '#archive/works';
import { plainTextOf } from '#text';

export const MAX_REACHABLE_RESULTS = 100_000;

/** A work as the search server holds it. Chapter text is not searched. */
export interface WorkDocument {
  id: number;
  concealments: number;
  restricted: boolean;
  revisedAt: string;
  tagIds: number[];
  title: string;
  creators: string;
  summary: string;
  notes: string[];
  tags: string[];
}

export function documentOf(work: WorkFacts): WorkDocument {
  return {
    id: work.id,
    concealments: work.concealments,
    restricted: work.restricted,
    revisedAt: work.revisedAt.toISOString(),
    tagIds: work.tags.map((tag) => tag.id),
    title: work.title,
    creators: bylineText(bylineOf(work)),
    summary: plainTextOf(work.summary),
    notes: [work.notes, work.endNotes].map(plainTextOf),
    tags: work.tags.map((tag) => tag.name),
  };
}

const words = { type: 'text', analyzer: 'words' } as const;

export const WORK_INDEX: Pick<estypes.IndicesCreateRequest, 'settings' | 'mappings'> = {
  settings: {
    number_of_shards: 1,
    auto_expand_replicas: '0-1',
    refresh_interval: '1s',
    max_result_window: MAX_REACHABLE_RESULTS,
    analysis: {
      char_filter: {
        apostrophes: { type: 'mapping', mappings: ['’ => \\u0027', '‘ => \\u0027'] },
        // Each Chinese, Japanese or Korean character is a word, so a phrase finds any run of them.
        unspaced: {
          type: 'pattern_replace',
          pattern: '([\\p{IsHan}\\p{IsHiragana}\\p{IsKatakana}\\p{IsHangul}\\p{IsThai}\\u30fc][\\uff9e\\uff9f\\p{M}]*)',
          replacement: ' $1 ',
        },
      },
      analyzer: {
        words: {
          type: 'custom',
          char_filter: ['apostrophes', 'unspaced'],
          tokenizer: 'standard',
          filter: ['cjk_width', 'lowercase', 'asciifolding'],
        },
      },
    },
  },
  mappings: {
    dynamic: 'strict',
    properties: {
      id: { type: 'long' },
      concealments: { type: 'integer', index: false },
      restricted: { type: 'boolean' },
      revisedAt: { type: 'date' },
      tagIds: { type: 'keyword' },
      title: words,
      creators: words,
      summary: words,
      notes: words,
      tags: words,
    },
  },
};
