import { Injectable } from '@nestjs/common';
import {
  type Comment,
  CommentThreads,
  commentApproved,
  commentEdited,
  commentPosted,
  commenterName,
  isAwaitingReview,
} from '#archive/comments';
import { type Viewer, memberWithId, prefers } from '#archive/users';
import { Unrevealed } from '#archive/works';
import { Database, Sql, sql } from '#platform/database';
import { type BackgroundWork, listen } from '#platform/events';
import { t } from '#platform/i18n';
import { type Mail, Outbox, defineMail, writes } from '#platform/mail';
import { Denied, LoginRequired, NotFound } from '#platform/rules';
import { safe } from '#platform/templates';
import { escapeTagName, withoutImages } from '#text';
import { type Addressee, Letters } from './letters.js';
import { recipientOf } from './recipients.js';
import { type MailStream, Unsubscribing } from './unsubscribing.js';

/** With no `userId`, it is for the guest whose comment was answered. */
type Notice = { commentId: number; userId: number | null; isEdit: boolean };

type Concerned = { userId: number | null; edits: number; isAnswered: number };

const commentMail = defineMail<Notice>('comment', 'comments');

/** Tells a work's creators or a tag's wranglers of a comment, and whoever it answers. Suspected spam is told to nobody. */
@Injectable()
export class CommentMail implements BackgroundWork {
  readonly listeners = [
    listen(commentPosted, 'mail', ({ commentId }) => this.announce(commentId, false)),
    listen(commentEdited, 'mail', ({ commentId }) => this.announce(commentId, true)),
    listen(commentApproved, 'mail', ({ commentId, byUserId, wasUnreviewed }) =>
      this.announce(
        commentId,
        false,
        ({ userId, isAnswered }) => (userId === null || userId !== byUserId) && (!wasUnreviewed || isAnswered > 0),
      ),
    ),
  ];
  readonly writers = [writes(commentMail, (notice) => this.write(notice))];

  constructor(
    private readonly db: Database,
    private readonly letters: Letters,
    private readonly outbox: Outbox,
    private readonly threads: CommentThreads,
    private readonly unsubscribing: Unsubscribing,
  ) {}

  private async announce(
    commentId: number,
    isEdit: boolean,
    isDue: (one: Concerned) => boolean = () => true,
  ): Promise<void> {
    const audience = await this.audienceOf(commentId);
    const mails = audience.filter(isDue).map(({ userId, edits }) => ({
      key: `${commentId}-${edits}-${userId ?? 'guest'}`,
      payload: { commentId, userId, isEdit },
    }));
    await this.db.transaction((tx) => this.outbox.promise(tx, commentMail, mails));
  }

  private audienceOf(commentId: number): Promise<Concerned[]> {
    const comment = sql`c.id = ${commentId} AND c.review IN ('approved', 'unreviewed') AND NOT c.hidden AND NOT c.deleted`;
    const wranglersOf = (tagId: Sql): Sql => sql`JOIN wrangling_assignments a ON a.tagId = ${tagId} WHERE ${comment}`;
    return sql`
      SELECT cr.userId, c.edits, FALSE AS isAnswered FROM comments c JOIN creatorships cr ON cr.workId = c.workId WHERE ${comment}
      UNION SELECT parent.userId, c.edits, NOT EXISTS (SELECT 1 FROM creatorships WHERE workId = c.workId AND userId = parent.userId) FROM comments c JOIN comments parent ON parent.id = c.parentId
        WHERE ${comment} AND c.review = 'approved' AND (parent.userId IS NOT NULL OR NOT parent.guestEmail <=> COALESCE(c.guestEmail, parent.userId))
      UNION SELECT u.id, c.edits, FALSE FROM comments c JOIN users u ON u.id = c.userId WHERE ${comment} AND ${prefers('ownCommentMail')}
      UNION SELECT a.userId, c.edits, FALSE FROM comments c JOIN tags t ON t.id = c.tagId ${wranglersOf(sql`COALESCE(t.synonymOfId, t.id)`)}
      UNION SELECT a.userId, c.edits, FALSE FROM comments c JOIN tag_parents p ON p.tagId = c.tagId ${wranglersOf(sql`p.parentId`)}
      UNION SELECT other.userId, c.edits, FALSE FROM comments c JOIN comments other ON other.tagId = c.tagId AND c.threadId IN (other.id, other.threadId)
        WHERE ${comment} AND other.userId IS NOT NULL`.rows(this.db.read);
  }

