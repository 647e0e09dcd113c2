import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { CATEGORIES, NOT_RATED, RATINGS, type TagRef, Tags, named, oneOf, tagList } from '#archive/tags';
import { type Viewer, asAdmin, asMember } from '#archive/users';
import { Site } from '#platform/config';
import { hashOf } from '#platform/credentials';
import { Database, type Transaction, jsonList, listFrom, sql } from '#platform/database';
import { type BackgroundWork, Events, listen } from '#platform/events';
import { languageCode, t } from '#platform/i18n';
import { HtmlFields, NotFound, refuse, textLine, webAddress } from '#platform/rules';
import { CLEANER_VERSION, type CleanHtml } from '#text';
import { type Item, bookmarkChanged, externalWorkChanged } from './bookmark.js';

const MAX_TAGS = 75;

export type ExternalWorkInput = z.input<ExternalWorks['schema']>;
export type ExternalWorkDetails = z.output<ExternalWorks['schema']>;

export interface ExternalWork {
  id: number;
  url: string;
  title: string;
  author: string;
  summary: CleanHtml;
  /** Blank if it was not given. */
  language: string;
  createdAt: Date;
  tags: TagRef[];
}

/** A column for `externalWorkFrom`, with the external works table as `x`. */
export const EXTERNAL_WORK = sql`IF(x.id IS NULL, NULL, CONCAT(JSON_OBJECT('id', x.id, 'url', x.url, 'title', x.title, 'author', x.author,
  'summary', x.summary, 'language', x.language, 'createdAt', UNIX_TIMESTAMP(x.createdAt),
  'tags', (SELECT ${jsonList(sql`'id', t.id, 'type', t.type, 'name', t.name`, sql`tg.position`)}
    FROM external_taggings tg JOIN tags t ON t.id = tg.tagId WHERE tg.externalId = x.id))))`;

export function externalWorkFrom(column: string): ExternalWork {
  const work = JSON.parse(column) as Omit<ExternalWork, 'createdAt' | 'tags'> & {
    createdAt: number;
    tags: string | null;
  };
  return { ...work, createdAt: new Date(work.createdAt * 1000), tags: listFrom(work.tags) };
}

/**
 * Works on other sites, as bookmarkers describe them. Those who describe one alike share its record. Only an admin
 * changes it, so that nobody can put words into another's bookmark, and it goes with the last of them.
 */
@Injectable()
export class ExternalWorks implements BackgroundWork {
  readonly listeners = [listen(bookmarkChanged, 'purge', ({ item }) => this.dropIfUnused(item))];

  readonly schema = z
    .object({
      url: webAddress,
      title: textLine(255).refine(Boolean, { error: () => t('Give the work’s title.') }),
      author: textLine(500).refine(Boolean, { error: () => t('Give the work’s creator.') }),
      summary: this.html.basic(1250),
      language: z
        .string()
        .default('')
        .transform((typed, context) =>
          typed.trim() ? (languageCode(typed) ?? refuse(context, t('Choose a language.'))) : '',
        ),
      rating: z
        .string()
        .default('')
        .transform((typed) => typed.trim() || NOT_RATED)
        .pipe(oneOf(RATINGS)),
      categories: z.array(oneOf(CATEGORIES)).default([]),
      fandoms: tagList.refine((names) => names.length > 0, { error: () => t('Name at least one fandom.') }),
      relationships: tagList,
      characters: tagList,
    })
    .transform(({ rating, categories, fandoms, relationships, characters, ...work }, context) => {
      const typed = [
        ...named('fandom', fandoms),
        ...named('relationship', relationships),
        ...named('character', characters),
      ];
      if (typed.length > MAX_TAGS)
        refuse(context, t('An external work can have at most {max} tags.', { max: MAX_TAGS }), 'characters');
      if (work.url.host === new URL(this.site.url).host)
        refuse(context, t('That address is on this archive. Open it, and press Bookmark there.'), 'url');
      return {
        ...work,
        url: work.url.href,
        tags: [...named('rating', [rating]), ...named('category', categories), ...typed],
      };
    });

