import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import type { Member } from '#archive/users';
import { Database, sql } from '#platform/database';
import { Events, defineEvent } from '#platform/events';
import { t } from '#platform/i18n';
import { HtmlFields, NotFound, enforce, validate } from '#platform/rules';
import { CLEANER_VERSION, type CleanHtml, plainTextOf } from '#text';
import { canSeeWrangling } from './wrangler.js';

export const MAX_TAG_COMMENT_LENGTH = 10_000;
const PAGE_SIZE = 50;

export const tagCommentPosted = defineEvent<{ commentId: number }>('wrangling.tagCommentPosted');

export interface TagComment {
  id: number;
  /** For a reply, the comment that began its thread. */
  threadId: number | null;
  author: string;
  content: CleanHtml;
  createdAt: Date;
}

/** What wranglers say to each other about a tag. Only they and admins can read it. */
@Injectable()
export class TagComments {
  constructor(
    private readonly db: Database,
    private readonly events: Events,
    private readonly html: HtmlFields,
  ) {}

  /** The newest thread first, each in the order written. */
  async on(
    tag: { id: number },
    wantedPage: number,
  ): Promise<{ comments: TagComment[]; page: number; lastPage: number }> {
    const counted = await sql`SELECT COUNT(*) AS total FROM tag_comments WHERE tagId = ${tag.id}`.row<{
      total: number;
    }>(this.db.read);
    const lastPage = Math.max(1, Math.ceil(Number(counted?.total) / PAGE_SIZE));
    const page = Math.min(wantedPage, lastPage);
    const comments = await sql`
      SELECT c.id, c.threadId, COALESCE(u.username, ${t('Account Deleted')}) AS author, c.content, c.createdAt
      FROM tag_comments c LEFT JOIN users u ON u.id = c.userId
      WHERE c.tagId = ${tag.id} ORDER BY COALESCE(c.threadId, c.id) DESC, c.threadId, c.id LIMIT ${PAGE_SIZE} OFFSET ${(page - 1) * PAGE_SIZE}
    `.rows<TagComment>(this.db.read);
    return { comments, page, lastPage };
  }

  async post(member: Member, tag: { id: number }, input: { content: string }, replyToId: number | null): Promise<void> {
    enforce(canSeeWrangling(member));
    const written = this.html
      .basic(MAX_TAG_COMMENT_LENGTH)
      .refine((html) => plainTextOf(html) !== '', { error: () => t('Write a comment.') });
    const { content } = validate(z.object({ content: written }), input);
    await this.db.transaction(async (tx) => {
      const [threadId = null] =
        await sql`SELECT COALESCE(threadId, id) AS id FROM tag_comments WHERE id = ${replyToId} AND tagId = ${tag.id}`.ids(
          tx,
        );
      if (replyToId && !threadId) throw new NotFound();
      const [commentId] = await sql`
        INSERT INTO tag_comments (tagId, threadId, userId, content, cleanerVersion)
        VALUES (${[tag.id, threadId, member.id, content, CLEANER_VERSION]}) RETURNING id`.ids(tx);
      await this.events.record(tx, tagCommentPosted, { commentId: commentId! });
    });
  }

  /** The audience is the wranglers of the tag's fandoms, and the others in its thread. */
  async withAudience(
    commentId: number,
  ): Promise<(TagComment & { tag: string; audience: (Member & { email: string })[] }) | undefined> {
    const comment = await sql`
      SELECT c.*, u.username AS author, t.name AS tag FROM tag_comments c JOIN users u ON u.id = c.userId JOIN tags t ON t.id = c.tagId
      WHERE c.id = ${commentId}`.row<TagComment & { tag: string; tagId: number; userId: number }>(this.db.read);
    if (!comment) return undefined;
    const { tagId, threadId, userId } = comment;
    const audience = await sql`
      SELECT u.id, u.username, u.email FROM (
        SELECT a.userId FROM tags t JOIN wrangling_assignments a ON a.tagId = COALESCE(t.synonymOfId, t.id) WHERE t.id = ${tagId}
        UNION SELECT a.userId FROM tag_parents p JOIN wrangling_assignments a ON a.tagId = p.parentId WHERE p.tagId = ${tagId}
        UNION SELECT userId FROM tag_comments WHERE tagId = ${tagId} AND ${threadId} IN (id, threadId)) concerned
      JOIN users u ON u.id = concerned.userId JOIN user_roles r ON r.userId = u.id AND r.role = 'tag_wrangler'
      WHERE u.id <> ${userId}`.rows<Member & { email: string }>(this.db.read);
    return { ...comment, audience };
  }
}
