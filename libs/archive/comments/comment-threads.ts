import { Injectable } from '@nestjs/common';
import { type Viewer, asAdmin, canSeeWrangling } from '#archive/users';
import { type Access, accessFor, enforceAccess, isCreator, sidePagesOpenTo } from '#archive/works';
import { Database, type Paged, type Reader, Sql, TOTAL, pageOfRows, sql } from '#platform/database';
import { NotFound, enforce } from '#platform/rules';
import {
  COMMENT_TABLES,
  type CommentRow,
  HAS_ITS_PAGE,
  commentColumns,
  commentFrom,
  inThreadsFor,
} from './comment-columns.js';
import { type Comment, type Thread, type Venue, isAwaitingReview } from './comment.js';
import { canReviewComments } from './comment.policy.js';

const THREADS_ON_A_PAGE = 20;
/** Replies past either limit are a link away. */
const MAX_DEPTH = 5;
const MAX_IN_A_THREAD = 50;

/** What a page of threads hangs from. The caller has checked that the viewer may open it. */
export type Root =
  { workId: number } | { chapterId: number } | { tagId: number } | { newsId: number } | { parentId: number };

@Injectable()
export class CommentThreads {
  constructor(private readonly db: Database) {}

  /** The comment, or the refusal that its work gives this viewer. */
  async find(viewer: Viewer, id: number, reader: Reader = this.db.read): Promise<Comment> {
    const row = await sql`
      SELECT ${commentColumns(viewer)}, ${accessFor(viewer)} AS access, ${sidePagesOpenTo(viewer)} AS isOpen
      FROM ${COMMENT_TABLES} WHERE c.id = ${id} AND ${HAS_ITS_PAGE}`.row<
      CommentRow & { access: Access; isOpen: number }
    >(reader);
    if (!row) throw new NotFound();
    if (row.tagId) enforceAccess(viewer, canSeeWrangling(viewer).allowed ? 'open' : 'denied');
    else if (!row.newsId) enforceAccess(viewer, row.access === 'open' && !row.isOpen ? 'unrevealed' : row.access);

    const comment = commentFrom(viewer, row);
    if (isAwaitingReview(comment) && !comment.viewerWrote && !canReviewComments(viewer, comment.venue).allowed)
      enforceAccess(viewer, 'denied');
    if (comment.review === 'spam' && comment.withheld && comment.replyCount === 0) throw new NotFound();
    return comment;
  }

  /** Oldest first, in two queries. */
  async under(viewer: Viewer, root: Root, wanted: number): Promise<Paged<Thread>> {
    const tops = await pageOfRows(wanted, THREADS_ON_A_PAGE, (limit) =>
      sql`SELECT c.id, ${TOTAL} FROM comments c WHERE ${topsOf(viewer, root)} ORDER BY c.createdAt, c.id ${limit}`.rows<{
        id: number;
        total: number;
      }>(this.db.read),
    );
    if (tops.total === 0) return { ...tops, items: [] };
    const rows = await sql`
      WITH RECURSIVE thread AS (
        SELECT id, id AS topId, ${Number('parentId' in root)} AS level, createdAt FROM comments WHERE id IN (${tops.items.map(({ id }) => id)})
        UNION ALL
        SELECT c.id, above.topId, above.level + 1, c.createdAt FROM thread above STRAIGHT_JOIN comments c ON c.parentId = above.id
        WHERE above.level < ${MAX_DEPTH} AND ${inThreadsFor(viewer)})
      SELECT ${commentColumns(viewer)}
      FROM (SELECT id, ROW_NUMBER() OVER (PARTITION BY topId ORDER BY level, createdAt) AS place FROM thread) picked
      STRAIGHT_JOIN ${COMMENT_TABLES} WHERE c.id = picked.id AND picked.place <= ${MAX_IN_A_THREAD} ORDER BY c.createdAt, c.id
    `.rows<CommentRow>(this.db.read);

    const threads = new Map(
      rows.map((row): [number, Thread] => [row.id, { ...commentFrom(viewer, row), replies: [] }]),
    );
    for (const thread of threads.values()) threads.get(thread.parentId ?? 0)?.replies.push(thread);
    return { ...tops, items: tops.items.flatMap(({ id }) => threads.get(id) ?? []) };
  }

