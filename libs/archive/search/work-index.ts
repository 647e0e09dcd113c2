import type { estypes } from '@elastic/elasticsearch';
import { Injectable } from '@nestjs/common';
import { SearchServer } from '#platform/search';

export const MAX_REACHABLE_RESULTS = 100_000;

/** An empty document that the index is made with. If it has gone, so may any of the others have. */
export const MARKER_ID = '0';

/** The index of works. It is reached through an alias, so that a new one can be built beside it and swapped in. */
@Injectable()
export class WorkIndex {
  readonly alias = this.server.indexName('works');

  constructor(private readonly server: SearchServer) {}

  isIntact(): Promise<boolean> {
    return this.server.indexing.exists({ index: this.alias, id: MARKER_ID });
  }

  /** What is left is dropped first: an index remembers the versions of deleted documents, and would refuse them. */
  async recreate(): Promise<void> {
    const client = this.server.indexing;
    const index = `${this.alias}-1`;
    const remains = await client.indices.get({ index: [this.alias, index], ignore_unavailable: true });
    for (const name of Object.keys(remains)) await client.indices.delete({ index: name });

    await client.indices.create({ index, ...DEFINITION, aliases: { [this.alias]: {} } });
    await client.index({ index: this.alias, id: MARKER_ID, document: {}, require_alias: true });
  }
}

const words = { type: 'text', analyzer: 'words' } as const;

const DEFINITION: Pick<estypes.IndicesCreateRequest, 'settings' | 'mappings'> = {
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
