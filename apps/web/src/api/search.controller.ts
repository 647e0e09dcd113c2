import { Controller } from '@nestjs/common';
import { z } from 'zod';
import {
  COLLECTION_SORTS,
  CollectionSearch,
  NO_CRITERIA,
  type Resuming,
  type Scope,
  SORTS,
  TAG_SORTS,
  TAG_STATUSES,
  TagSearch,
  WorkFilters,
  WorkSearch,
} from '#archive/search';
import { canonicalOr, namesIn, RATINGS, TagLookup, WORK_TAG_TYPES } from '#archive/tags';
import type { Viewer } from '#archive/users';
import { CurrentViewer, TagNamed } from '../http/parameters.js';
import { ApiViews } from './api-views.js';
import { Endpoint, Input } from './endpoint.js';
import type { List } from './paging.js';
import { collectionShape, tagShape, workShape } from './shapes.js';

const words = (description: string): z.ZodOptional<z.ZodString> => z.string().optional().describe(description);
const yesOrNo = z.enum(['true', 'false']).optional();
const sortDirection = z.enum(['asc', 'desc']).optional();
const NAMES = 'Names, with commas between. A work must have them all.';
const RANGE = 'Such as 100, >100, <100 or 100-500.';

const workQuery = z.object({
  query: words('As in the site’s search box.'),
  title: words('Words of the title.'),
  creators: words('Words of the byline.'),
  fandomNames: words(NAMES),
  relationshipNames: words(NAMES),
  characterNames: words(NAMES),
  freeformNames: words(NAMES),
  rating: words(`One of: ${RATINGS.join(', ')}.`),
  warnings: words(NAMES),
  categories: words(NAMES),
  otherNames: words('Tags of any type. A work must have them all.'),
  excludedNames: words('A work must have none of these tags.'),
  languages: words('Codes, with commas between. A work can be in any of them.'),
  complete: yesOrNo,
  crossover: yesOrNo,
  words: words(RANGE),
  hits: words(RANGE),
  kudos: words(RANGE),
  comments: words(RANGE),
  bookmarks: words(RANGE),
  dateFrom: words('Updated on or after this day, such as 2024-03-09.'),
  dateTo: words('Updated on or before this day.'),
  sortColumn: z
    .enum(Object.keys(SORTS))
    .default('revised_at')
    .describe('Scores shift as works are posted, so pages by _score can repeat or miss some.'),
  sortDirection,
});

const tagQuery = z.object({
  name: words('Every word is required, and * stands for any letters.'),
  fandoms: words('Names, with commas between.'),
  type: z.enum([...WORK_TAG_TYPES, 'media']).optional(),
  status: z.enum(Object.keys(TAG_STATUSES)).optional(),
  sortColumn: z.enum(Object.keys(TAG_SORTS)).optional(),
  sortDirection,
});

const collectionQuery = z.object({
  title: words('Words of its title or name.'),
  tags: words('Names, with commas between.'),
  challenge: z.enum(['gift_exchange', 'prompt_meme', 'no_challenge']).optional(),
  multifandom: yesOrNo,
  closed: yesOrNo,
  moderated: yesOrNo,
  sortColumn: z.enum(Object.keys(COLLECTION_SORTS)).optional(),
  sortDirection,
});

type Query<Schema extends z.ZodType> = z.output<Schema> & Resuming;

/** The endpoints that need the search server. traffic.yml names each of them. */
@Controller()
export class ApiSearchController {
  constructor(
    private readonly collections: CollectionSearch,
    private readonly filters: WorkFilters,
    private readonly search: WorkSearch,
    private readonly tags: TagLookup,
    private readonly tagSearch: TagSearch,
    private readonly views: ApiViews,
  ) {}

  @Endpoint('GET works', {
    id: 'searchWorks',
    summary: 'Search works',
    flag: 'work-search',
    takes: workQuery,
    lists: workShape,
  })
  works(@CurrentViewer() viewer: Viewer, @Input() query: Query<typeof workQuery>): Promise<List<typeof workShape>> {
    return this.find(viewer, query);
  }

  @Endpoint('GET tags/:tag/works', {
    id: 'listTagWorks',
    summary: 'A tag’s works, the last updated first',
    flag: 'tag-listings',
    takes: workQuery,
    lists: workShape,
  })
  async tagWorks(
    @CurrentViewer() viewer: Viewer,
    @TagNamed() name: string,
    @Input() query: Query<typeof workQuery>,
  ): Promise<List<typeof workShape>> {
    return this.find(viewer, query, { tagId: canonicalOr(await this.tags.byName(viewer, name)).id });
  }

  @Endpoint('GET tags', {
    id: 'searchTags',
    summary: 'Search tags',
    flag: 'tag-search',
    takes: tagQuery,
    lists: tagShape,
  })
  async tagList(@Input() query: Query<typeof tagQuery>): Promise<List<typeof tagShape>> {
    const { items, next, total } = await this.tagSearch.find(withBlanks(tagQuery, query), query);
    return { next, total, items: items.map((tag) => this.views.tag(tag)) };
  }

  @Endpoint('GET collections', {
    id: 'searchCollections',
    summary: 'Search collections',
    flag: 'collection-search',
    takes: collectionQuery,
    lists: collectionShape,
  })
  async collectionList(
    @CurrentViewer() viewer: Viewer,
    @Input() query: Query<typeof collectionQuery>,
  ): Promise<List<typeof collectionShape>> {
    const { items, next, total } = await this.collections.find(viewer, withBlanks(collectionQuery, query), query);
    return { next, total, items: items.map((collection) => this.views.collection(viewer, collection)) };
  }

  private async find(viewer: Viewer, query: Query<typeof workQuery>, scope?: Scope): Promise<List<typeof workShape>> {
    const criteria = {
      ...NO_CRITERIA,
      ...withBlanks(workQuery, query),
      languages: namesIn(query.languages ?? ''),
      otherNames: [query.rating, query.warnings, query.categories, query.otherNames].filter(Boolean).join(),
    };
    const { works, next, total } = await this.search.find(
      viewer,
      await this.filters.prepare(viewer, criteria, scope),
      query,
    );
    return this.views.workList(viewer, { rows: works, next, total });
  }
}

/** As a form would send it. */
function withBlanks<Schema extends z.ZodObject>(
  schema: Schema,
  query: z.output<Schema>,
): Record<keyof Schema['shape'], string> {
  return Object.fromEntries(Object.keys(schema.shape).map((name) => [name, query[name] ?? ''])) as Record<
    keyof Schema['shape'],
    string
  >;
}
