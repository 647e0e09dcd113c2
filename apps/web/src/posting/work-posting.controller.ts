import { Controller, Get, Patch, Post, Put } from '@nestjs/common';
import { PostingFields, WorkPosting } from '#archive/posting';
import { type Member, Profiles } from '#archive/users';
import { t } from '#platform/i18n';
import { EditConflict } from '#platform/rules';
import { Access, CurrentMember, Fields, Id, Once, type Page, type Reply, idFrom, redirect } from '../http/index.js';
import { paths } from '../paths.js';
import { buttonIn } from './buttons.js';
import { EditableWorks } from './editable-works.js';
import { editWorkPage, newWorkPage } from './work-form.view.js';
import {
  CHAPTER_ID_FIELD,
  CONTENT_FIELD,
  type WorkForm,
  newWorkValues,
  savedWorkValues,
  workForm,
  workInputFrom,
} from './work.form.js';

@Controller('works')
export class WorkPostingController {
  constructor(
    private readonly editable: EditableWorks,
    private readonly fields: PostingFields,
    private readonly posting: WorkPosting,
    private readonly profiles: Profiles,
  ) {}

  @Get('new')
  @Access('member')
  async new(@CurrentMember() member: Member): Promise<Page> {
    return newWorkPage(workForm.with(newWorkValues()), await this.profiles.pseudsOf(member));
  }

  /** Previewing a new work saves it as a draft, whose page is the preview. */
  @Post()
  @Access('member')
  @Once()
  async create(@CurrentMember() member: Member, @Fields() fields: URLSearchParams): Promise<Reply> {
    const form = workForm.read(fields, newWorkValues());
    const post = buttonIn(fields) === 'post';
    try {
      const pseudIds = form.values.pseudIds.map((id) => (Number.isSafeInteger(Number(id)) ? Number(id) : 0));
      const id = await this.posting.create(member, this.fields.work(workInputFrom(form)), { post, pseudIds });
      return redirect(
        paths.work({ id }),
        post
          ? t('Your work is posted.')
          : t('Your draft is saved, and looks like this. To change it, use Edit: going back would start a second one.'),
      );
    } catch (error) {
      return newWorkPage(form.refusedBy(error), await this.profiles.pseudsOf(member));
    }
  }

  @Get(':workId/edit')
  @Access('member')
  async edit(@CurrentMember() member: Member, @Id('workId') workId: number): Promise<Page> {
    const { work, index, chapter } = await this.editable.findWithChapter(member, workId);
    return editWorkPage(work, workForm.with(savedWorkValues(work, chapter)), { withText: index.length === 1 });
  }

  @Put(':workId')
  @Access('member')
  @Once()
  async update(
    @CurrentMember() member: Member,
    @Id('workId') workId: number,
    @Fields() fields: URLSearchParams,
  ): Promise<Reply> {
    const chapterId = fields.get(CHAPTER_ID_FIELD) ? idFrom(fields.get(CHAPTER_ID_FIELD)) : undefined;
    const { work, index, chapter } = await this.editable.findWithChapter(member, workId, chapterId);
    const form = workForm.read(fields, savedWorkValues(work, chapter));
    const withText = index.length === 1 || fields.has(CONTENT_FIELD);
    const button = buttonIn(fields);
    try {
      const details = this.fields.work(workInputFrom(form, withText));
      if (button === 'preview') return editWorkPage(work, form, { withText, preview: details });

      const basedOn = { work: Number(form.values.workEdits), chapter: Number(form.values.chapterEdits) };
      await this.posting.update(member, workId, details, { post: button === 'post', chapterId: chapter.id, basedOn });
      return redirect(
        paths.work(work),
        work.draft && button === 'post' ? t('Your work is posted.') : t('Your changes are saved.'),
      );
    } catch (error) {
      if (error instanceof EditConflict) return this.conflictPage(member, workId, form, withText);
      return editWorkPage(work, form.refusedBy(error), { withText });
    }
  }

  @Patch(':workId')
  @Access('member')
  @Once()
  patch(
    @CurrentMember() member: Member,
    @Id('workId') workId: number,
    @Fields() fields: URLSearchParams,
  ): Promise<Reply> {
    return this.update(member, workId, fields);
  }

  @Put(':workId/post_draft')
  @Access('member')
  async post(
    @CurrentMember() member: Member,
    @Id('workId') id: number,
    @Fields() fields: URLSearchParams,
  ): Promise<Reply> {
    await this.posting.post(member, id, fields.get('chapters') === 'all' ? 'all' : 'first');
    return redirect(paths.work({ id }), t('Your work is posted.'));
  }

  /** Shows both versions. The form now counts as based on the newer one, so saving it again goes through. */
  private async conflictPage(member: Member, workId: number, form: WorkForm, withText: boolean): Promise<Page> {
    const { work, chapter } = await this.editable.findWithChapter(
      member,
      workId,
      Number(form.values.chapterId) || undefined,
    );
    const saved = workForm.with(savedWorkValues(work, chapter));
    const { workEdits, chapterEdits } = saved.values;
    return editWorkPage(work, form.changing({ workEdits, chapterEdits }), {
      withText,
      conflict: form.differencesIn(saved),
    });
  }
}
