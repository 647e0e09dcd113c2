import { Controller, Delete, Get, Post } from '@nestjs/common';
import {
  type Confirmation,
  ImportConfirmation,
  Importer,
  ImportSources,
  type Refused,
  type StagedWork,
  StagedWorks,
} from '#archive/importing';
import { OriginalAuthors } from '#archive/opendoors';
import { type Member, Traces, type Viewer } from '#archive/users';
import { t } from '#platform/i18n';
import { idList, Invalid, NotFound } from '#platform/rules';
import { safe } from '#platform/templates';
import { type Outcome, outcomeOf } from '../bulk/outcomes.js';
import {
  Access,
  CurrentMember,
  CurrentViewer,
  CurrentVisit,
  Id,
  Once,
  type Page,
  page,
  QueryText,
  redirect,
  type Reply,
  type Visit,
  WhenSuspended,
} from '../http/index.js';
import { paths } from '../paths.js';
import { LinkChoices } from '../posting/link-choices.js';
import { type ConfirmationForm, confirmationForm, previewPage, uploadForm, uploadPage } from './import.view.js';

const PREVIEW = '/works/import/preview';

@Controller('works/import')
export class ImportsController {
  constructor(
    private readonly authors: OriginalAuthors,
    private readonly choices: LinkChoices,
    private readonly confirmation: ImportConfirmation,
    private readonly importer: Importer,
    private readonly sources: ImportSources,
    private readonly staged: StagedWorks,
    private readonly traces: Traces,
  ) {}

  @Get()
  @Access('member')
  async new(@CurrentMember() member: Member): Promise<Page> {
    return uploadPage(
      uploadForm.with({}),
      (await this.staged.of(member)).length,
      (await this.authors.reachOf(member)) !== null,
    );
  }

  @Post()
  @Access('member')
  @Once()
  async upload(@CurrentMember() member: Member, @CurrentVisit() { fields, files }: Visit): Promise<Reply> {
    const form = uploadForm.read(fields);
    try {
      const refused = await this.importer.stage(member, { ...form.values, files });
      return refused.length > 0 ? await this.previewWith(member, { refused }) : redirect(PREVIEW);
    } catch (error) {
      return uploadPage(form.refusedBy(error), 0);
    }
  }

  @Get('preview')
  @Access('member')
  preview(@CurrentMember() member: Member): Promise<Page> {
    return this.previewWith(member, {});
  }

  @Delete('preview')
  @WhenSuspended('allowed')
  @Access('member')
  async discard(@CurrentMember() member: Member): Promise<Reply> {
    await this.staged.discard(member);
    return redirect('/works/import', t('Nothing was imported.'));
  }

  @Get('chapters/:chapterId')
  @Access('member')
  async chapter(@CurrentMember() member: Member, @Id('chapterId') id: number): Promise<Page> {
    const { title, position, content, summary, notes, endNotes } = await this.staged.chapter(member, id);
    return page('importing/chapter', {
      title: title || t('Chapter {number}', { number: String(position) }),
      mainClass: 'works-import_chapter',
      content: safe(content),
      summary: safe(summary),
      notes: safe(notes),
      endNotes: safe(endNotes),
    });
  }

  /** Those that are not ticked go on waiting. */
  @Post('confirm')
  @Access('member')
  @Once()
  async confirm(@CurrentMember() member: Member, @CurrentVisit() { fields, clientAddress }: Visit): Promise<Reply> {
    const form = confirmationForm.read(fields);
    const { workIds, pseudIds, restricted, notify, override, ...tags } = form.values;
    const post = fields.has('post_button');
    const choices: Confirmation = { pseudIds: idList.parse(pseudIds), restricted, notify, override, tags, post };
    const waiting = retitled(await this.staged.of(member), fields);
    const works = waiting.filter(({ id }) => workIds.includes(String(id)));
    try {
      if (works.length === 0) throw new Invalid({ workIds: t('Tick at least one work that is waiting.') });
      this.confirmation.detailsOf({ input: { title: '-' } }, choices);
    } catch (error) {
      return this.previewWith(member, { form: form.refusedBy(error), fields });
    }

    const outcomes: Outcome[] = [];
    for (const work of works) {
      const isPosted = post && work.chapters.some(({ draft }) => !draft);
      const state = isPosted ? t('Posted') : t('Draft');
      const act = async (): Promise<Omit<Outcome, 'title'>> => ({
        notices: await this.confirmation.confirm(member, work, choices),
        path: paths.work(work),
        state,
      });
      outcomes.push(await outcomeOf(work.input.title, act));
      await this.traces.noteWork(member, work.id, clientAddress);
    }
    const count = outcomes.filter(({ problem }) => !problem).length;
    const title = t('{count, plural, one {# work has} other {# works have}} been imported', { count });
    const onward = [
      post
        ? { label: t('Your works'), path: paths.userWorks(member) }
        : { label: t('Your drafts'), path: paths.drafts(member) },
      { label: t('Edit several works'), path: paths.userPage(member, 'works/show_multiple') },
      ...(count < waiting.length ? [{ label: t('Those still waiting'), path: PREVIEW }] : []),
    ];
    return page('bulk/outcomes', { title, mainClass: 'works-import_done', outcomes, onward });
  }

  /** Leads from an address on an archive that has closed to the work that an archivist saved from it. */
  @Get('lookup')
  @Access('anyone')
  async lookup(@CurrentViewer() viewer: Viewer, @QueryText('url') url: string): Promise<Reply> {
    const id = await this.sources.workFrom(viewer, url);
    if (!id) throw new NotFound();
    return redirect(paths.work({ id }));
  }

  private async previewWith(
    member: Member,
    { form, fields, refused = [] }: { form?: ConfirmationForm; fields?: URLSearchParams; refused?: Refused[] },
  ): Promise<Page> {
    const staged = retitled(await this.staged.of(member), fields);
    const workIds = staged.filter(({ isRepeat }) => !isRepeat).map(({ id }) => String(id));
    return previewPage(
      staged,
      form ?? confirmationForm.with({ workIds }),
      await this.choices.pseudsOf(member),
      refused,
    );
  }
}

/** With the titles that were typed into the preview. */
function retitled(works: StagedWork[], fields?: URLSearchParams): StagedWork[] {
  return works.map((work) => ({
    ...work,
    input: { ...work.input, title: fields?.get(`titles[${work.id}]`)?.trim() || work.input.title },
  }));
}
