import { Controller, Delete, Get } from '@nestjs/common';
import { ChapterPosting, canDeleteChapter } from '#archive/posting';
import type { Member } from '#archive/users';
import { WorkDeletion } from '#archive/works';
import { t } from '#platform/i18n';
import { Denied } from '#platform/rules';
import { confirmPage } from '../forms/confirmation.js';
import {
  Access,
  CurrentMember,
  Id,
  Once,
  type Page,
  type Reply,
  WhenSuspended,
  redirect,
  redirectWithError,
} from '../http/index.js';
import { paths } from '../paths.js';
import { indexLabel } from '../works/chapter.view.js';
import { EditableWorks } from './editable-works.js';

@Controller('works/:workId')
@WhenSuspended('if banned')
export class DeletionsController {
  constructor(
    private readonly chapters: ChapterPosting,
    private readonly editable: EditableWorks,
    private readonly works: WorkDeletion,
  ) {}

  @Get('confirm_delete')
  @Access('member')
  async confirmWork(@CurrentMember() member: Member, @Id('workId') workId: number): Promise<Page> {
    const { work } = await this.editable.find(member, workId);
    return confirmPage({
      title: t('Delete this work?'),
      mainClass: 'works-confirm_delete',
      names: [work.title],
      consequence: work.draft
        ? t('This cannot be undone, and no copy is kept.')
        : t('This cannot be undone. Each creator is emailed a copy.'),
      alternative: work.draft
        ? { label: t('Open it to save a copy first'), path: paths.entireWork(work) }
        : {
            label: t('To take your name off and leave it for its readers, orphan it'),
            path: paths.orphan('work', work),
          },
      action: paths.work(work),
      method: 'delete',
      button: t('Yes, delete it'),
      cancelPath: paths.work(work),
    });
  }

  @Delete()
  @Access('member')
  @Once()
  async deleteWork(@CurrentMember() member: Member, @Id('workId') workId: number): Promise<Reply> {
    await this.works.delete(member, workId);
    return redirect(paths.userWorks(member), t('The work has been deleted.'));
  }

  @Get('chapters/:chapterId/confirm_delete')
  @Access('member')
  async confirmChapter(
    @CurrentMember() member: Member,
    @Id('workId') workId: number,
    @Id('chapterId') id: number,
  ): Promise<Reply> {
    const { work, index, chapter } = await this.editable.findWithChapter(member, workId, id);
    const verdict = canDeleteChapter(chapter, {
      all: index.length,
      posted: index.filter(({ draft }) => !draft).length,
    });
    if (!verdict.allowed) return redirectWithError(paths.chapter(work, chapter), verdict.reason);

    const path = paths.chapter(work, chapter);
    return confirmPage({
      title: t('Delete this chapter?'),
      mainClass: 'chapters-confirm_delete',
      names: [indexLabel(chapter)],
      consequence: t('Its comments go with it. This cannot be undone, and no copy is kept.'),
      alternative: { label: t('Open it to save a copy first'), path },
      action: path,
      method: 'delete',
      button: t('Yes, delete it'),
      cancelPath: path,
    });
  }

  @Delete('chapters/:chapterId')
  @Access('member')
  @Once()
  async deleteChapter(
    @CurrentMember() member: Member,
    @Id('workId') workId: number,
    @Id('chapterId') id: number,
  ): Promise<Reply> {
    const { work } = await this.editable.find(member, workId);
    try {
      await this.chapters.delete(member, workId, id);
      return redirect(paths.manageChapters(work), t('The chapter has been deleted.'));
    } catch (error) {
      if (!(error instanceof Denied)) throw error;
      return redirectWithError(paths.manageChapters(work), error.message);
    }
  }
}
