import { Controller, Get, Post, Put } from '@nestjs/common';
import { type Comment, CommentThreads, Comments, canEditComment } from '#archive/comments';
import type { Member, Viewer } from '#archive/users';
import { ChapterReading, WorkReading, aCreatorPrefers } from '#archive/works';
import { sql } from '#platform/database';
import { t } from '#platform/i18n';
import { enforce } from '#platform/rules';
import { asTyped } from '#text';
import {
  Access,
  CurrentMember,
  CurrentViewer,
  CurrentVisit,
  Feature,
  Fields,
  Id,
  Once,
  Page,
  PageNumber,
  Reply,
  type Visit,
  page,
  redirect,
} from '../http/index.js';
import { paths } from '../paths.js';
import { CommentPages } from './comment-pages.js';
import { type CommentForm, commentForm, commentFormView } from './comment.form.js';
import { commentView, threadsView, venueLink } from './comment.view.js';

@Controller()
export class CommentsController {
  constructor(
    private readonly chapters: ChapterReading,
    private readonly comments: Comments,
    private readonly pages: CommentPages,
    private readonly threads: CommentThreads,
    private readonly works: WorkReading,
  ) {}

  @Get('works/:workId/comments')
  @Access('anyone')
  @Feature('comments')
  async onWork(
    @CurrentViewer() viewer: Viewer,
    @Id('workId') workId: number,
    @PageNumber() pageNumber: number,
  ): Promise<Page> {
    const work = await this.works.openForSidePage<{ noIndex: number }>(
      viewer,
      workId,
      sql`${aCreatorPrefers('noIndex')} AS noIndex`,
    );
    return page('comments/page', {
      title: t('Comments on {title}', { title: work.title }),
      mainClass: 'comments-index',
      noIndex: Boolean(work.noIndex),
      heading: t('Comments on'),
      venue: { label: work.title, path: paths.work(work) },
      ...threadsView(viewer, await this.threads.under(viewer, { workId }, pageNumber), paths.comments(work), {
        namesChapters: true,
      }),
    });
  }

  @Get(['chapters/:chapterId/comments', 'works/:workId/chapters/:chapterId/comments'])
  @Access('anyone')
  async onChapter(
    @CurrentViewer() viewer: Viewer,
    @Id('chapterId') id: number,
    @PageNumber() pageNumber: number,
  ): Promise<Reply> {
    const work = await this.chapters.openWorkOf(viewer, id);
    return redirect(`${paths.chapter(work, { id })}?show_comments=true&page=${pageNumber}#comments`);
  }

  @Post('works/:workId/comments')
  @Access('anyone')
  @Feature('comments')
  @Once()
  createOnWork(@CurrentVisit() visit: Visit, @Id('workId') workId: number): Promise<Reply> {
    return this.pages.post(visit, { workId });
  }

  @Post(['chapters/:chapterId/comments', 'works/:workId/chapters/:chapterId/comments'])
  @Access('anyone')
  @Feature('comments')
  @Once()
  async createOnChapter(@CurrentVisit() visit: Visit, @Id('chapterId') chapterId: number): Promise<Reply> {
    return this.pages.post(visit, { workId: (await this.chapters.openWorkOf(visit.viewer, chapterId)).id, chapterId });
  }

  @Get('comments/:commentId')
  @Access('anyone')
  @Feature('comments')
  async show(
    @CurrentViewer() viewer: Viewer,
    @Id('commentId') id: number,
    @PageNumber() pageNumber: number,
  ): Promise<Page> {
    const comment = await this.threads.find(viewer, id);
    const { parentId, threadId } = comment;
    const links = [
      parentId && { label: t('The comment that it answers'), path: paths.comment({ id: parentId }) },
      threadId &&
        threadId !== parentId && { label: t('The start of the thread'), path: paths.comment({ id: threadId }) },
    ];
    return page('comments/page', {
      title: t('A comment on {title}', { title: comment.subject }),
      mainClass: 'comments-show',
      noIndex: true,
      heading: t('A comment on'),
      venue: venueLink(comment),
      links: links.filter(Boolean),
      top: commentView(viewer, comment, true),
      ...threadsView(viewer, await this.threads.under(viewer, { parentId: id }, pageNumber), paths.comment(comment)),
    });
  }

  @Get('comments/:commentId/reply')
  @Access('anyone')
  @Feature('comments')
  newReply(@CurrentVisit() { viewer, query }: Visit, @Id('commentId') id: number): Promise<Page> {
    const form = commentForm.with({ returnTo: query.get('return_to') ?? '' });
    return this.pages.writingPage(viewer, { parentId: id }, form, paths.comment({ id }, 'comments'));
  }

  @Post('comments/:commentId/comments')
  @Access('anyone')
  @Feature('comments')
  @Once()
  reply(@CurrentVisit() visit: Visit, @Id('commentId') parentId: number): Promise<Reply> {
    return this.pages.post(visit, { parentId });
  }

  @Get('comments/:commentId/edit')
  @Access('member')
  @Feature('comments')
  async edit(@CurrentMember() member: Member, @Id('commentId') id: number): Promise<Page> {
    const comment = await this.threads.find(member, id);
    enforce(canEditComment(member, comment));
    return this.editPage(member, comment, commentForm.with(savedValues(comment)));
  }

  @Put('comments/:commentId')
  @Access('member')
  @Feature('comments')
  @Once()
  async update(
    @CurrentMember() member: Member,
    @Id('commentId') id: number,
    @Fields() fields: URLSearchParams,
  ): Promise<Reply> {
    const comment = await this.threads.find(member, id);
    const form = commentForm.read(fields, savedValues(comment));
    try {
      return await this.pages.showSaved(
        member,
        await this.comments.edit(member, id, form.values),
        '',
        t('Your comment has been saved.'),
      );
    } catch (error) {
      return this.editPage(member, comment, form.refusedBy(error));
    }
  }

  private async editPage(member: Member, comment: Comment, form: CommentForm): Promise<Page> {
    const path = paths.comment(comment);
    const formView = commentFormView(member, form, path, comment.venue, await this.pages.pseudsOf(member));
    const view = {
      title: t('Edit your comment'),
      mainClass: 'comments-edit',
      heading: t('Edit your comment on'),
      venue: venueLink(comment),
    };
    return page('comments/page', { ...view, form: { ...formView, method: 'put', cancelPath: path } }, form.status);
  }
}

function savedValues({ content, by }: Comment): Partial<CommentForm['values']> {
  return { content: asTyped(content), pseudId: by?.kind === 'member' ? String(by.pseud.id) : '' };
}
