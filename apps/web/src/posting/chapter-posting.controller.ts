import { Controller, Get, Patch, Post, Put } from '@nestjs/common';
import { ChapterPosting, PostingFields } from '#archive/posting';
import type { Member } from '#archive/users';
import { t } from '#platform/i18n';
import { EditConflict } from '#platform/rules';
import { Access, CurrentMember, Fields, Id, Once, type Page, type Reply, redirect } from '../http/index.js';
import { paths } from '../paths.js';
import { buttonIn } from './buttons.js';
import {
  type ChapterForm,
  chapterForm,
  chapterFormPage,
  chapterInputFrom,
  creatorsFrom,
  newChapterValues,
  savedChapterValues,
} from './chapter.form.js';
import { EditableWorks } from './editable-works.js';
import { LinkChoices } from './link-choices.js';

@Controller('works/:workId/chapters')
export class ChapterPostingController {
  constructor(
    private readonly choices: LinkChoices,
    private readonly editable: EditableWorks,
    private readonly fields: PostingFields,
    private readonly posting: ChapterPosting,
  ) {}

  @Get('new')
  @Access('member')
  async new(@CurrentMember() member: Member, @Id('workId') workId: number): Promise<Page> {
    const found = await this.editable.find(member, workId);
    return chapterFormPage(
      found,
      chapterForm.with(newChapterValues(found)),
      await this.choices.forChapter(member, found.work),
    );
  }

  @Post()
  @Access('member')
  @Once()
  async create(
    @CurrentMember() member: Member,
    @Id('workId') workId: number,
    @Fields() fields: URLSearchParams,
  ): Promise<Reply> {
    const found = await this.editable.find(member, workId);
    const form = chapterForm.read(fields, newChapterValues(found));
    const post = buttonIn(fields) === 'post';
    try {
      const id = await this.posting.add(member, workId, this.fields.chapter(chapterInputFrom(form)), {
        post,
        creators: creatorsFrom(form, fields),
      });
      if (buttonIn(fields) === 'schedule')
        return redirect(paths.schedule(found.work, { id }), t('Your draft is saved.'));
      return redirect(
        paths.chapter(found.work, { id }),
        post
          ? t('Your chapter is posted.')
          : t('Your draft is saved, and looks like this. To change it, use Edit: going back would start a second one.'),
      );
    } catch (error) {
      return chapterFormPage(found, form.refusedBy(error), await this.choices.forChapter(member, found.work));
    }
  }

  @Get(':chapterId/edit')
  @Access('member')
  async edit(
    @CurrentMember() member: Member,
    @Id('workId') workId: number,
    @Id('chapterId') id: number,
  ): Promise<Page> {
    const { chapter, ...found } = await this.editable.findWithChapter(member, workId, id);
    return chapterFormPage(
      found,
      chapterForm.with(savedChapterValues(found, chapter)),
      await this.choices.forChapter(member, found.work),
      { chapter },
    );
  }

  @Put(':chapterId')
  @Access('member')
  @Once()
  async update(
    @CurrentMember() member: Member,
    @Id('workId') workId: number,
    @Id('chapterId') id: number,
    @Fields() fields: URLSearchParams,
  ): Promise<Reply> {
    const { chapter, ...found } = await this.editable.findWithChapter(member, workId, id);
    const form = chapterForm.read(fields, savedChapterValues(found, chapter));
    const button = buttonIn(fields);
    try {
      const details = this.fields.chapter(chapterInputFrom(form));
      if (button === 'preview')
        return chapterFormPage(found, form, await this.choices.forChapter(member, found.work), {
          chapter,
          preview: details,
        });

      await this.posting.update(member, workId, id, details, {
        post: button === 'post',
        basedOn: Number(form.values.edits),
        creators: creatorsFrom(form, fields),
      });
      if (button === 'schedule' && chapter.draft)
        return redirect(paths.schedule(found.work, chapter), t('Your draft is saved.'));
      return redirect(
        paths.chapter(found.work, chapter),
        chapter.draft && button === 'post' ? t('Your chapter is posted.') : t('Your changes are saved.'),
      );
    } catch (error) {
      if (error instanceof EditConflict) return this.conflictPage(member, workId, id, form);
      return chapterFormPage(found, form.refusedBy(error), await this.choices.forChapter(member, found.work), {
        chapter,
      });
    }
  }

  @Patch(':chapterId')
  @Access('member')
  @Once()
  patch(
    @CurrentMember() member: Member,
    @Id('workId') workId: number,
    @Id('chapterId') id: number,
    @Fields() fields: URLSearchParams,
  ): Promise<Reply> {
    return this.update(member, workId, id, fields);
  }

  @Post(':chapterId/post')
  @Access('member')
  async post(
    @CurrentMember() member: Member,
    @Id('workId') workId: number,
    @Id('chapterId') id: number,
  ): Promise<Reply> {
    await this.posting.post(member, workId, id);
    return redirect(paths.chapter({ id: workId }, { id }), t('Your chapter is posted.'));
  }

  private async conflictPage(member: Member, workId: number, id: number, form: ChapterForm): Promise<Page> {
    const { chapter, ...found } = await this.editable.findWithChapter(member, workId, id);
    const saved = chapterForm.with(savedChapterValues(found, chapter));
    return chapterFormPage(
      found,
      form.changing({ edits: saved.values.edits }),
      await this.choices.forChapter(member, found.work),
      {
        chapter,
        conflict: form.differencesIn(saved),
      },
    );
  }
}
