import { Controller, Get, Patch, Post, Put } from '@nestjs/common';
import { PostingFields, WorkPosting } from '#archive/posting';
import { type Member, Profiles, Traces } from '#archive/users';
import { t } from '#platform/i18n';
import { EditConflict, idList } from '#platform/rules';
import {
  Access,
  CurrentMember,
  CurrentVisit,
  Fields,
  Id,
  idFrom,
  Once,
  type Page,
  redirect,
  type Reply,
  type Visit,
} from '../http/index.js';
import { paths } from '../paths.js';
import { buttonIn } from './buttons.js';
import { EditableWorks } from './editable-works.js';
import { LinkChoices } from './link-choices.js';
import { editWorkPage, newWorkPage } from './work-form.view.js';
import {
  CHAPTER_ID_FIELD,
  CONTENT_FIELD,
  newWorkValues,
  savedWorkValues,
  type WorkForm,
  workForm,
  workInputFrom,
} from './work.form.js';

@Controller('works')
export class WorkPostingController {
  constructor(
    private readonly choices: LinkChoices,
    private readonly editable: EditableWorks,
    private readonly fields: PostingFields,
    private readonly posting: WorkPosting,
    private readonly profiles: Profiles,
    private readonly traces: Traces,
  ) {}

  @Get('new')
  @Access('member')
  async new(@CurrentMember() member: Member, @CurrentVisit() { query }: Visit): Promise<Reply> {
    if (query.get('import') === 'true') return redirect('/works/import');
    const { pseud } = await this.profiles.findUser(member.username);
    return newWorkPage(
      workForm.with({
        ...newWorkValues(),
        pseudIds: [String(pseud.id)],
        collections: query.get('collection_id') ?? '',
        assignmentIds: query.getAll('assignment_id'),
        claimIds: query.getAll('claim_id'),
      }),
      await this.choices.forWork(member),
    );
  }

  /** Previewing a new work saves it as a draft, whose page is the preview. */
  @Post()
  @Access('member')
  @Once()
  async create(@CurrentMember() member: Member, @CurrentVisit() { fields, clientAddress }: Visit): Promise<Reply> {
    const form = workForm.read(fields, newWorkValues());
    const post = buttonIn(fields) === 'post';
    try {
      const pseudIds = idList.parse(form.values.pseudIds);
      const id = await this.posting.create(member, this.fields.work(workInputFrom(form)), {
        post,
        pseudIds,
        links: form.values,
      });
      await this.traces.noteWork(member, id, clientAddress);
      if (buttonIn(fields) === 'schedule') return redirect(paths.schedule({ id }), t('Your draft is saved.'));
      return redirect(
        paths.work({ id }),
        post
          ? t('Your work is posted.')
          : t('Your draft is saved, and looks like this. To change it, use Edit: going back would start a second one.'),
      );
    } catch (error) {
      return newWorkPage(form.refusedBy(error), await this.choices.forWork(member));
    }
  }

  @Get(':workId/edit')
  @Access('member')
  async edit(@CurrentMember() member: Member, @Id('workId') workId: number): Promise<Page> {
    const { work, index, chapter } = await this.editable.findWithChapter(member, workId);
    return editWorkPage(
      work,
      workForm.with(savedWorkValues(member, work, chapter)),
      await this.choices.forWork(member, work),
      { withText: index.length === 1 },
    );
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
    const form = workForm.read(fields, savedWorkValues(member, work, chapter));
    const withText = index.length === 1 || fields.has(CONTENT_FIELD);
    const button = buttonIn(fields);
    try {
      const details = this.fields.work(workInputFrom(form, withText));
      if (button === 'preview')
        return editWorkPage(work, form, await this.choices.forWork(member, work), { withText, preview: details });

      const basedOn = { work: Number(form.values.workEdits), chapter: Number(form.values.chapterEdits) };
      await this.posting.update(member, workId, details, {
        post: button === 'post',
        chapterId: chapter.id,
        basedOn,
        links: form.values,
      });
      if (button === 'schedule' && work.draft) return redirect(paths.schedule(work), t('Your draft is saved.'));
      return redirect(
        paths.work(work),
        work.draft && button === 'post' ? t('Your work is posted.') : t('Your changes are saved.'),
      );
    } catch (error) {
      if (error instanceof EditConflict) return this.conflictPage(member, workId, form, withText);
      return editWorkPage(work, form.refusedBy(error), await this.choices.forWork(member, work), { withText });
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
    const saved = workForm.with(savedWorkValues(member, work, chapter));
    const { workEdits, chapterEdits } = saved.values;
    return editWorkPage(work, form.changing({ workEdits, chapterEdits }), await this.choices.forWork(member, work), {
      withText,
      conflict: form.differencesIn(saved),
    });
  }
}
