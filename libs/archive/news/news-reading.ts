import { Injectable } from '@nestjs/common';
import { may } from '#archive/admins';
import { type Viewer, asAdmin } from '#archive/users';
import {
  Database,
  type Paged,
  Sql,
  TOTAL,
  ifGiven,
  jsonList,
  listFrom,
  literally,
  pageOfRows,
  sql,
} from '#platform/database';
import { NotFound } from '#platform/rules';
import type { CleanHtml } from '#text';

const POSTS_ON_A_PAGE = 8;
/** More than a list shows of a post. */
const OPENING_LENGTH = 1500;

/** With the posts as `n`. */
export const NEWS_IS_CLOSED = sql`n.publishedAt < NOW() - INTERVAL 14 DAY`;

export interface NewsPost {
  id: number;
  originalId: number | null;
  title: string;
  /** In a list, only its first paragraph. */
  content: CleanHtml;
  language: string;
  commenting: 'enable_all' | 'disable_anon' | 'disable_all';
  commentsModerated: boolean;
  isClosed: number;
  /** Null for a draft. */
  publishedAt: Date | null;
  edits: number;
  tags: string[];
  /** The original and its translations, this one among them. */
  versions: Pick<NewsPost, 'id' | 'language'>[];
}

export interface NewsFilter {
  tag?: string;
  /** Posts are given in it where they have been translated. */
  preferred?: string;
  /** Only posts in it are given. */
  language?: string;
  title?: string;
  withDrafts?: boolean;
}

type Row = Omit<NewsPost, 'tags' | 'versions'> & Record<'tags' | 'versions', string | null> & { total: number };

@Injectable()
export class NewsReading {
  constructor(private readonly db: Database) {}

  /** A draft is only for admins who may write one. */
  async find(viewer: Viewer, id: number): Promise<NewsPost> {
    const withDrafts = may(asAdmin(viewer), 'draft news');
    const row = await sql`
      SELECT ${columns(sql`n.content`, withDrafts)} FROM news_posts n WHERE n.id = ${id} AND (n.publishedAt IS NOT NULL OR ${withDrafts})`.row<Row>(
      this.db.read,
    );
    if (!row) throw new NotFound();
    return postFrom(row);
  }

  /** Drafts first, and then the newest. */
  async page(
    { tag, preferred = '', language, title, withDrafts = false }: NewsFilter,
    wanted: number,
    size = POSTS_ON_A_PAGE,
  ): Promise<Paged<NewsPost>> {
    const isShown = sql`(n.publishedAt IS NOT NULL OR ${withDrafts})`;
    const inLanguage = language ?? preferred;
    const version = sql`COALESCE((SELECT n.id FROM news_posts n WHERE n.originalId = o.id AND n.language = ${inLanguage} AND ${isShown}), o.id)`;
    const opening = sql`SUBSTRING_INDEX(LEFT(n.content, ${OPENING_LENGTH}), '</p>', 1)`;
    const found = await pageOfRows(wanted, size, (limit) =>
      sql`
        SELECT ${columns(opening, withDrafts)}, ${TOTAL} FROM news_posts o STRAIGHT_JOIN news_posts n ON n.id = ${version}
        WHERE o.originalId IS NULL AND ${isShown} AND ${ifGiven(language, sql`n.language = ${inLanguage}`)}
          AND ${ifGiven(tag, sql`o.id IN (SELECT newsId FROM news_tags WHERE name = ${tag ?? ''})`)}
          AND ${ifGiven(title, sql`n.title LIKE ${`%${literally(title ?? '')}%`}`)}
        ORDER BY o.publishedAt IS NULL DESC, o.publishedAt DESC, o.id DESC ${limit}`.rows<Row>(this.db.read),
    );
    // The cut may have fallen inside a tag or an entity.
    return {
      ...found,
      items: found.items.map((row) =>
        postFrom({ ...row, content: row.content.replace(/<[^>]*$|&\w*$/, '') as CleanHtml }),
      ),
    };
  }

  /** Of published posts, for the filters. */
  async choices(): Promise<Record<'tags' | 'languages', string[]>> {
    const rows = await sql`
      SELECT DISTINCT TRUE AS isTag, name FROM news_tags JOIN news_posts n ON n.id = newsId WHERE n.publishedAt IS NOT NULL
      UNION SELECT FALSE, language FROM news_posts WHERE publishedAt IS NOT NULL ORDER BY name LIMIT 1000`.rows<{
      isTag: number;
      name: string;
    }>(this.db.read);
    const named = (isTag: boolean): string[] =>
      rows.filter((row) => Boolean(row.isTag) === isTag).map(({ name }) => name);
    return { tags: named(true), languages: named(false) };
  }
}

function columns(content: Sql, withDrafts: boolean): Sql {
  const family = sql`COALESCE(n.originalId, n.id)`;
  const versions = sql`(SELECT ${jsonList(sql`'id', v.id, 'language', v.language`, sql`v.id`)} FROM news_posts v
    WHERE v.originalId = ${family} AND (v.publishedAt IS NOT NULL OR ${withDrafts}))`;
  return sql`n.id, n.originalId, n.title, ${content} AS content, n.language, n.commenting, n.commentsModerated, n.publishedAt, n.edits,
    ${NEWS_IS_CLOSED} AS isClosed, (SELECT ${jsonList(sql`'name', name`, sql`name`)} FROM news_tags WHERE newsId = ${family}) AS tags,
    ${versions} AS versions, (SELECT language FROM news_posts WHERE id = ${family}) AS firstLanguage`;
}

function postFrom(row: Row & { firstLanguage?: string }): NewsPost {
  return {
    ...row,
    tags: listFrom<{ name: string }>(row.tags).map(({ name }) => name),
    versions: [{ id: row.originalId ?? row.id, language: row.firstLanguage! }, ...listFrom<NewsPost>(row.versions)],
  };
}
