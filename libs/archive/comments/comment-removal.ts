import { Injectable } from '@nestjs/common';
import { changeFigures } from '#archive/counts';
import { newsDeleted } from '#archive/news';
import { type Credit, chapterDeleted } from '#archive/works';
import { Database, type Sql, type Transaction, deleteInBatches, sql } from '#platform/database';
import { type BackgroundWork, listen } from '#platform/events';
import { type StoredComment, changeState, lockComment, shareOf } from './comment-states.js';

const BATCH_SIZE = 200;

/** One with replies leaves a placeholder, which goes with the last of them. */
export async function removeComment(tx: Transaction, stored: StoredComment): Promise<void> {
  await changeState(tx, stored, { deleted: true, review: 'approved' });
  await sql`DELETE FROM inbox_entries WHERE commentId = ${stored.id}`.run(tx);
  await sql`
    UPDATE comments SET content = '', userId = NULL, pseudId = NULL, guestName = NULL, guestEmail = NULL, fingerprint = NULL, textHash = NULL
    WHERE id = ${stored.id}`.run(tx);

  for (let comment = { ...stored, deleted: true }; comment.deleted; comment = await lockComment(tx, comment.parentId)) {
    if (await sql`SELECT 1 FROM comments WHERE parentId = ${comment.id} LIMIT 1`.row(tx)) return;
    await sql`DELETE FROM comments WHERE id = ${comment.id}`.run(tx);
    if (!comment.parentId) return;
  }
}

/** When a creator orphans a work, their comments on it go to the same pseud as their credit. */
export async function passOnComments(
  tx: Transaction,
  workId: number,
  from: { userId: number; pseudId?: number },
  to: Credit,
): Promise<void> {
  await sql`
    UPDATE comments SET userId = ${to.userId}, pseudId = ${to.id}, fingerprint = NULL
    WHERE workId = ${workId} AND userId = ${from.userId} AND ${from.pseudId ? sql`pseudId = ${from.pseudId}` : sql`TRUE`}`.run(
    tx,
  );
}

/** Removes many comments, a few at a time. */
@Injectable()
export class CommentRemoval implements BackgroundWork {
  readonly listeners = [
    listen(chapterDeleted, 'purge', ({ chapterId }) => this.purge(chapterId)),
    listen(newsDeleted, 'purge', ({ newsId }) =>
      deleteInBatches(this.db, sql`DELETE FROM comments WHERE newsId = ${newsId}`),
    ),
  ];

  constructor(private readonly db: Database) {}

  /** Others' replies to them stay. */
  async removeWhere(condition: Sql): Promise<void> {
    const removeSome = async (tx: Transaction): Promise<number> => {
      const ids =
        await sql`SELECT id FROM comments WHERE ${condition} AND NOT deleted LIMIT ${BATCH_SIZE / 4} FOR UPDATE`.ids(
          tx,
        );
      for (const id of ids) await removeComment(tx, await lockComment(tx, id));
      return ids.length;
    };
    while (await this.db.transaction(removeSome));
  }

  private async purge(chapterId: number): Promise<void> {
    const purgeSome = async (tx: Transaction): Promise<number> => {
      const gone = await sql`
        DELETE FROM comments WHERE chapterId = ${chapterId} LIMIT ${BATCH_SIZE}
        RETURNING id, workId, parentId, depth, review, hidden, deleted`.rows<StoredComment>(tx);
      await changeFigures(
        tx,
        gone.flatMap((comment) => shareOf(comment, -1)),
      );
      return gone.length;
    };
    while (await this.db.transaction(purgeSome));
  }
}
