import type { estypes } from '@elastic/elasticsearch';
import { Injectable } from '@nestjs/common';
import { displayName, type Filters, TagGraph, type TagRef, WORK_TAG_TYPES } from '#archive/tags';
import { ANONYMOUS, bylineOf, bylineText, isComplete, type SearchableWork, WorkReading } from '#archive/works';
import { Database, type Reader } from '#platform/database';
import { SearchServer } from '#platform/search';
import { folded, plainTextOf } from '#text';
import { FIELD } from '../indexes/analysis.js';
import { type Entry, SearchIndex } from '../indexes/search-index.js';

const BATCH_SIZE = 2500;

/** The direct filters of one type, as `Name,id`. With the name there, showing a facet takes no query. */
const FACET = { type: 'keyword', index: false, eager_global_ordinals: true } as const;

export const WORK_PROPERTIES = {
  id: FIELD.number,
  concealments: { type: 'integer', index: false },
  title: FIELD.words,
  creators: FIELD.words,
  summary: FIELD.words,
  notes: FIELD.words,
  endNotes: FIELD.words,
  seriesTitles: FIELD.words,
  tags: FIELD.words,
  /** Its own tags as well as its filters, so that one field serves a tag in any state. */
  filterIds: FIELD.key,
  facets: { properties: Object.fromEntries(WORK_TAG_TYPES.map((type) => [type, FACET])) },
  collectionIds: FIELD.key,
  userIds: FIELD.key,
  pseudIds: { type: 'long' },
  language: FIELD.key,
  restricted: FIELD.flag,
  complete: FIELD.flag,
  backdated: FIELD.flag,
  crossover: FIELD.flag,
  otp: FIELD.flag,
  expectedChapters: FIELD.number,
  words: FIELD.number,
  hits: FIELD.number,
  kudos: FIELD.number,
  comments: FIELD.number,
  bookmarks: FIELD.number,
  createdAt: FIELD.date,
  revisedAt: FIELD.date,
  titleOrder: FIELD.sortKey,
  creatorOrder: FIELD.sortKey,
} as const;

/** A listing then finds its page among the first matches, and only counts the rest. */
const IN_LISTING_ORDER: estypes.IndicesIndexSettings = {
  sort: { field: ['revisedAt', 'id'], order: ['desc', 'desc'] },
};

/** Works that any member may find. Chapter text is not searched. */
@Injectable()
export class WorkIndex extends SearchIndex {
  constructor(
    private readonly db: Database,
    server: SearchServer,
    private readonly works: WorkReading,
  ) {
    super(
      server,
      'works',
      { _source: { includes: ['id', 'concealments'] }, properties: WORK_PROPERTIES },
      IN_LISTING_ORDER,
    );
  }

  idsAfter(id: number): Promise<number[]> {
    return this.works.searchableIdsAfter(id, BATCH_SIZE);
  }

  protected load(ids: number[]): Promise<Entry[]> {
    return workDocumentsOf(this.db.read, this.works, ids);
  }
}

type TagFields = { tags: string[]; filterIds: number[]; facets: Record<string, string[]> } & Pick<
  Filters,
  'crossover' | 'otp'
>;
export type WorkDocument = Record<keyof typeof WORK_PROPERTIES, unknown> &
  TagFields & { language: string; words: number; revisedAt: Date };

/** The versions are read before the links. Wrangling raises them afterwards, so a document with old links always loses. */
export async function workDocumentsOf(
  reader: Reader,
  reading: WorkReading,
  ids: number[],
): Promise<(Entry & { document: WorkDocument | null })[]> {
  const works = await reading.searchable(ids);
  const graph = await TagGraph.load(
    reader,
    works.flatMap(({ facts }) => facts?.tags.map(({ id }) => id) ?? []),
  );
  return works.map(({ id, version, facts }) => ({
    id,
    version,
    document: facts && documentOf(facts, graph.filtersOf(facts.tags)),
  }));
}

export function tagFieldsOf(own: TagRef[], { direct, inherited, crossover, otp }: Filters): TagFields {
  const tags = [...own, ...direct, ...inherited];
  const facetOf = (type: string): string[] =>
    direct.filter((tag) => tag.type === type).map(({ name, id }) => `${name},${id}`);
  return {
    tags: [...new Set(tags.map(displayName))],
    filterIds: [...new Set(tags.map(({ id }) => id))],
    facets: Object.fromEntries(WORK_TAG_TYPES.map((type) => [type, facetOf(type)])),
    crossover,
    otp,
  };
}

function documentOf(work: SearchableWork, filters: Filters): WorkDocument {
  const byline = bylineOf(work);
  const { hits, kudos, comments, bookmarks } = work.figures;
  return {
    ...tagFieldsOf(work.tags, filters),
    id: work.id,
    concealments: work.concealments,
    title: work.title,
    creators: bylineText(byline, ANONYMOUS),
    summary: plainTextOf(work.summary),
    notes: plainTextOf(work.notes),
    endNotes: plainTextOf(work.endNotes),
    userIds: byline.creators.map(({ userId }) => userId),
    pseudIds: byline.creators.map(({ pseudId }) => pseudId),
    collectionIds: work.collectionIds?.split(',') ?? [],
    language: work.language,
    restricted: work.restricted,
    complete: isComplete(work),
    backdated: work.backdated,
    expectedChapters: work.expectedChapters,
    words: work.wordCount,
    hits,
    kudos,
    comments,
    bookmarks,
    createdAt: work.createdAt,
    revisedAt: work.revisedAt,
    titleOrder: folded(work.title)
      .replace(/^["'./]/, '')
      .replace(/^(?:a|an|the) /, ''),
    creatorOrder: folded(
      byline.anonymous ? bylineText(byline, ANONYMOUS) : byline.creators.map(({ pseud }) => pseud).join(', '),
    ).slice(0, 500),
    seriesTitles: work.series.map(({ title }) => title),
  };
}