  /** The comment is read as its recipient would find it now. */
  private async write({ commentId, userId, isEdit }: Notice): Promise<Mail | null> {
    if (!(await this.audienceOf(commentId)).some((one) => one.userId === userId)) return null;
    const member = userId === null ? null : await memberWithId(this.db.read, userId);
    if (member === undefined) return null;
    const reader = member && { ...member, hasMutes: false };
    const comment = await this.find(reader, commentId);
    if (!comment?.by) return null;
    const parent = comment.parentId ? await this.find(reader, comment.parentId) : null;

    const to = await (member ? this.toMember(member.id, comment) : this.toGuest(comment.parentId!));
    if (!to) return null;
    const role = comment.viewerWrote ? 'writer' : !member || parent?.viewerWrote ? 'answered' : 'host';
    const { by, subject: title, venue, chapterNumber } = comment;
    const subject = (): string => subjectFor(role, isEdit, Boolean(venue.tagId), title);
    return this.letters.write({ template: 'comment', subject, stream: to.stream }, to.recipient, () => ({
      heading: subject(),
      author: commenterName(by),
      chapterNumber: chapterNumber && String(chapterNumber),
      content: safe(withoutImages(comment.content)),
      answered: role === 'answered' && parent && safe(withoutImages(parent.content)),
      isUnreviewed: isAwaitingReview(comment),
      path: venue.tagId ? `/tags/${encodeURIComponent(escapeTagName(title))}/comments` : `/comments/${commentId}`,
    }));
  }

  private async toMember(
    userId: number,
    { viewerWrote }: Comment,
  ): Promise<{ recipient: Addressee; stream: MailStream } | null> {
    const [recipient, name] = [
      await recipientOf(this.db.read, userId),
      viewerWrote ? 'ownCommentMail' : 'commentMail',
    ] as const;
    return recipient?.preferences[name] ? { recipient, stream: { kind: 'preference', userId, name } } : null;
  }

  /** Anyone can type an address, so the name that was typed with it is not repeated. */
  private async toGuest(parentId: number): Promise<{ recipient: Addressee; stream: MailStream } | null> {
    const guest =
      await sql`SELECT guestEmail AS email FROM comments WHERE id = ${parentId} AND guestEmail IS NOT NULL`.row<Addressee>(
        this.db.read,
      );
    const stream = guest && (await this.unsubscribing.streamToGuest(guest.email));
    return stream ? { recipient: guest, stream } : null;
  }

  private async find(viewer: Viewer, id: number): Promise<Comment | null> {
    try {
      return await this.threads.find(viewer, id);
    } catch (error) {
      if ([NotFound, Denied, LoginRequired, Unrevealed].some((refusal) => error instanceof refusal)) return null;
      throw error;
    }
  }
}

function subjectFor(role: 'writer' | 'answered' | 'host', isEdit: boolean, isOnTag: boolean, title: string): string {
  if (role === 'writer') return t('Your comment on “{title}”', { title });
  if (role === 'answered')
    return isEdit
      ? t('An edited reply to your comment on “{title}”', { title })
      : t('A reply to your comment on “{title}”', { title });
  if (isOnTag) return t('A comment on the tag {tag}', { tag: title });
  return isEdit ? t('An edited comment on “{title}”', { title }) : t('A comment on “{title}”', { title });
}
