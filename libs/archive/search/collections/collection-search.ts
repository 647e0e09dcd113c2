import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { type CollectionCard, CollectionReading } from '#archive/collections';
import { keyOf, TagLookup, withAllBelow } from '#archive/tags';
import type { Viewer } from '#archive/users';
import { PAGE_SIZE } from '#archive/works';
import { Database } from '#platform/database';
import { t } from '#platform/i18n';
import { validate } from '#platform/rules';
import { SearchServer } from '#platform/search';
import { searchTermsOf } from '#text';
import { complete } from '../completion.js';
import type { Query } from '../indexes/analysis.js';
import { type Results, type Resuming, searchPage } from '../paging.js';
import { allOf, choiceOf, NOTHING, phraseIn, wordsIn } from '../text-queries.js';
import { workCriteria } from '../works/work-criteria.js';
import { termsFor } from '../works/work-filters.js';
import { CollectionIndex } from './collection-index.js';

const MAX_TAGS = 10;
/** The search server takes no more than 65,536 terms. */
const MAX_TAGS_BELOW = 60_000;

export const COLLECTION_SORTS = {
  created_at: { label: () => t('Date Created'), field: 'createdAt', forGuests: 'createdAt', first: 'desc' },
  title: { label: () => t('Title'), field: 'titleOrder', forGuests: 'titleOrder', first: 'asc' },
  works_count: { label: () => t('Works'), field: 'works', forGuests: 'publicWorks', first: 'desc' },
  bookmarked_items_count: {
    label: () => t('Bookmarked Items'),
    field: 'bookmarks',
    forGuests: 'publicBookmarks',
    first: 'desc',
  },
} as const;

const CHALLENGES = { giftexchange: 'exchange', promptmeme: 'meme', nochallenge: 'none' };
const yesOrNo = workCriteria.shape.complete;

const schema = z.object({
  title: z
    .string()
    .transform((typed) => /\/collections\/(\w+)/.exec(typed)?.[1] ?? typed)
    .pipe(wordsIn(['title'])),
  tags: workCriteria.shape.otherNames.refine((names) => names.length <= MAX_TAGS, {
    error: () => t('That is too many tags for one search.'),
  }),
  multifandom: yesOrNo,
  closed: yesOrNo,
  moderated: yesOrNo,
  challenge: z
    .string()
    .transform((typed) => typed.replace(/[\s_]/g, ''))
    .pipe(choiceOf(Object.keys(CHALLENGES) as (keyof typeof CHALLENGES)[])),
  sortColumn: choiceOf(Object.keys(COLLECTION_SORTS) as (keyof typeof COLLECTION_SORTS)[]),
  sortDirection: choiceOf(['asc', 'desc']),
});

@Injectable()
export class CollectionSearch {
  constructor(
    private readonly collections: CollectionReading,
    private readonly db: Database,
    private readonly index: CollectionIndex,
    private readonly server: SearchServer,
    private readonly tags: TagLookup,
  ) {}

  async find(viewer: Viewer, input: z.input<typeof schema>, page: number | Resuming): Promise<Results<CollectionCard>> {
    const { title, tags, challenge, sortColumn, sortDirection, ...switches } = validate(schema, input);
    const filter = [
      ...termsFor({ ...switches, challenge: challenge && CHALLENGES[challenge] }),
      ...(await this.withTags(tags)),
    ];
    const { field, forGuests, first } = COLLECTION_SORTS[sortColumn ?? 'created_at'];
    const order = sortDirection ?? first;
    const search = {
      index: this.index.alias,
      query: { bool: { filter: title ? [title, ...filter] : filter } },
      sort: [{ [viewer ? field : forGuests]: { order } }, { id: { order } }],
      size: PAGE_SIZE,
    };
    const results = await searchPage<{ id: number }>(this.server, search, page);
    return {
      ...results,
      items: await this.collections.among(
        viewer,
        results.items.map(({ id }) => id),
      ),
    };
  }

  /** Of those that are not closed. */
  async names(term: string): Promise<string[]> {
    const found = await complete(
      this.server,
      { index: this.index.alias, filter: termsFor({ closed: false }), order: [{ publicWorks: 'desc' }] },
      term,
    );
    return found.map(({ offers }) => offers);
  }

  /** A name that is no tag's matches by its words, as in a search for works. */
  private async withTags(names: string[]): Promise<Query[]> {
    const found = await this.tags.several({ names });
    const queries: Query[] = [];
    for (const name of names) {
      const tag = found.find(({ nameKey }) => nameKey === keyOf(name));
      const words = searchTermsOf(name).map(({ text }) => phraseIn(['tags'], text));
      if (tag)
        queries.push({
          terms: { tagIds: (await withAllBelow(this.db.read, [tag.id])).slice(0, MAX_TAGS_BELOW) },
        });
      else queries.push(words.length > 0 ? allOf(words) : NOTHING);
    }
    return queries;
  }
}
