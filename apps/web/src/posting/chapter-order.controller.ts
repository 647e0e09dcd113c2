import { Controller, Get, Post } from '@nestjs/common';
import { ChapterOrder, canDeleteChapter } from '#archive/posting';
import type { Member } from '#archive/users';
import { t } from '#platform/i18n';
import { Positions, orderOf } from '../forms/positions.js';
import {
  Access,
  CurrentMember,
  Fields,
  Id,
  Once,
  type Page,
  type Reply,
  page,
  redirect,
  redirectWithError,
} from '../http/index.js';
import { paths } from '../paths.js';
import { type EditableWork, EditableWorks } from './editable-works.js';

@Controller('works/:workId/chapters')
export class ChapterOrderController {
  constructor(
    private readonly editable: EditableWorks,
    private readonly order: ChapterOrder,
  ) {}

  @Get('manage')
  @Access('member')
  async manage(@CurrentMember() member: Member, @Id('workId') workId: number): Promise<Page> {
    return managePage(await this.editable.find(member, workId), new Positions());
  }

  @Post('update_positions')
  @Access('member')
  @Once()
  async rearrange(
    @CurrentMember() member: Member,
    @Id('workId') workId: number,
    @Fields() fields: URLSearchParams,
  ): Promise<Reply> {
    const found = await this.editable.find(member, workId);
    if ((fields.get('shown_order') ?? orderOf(found.index)) !== orderOf(found.index)) {
      const text = t(
        'The chapters have changed since you opened that page, so nothing was moved. This is their order now.',
      );
      return redirectWithError(paths.manageChapters(found.work), text);
    }
    const positions = new Positions(fields);
    if (!positions.numbers) return managePage(found, positions);

    await this.order.rearrange(member, workId, positions.numbers);
    return redirect(paths.manageChapters(found.work), t('The new order is saved.'));
  }
}

function managePage({ work, index }: EditableWork, positions: Positions): Page {
  const posted = index.filter((chapter) => !chapter.draft).length;
  const chapters = index.map((chapter) => {
    const title = chapter.title || t('Chapter {number}', { number: String(chapter.number) });
    return {
      ...positions.fieldFor(chapter.id, chapter.number, title),
      isScheduled: chapter.postAt !== null,
      title,
      draft: chapter.draft,
      words: chapter.wordCount,
      path: paths.chapter(work, chapter),
      editPath: paths.editChapter(work, chapter),
      deletePath:
        canDeleteChapter(chapter, { all: index.length, posted }).allowed && paths.deleteChapter(work, chapter),
    };
  });
  const problems = chapters.filter((chapter) => chapter.problem);
  return page(
    'posting/manage-chapters',
    {
      title: t('Manage chapters'),
      mainClass: 'chapters-manage',
      workTitle: work.title,
      workPath: paths.work(work),
      action: paths.chapterOrder(work),
      shownOrder: orderOf(index),
      newChapterPath: paths.newChapter(work),
      postAllPath: posted < index.length && paths.postWork(work),
      draftCount: index.length - posted,
      chapters,
      problems,
    },
    problems.length > 0 ? 422 : 200,
  );
}
