import { Controller, Delete, Get, Post } from '@nestjs/common';
import {
  CommentModeration,
  CommentThreads,
  type Venue,
  canDeleteComment,
  canReviewComments,
  commenterName,
  isAwaitingReview,
  venueColumns,
} from '#archive/comments';
import type { Member, Viewer } from '#archive/users';
import { WorkReading } from '#archive/works';
import { sql } from '#platform/database';
import { t } from '#platform/i18n';
import { enforce } from '#platform/rules';
import { plainTextOf } from '#text';
import { confirmPage } from '../forms/confirmation.js';
import {
  Access,
  CurrentMember,
  CurrentViewer,
  CurrentVisit,
  Fields,
  Id,
  Once,
  Page,
  PageNumber,
  Reply,
  type Visit,
  WhenSuspended,
  backTo,
  idFrom,
  page,
  redirect,
} from '../http/index.js';
import { paths } from '../paths.js';
import { threadsView, venueLink } from './comment.view.js';

@Controller()
export class CommentModerationController {
  constructor(
    private readonly moderation: CommentModeration,
    private readonly threads: CommentThreads,
    private readonly works: WorkReading,
  ) {}

  @Get('works/:workId/comments/unreviewed')
  @Access('logged in')
  async unreviewed(
    @CurrentViewer() viewer: Viewer,
    @Id('workId') workId: number,
    @PageNumber() pageNumber: number,
  ): Promise<Page> {
    const newest = sql`(SELECT MAX(id) FROM comments WHERE workId = w.id AND review = 'unreviewed')`;
    const work = await this.works.openForSidePage<Venue & { newestId: number | null }>(
      viewer,
      workId,
      sql`${venueColumns(viewer)}, ${newest} AS newestId`,
    );
    const found = await this.threads.awaitingReview(viewer, work, pageNumber);
    const threads = { ...found, items: found.items.map((comment) => ({ ...comment, replies: [] })) };
    return page('comments/page', {
      title: t('Unreviewed comments'),
      mainClass: 'comments-unreviewed',
      heading: t('Unreviewed comments on'),
      venue: { label: work.title, path: paths.work(work) },
      approveAll: work.viewerIsCreator &&
        work.newestId && {
          action: paths.comments(work, 'approvals'),
          label: t('Approve all but suspected spam'),
          field: 'up_to',
          value: work.newestId,
        },
      ...threadsView(viewer, threads, paths.comments(work, 'unreviewed'), { namesChapters: true }),
    });
  }

  @Post('works/:workId/comments/approvals')
  @Access('member')
  async approveAll(
    @CurrentMember() member: Member,
    @Id('workId') workId: number,
    @Fields() fields: URLSearchParams,
  ): Promise<Reply> {
    const work = await this.works.open<Venue>(member, workId, venueColumns(member));
    const count = await this.moderation.approveAll(
      member,
      work,
      fields.has('up_to') ? idFrom(fields.get('up_to')) : Number.MAX_SAFE_INTEGER,
    );
    return redirect(
      paths.comments(work, 'unreviewed'),
      t('{count, plural, one {# comment has} other {# comments have}} been approved.', { count }),
    );
  }

  @Post('comments/:commentId/approval')
  @Access('logged in')
  @Once()
  async approve(@CurrentVisit() visit: Visit, @Id('commentId') id: number): Promise<Reply> {
    return backTo(
      visit,
      paths.comment(await this.moderation.approve(visit.viewer, id)),
      t('The comment has been approved.'),
      `comment_${id}`,
    );
  }

  @Post('comments/:commentId/freeze')
  @WhenSuspended('allowed')
  @Access('logged in')
  async freeze(@CurrentVisit() visit: Visit, @Id('commentId') id: number): Promise<Reply> {
    return backTo(
      visit,
      paths.comment(await this.moderation.setFrozen(visit.viewer, id, true)),
      t('The thread is frozen.'),
      `comment_${id}`,
    );
  }

  @Delete('comments/:commentId/freeze')
  @Access('logged in')
  async unfreeze(@CurrentVisit() visit: Visit, @Id('commentId') id: number): Promise<Reply> {
    return backTo(
      visit,
      paths.comment(await this.moderation.setFrozen(visit.viewer, id, false)),
      t('The thread is open again.'),
      `comment_${id}`,
    );
  }

  @Post('comments/:commentId/hiding')
  @Access('logged in')
  async hide(@CurrentVisit() visit: Visit, @Id('commentId') id: number): Promise<Reply> {
    return backTo(
      visit,
      paths.comment(await this.moderation.setHidden(visit.viewer, id, true)),
      t('The comment is hidden.'),
      `comment_${id}`,
    );
  }

  @Delete('comments/:commentId/hiding')
  @Access('logged in')
  async unhide(@CurrentVisit() visit: Visit, @Id('commentId') id: number): Promise<Reply> {
    return backTo(
      visit,
      paths.comment(await this.moderation.setHidden(visit.viewer, id, false)),
      t('The comment is shown again.'),
      `comment_${id}`,
    );
  }

  @Post('comments/:commentId/spam')
  @WhenSuspended('allowed')
  @Access('logged in')
  @Once()
  async markSpam(@CurrentVisit() visit: Visit, @Id('commentId') id: number): Promise<Reply> {
    const comment = await this.moderation.setSpam(visit.viewer, id, true);
    // Its own page is now closed to a creator.
    if (visit.fields.get('return_to') === paths.comment(comment)) visit.fields.delete('return_to');
    return backTo(visit, venueLink(comment).path, t('The comment is marked as spam, and only admins can see it.'));
  }

  @Delete('comments/:commentId/spam')
  @Access('logged in')
  async unmarkSpam(@CurrentVisit() visit: Visit, @Id('commentId') id: number): Promise<Reply> {
    return backTo(
      visit,
      paths.comment(await this.moderation.setSpam(visit.viewer, id, false)),
      t('The comment is no longer marked as spam.'),
    );
  }

  @Get('comments/:commentId/confirm_delete')
  @Access('logged in')
  async confirmDelete(@CurrentViewer() viewer: Viewer, @Id('commentId') id: number): Promise<Page> {
    const comment = await this.threads.find(viewer, id);
    enforce(canDeleteComment(viewer, comment));
    return confirmPage({
      title: t('Delete this comment?'),
      mainClass: 'comments-confirm_delete',
      names: comment.by ? [commenterName(comment.by), plainTextOf(comment.content)] : [t('This comment is not shown.')],
      consequence: t('This cannot be undone. Any replies to it stay.'),
      action: paths.comment(comment),
      method: 'delete',
      button: t('Yes, delete it'),
      cancelPath: paths.comment(comment),
    });
  }

  @Delete('comments/:commentId')
  @WhenSuspended('allowed')
  @Access('logged in')
  @Once()
  async delete(@CurrentViewer() viewer: Viewer, @Id('commentId') id: number): Promise<Reply> {
    const comment = await this.moderation.delete(viewer, id);
    const isReviewing =
      comment.venue.workId && isAwaitingReview(comment) && canReviewComments(viewer, comment.venue).allowed;
    return redirect(
      isReviewing ? paths.comments({ id: comment.venue.workId! }, 'unreviewed') : `${venueLink(comment).path}#comments`,
      t('The comment has been deleted.'),
    );
  }
}