  constructor(
    private readonly db: Database,
    private readonly events: Events,
    private readonly html: HtmlFields,
    private readonly site: Site,
    private readonly tags: Tags,
  ) {}

  async findOrCreate(
    tx: Transaction,
    { url, title, author, summary, language, tags: names }: ExternalWorkDetails,
  ): Promise<Item> {
    const tags = await this.tags.findOrCreate(tx, names);
    const described = [url, title, author, summary, language];
    const fingerprint = hashOf(JSON.stringify([described, tags.map(({ id }) => id).sort((a, b) => a - b)]));
    await sql`
      INSERT INTO external_works (url, title, author, summary, language, cleanerVersion, fingerprint)
      VALUES (${described}, ${CLEANER_VERSION}, ${fingerprint}) ON DUPLICATE KEY UPDATE id = id`.run(tx);
    const [id] = await sql`SELECT id FROM external_works WHERE fingerprint = ${fingerprint}`.ids(tx);
    await sql`INSERT IGNORE INTO external_taggings (externalId, tagId, position) VALUES ${tags.map((tag, position) => [id!, tag.id, position])}`.run(
      tx,
    );
    return { type: 'ExternalWork', id: id! };
  }

  /** For admins. The fingerprint is given up, or the next bookmarker of the old description would be handed the new one. */
  async rewrite(
    tx: Transaction,
    id: number,
    { url, title, author, summary, language, tags: names }: ExternalWorkDetails,
  ): Promise<void> {
    await sql`
      UPDATE external_works SET url = ${url}, title = ${title}, author = ${author}, summary = ${summary}, language = ${language},
        cleanerVersion = ${CLEANER_VERSION}, fingerprint = ${hashOf(`edited ${id}`)} WHERE id = ${id}`.run(tx);
    await sql`DELETE FROM external_taggings WHERE externalId = ${id}`.run(tx);
    const tags = names.length > 0 ? await this.tags.findOrCreate(tx, names) : [];
    if (tags.length > 0)
      await sql`INSERT IGNORE INTO external_taggings (externalId, tagId, position) VALUES ${tags.map((tag, position) => [id, tag.id, position])}`.run(
        tx,
      );
    await this.events.record(tx, externalWorkChanged, { id });
  }

  async setHidden(tx: Transaction, id: number, hidden: boolean): Promise<void> {
    await sql`UPDATE external_works SET hidden = ${hidden} WHERE id = ${id}`.run(tx);
    await this.events.record(tx, externalWorkChanged, { id });
  }

  /** Its bookmarks stay, with their notes, and say that it has gone. */
  async erase(tx: Transaction, id: number): Promise<void> {
    await this.rewrite(tx, id, { url: '', title: '', author: '', summary: '' as CleanHtml, language: '', tags: [] });
    await sql`UPDATE external_works SET deleted = TRUE, hidden = FALSE WHERE id = ${id}`.run(tx);
  }

  /** One that is only in other people's private bookmarks is not found. */
  async open(viewer: Viewer, id: number): Promise<ExternalWork> {
    const row = await sql`
      SELECT ${EXTERNAL_WORK} AS work FROM external_works x WHERE x.id = ${id} AND NOT x.deleted AND (NOT x.hidden OR ${asAdmin(viewer) !== null}) AND EXISTS (
        SELECT 1 FROM bookmarks b WHERE b.externalId = x.id AND ((NOT b.isPrivate AND NOT b.hidden) OR b.userId = ${asMember(viewer)?.id ?? 0}))
    `.row<{ work: string }>(this.db.read);
    if (!row) throw new NotFound();
    return externalWorkFrom(row.work);
  }

  private async dropIfUnused({ type, id }: Item): Promise<void> {
    if (type !== 'ExternalWork') return;
    await this.db.transaction(async (tx) => {
      await sql`SELECT id FROM external_works WHERE id = ${id} FOR UPDATE`.row(tx);
      await sql`DELETE FROM external_works WHERE id = ${id} AND NOT EXISTS (SELECT 1 FROM bookmarks WHERE externalId = ${id})`.run(
        tx,
      );
    });
  }
}
