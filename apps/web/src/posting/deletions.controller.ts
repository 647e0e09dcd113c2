import { Controller, Delete, Get } from '@nestjs/common';
import { ChapterPosting, canDeleteChapter } from '#archive/posting';
import type { Member } from '#archive/users';
import { WorkDeletion } from '#archive/works';
import { t } from '#platform/i18n';
import { Denied } from '#platform/rules';
import { Access, CurrentMember, Id, Once, type Page, Redirect, type Reply, page, redirect } from '../http/index.js';
import { paths } from '../paths.js';
import { indexLabel } from '../works/chapter.view.js';
import { EditableWorks } from './editable-works.js';

@Controller('works/:workId')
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
    return page('posting/confirm-delete', {
      title: t('Delete this work?'),
      mainClass: 'works-confirm_delete',
      name: work.title,
      action: paths.work(work),
      copyPath: paths.entireWork(work),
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
    if (!verdict.allowed) return new Redirect(paths.chapter(work, chapter), { kind: 'error', text: verdict.reason });

    const path = paths.chapter(work, chapter);
    return page('posting/confirm-delete', {
      title: t('Delete this chapter?'),
      mainClass: 'chapters-confirm_delete',
      name: indexLabel(chapter),
      action: path,
      copyPath: path,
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
      return new Redirect(paths.manageChapters(work), { kind: 'error', text: error.message });
    }
  }
}
