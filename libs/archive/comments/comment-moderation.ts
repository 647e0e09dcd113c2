import { Injectable } from '@nestjs/common';
import { type ActivityKind, ActivityLog } from '#archive/admins';
import { type Member, type Viewer, asAdmin, asMember } from '#archive/users';
import { Database, Sql, type Transaction, inBatches, sql } from '#platform/database';
import { Events } from '#platform/events';
import { type Verdict, enforce } from '#platform/rules';
import { plainTextOf } from '#text';
import { removeComment } from './comment-removal.js';
import { type StoredComment, changeState, lockComment } from './comment-states.js';
import { CommentThreads } from './comment-threads.js';
import { commentApproved } from './comment.events.js';
import type { Comment, Venue } from './comment.js';
import {
  canApproveComment,
  canDeleteComment,
  canFreezeComment,
  canHideComment,
  canMarkSpam,
  canReviewComments,
} from './comment.policy.js';
import { deliver } from './inbox.js';

const BATCH_SIZE = 100;

/** What a work's creators and the admins can do to comments. */
@Injectable()
export class CommentModeration {
  constructor(
    private readonly activities: ActivityLog,
    private readonly db: Database,
    private readonly events: Events,
    private readonly threads: CommentThreads,
  ) {}

  approve(viewer: Viewer, id: number): Promise<Comment> {
    return this.act(viewer, id, canApproveComment, 'mark comment as not spam', (tx, stored, comment) =>
      this.clear(tx, viewer, stored, comment),
    );
  }

  /** Suspected spam is left to be judged one by one. `upToId` keeps out those that came after the page was shown. */
  async approveAll(member: Member, venue: Venue, upToId: number): Promise<number> {
    enforce(canReviewComments(member, venue));
    for (let approved = 0; ;) {
      const count = await this.db.transaction(async (tx) => {
        const waiting = await sql`
          SELECT id, workId, parentId, depth, review, hidden, deleted FROM comments
          WHERE workId = ${venue.workId} AND review = 'unreviewed' AND id <= ${upToId} LIMIT ${BATCH_SIZE} FOR UPDATE`.rows<StoredComment>(
          tx,
        );
        for (const stored of waiting) await this.clear(tx, member, stored, { venue, isAnswered: false });
        return waiting.length;
      });
      approved += count;
      if (count < BATCH_SIZE) return approved;
    }
  }

  setSpam(viewer: Viewer, id: number, isSpam: boolean): Promise<Comment> {
    return this.act(
      viewer,
      id,
      canMarkSpam,
      isSpam ? 'mark comment as spam' : 'mark comment as not spam',
      async (tx, stored, comment) => {
        if (isSpam) await changeState(tx, stored, { review: 'spam' });
        else if (stored.review === 'spam') await this.clear(tx, viewer, stored, comment);
      },
    );
  }

  setHidden(viewer: Viewer, id: number, hidden: boolean): Promise<Comment> {
    return this.act(viewer, id, canHideComment, hidden ? 'hide comment' : 'unhide comment', (tx, stored) =>
      changeState(tx, stored, { hidden }),
    );
  }

  /** A level at a time: a reply locks its parent, so it either comes before that is frozen or is refused. */
  async setFrozen(viewer: Viewer, id: number, frozen: boolean): Promise<Comment> {
    const mark = (ids: number[]): Sql => sql`UPDATE comments SET frozen = ${frozen} WHERE id IN (${ids})`;
    const comment = await this.act(viewer, id, canFreezeComment, frozen ? 'freeze thread' : 'unfreeze thread', (tx) =>
      mark([id]).run(tx),
    );
    for (let level = [id]; level.length > 0;) {
      level = await sql`SELECT id FROM comments WHERE parentId IN (${level})`.ids(this.db.read);
      for (const batch of inBatches(level, BATCH_SIZE * 5)) await this.db.transaction((tx) => mark(batch).run(tx));
    }
    return comment;
  }

  delete(viewer: Viewer, id: number): Promise<Comment> {
    return this.act(viewer, id, canDeleteComment, 'delete comment', removeComment);
  }

  /** An admin's word that it is no spam still leaves it to the creators of a moderated work. */
  private async clear(
    tx: Transaction,
    viewer: Viewer,
    stored: StoredComment,
    { venue, isAnswered }: Pick<Comment, 'venue' | 'isAnswered'>,
  ): Promise<void> {
    await changeState(tx, stored, {
      review: asAdmin(viewer) && venue.workId && venue.commentsModerated && !isAnswered ? 'unreviewed' : 'approved',
    });
    await deliver(tx, stored.id, 'the one answered');
    await this.events.record(tx, commentApproved, {
      commentId: stored.id,
      byUserId: asMember(viewer)?.id ?? null,
      wasUnreviewed: stored.review === 'unreviewed',
    });
  }

  /** Returns the comment as it was before. */
  private act(
    viewer: Viewer,
    id: number,
    policy: (viewer: Viewer, comment: Comment) => Verdict,
    action: ActivityKind,
    change: (tx: Transaction, stored: StoredComment, comment: Comment) => Promise<unknown>,
  ): Promise<Comment> {
    return this.db.transaction(async (tx) => {
      const stored = await lockComment(tx, id);
      const comment = await this.threads.find(viewer, id, tx);
      enforce(policy(viewer, comment));
      const admin = asAdmin(viewer);
      const summary = admin && action === 'delete comment' ? await snapshotOf(tx, id) : '';
      await change(tx, stored, comment);
      if (admin) await this.activities.record(tx, admin, { action, target: `comment ${id}`, summary });
      return comment;
    });
  }
}

/** From the row, since the admin who deletes a hidden comment may not be shown it. */
async function snapshotOf(tx: Transaction, id: number): Promise<string> {
  const { writer, content } = (await sql`
    SELECT COALESCE(u.username, c.guestName, '') AS writer, c.content FROM comments c LEFT JOIN users u ON u.id = c.userId WHERE c.id = ${id}
  `.row<{ writer: string; content: Comment['content'] }>(tx))!;
  return `${writer} · ${plainTextOf(content)}`;
}
