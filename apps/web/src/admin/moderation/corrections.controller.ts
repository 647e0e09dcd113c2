import { Controller, Get, Put } from '@nestjs/common';
import type { Admin } from '#archive/admins';
import { ExternalWorks } from '#archive/bookmarks';
import { CaseWork } from '#archive/cases';
import { Corrections } from '#archive/moderation';
import type { TagRef, TagType } from '#archive/tags';
import { type OpenWork, WorkReading } from '#archive/works';
import { t } from '#platform/i18n';
import { asTyped } from '#text';
import { externalForm } from '../../bookmarks/bookmark.form.js';
import { FormDefinition, type FormOf } from '../../forms/form.js';
import { type Control, type FormParts, attempt } from '../../forms/laid-out.js';
import { Access, CurrentVisit, Id, Page, type Reply, type Visit, redirect } from '../../http/index.js';
import { paths } from '../../paths.js';
import { TAG_FIELDS, optionalTagOptions, tagOptions } from '../../posting/tag-fields.js';
import { formPage } from '../console.view.js';
import { caseOr } from './item.view.js';

const UNDER = '/admin/look_up';

const tagsForm = new FormDefinition(TAG_FIELDS);

@Controller('admin/items')
export class CorrectionsController {
  constructor(
    private readonly caseWork: CaseWork,
    private readonly corrections: Corrections,
    private readonly externals: ExternalWorks,
    private readonly works: WorkReading,
  ) {}

  @Get('work/:workId/edit')
  @Access({ admin: 'edit works’ tags' })
  async editTags(@CurrentVisit() visit: Visit, @Id('workId') id: number): Promise<Page> {
    const [admin, work] = [await this.adminIn(visit), await this.works.open(visit.viewer, id)];
    return tagsPage(admin, work, tagsForm.with({ language: work.language, ...tagValues(work.tags) }));
  }

  @Put('work/:workId/edit')
  @Access({ admin: 'edit works’ tags' })
  async saveTags(@CurrentVisit() visit: Visit, @Id('workId') id: number): Promise<Reply> {
    const [admin, work] = [await this.adminIn(visit), await this.works.open(visit.viewer, id)];
    const form = tagsForm.read(visit.fields, { language: work.language, ...tagValues(work.tags) });
    const save = async (): Promise<Reply> => {
      await this.corrections.retag(admin, id, form.values);
      return redirect(caseOr(admin, paths.adminItem({ kind: 'work', id })), t('The tags have been saved.'));
    };
    return attempt(form, save, (refused) => tagsPage(admin, work, refused));
  }

  @Get('external/:externalId/edit')
  @Access({ admin: 'edit external works' })
  async editExternal(@CurrentVisit() visit: Visit, @Id('externalId') id: number): Promise<Page> {
    return externalPage(await this.adminIn(visit), id, externalForm.with(await this.savedExternal(visit, id)));
  }

  @Put('external/:externalId/edit')
  @Access({ admin: 'edit external works' })
  async saveExternal(@CurrentVisit() visit: Visit, @Id('externalId') id: number): Promise<Reply> {
    const [admin, form] = [
      await this.adminIn(visit),
      externalForm.read(visit.fields, await this.savedExternal(visit, id)),
    ];
    const save = async (): Promise<Reply> => {
      await this.corrections.rewriteExternal(admin, id, form.values);
      return redirect(caseOr(admin, paths.adminItem({ kind: 'external', id })), t('The external work has been saved.'));
    };
    return attempt(form, save, (refused) => externalPage(admin, id, refused));
  }

  private async savedExternal({ viewer }: Visit, id: number): Promise<Partial<FormOf<typeof externalForm>['values']>> {
    const work = await this.externals.open(viewer, id);
    return { ...work, ...tagValues(work.tags), summary: asTyped(work.summary), tags: '' };
  }

  private adminIn({ viewer, query }: Visit): Promise<Admin> {
    return this.caseWork.actingFor(viewer as Admin, query.get('case'));
  }
}

function tagValues(tags: TagRef[]): Partial<FormOf<typeof tagsForm>['values']> {
  const named = (type: TagType): string[] => tags.filter((tag) => tag.type === type).map(({ name }) => name);
  return {
    rating: named('rating')[0] ?? '',
    warnings: named('warning'),
    categories: named('category'),
    fandoms: named('fandom').join(', '),
    relationships: named('relationship').join(', '),
    characters: named('character').join(', '),
    freeforms: named('freeform').join(', '),
  };
}

function tagControls(): FormParts['controls'] {
  const options = tagOptions();
  return {
    rating: { as: 'select-field', options: options.ratings },
    categories: { as: 'choices', options: options.categories, compact: true },
    fandoms: { suggest: 'fandom' },
    relationships: { suggest: 'relationship' },
    characters: { suggest: 'character' },
  };
}

function tagsPage(admin: Admin, { id, title }: OpenWork, form: FormOf<typeof tagsForm>): Page {
  const { warnings, languages } = tagOptions();
  return formPage(admin, UNDER, {
    title: t('Edit tags'),
    names: [title],
    intro: [t('The log keeps the old tags and language. The creators are not emailed.')],
    form,
    controls: {
      warnings: { as: 'choices', options: warnings },
      ...tagControls(),
      freeforms: { suggest: 'freeform' },
      language: { as: 'select-field', options: languages },
    },
    action: paths.adminItem({ kind: 'work', id }, 'edit', admin.caseId),
    method: 'put',
    button: t('Save'),
    cancelPath: caseOr(admin, paths.adminItem({ kind: 'work', id })),
  });
}

function externalPage(admin: Admin, id: number, form: FormOf<typeof externalForm>): Page {
  const language: Control = { as: 'select-field', options: optionalTagOptions(t('Not given')).languages };
  return formPage(admin, UNDER, {
    title: t('Edit an external work'),
    intro: [t('This changes it in every bookmark of it.')],
    form,
    controls: { url: {}, title: {}, author: {}, summary: { as: 'text-area' }, ...tagControls(), language },
    action: paths.adminItem({ kind: 'external', id }, 'edit', admin.caseId),
    method: 'put',
    button: t('Save'),
    cancelPath: caseOr(admin, paths.adminItem({ kind: 'external', id })),
  });
}
