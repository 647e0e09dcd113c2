import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { ActivityLog, type Admin, demand } from '#archive/admins';
import { SiteFace } from '#archive/settings';
import { Database, type Transaction, sql } from '#platform/database';
import { Events, defineEvent } from '#platform/events';
import { languageCode, t } from '#platform/i18n';
import {
  HtmlFields,
  Invalid,
  NotFound,
  refuse,
  refuseIfEditedSince,
  required,
  textLine,
  validate,
} from '#platform/rules';
import { CLEANER_VERSION, characterCount, plainTextOf, singleLine } from '#text';
import type { NewsPost } from './news-reading.js';

export const MAX_NEWS_LENGTH = 510_000;
const MIN_NEWS_LENGTH = 10;
const MAX_TAGS = 20;

export const newsSaved = defineEvent<{ newsId: number }>('news.saved');
export const newsDeleted = defineEvent<{ newsId: number }>('news.deleted');

export type NewsInput = z.input<NewsWriting['schema']>;

/** A translation takes its tags and comment settings from its original, is published with it, and goes with it. */
@Injectable()
export class NewsWriting {
  readonly schema = z.object({
    title: required(textLine(255)),
    content: this.html.ownText(MAX_NEWS_LENGTH).refine((html) => characterCount(plainTextOf(html)) >= MIN_NEWS_LENGTH, {
      error: () => t('Write at least {min} characters.', { min: MIN_NEWS_LENGTH }),
    }),
    language: z.string().transform((typed, context) => languageCode(typed) ?? refuse(context, t('Choose a language.'))),
    tags: textLine(2000)
      .transform((typed) =>
        typed
          .split(/[,;，、]/)
          .map(singleLine)
          .filter(Boolean),
      )
      .refine((names) => names.length <= MAX_TAGS && names.every((name) => characterCount(name) <= 100), {
        error: () => t('Give at most {max} tags, each of up to 100 characters.', { max: MAX_TAGS }),
      }),
    commenting: z
      .string()
      .pipe(z.enum(['enable_all', 'disable_anon', 'disable_all'], { error: () => t('Choose who may comment.') })),
    commentsModerated: z.boolean(),
  });

  constructor(
    private readonly activities: ActivityLog,
    private readonly db: Database,
    private readonly events: Events,
    private readonly face: SiteFace,
    private readonly html: HtmlFields,
  ) {}

  /** With `id` it changes a post, and with `originalId` adds a translation. Returns the post's id. */
  async save(
    admin: Admin,
    input: NewsInput,
    options: { id?: number; originalId?: number; publish: boolean; basedOn?: number },
  ): Promise<number> {
    demand(admin, options.publish ? 'publish news' : 'draft news');
    const { title, content, language, tags, commenting, commentsModerated } = validate(this.schema, input);
    return this.db.transaction(async (tx) => {
      await this.face.renew(tx);
      const before = options.id ? await lock(tx, options.id) : null;
      if (before?.publishedAt) demand(admin, 'publish news');
      if (before) refuseIfEditedSince(before, options.basedOn);
      const originalId = before ? before.originalId : options.originalId;
      const original = originalId ? await lock(tx, originalId) : null;
      if (original?.originalId) throw new NotFound();
      if (options.publish && original && !original.publishedAt)
        throw new Invalid({
          title: t(
            'A translation cannot be published before its original. Save it as a draft, and they are published together.',
          ),
        });
      const family = original?.id ?? before?.id ?? 0;
      if (
        await sql`SELECT 1 FROM news_posts WHERE (id = ${family} OR originalId = ${family}) AND language = ${language} AND id <> ${before?.id ?? 0}`.row(
          tx,
        )
      )
        throw new Invalid({ language: t('This post has a version in that language already.') });

      const talk = [original?.commenting ?? commenting, original?.commentsModerated ?? commentsModerated];
      const [id] = await sql`
        INSERT INTO news_posts (id, adminId, originalId, title, content, cleanerVersion, language, commenting, commentsModerated)
        VALUES (${[before?.id ?? null, admin.adminId, original?.id ?? null, title, content, CLEANER_VERSION, language, ...talk]})
        ON DUPLICATE KEY UPDATE title = VALUES(title), content = VALUES(content), cleanerVersion = VALUES(cleanerVersion), language = VALUES(language),
          edits = edits + 1 RETURNING id`.ids(tx);
      const withTranslations = sql`(id = ${id!} OR originalId = ${id!})`;
      if (!original) {
        await sql`UPDATE news_posts SET commenting = ${commenting}, commentsModerated = ${commentsModerated} WHERE ${withTranslations}`.run(
          tx,
        );
        await sql`DELETE FROM news_tags WHERE newsId = ${id!}`.run(tx);
        if (tags.length > 0)
          await sql`INSERT IGNORE INTO news_tags (newsId, name) VALUES ${tags.map((name) => [id!, name])}`.run(tx);
      }
      const isPublishing = options.publish && !before?.publishedAt;
      if (isPublishing) await sql`UPDATE news_posts SET publishedAt = NOW(3) WHERE ${withTranslations}`.run(tx);
      await this.activities.record(tx, admin, {
        action: isPublishing ? 'publish news' : 'save news',
        target: `news ${id}`,
        summary: title,
      });
      await this.events.record(tx, newsSaved, { newsId: id! });
      return id!;
    });
  }

  delete(admin: Admin, id: number): Promise<void> {
    return this.db.transaction(async (tx) => {
      await this.face.renew(tx);
      const post = await lock(tx, id);
      demand(admin, post.publishedAt ? 'publish news' : 'draft news');
      for (const newsId of await sql`SELECT id FROM news_posts WHERE id = ${id} OR originalId = ${id}`.ids(tx))
        await this.events.record(tx, newsDeleted, { newsId });
      await sql`DELETE FROM news_posts WHERE id = ${id}`.run(tx);
      await this.activities.record(tx, admin, {
        action: 'delete news',
        target: `news ${id}`,
        summary: `${post.title}: ${plainTextOf(post.content)}`,
      });
    });
  }
}

async function lock(tx: Transaction, id: number): Promise<NewsPost> {
  const post = await sql`SELECT * FROM news_posts WHERE id = ${id} FOR UPDATE`.row<NewsPost>(tx);
  if (!post) throw new NotFound();
  return post;
}
