import { Controller, Get, Post } from '@nestjs/common';
import { ChapterOrder, canDeleteChapter } from '#archive/posting';
import type { Member } from '#archive/users';
import { t } from '#platform/i18n';
import {
  Access,
  CurrentMember,
  Fields,
  Id,
  Once,
  type Page,
  Redirect,
  type Reply,
  page,
  redirect,
} from '../http/index.js';
import { paths } from '../paths.js';
import { type EditableWork, EditableWorks } from './editable-works.js';

const POSITION = /^0*[1-9]\d{0,8}$/;

@Controller('works/:workId/chapters')
export class ChapterOrderController {
  constructor(
    private readonly editable: EditableWorks,
    private readonly order: ChapterOrder,
  ) {}

  @Get('manage')
  @Access('member')
  async manage(@CurrentMember() member: Member, @Id('workId') workId: number): Promise<Page> {
    return managePage(await this.editable.find(member, workId), new Map());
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
    if ((fields.get('shown_order') ?? orderOf(found)) !== orderOf(found)) {
      const text = t(
        'The chapters have changed since you opened that page, so nothing was moved. This is their order now.',
      );
      return new Redirect(paths.manageChapters(found.work), { kind: 'error', text });
    }
    const typed = typedPositions(fields);
    if (![...typed.values()].every((position) => POSITION.test(position))) return managePage(found, typed);

    await this.order.rearrange(member, workId, new Map([...typed].map(([id, position]) => [id, Number(position)])));
    return redirect(paths.manageChapters(found.work), t('The new order is saved.'));
  }
}

function orderOf({ index }: EditableWork): string {
  return index.map((chapter) => chapter.id).join(' ');
}

/** From fields named `positions[CHAPTER_ID]`. A blank one leaves its chapter where it is. */
function typedPositions(fields: URLSearchParams): Map<number, string> {
  return new Map(
    [...fields].flatMap(([name, value]) => {
      const id = /^positions\[(\d+)]$/.exec(name)?.[1];
      return id && value.trim() ? [[Number(id), value.normalize('NFKC').trim()] as const] : [];
    }),
  );
}

function managePage({ work, index }: EditableWork, typed: Map<number, string>): Page {
  const posted = index.filter((chapter) => !chapter.draft).length;
  const chapters = index.map((chapter) => {
    const value = typed.get(chapter.id) ?? String(chapter.number);
    const title = chapter.title || t('Chapter {number}', { number: String(chapter.number) });
    return {
      id: `position_${chapter.id}`,
      name: `positions[${chapter.id}]`,
      label: t('Position of {title}', { title }),
      value,
      problem: POSITION.test(value) ? null : t('Give a whole number from 1 up.'),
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
      shownOrder: orderOf({ work, index }),
      newChapterPath: paths.newChapter(work),
      postAllPath: posted < index.length && paths.postWork(work),
      draftCount: index.length - posted,
      chapters,
      problems,
    },
    problems.length > 0 ? 422 : 200,
  );
}
