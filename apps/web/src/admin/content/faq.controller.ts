import { Controller, Delete, Get, Post, Put } from '@nestjs/common';
import { type Admin, demand, may } from '#archive/admins';
import { Faq, type FaqEntry, MAX_ANSWER_LENGTH } from '#archive/site';
import { locales, t } from '#platform/i18n';
import { asTyped, plainTextOf } from '#text';
import { text } from '../../forms/fields.js';
import { FormDefinition, type FormOf } from '../../forms/form.js';
import { attempt } from '../../forms/laid-out.js';
import {
  Access,
  CurrentViewer,
  CurrentVisit,
  Fields,
  Id,
  Once,
  Page,
  QueryText,
  type Reply,
  type Visit,
  idFrom,
  redirect,
  wordFrom,
} from '../../http/index.js';
import { filterMenu, listPage, matching } from '../console-lists.js';
import { askFirst, formPage } from '../console.view.js';
import { editor } from './editor.js';

const PATH = '/admin/faq';

const entryForm = new FormDefinition({
  title: text('faq[title]', () => t('Title or question')),
  content: text('faq[content]', () => t('Text')),
  anchor: text('faq[anchor]', () => t('Anchor')),
  position: text('faq[position]', () => t('Position')),
  categoryId: text('faq[category_id]'),
  edits: text('faq[lock_version]'),
});
type EntryForm = FormOf<typeof entryForm>;

@Controller(PATH)
export class AdminFaqController {
  constructor(private readonly faq: Faq) {}

  @Get()
  @Access({ admin: 'translate the FAQ' })
  async index(@CurrentViewer() admin: Admin, @CurrentVisit() visit: Visit): Promise<Page> {
    const [locale, mayEdit] = [localeIn(visit), may(admin, 'edit the FAQ and help')];
    const all = await this.faq.outline(locale);
    const ordered = all
      .filter(({ categoryId }) => !categoryId)
      .flatMap((category) => [category, ...all.filter(({ categoryId }) => categoryId === category.id)]);
    const isStructure = locale === 'en' && mayEdit;
    return listPage(visit, PATH, {
      title: t('Frequently asked questions'),
      intro: [
        t('Categories and questions are added and ordered in English. Choose another language to translate them.'),
      ],
      links: isStructure ? [{ label: t('Add a category'), path: `${PATH}/new` }] : [],
      search: t('Title or question'),
      filters: [
        filterMenu(
          visit,
          'locale',
          t('Language'),
          locales().map(({ code, name }) => ({ value: code === 'en' ? '' : code, label: name })),
        ),
      ],
      found: matching(visit, ordered, ({ title }) => title),
      row: ({ id, categoryId, title, slug, locale: has }) => ({
        title,
        path: !categoryId && `/faq/${slug}`,
        isPart: categoryId !== null,
        marks: [has !== locale && t('Not translated')],
        links: [
          isStructure && !categoryId && { label: t('Add a question'), path: `${PATH}/new?category=${id}` },
          isStructure && { label: t('Edit'), path: `${PATH}/${id}` },
          isStructure && { label: t('Delete…'), path: `${PATH}/${id}/confirm_delete` },
          locale !== 'en' && { label: t('Translate'), path: `${PATH}/${id}?locale=${locale}` },
        ],
      }),
      empty: t('The FAQ is empty. It begins with a category.'),
    });
  }

  @Get('new')
  @Access({ admin: 'edit the FAQ and help' })
  new(@CurrentViewer() admin: Admin, @QueryText('category') categoryId: string): Page {
    return entryPage(admin, entryForm.with({ categoryId }), PATH);
  }

  @Post()
  @Access({ admin: 'edit the FAQ and help' })
  @Once()
  create(@CurrentViewer() admin: Admin, @Fields() fields: URLSearchParams): Promise<Reply> {
    const form = entryForm.read(fields);
    const add = async (): Promise<Reply> => {
      await this.faq.save(
        admin,
        { categoryId: form.values.categoryId ? idFrom(form.values.categoryId) : null },
        form.values,
      );
      return redirect(PATH, t('It is saved.'));
    };
    return attempt(form, add, (refused) => entryPage(admin, refused, PATH));
  }

