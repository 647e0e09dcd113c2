import { Injectable } from '@nestjs/common';
import type { Viewer } from '#archive/users';
import { FragmentCache } from '#platform/cache';
import { Database, type Sql, sql } from '#platform/database';
import type { TagRef } from './tag.entity.js';
import { NO_FANDOM_ID, NO_MEDIA_ID, UNCATEGORIZED } from './vocabulary.js';

export const FANDOMS_PER_PAGE = 2000;
const FANDOMS_PER_MEDIUM = 5;
const CLOUD_SIZE = 200;
const LARGE_FANDOM = 2000;
const FRESH_SECONDS = 50;

export interface CountedTag {
  name: string;
  sortName: string;
  works: number;
}

interface Medium {
  name: string;
  fandoms: CountedTag[];
}

/** A fandom is in Uncategorized Fandoms by having no medium, so there is no link to keep in step. */
const HAS_NO_PARENT = sql`NOT EXISTS (SELECT 1 FROM tag_parents WHERE tagId = t.id)`;

/** The ways into the archive by tag. They read the counts that the worker keeps, and never need search. */
@Injectable()
export class TagBrowsing {
  constructor(
    private readonly cache: FragmentCache,
    private readonly db: Database,
  ) {}

  /** Each medium with its largest fandoms, and last the newest that have none. */
  media(viewer: Viewer): Promise<Medium[]> {
    const isLarge = (media: Medium[]): boolean =>
      media.some(({ fandoms }) => fandoms.some(({ works }) => works >= LARGE_FANDOM));
    return this.cachedIf(isLarge, `media ${viewer === null}`, () => this.loadMedia(viewer));
  }

  /** The general freeforms. Until wranglers have put some in No Fandom, it shows those that became canonical by use. */
  cloud(viewer: Viewer, choice: 'popular' | 'random'): Promise<CountedTag[]> {
    if (choice === 'random') return this.loadCloud(viewer, choice);
    return this.cachedIf(
      ({ length }) => length === CLOUD_SIZE,
      `cloud ${viewer === null}`,
      () => this.loadCloud(viewer, choice),
    );
  }

  async fandomsIn(
    viewer: Viewer,
    medium: { id: number },
    wantedPage: number,
  ): Promise<{ fandoms: CountedTag[]; total: number; page: number; lastPage: number }> {
    const all = sql`${withWorks(viewer, 'fandom')} AND ${fandomsIn(medium)}`;
    const total = Number(
      (await sql`SELECT COUNT(*) AS total FROM (${all}) found`.row<{ total: number }>(this.db.read))?.total,
    );
    const lastPage = Math.max(1, Math.ceil(total / FANDOMS_PER_PAGE));
    const page = Math.min(wantedPage, lastPage);
    const fandoms = await sql`
      ${all} ORDER BY t.sortName, t.id LIMIT ${FANDOMS_PER_PAGE} OFFSET ${(page - 1) * FANDOMS_PER_PAGE}
    `.rows<CountedTag>(this.db.read);
    return { fandoms, total, page, lastPage };
  }

  /** In a large archive these read many rows, and nobody can tell that they are a minute old. */
  private async cachedIf<List>(
    isLarge: (list: List) => boolean,
    key: string,
    load: () => Promise<List>,
  ): Promise<List> {
    const [cached] = await this.cache.getMany([key]);
    if (cached) return JSON.parse(cached) as List;
    const list = await load();
    if (isLarge(list)) this.cache.putMany([{ key, html: JSON.stringify(list) }], FRESH_SECONDS);
    return list;
  }

  private async loadMedia(viewer: Viewer): Promise<Medium[]> {
    const media = await sql`
      SELECT id, name FROM tags WHERE type = 'media' AND canonical AND id <> ${UNCATEGORIZED.id} ORDER BY name
    `.rows<TagRef>(this.db.read);
    const works = worksFor(viewer);
    const largest = await sql`
      SELECT * FROM (
        SELECT p.parentId, t.name, t.sortName, ${works} AS works,
          ROW_NUMBER() OVER (PARTITION BY p.parentId ORDER BY ${works} DESC, t.id) AS place
        FROM tag_parents p JOIN tags t ON t.id = p.tagId JOIN tag_counts n ON n.tagId = t.id
        WHERE p.parentId IN (${media.map(({ id }) => id)}) AND t.canonical AND ${works} > 0) ranked
      WHERE place <= ${FANDOMS_PER_MEDIUM} ORDER BY place`.rows<CountedTag & { parentId: number }>(this.db.read);
    const newest = await sql`
      ${withWorks(viewer, 'fandom')} AND ${fandomsIn(UNCATEGORIZED)} ORDER BY t.createdAt DESC, t.id DESC LIMIT ${FANDOMS_PER_MEDIUM}
    `.rows<CountedTag>(this.db.read);
    const listed = media.filter(({ id }) => id !== NO_MEDIA_ID || largest.some(({ parentId }) => parentId === id));
    return [
      ...listed.map(({ id, name }) => ({ name, fandoms: largest.filter(({ parentId }) => parentId === id) })),
      { name: UNCATEGORIZED.name, fandoms: newest },
    ];
  }

  private async loadCloud(viewer: Viewer, choice: 'popular' | 'random'): Promise<CountedTag[]> {
    const among = (condition: Sql): Promise<CountedTag[]> =>
      sql`
        ${withWorks(viewer, 'freeform')} AND ${condition} AND NOT EXISTS (SELECT 1 FROM tag_metatags WHERE tagId = t.id)
        ORDER BY ${choice === 'random' ? sql`RAND()` : sql`works DESC, t.id`} LIMIT ${CLOUD_SIZE}`.rows(this.db.read);
    const general = await among(childOf(NO_FANDOM_ID));
    return general.length > 0 ? general : among(sql`t.provisional AND ${HAS_NO_PARENT}`);
  }
}

function worksFor(viewer: Viewer): Sql {
  return viewer ? sql`n.works` : sql`n.worksForGuests`;
}

function withWorks(viewer: Viewer, type: string): Sql {
  return sql`
    SELECT t.name, t.sortName, ${worksFor(viewer)} AS works FROM tags t JOIN tag_counts n ON n.tagId = t.id
    WHERE t.type = ${type} AND t.canonical = TRUE AND ${worksFor(viewer)} > 0`;
}

function fandomsIn(medium: { id: number }): Sql {
  return medium.id === UNCATEGORIZED.id ? sql`(${HAS_NO_PARENT} AND t.id <> ${NO_FANDOM_ID})` : childOf(medium.id);
}

function childOf(parentId: number): Sql {
  return sql`t.id IN (SELECT tagId FROM tag_parents WHERE parentId = ${parentId})`;
}
