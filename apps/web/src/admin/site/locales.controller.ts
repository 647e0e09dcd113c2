import { Controller, Get, Param, Post, Put } from '@nestjs/common';
import { stringify } from 'yaml';
import type { Admin } from '#archive/admins';
import { LocaleList } from '#archive/site';
import { locales, t } from '#platform/i18n';
import { checkbox, text } from '../../forms/fields.js';
import { FormDefinition } from '../../forms/form.js';
import { attempt } from '../../forms/laid-out.js';
import { Access, CurrentVisit, Once, Page, type Reply, type Visit, isWrite, redirect } from '../../http/index.js';
import { optionalTagOptions } from '../../posting/tag-fields.js';
import { listPage, matching } from '../console-lists.js';
import { formPage } from '../console.view.js';

const PATH = '/admin/locales';

const localeForm = new FormDefinition({
  code: text('locale[iso]', () => t('Code')),
  name: text('locale[name]', () => t('Name')),
  language: text('locale[language_id]', () => t('Language')),
  forEmail: checkbox('locale[email_enabled]', () => t('Members can choose it for their email')),
  forInterface: checkbox('locale[interface_enabled]', () => t('It is then used for the site’s pages too')),
  wording: text('locale[text]', () => t('Translations')),
});

@Controller(PATH)
export class LocalesController {
  constructor(private readonly list: LocaleList) {}

  @Get()
  @Access({ admin: 'add languages and locales' })
  index(@CurrentVisit() visit: Visit): Page {
    return listPage(visit, PATH, {
      title: t('Locales'),
      intro: [t('The languages that the site itself speaks. Whatever is not translated stays in English.')],
      links: [{ label: t('Add a locale'), path: `${PATH}/new` }],
      search: t('Name or code'),
      found: matching(visit, locales(), ({ code, name }) => `${code} ${name}`),
      row: ({ code, name, forEmail, forInterface, wording }) => ({
        title: `${name} (${code})`,
        path: `${PATH}/${code}`,
        marks: [forEmail && t('Email'), forInterface && t('Pages')],
        hint: [
          t('{count, plural, one {# translation} other {# translations}}', { count: Object.keys(wording).length }),
        ],
      }),
      empty: t('There are none.'),
    });
  }

  @Get('new')
  @Access({ admin: 'add languages and locales' })
  new(@CurrentVisit() visit: Visit): Promise<Reply> {
    return this.form(visit);
  }

  @Post()
  @Access({ admin: 'add languages and locales' })
  @Once()
  create(@CurrentVisit() visit: Visit): Promise<Reply> {
    return this.form(visit);
  }

  @Get(':code')
  @Access({ admin: 'add languages and locales' })
  edit(@CurrentVisit() visit: Visit, @Param('code') code: string): Promise<Reply> {
    return this.form(visit, code);
  }

  @Put(':code')
  @Access({ admin: 'add languages and locales' })
  update(@CurrentVisit() visit: Visit, @Param('code') code: string): Promise<Reply> {
    return this.form(visit, code);
  }

  private async form(visit: Visit, code?: string): Promise<Reply> {
    const [admin, saved] = [visit.viewer as Admin, code ? this.list.find(code) : undefined];
    const own = saved ? await this.list.ownWordingOf(saved.code) : {};
    const wording = Object.keys(own).length > 0 ? stringify(own, { lineWidth: 0 }) : '';
    const form = localeForm.read(visit.fields, { ...saved, wording });
    const show = (shown: typeof form): Page =>
      formPage(admin, PATH, {
        title: saved?.name ?? t('Add a locale'),
        form: shown,
        controls: {
          code: !saved && { required: true, short: true, hint: t('Such as fr or pt-BR.') },
          name: { required: true },
          language: { as: 'select-field', options: optionalTagOptions(t('Choose one')).languages },
          forEmail: { as: 'checkbox' },
          forInterface: { as: 'checkbox' },
          wording: {
            as: 'text-area',
            rows: 16,
            hint: t(
              'Paste a PO file, or write a line for each message: the English, a colon and the translation. Put quotation marks around one that has braces or a colon. These go over any that came with the site.',
            ),
          },
        },
        action: saved ? `${PATH}/${code}` : PATH,
        method: saved && 'put',
        button: t('Save'),
        cancelPath: PATH,
      });
    const save = async (): Promise<Reply> => {
      await this.list.save(admin, form.values, code);
      return redirect(PATH, t('The locale has been saved.'));
    };
    return isWrite(visit) ? attempt(form, save, show) : show(form);
  }
}