  @Get(':entryId')
  @Access({ admin: 'translate the FAQ' })
  async edit(@CurrentViewer() admin: Admin, @CurrentVisit() visit: Visit, @Id('entryId') id: number): Promise<Page> {
    return entryPage(admin, await this.saved(visit, id), visit.url, await this.englishFor(visit, id));
  }

  @Put(':entryId')
  @Access({ admin: 'translate the FAQ' })
  @Once()
  async update(@CurrentViewer() admin: Admin, @CurrentVisit() visit: Visit, @Id('entryId') id: number): Promise<Reply> {
    const [form, locale] = [entryForm.read(visit.fields, (await this.saved(visit, id)).values), localeIn(visit)];
    const save = async (): Promise<Reply> => {
      const basedOn = Number(form.values.edits);
      await (locale === 'en'
        ? this.faq.save(admin, { id }, form.values, basedOn)
        : this.faq.translate(admin, id, locale, form.values, basedOn));
      return redirect(locale === 'en' ? PATH : `${PATH}?locale=${locale}`, t('It is saved.'));
    };
    const english = await this.englishFor(visit, id);
    return attempt(
      form,
      save,
      (refused, conflict) => entryPage(admin, refused, visit.url, english, conflict),
      () => this.saved(visit, id),
    );
  }

  @Get(':entryId/confirm_delete')
  @Access({ admin: 'edit the FAQ and help' })
  async confirmDelete(@CurrentViewer() admin: Admin, @Id('entryId') id: number): Promise<Page> {
    const [entry, all] = [await this.faq.find(id), await this.faq.outline('en')];
    return askFirst(admin, PATH, {
      title: t('Delete this from the FAQ?'),
      names: [entry, ...all.filter(({ categoryId }) => categoryId === id)].map(({ title }) => title),
      intro: [t('The translations go too. This cannot be undone.')],
      action: `${PATH}/${id}`,
      method: 'delete',
      button: t('Yes, delete it'),
      cancelPath: PATH,
    });
  }

  @Delete(':entryId')
  @Access({ admin: 'edit the FAQ and help' })
  @Once()
  async delete(@CurrentViewer() admin: Admin, @Id('entryId') id: number): Promise<Reply> {
    await this.faq.delete(admin, id);
    return redirect(PATH, t('It has been deleted.'));
  }

  private async saved(visit: Visit, id: number): Promise<EntryForm> {
    if (localeIn(visit) === 'en') demand(visit.viewer as Admin, 'edit the FAQ and help');
    const { title, content, slug, position, categoryId, edits } = await this.faq.find(id, localeIn(visit));
    return entryForm.with({
      title,
      content: asTyped(content),
      anchor: slug,
      position: String(position),
      categoryId: String(categoryId ?? ''),
      edits: String(edits),
    });
  }

  private async englishFor(visit: Visit, id: number): Promise<FaqEntry | undefined> {
    return localeIn(visit) === 'en' ? undefined : this.faq.find(id);
  }
}

function localeIn({ query }: Visit): string {
  return wordFrom(
    locales().map(({ code }) => code),
    query.get('locale') || 'en',
  );
}

/** With `english`, the form is for its translation. */
function entryPage(admin: Admin, form: EntryForm, action: string, english?: FaqEntry, conflict?: object): Page {
  const isQuestion = form.values.categoryId !== '';
  return formPage(admin, PATH, {
    title: english ? t('Translate') : isQuestion ? t('A question') : t('A category'),
    names: english && [english.title, plainTextOf(english.content)].filter(Boolean),
    conflict,
    form,
    controls: {
      title: { required: true, label: isQuestion ? t('Question') : t('Title') },
      content: isQuestion
        ? editor(MAX_ANSWER_LENGTH)
        : { as: 'text-area', hint: t('An introduction, if it needs one.') },
      anchor: isQuestion &&
        !english && { hint: t('The end of a link to this question. Left empty, it is made from the question.') },
      position: !english && { short: true, hint: t('Left empty, it comes last.') },
      categoryId: { as: 'hidden-field' },
      edits: { as: 'hidden-field' },
    },
    action,
    method: action === PATH ? undefined : 'put',
    button: t('Save'),
    cancelPath: PATH,
  });
}
