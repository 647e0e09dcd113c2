import { Controller, Delete, Get, Param, Post, Put } from '@nestjs/common';
import { type Admin, demand, may } from '#archive/admins';
import { MAX_PAGE_LENGTH, SitePages, isStandard } from '#archive/site';
import { t, utcMinute } from '#platform/i18n';
import { asTyped } from '#text';
import { checkbox, text } from '../../forms/fields.js';
import { FormDefinition, type FormOf } from '../../forms/form.js';
import { attempt } from '../../forms/laid-out.js';
import {
  Access,
  CurrentViewer,
  CurrentVisit,
  Fields,
  Once,
  Page,
  type Reply,
  type Visit,
  redirect,
} from '../../http/index.js';
import { listPage, matching } from '../console-lists.js';
import { askFirst, formPage } from '../console.view.js';
import { editor } from './editor.js';

const PATH = '/admin/pages';

const pageForm = new FormDefinition({
  title: text('page[title]', () => t('Title')),
  content: text('page[content]', () => t('Text')),
  mustBeAccepted: checkbox('page[must_be_accepted]', () =>
    t('This change matters: email every member, and ask them to accept the terms again'),
  ),
  edits: text('page[lock_version]'),
});
type PageForm = FormOf<typeof pageForm>;

/** Each page says what it takes to edit it. */
@Controller(PATH)
export class AdminPagesController {
  constructor(private readonly pages: SitePages) {}

  @Get()
  @Access({ admin: 'use the console' })
  async index(@CurrentViewer() admin: Admin, @CurrentVisit() visit: Visit): Promise<Page> {
    return listPage(visit, PATH, {
      title: t('Pages'),
      intro: [
        t(
          'The texts that came with the site are a start. Make them your own, the terms and the content policy above all.',
        ),
      ],
      links: may(admin, 'add pages') ? [{ label: t('Add a page'), path: `${PATH}/new` }] : [],
      search: t('Title'),
      found: matching(visit, await this.pages.list(), ({ title }) => title),
      row: ({ slug, title, path, needs, updatedAt }) => ({
        title,
        path,
        hint: [path, updatedAt ? utcMinute(updatedAt) : t('as it came with the site')],
        links: [
          may(admin, needs) && { label: t('Edit'), path: `${PATH}/${slug}` },
          may(admin, needs) && !isStandard(slug) && { label: t('Delete…'), path: `${PATH}/${slug}/confirm_delete` },
        ],
      }),
      empty: t('There are none.'),
    });
  }

  @Get('new')
  @Access({ admin: 'add pages' })
  new(@CurrentViewer() admin: Admin): Page {
    return editPage(admin, pageForm.with({}));
  }

  @Post()
  @Access({ admin: 'add pages' })
  @Once()
  create(@CurrentViewer() admin: Admin, @Fields() fields: URLSearchParams): Promise<Reply> {
    const form = pageForm.read(fields);
    const add = async (): Promise<Reply> =>
      redirect((await this.pages.add(admin, form.values)).path, t('The page is saved, and listed under Help.'));
    return attempt(form, add, (refused) => editPage(admin, refused));
  }

  @Get(':slug')
  @Access({ admin: 'use the console' })
  async edit(@CurrentViewer() admin: Admin, @Param('slug') slug: string): Promise<Page> {
    return editPage(admin, await this.saved(admin, slug), slug);
  }

  @Put(':slug')
  @Access({ admin: 'use the console' })
  @Once()
  async update(
    @CurrentViewer() admin: Admin,
    @Param('slug') slug: string,
    @Fields() fields: URLSearchParams,
  ): Promise<Reply> {
    const form = pageForm.read(fields, (await this.saved(admin, slug)).values);
    const save = async (): Promise<Reply> => {
      await this.pages.update(admin, slug, form.values, Number(form.values.edits));
      return redirect((await this.pages.find(slug)).path, t('The page is saved.'));
    };
    return attempt(
      form,
      save,
      (refused, conflict) => editPage(admin, refused, slug, conflict),
      () => this.saved(admin, slug),
    );
  }

  @Get(':slug/confirm_delete')
  @Access({ admin: 'add pages' })
  async confirmDelete(@CurrentViewer() admin: Admin, @Param('slug') slug: string): Promise<Page> {
    return askFirst(admin, PATH, {
      title: t('Delete this page?'),
      names: [(await this.pages.find(slug)).title],
      intro: [t('Links to it stop working. This cannot be undone.')],
      action: `${PATH}/${slug}`,
      method: 'delete',
      button: t('Yes, delete it'),
      cancelPath: PATH,
    });
  }

  @Delete(':slug')
  @Access({ admin: 'add pages' })
  @Once()
  async delete(@CurrentViewer() admin: Admin, @Param('slug') slug: string): Promise<Reply> {
    await this.pages.delete(admin, slug);
    return redirect(PATH, t('The page has been deleted.'));
  }

  private async saved(admin: Admin, slug: string): Promise<PageForm> {
    const { title, content, edits, needs } = await this.pages.find(slug);
    demand(admin, needs);
    return pageForm.with({ title, content: asTyped(content), edits: String(edits) });
  }
}

function editPage(admin: Admin, form: PageForm, slug?: string, conflict?: object): Page {
  return formPage(admin, PATH, {
    title: slug ? t('Edit the page') : t('Add a page'),
    conflict,
    form,
    controls: {
      title: { required: true },
      content: editor(MAX_PAGE_LENGTH),
      mustBeAccepted: slug === 'tos' && { as: 'checkbox' },
      edits: { as: 'hidden-field' },
    },
    action: slug ? `${PATH}/${slug}` : PATH,
    method: slug ? 'put' : undefined,
    button: t('Save'),
    cancelPath: PATH,
  });
}