  /** All that a work's threads hold, by id. The caller has checked that the viewer may open its side pages. */
  async after(viewer: Viewer, workId: number, afterId: number, limit: number): Promise<Comment[]> {
    const rows = await sql`
      SELECT ${commentColumns(viewer)} FROM (
        SELECT c.id FROM comments c WHERE c.workId = ${workId} AND c.id > ${afterId} AND ${HAS_ITS_PAGE} AND ${inThreadsFor(viewer)} ORDER BY c.id LIMIT ${limit}) page
      STRAIGHT_JOIN ${COMMENT_TABLES} WHERE c.id = page.id ORDER BY c.id`.rows<CommentRow>(this.db.read);
    return rows.map((row) => commentFrom(viewer, row));
  }

  /** Where a comment can be seen among others: on a page of its chapter or tag, or else of the comment that it answers. */
  async placeOf(viewer: Viewer, comment: Comment): Promise<{ root: Root; page: number }> {
    const { id, threadId, parentId, depth } = comment;
    const isCrowded =
      threadId &&
      (await sql`SELECT 1 FROM comments c WHERE ${on(rootOf(comment))} AND depth > 0 AND threadId = ${threadId} LIMIT 1 OFFSET ${MAX_IN_A_THREAD - 1}`.row(
        this.db.read,
      ));
    const isOutOfReach = depth > MAX_DEPTH || isCrowded;
    const root = isOutOfReach ? { parentId: parentId! } : rootOf(comment);
    const earlier = await sql`
      SELECT COUNT(*) AS count FROM comments c
      WHERE ${topsOf(viewer, root)} AND c.createdAt < (SELECT createdAt FROM comments WHERE id = ${isOutOfReach ? id : (threadId ?? id)})
    `.row<{ count: number }>(this.db.read);
    return { root, page: Math.floor(Number(earlier?.count) / THREADS_ON_A_PAGE) + 1 };
  }

  /** Oldest first. A muted member's are here too, or they could never be dealt with. */
  async awaitingReview(viewer: Viewer, venue: Venue, wanted: number): Promise<Paged<Comment>> {
    enforce(canReviewComments(viewer, venue));
    const reviewer = viewer && { ...viewer, hasMutes: false };
    const found = await pageOfRows(wanted, THREADS_ON_A_PAGE, (limit) =>
      sql`
        SELECT ${commentColumns(reviewer)}, page.total FROM (
          SELECT c.id, ${TOTAL} FROM comments c WHERE c.workId = ${venue.workId} AND ${IS_AWAITING_REVIEW} ORDER BY c.createdAt ${limit}) page
        STRAIGHT_JOIN ${COMMENT_TABLES} WHERE c.id = page.id ORDER BY c.createdAt`.rows<CommentRow & { total: number }>(
        this.db.read,
      ),
    );
    return { ...found, items: found.items.map((row) => commentFrom(reviewer, row)) };
  }
}

const IS_AWAITING_REVIEW = sql`c.review IN ('unreviewed', 'held') AND NOT c.deleted AND ${HAS_ITS_PAGE}`;

/** A column for a query of works. */
export function awaitingReviewCountFor(viewer: Viewer): Sql {
  return sql`IF(${asAdmin(viewer) ? sql`TRUE` : isCreator(viewer)}, (SELECT COUNT(*) FROM comments c WHERE c.workId = w.id AND ${IS_AWAITING_REVIEW}), 0)`;
}

type PageRoot = Exclude<Root, { workId: number } | { parentId: number }>;

function rootOf({ chapterId, venue: { newsId, tagId } }: Comment): PageRoot {
  return chapterId ? { chapterId } : newsId ? { newsId } : { tagId: tagId! };
}

function on(root: PageRoot): Sql {
  if ('newsId' in root) return sql`c.newsId = ${root.newsId}`;
  return 'tagId' in root ? sql`c.tagId = ${root.tagId}` : sql`c.chapterId = ${root.chapterId}`;
}

function topsOf(viewer: Viewer, root: Root): Sql {
  const listed = inThreadsFor(viewer);
  if ('parentId' in root) return sql`c.parentId = ${root.parentId} AND ${listed}`;
  if ('workId' in root) return sql`c.workId = ${root.workId} AND c.depth = 0 AND ${HAS_ITS_PAGE} AND ${listed}`;
  return sql`${on(root)} AND c.depth = 0 AND ${listed}`;
}
