import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { changeFigures } from '#archive/counts';
import { NewsReading } from '#archive/news';
import { SiteSettings } from '#archive/settings';
import { type Member, Traces, type Viewer, asMember, ownPseudId } from '#archive/users';
import { WorkReading } from '#archive/works';
import { Signatures, email } from '#platform/credentials';
import { Database, type Transaction, isDuplicate, sql } from '#platform/database';
import { Events } from '#platform/events';
import { t } from '#platform/i18n';
import { Denied, HtmlFields, Invalid, NotFound, enforce, optionalId, textLine, validate } from '#platform/rules';
import { CLEANER_VERSION, plainTextOf, withImagesAsLinks } from '#text';
import { differsByMoreThan } from '#text/comparing';
import { CommentChecks, textHashOf } from './comment-checks.js';
import { changeState, lockComment, shareOf } from './comment-states.js';
import { CommentThreads } from './comment-threads.js';
import { commentEdited, commentPosted } from './comment.events.js';
import { type Comment, type Review, type Venue, venueColumns, venueOfNews, venueOfTag } from './comment.js';
import { canComment, canEditComment, canReply } from './comment.policy.js';
import { deliver } from './inbox.js';
export const MAX_COMMENT_LENGTH = 10_000;
/** An edit of no more than this many characters needs no new review. */
const SMALL_EDIT = 10;

export interface CommentInput {
  content: string;
  /** Blank is the default pseud. */
  pseudId?: string;
  guestName?: string;
  guestEmail?: string;
  /** Where it was sent from. */
  address?: string;
}

/** A comment on a whole work goes to its last posted chapter. */
export type CommentTarget =
  { workId: number; chapterId?: number } | { tagId: number } | { newsId: number } | { parentId: number };

interface Spot {
  venue: Venue;
  chapterId: number | null;
  parent: Comment | null;
}

const guestSchema = z.object({
  guestName: textLine(100).refine((name) => /[\p{L}\p{N}\p{S}]/u.test(name), {
    error: () => t('Give a name to sign with.'),
  }),
  guestEmail: email.prefault(''),
});

@Injectable()
export class Comments {
  private readonly schema = z.object({
    content: this.html
      .basic(MAX_COMMENT_LENGTH)
      .transform(withImagesAsLinks)
      .refine((html) => plainTextOf(html) !== '', { error: () => t('Write a comment.') }),
    pseudId: optionalId.prefault(''),
  });

  constructor(
    private readonly checks: CommentChecks,
    private readonly db: Database,
    private readonly events: Events,
    private readonly html: HtmlFields,
    private readonly news: NewsReading,
    private readonly settings: SiteSettings,
    private readonly signatures: Signatures,
    private readonly threads: CommentThreads,
    private readonly traces: Traces,
    private readonly works: WorkReading,
  ) {}

  /** Where a comment would go, or why this viewer cannot leave one there. */
  async spotFor(viewer: Viewer, target: CommentTarget): Promise<Spot & { subject?: string }> {
    if ('parentId' in target) {
      const parent = await this.threads.find(viewer, target.parentId);
      enforce(canReply(viewer, parent));
      return { venue: parent.venue, chapterId: parent.chapterId, parent, subject: parent.subject };
    }
    if ('tagId' in target) {
      enforce(canComment(viewer, venueOfTag(target.tagId)));
      return { venue: venueOfTag(target.tagId), chapterId: null, parent: null };
    }
    if ('newsId' in target) {
      const post = await this.news.find(viewer, target.newsId);
      const venue = venueOfNews(post, (await this.settings.read()).guestCommentsOff);
      enforce(canComment(viewer, venue));
      return { venue, chapterId: null, parent: null, subject: post.title };
    }
    const chapter = sql`(SELECT id FROM chapters WHERE workId = w.id AND NOT draft
      AND ${target.chapterId ? sql`id = ${target.chapterId}` : sql`TRUE`} ORDER BY position DESC LIMIT 1)`;
    const work = await this.works.open<Venue & { chapterId: number | null }>(
      viewer,
      target.workId,
      sql`${venueColumns(viewer)}, ${chapter} AS chapterId`,
    );
    enforce(canComment(viewer, work));
    if (!work.chapterId) throw new Denied(t('Only a posted chapter takes comments.'));
    return { venue: work, chapterId: work.chapterId, parent: null, subject: work.title };
  }

