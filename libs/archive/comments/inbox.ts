import { Injectable } from '@nestjs/common';
import { type Member, ORPHAN_ACCOUNT, prefers } from '#archive/users';
import { isCreator, sidePagesOpenTo } from '#archive/works';
import { Database, Sql, type Transaction, deleteInBatches, sql } from '#platform/database';
import {
  COMMENT_TABLES,
  type CommentRow,
  HAS_ITS_PAGE,
  commentColumns,
  commentFrom,
  isMutedComment,
} from './comment-columns.js';
import type { Comment } from './comment.js';

export const MAX_UNREAD_COUNTED = 1000;
const PAGE_SIZE = 25;

export interface InboxFilter {
  isRead: boolean | null;
  replied: boolean | null;
  oldestFirst: boolean;
}

export interface InboxEntry {
  comment: Comment;
  isRead: boolean;
  replied: boolean;
}

/** The work's creators have it at once, and the one whom it answers when it is approved. An edit makes it unread. */
export async function deliver(tx: Transaction, commentId: number, to: 'everyone' | 'the one answered'): Promise<void> {
  const recipients = await sql`
    SELECT u.id FROM (
      SELECT cr.userId FROM comments c JOIN creatorships cr ON cr.workId = c.workId WHERE c.id = ${commentId} AND ${to === 'everyone'}
      UNION SELECT parent.userId FROM comments c JOIN comments parent ON parent.id = c.parentId WHERE c.id = ${commentId} AND c.review = 'approved'
    ) concerned JOIN users u ON u.id = concerned.userId
    WHERE NOT u.id <=> (SELECT userId FROM comments WHERE id = ${commentId}) AND u.username <> ${ORPHAN_ACCOUNT} AND ${prefers('commentInbox')}`.ids(
    tx,
  );
  if (recipients.length === 0) return;
  await sql`
    INSERT INTO inbox_entries (userId, commentId) VALUES ${recipients.map((userId) => [userId, commentId])}
    ON DUPLICATE KEY UPDATE isRead = FALSE`.run(tx);
}

/** A column. */
export function unreadCountFor(member: Member): Sql {
  return sql`(SELECT COUNT(*) FROM (SELECT 1 ${entriesOf(member)} AND e.isRead = FALSE LIMIT ${MAX_UNREAD_COUNTED}) unread)`;
}

function entriesOf(member: Member): Sql {
  return sql`FROM inbox_entries e STRAIGHT_JOIN comments c ON c.id = e.commentId LEFT JOIN works w ON w.id = c.workId
    WHERE e.userId = ${member.id} AND NOT c.hidden AND NOT c.deleted AND ${HAS_ITS_PAGE} AND NOT ${isMutedComment(member)}
      AND (c.review = 'approved' OR (c.review <> 'spam' AND ${isCreator(member)}))
      AND IF(c.tagId IS NULL, c.newsId IS NOT NULL OR ${sidePagesOpenTo(member)}, ${Boolean(member.isWrangler)})`;
}

@Injectable()
export class Inbox {
  constructor(private readonly db: Database) {}

  async unreadCount(member: Member): Promise<number> {
    return Number((await sql`SELECT ${unreadCountFor(member)} AS count`.row<{ count: number }>(this.db.read))?.count);
  }

  async page(
    member: Member,
    { isRead, replied, oldestFirst }: InboxFilter,
    page: number,
  ): Promise<{ entries: InboxEntry[]; hasMore: boolean }> {
    const direction = oldestFirst ? sql`ASC` : sql`DESC`;
    const rows = await sql`
      SELECT ${commentColumns(member)}, page.isRead, page.replied FROM (
        SELECT e.* ${entriesOf(member)}
          AND ${isRead === null ? sql`TRUE` : sql`e.isRead = ${isRead}`} AND ${replied === null ? sql`TRUE` : sql`e.replied = ${replied}`}
        ORDER BY e.createdAt ${direction} LIMIT ${PAGE_SIZE + 1} OFFSET ${(Math.min(page, 1e9) - 1) * PAGE_SIZE}) page
      STRAIGHT_JOIN ${COMMENT_TABLES} WHERE c.id = page.commentId ORDER BY page.createdAt ${direction}
    `.rows<CommentRow & Omit<InboxEntry, 'comment'>>(this.db.read);
    const entries = rows.map((row) => ({
      comment: commentFrom(member, row),
      isRead: row.isRead,
      replied: row.replied,
    }));
    return { entries: entries.slice(0, PAGE_SIZE), hasMore: rows.length > PAGE_SIZE };
  }

  mark(member: Member, commentIds: number[] | 'all', isRead: boolean): Promise<void> {
    const chosen = commentIds === 'all' ? sql`TRUE` : sql`commentId IN (${commentIds})`;
    return deleteInBatches(
      this.db,
      sql`UPDATE inbox_entries SET isRead = ${isRead} WHERE userId = ${member.id} AND isRead = ${!isRead} AND ${chosen}`,
      1000,
    );
  }

  /** The comments themselves stay. */
  remove(member: Member, commentIds: number[]): Promise<void> {
    return deleteInBatches(
      this.db,
      sql`DELETE FROM inbox_entries WHERE userId = ${member.id} AND commentId IN (${commentIds})`,
    );
  }
}
