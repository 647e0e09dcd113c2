import { Injectable } from '@nestjs/common';
import { EXTERNAL_WORK, type Item, columnOf, externalWorkFrom } from '#archive/bookmarks';
import { SERIES_IS_GONE, type SeriesFacts, seriesFactsFor } from '#archive/series';
import { TagGraph, WORK_TAG_TYPES } from '#archive/tags';
import { ANONYMOUS, bylineOf, bylineText, WorkReading } from '#archive/works';
import { Database, sql } from '#platform/database';
import { type CleanHtml, plainTextOf } from '#text';
import { type WorkDocument, tagFieldsOf, workDocumentsOf } from '../works/work-index.js';
import { keyFor, kindOf, recordIdOf } from './bookmark-keys.js';

const EVERYONE = ['guests', 'members'];

/** The documents of bookmarked items, by key. They have a work's fields, so the same criteria serve both indexes. */
@Injectable()
export class ItemDocuments {
  constructor(
    private readonly db: Database,
    private readonly works: WorkReading,
  ) {}

  /** An item that nobody has bookmarked, or that is in no list, has none. */
  async of(keys: number[]): Promise<Map<number, object>> {
    const bookmarked = (type: Item['type']): Promise<number[]> => {
      const ids = keys.filter((key) => kindOf(key).startsWith(type)).map(recordIdOf);
      return sql`SELECT DISTINCT ${columnOf({ type })} AS id FROM bookmarks WHERE ${columnOf({ type })} IN (${ids})`.ids(
        this.db.read,
      );
    };
    return new Map([
      ...(await this.ofWorks(await bookmarked('Work'))),
      ...(await this.ofSeries(await bookmarked('Series'))),
      ...(await this.ofExternalWorks(await bookmarked('ExternalWork'))),
    ]);
  }

  /** An unrevealed or deleted work has no text and no tags. */
  private async ofWorks(ids: number[]): Promise<[number, object][]> {
    if (ids.length === 0) return [];
    const documents = await workDocumentsOf(this.db.read, this.works, ids);
    const states = await sql`
      SELECT w.id, w.concealments, w.restricted, w.deleted, NOT w.draft AND NOT w.hidden AS isShown FROM works w WHERE w.id IN (${ids})
    `.rows<{ id: number; concealments: number; restricted: boolean; deleted: boolean; isShown: number }>(this.db.read);
    const [byId, fieldsById] = [
      new Map(states.map((state) => [state.id, state])),
      new Map(documents.map(({ id, document }) => [id, document])),
    ];

    return ids.flatMap((id): [number, object][] => {
      const { concealments, restricted, deleted = true, isShown } = byId.get(id) ?? {};
      const common = { type: 'Work', workId: id, workIds: [id] };
      if (deleted) return [[keyFor('Work', id), { ...common, audience: EVERYONE, isGone: true }]];
      const document = {
        concealments,
        ...fieldsById.get(id),
        ...common,
        audience: restricted ? ['members'] : EVERYONE,
      };
      return isShown ? [[keyFor('Work', id), document]] : [];
    });
  }

  private async ofSeries(ids: number[]): Promise<[number, object][]> {
    const entries: [number, object][] = [];
    for (const id of ids) {
      const { credits, anonymous } = seriesFactsFor(null);
      const series = await sql`
        SELECT s.*, ${credits} AS credits, ${anonymous} AS anonymous FROM series s WHERE s.id = ${id} AND NOT ${SERIES_IS_GONE}`.row<
        SeriesFacts & { notes: CleanHtml }
      >(this.db.read);
      const parts = await sql`
        SELECT w.id, w.restricted, NOT w.draft AND NOT w.hidden AND NOT w.deleted AS isShown
        FROM series_works sw JOIN works w ON w.id = sw.workId WHERE sw.seriesId = ${id}`.rows<{
        id: number;
        restricted: boolean;
        isShown: number;
      }>(this.db.read);
      const documents = await workDocumentsOf(
        this.db.read,
        this.works,
        parts.map((part) => part.id),
      );

      for (const [kind, audience] of [
        ['Series', 'members'],
        ['Series for guests', 'guests'],
      ] as const) {
        const isOpen = ({ restricted }: { restricted: unknown }): boolean => audience === 'members' || !restricted;
        const common = { type: 'Series', seriesId: id, audience, workIds: parts.map((part) => part.id) };
        const works = documents.flatMap(({ document }) => document ?? []).filter(isOpen);
        if (!series) entries.push([keyFor(kind, id), { ...common, isGone: true }]);
        else if (!series.hidden && parts.some((part) => part.isShown && isOpen(part)))
          entries.push([keyFor(kind, id), { ...common, ...seriesFields(series, works) }]);
      }
    }
    return entries;
  }

  private async ofExternalWorks(ids: number[]): Promise<[number, object][]> {
    if (ids.length === 0) return [];
    const rows =
      await sql`SELECT x.id, x.deleted, ${EXTERNAL_WORK} AS work FROM external_works x WHERE x.id IN (${ids}) AND NOT x.hidden`.rows<{
        id: number;
        deleted: boolean;
        work: string;
      }>(this.db.read);
    const works = rows.flatMap(({ work, deleted }) => (deleted ? [] : externalWorkFrom(work)));
    const gone = rows
      .filter(({ deleted }) => deleted)
      .map(({ id }): [number, object] => [
        keyFor('ExternalWork', id),
        { type: 'ExternalWork', audience: EVERYONE, isGone: true },
      ]);
    const graph = await TagGraph.load(
      this.db.read,
      works.flatMap(({ tags }) => tags.map(({ id }) => id)),
    );
    const described = works.map(({ id, title, author, summary, language, createdAt, tags }): [number, object] => [
      keyFor('ExternalWork', id),
      {
        ...tagFieldsOf(tags, graph.filtersOf(tags)),
        type: 'ExternalWork',
        audience: EVERYONE,
        title,
        creators: author,
        summary: plainTextOf(summary),
        language: language || null,
        revisedAt: createdAt,
      },
    ]);
    return [...described, ...gone];
  }
}

/** A series matches through its works. */
function seriesFields(series: SeriesFacts & { notes: CleanHtml }, works: WorkDocument[]): object {
  const byline = bylineOf(series);
  const all = <Value>(read: (work: WorkDocument) => Value | Value[]): Value[] => [...new Set(works.flatMap(read))];
  return {
    title: series.title,
    summary: plainTextOf(series.summary),
    notes: plainTextOf(series.notes),
    complete: series.complete,
    creators: bylineText(byline, ANONYMOUS),
    userIds: byline.creators.map(({ userId }) => userId),
    tags: all((work) => work.tags),
    filterIds: all((work) => work.filterIds),
    facets: Object.fromEntries(WORK_TAG_TYPES.map((type) => [type, all((work) => work.facets[type]!)])),
    language: all((work) => work.language),
    words: works.reduce((sum, work) => sum + work.words, 0),
    revisedAt: works.length > 0 ? new Date(Math.max(...works.map((work) => work.revisedAt.getTime()))) : null,
  };
}