  async post(viewer: Viewer, target: CommentTarget, input: CommentInput): Promise<{ id: number; review: Review }> {
    const member = asMember(viewer);
    const spot = await this.spotFor(viewer, target);
    const { venue, chapterId, parent } = spot;
    const { content, pseudId, ...rest } = validate(member ? this.schema : this.schema.extend(guestSchema.shape), input);
    const { guestName = null, guestEmail = null } = rest as Partial<z.output<typeof guestSchema>>;
    if (guestEmail) await this.checks.checkGuest(guestEmail);
    const review = await this.checks.reviewFor(member, venue, content, input.address);
    const fingerprint = this.fingerprintOf(
      { ...spot, parentId: parent?.id ?? null },
      member?.id ?? guestEmail!,
      content,
    );

    return this.refusingRepeats(async (tx) => {
      if (chapterId && !(await sql`SELECT 1 FROM chapters WHERE id = ${chapterId} LOCK IN SHARE MODE`.row(tx)))
        throw new NotFound();
      if (parent) {
        await lockComment(tx, parent.id);
        enforce(canReply(viewer, await this.threads.find(viewer, parent.id, tx)));
      }
      const thread = { parentId: parent?.id ?? null, depth: parent ? parent.depth + 1 : 0 };
      const [id] = await sql`
        INSERT INTO comments (workId, tagId, newsId, chapterId, parentId, threadId, depth, userId, pseudId, byCreator, guestName, guestEmail,
          content, cleanerVersion, fingerprint, textHash, review)
        VALUES (${[venue.workId, venue.tagId, venue.newsId ?? null, chapterId, thread.parentId, parent && (parent.threadId ?? parent.id), thread.depth]},
          ${[member?.id ?? null, member && (await ownPseudId(tx, member, pseudId)), venue.viewerIsCreator, guestName, guestEmail]},
          ${[content, CLEANER_VERSION, fingerprint, textHashOf(content), review]}) RETURNING id`.ids(tx);
      await changeFigures(tx, shareOf({ ...thread, workId: venue.workId, review, hidden: false, deleted: false }, 1));
      await this.traces.note({ userId: member?.id ?? null, workId: venue.workId, commentId: id }, input.address, tx);
      await deliver(tx, id!, 'everyone');
      if (parent && member)
        await sql`UPDATE inbox_entries SET isRead = TRUE, replied = TRUE WHERE userId = ${member.id} AND commentId = ${parent.id}`.run(
          tx,
        );
      await this.events.record(tx, commentPosted, { commentId: id! });
      return { id: id!, review };
    });
  }

  async edit(member: Member, id: number, input: CommentInput): Promise<{ id: number; review: Review }> {
    const opened = await this.threads.find(member, id);
    enforce(canEditComment(member, opened));
    const { content, pseudId } = validate(this.schema, input);
    const verdict = await this.checks.reviewFor(member, opened.venue, content);

    return this.refusingRepeats(async (tx) => {
      const stored = await lockComment(tx, id);
      const comment = await this.threads.find(member, id, tx);
      enforce(canEditComment(member, comment));
      if (pseudId)
        await sql`UPDATE comments SET pseudId = ${await ownPseudId(tx, member, pseudId)} WHERE id = ${id}`.run(tx);
      if (content === comment.content) return { id, review: stored.review };

      const needsReview =
        verdict === 'held' || (verdict === 'unreviewed' && differsByMoreThan(SMALL_EDIT, comment.content, content));
      const review = needsReview && stored.review !== 'held' ? verdict : stored.review;
      await sql`
        UPDATE comments SET content = ${content}, cleanerVersion = ${CLEANER_VERSION}, textHash = ${textHashOf(content)},
          fingerprint = ${this.fingerprintOf(comment, member.id, content)}, edits = edits + 1, editedAt = NOW() WHERE id = ${id}`.run(
        tx,
      );
      await changeState(tx, stored, { review });
      await deliver(tx, id, 'everyone');
      await this.events.record(tx, commentEdited, { commentId: id });
      return { id, review };
    });
  }

  private fingerprintOf(
    { venue, chapterId, parentId }: Pick<Comment, 'venue' | 'chapterId' | 'parentId'>,
    writer: number | string,
    content: string,
  ): Buffer {
    return this.signatures.markOf(
      'comment',
      JSON.stringify([
        venue.tagId,
        chapterId,
        parentId,
        String(writer).toLowerCase(),
        content,
        ...(venue.newsId ? [venue.newsId] : []),
      ]),
    );
  }

  private async refusingRepeats<Result>(write: (tx: Transaction) => Promise<Result>): Promise<Result> {
    try {
      return await this.db.transaction(write);
    } catch (error) {
      throw isDuplicate(error) ? new Invalid({ content: t('You have left this same comment here already.') }) : error;
    }
  }
}
