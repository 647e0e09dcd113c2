import { Controller, Get, Post, Put } from '@nestjs/common';
import { type FoundTag, TagLookup, TagRelations } from '#archive/tags';
import { Wrangling, WranglingLog, editTag } from '#archive/wrangling';
import { t, utcMinute } from '#platform/i18n';
import { EditConflict } from '#platform/rules';
import type { FieldView } from '../forms/form.js';
import {
  Access,
  CurrentVisit,
  Once,
  type Page,
  type Redirect,
  type Reply,
  TagNamed,
  type Visit,
  page,
  redirect,
} from '../http/index.js';
import { paths } from '../paths.js';
import { isConfirmed } from './confirmation.view.js';
import { Desk } from './desk.js';
import { type TagForm, linksView, savedForm, tagForm } from './tag.form.js';
import { stateLabel, tagPageLinks, typeOptions, wranglingLinks } from './wrangling.view.js';

@Controller('tags')
export class TagEditsController {
  constructor(
    private readonly desk: Desk,
    private readonly log: WranglingLog,
    private readonly relations: TagRelations,
    private readonly tags: TagLookup,
    private readonly wrangling: Wrangling,
  ) {}

  @Get('new')
  @Access('wrangler')
  newForm(@CurrentVisit() visit: Visit): Promise<Page> {
    return this.newPage(visit, tagForm.with({ type: 'freeform', canonical: true }));
  }

  @Post()
  @Access('wrangler')
  @Once()
  async create(@CurrentVisit() visit: Visit): Promise<Reply> {
    const form = tagForm.read(visit.fields);
    try {
      return await this.save(visit, null, form);
    } catch (error) {
      return this.newPage(visit, form.refusedBy(error));
    }
  }

  @Get(':tag/edit')
  @Access('wrangler')
  async edit(@CurrentVisit() visit: Visit, @TagNamed() name: string): Promise<Page> {
    const { tag, saved } = await this.open(visit, name);
    return this.editPage(visit, tag, saved);
  }

  @Put(':tag')
  @Access('wrangler')
  @Once()
  async update(@CurrentVisit() visit: Visit, @TagNamed() name: string): Promise<Reply> {
    const { tag, saved } = await this.open(visit, name);
    const form = tagForm.read(visit.fields, saved.values);
    try {
      return await this.save(visit, tag.id, form);
    } catch (error) {
      if (!(error instanceof EditConflict)) return this.editPage(visit, tag, form.refusedBy(error));
      const differences = form
        .differencesIn(saved)
        .filter(({ name: field }) => !/(?<!syn)_string]|_remove]/.test(field));
      return this.editPage(visit, tag, form.changing({ edits: saved.values.edits }), differences);
    }
  }

  private async open({ viewer }: Visit, name: string): Promise<{ tag: FoundTag; saved: TagForm }> {
    const tag = await this.tags.byName(viewer, name);
    return { tag, saved: savedForm(tag, await this.log.editsOf(tag)) };
  }

  /** A script sends no version, and could not answer the question about a large change. */
  private async save({ viewer, fields }: Visit, tagId: number | null, { values }: TagForm): Promise<Redirect> {
    const isFromOurForm = fields.has('tag[lock_version]');
    let saved = { name: values.name };
    const lines = await this.wrangling.change(viewer!, isConfirmed(fields) || !isFromOurForm, async (actions) => {
      saved = await editTag(actions, tagId, values, isFromOurForm && tagId ? Number(values.edits) : undefined);
    });
    return redirect(
      paths.editTag(saved),
      lines.length > 0 ? t('The tag has been saved.') : t('Nothing needed changing.'),
    );
  }

  private async newPage(visit: Visit, form: TagForm): Promise<Page> {
    const { closedBecause } = await this.desk.of(visit, '/tags/new');
    const view = {
      title: t('New tag'),
      mainClass: 'tags-new',
      dashboard: wranglingLinks('new'),
      types: typeOptions(visit.viewer),
      closedBecause,
    };
    return page('wrangling/new-tag', { ...view, ...form.view }, form.status);
  }

  private async editPage(visit: Visit, tag: FoundTag, form: TagForm, conflict?: FieldView[]): Promise<Page> {
    const view = {
      title: tag.name,
      mainClass: 'tags-edit',
      dashboard: wranglingLinks(),
      tabs: tagPageLinks(tag, 'edit'),
      action: paths.tag(tag),
      back: paths.editTag(tag),
      state: stateLabel(tag),
      uses: tag.uses,
      isProvisional: tag.provisional,
      wrangled: tag.wrangledAt && { by: tag.wrangledBy, time: utcMinute(tag.wrangledAt) },
      types: typeOptions(visit.viewer, tag.type),
      links: linksView(form, await this.relations.of(tag)),
      conflict: conflict && { fields: conflict },
      ...(await this.desk.of(visit, paths.editTag(tag))),
    };
    return page('wrangling/edit-tag', { ...view, ...form.view }, conflict ? 409 : form.status);
  }
}
