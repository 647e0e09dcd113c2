import { type FigureChange, changeFigures } from '#archive/counts';
import { type Transaction, sql } from '#platform/database';
import { NotFound } from '#platform/rules';
import type { Comment } from './comment.js';

export interface StoredComment extends Pick<Comment, 'id' | 'parentId' | 'depth' | 'review' | 'hidden' | 'deleted'> {
  workId: number | null;
}

export async function lockComment(tx: Transaction, id: number): Promise<StoredComment> {
  const stored =
    await sql`SELECT id, workId, parentId, depth, review, hidden, deleted FROM comments WHERE id = ${id} FOR UPDATE`.row<StoredComment>(
      tx,
    );
  if (!stored) throw new NotFound();
  return stored;
}

/** What a comment adds to its work's figures. `sign` is -1 for one that is going, or is about to change. */
export function shareOf(comment: Omit<StoredComment, 'id'>, sign: 1 | -1): FigureChange[] {
  const { workId, review, hidden, deleted, depth } = comment;
  return workId && review === 'approved' && !hidden && !deleted
    ? [{ workId, comments: sign, threads: depth === 0 ? sign : 0 }]
    : [];
}

/** Every change of a locked comment's state goes through here, so that the figures follow. */
export async function changeState(
  tx: Transaction,
  before: StoredComment,
  changes: Partial<Pick<StoredComment, 'review' | 'hidden' | 'deleted'>>,
): Promise<void> {
  const after = { ...before, ...changes };
  await sql`UPDATE comments SET review = ${after.review}, hidden = ${after.hidden}, deleted = ${after.deleted},
    spamAt = IF(${after.review === 'spam'}, COALESCE(spamAt, NOW()), NULL) WHERE id = ${before.id}`.run(tx);
  if (before.review === 'spam' && after.review !== 'spam')
    await sql`DELETE FROM spam_wave_comments WHERE commentId = ${before.id}`.run(tx);
  await changeFigures(tx, [...shareOf(before, -1), ...shareOf(after, 1)]);
}
