import { Controller, Get, Param, Post, Put } from '@nestjs/common';
import { type Admin, may } from '#archive/admins';
import { LanguageList } from '#archive/site';
import { languageCode, t } from '#platform/i18n';
import { checkbox, text } from '../../forms/fields.js';
import { FormDefinition } from '../../forms/form.js';
import { attempt } from '../../forms/laid-out.js';
import {
  Access,
  CurrentViewer,
  CurrentVisit,
  Once,
  Page,
  type Reply,
  type Visit,
  isWrite,
  redirect,
} from '../../http/index.js';
import { listPage, matching, searchIn } from '../console-lists.js';
import { formPage } from '../console.view.js';

const PATH = '/admin/languages';

const languageForm = new FormDefinition({
  code: text('language[short]', () => t('Code')),
  name: text('language[name]', () => t('Its own name')),
  sortName: text('language[sortable_name]', () => t('Name to sort it by')),
  forSupport: checkbox('language[support_available]', () => t('Support requests can be written in it')),
  forAbuse: checkbox('language[abuse_support_available]', () => t('Abuse reports can be written in it')),
});

@Controller(PATH)
export class AdminLanguagesController {
  constructor(private readonly languages: LanguageList) {}

  @Get()
  @Access({ admin: 'see languages' })
  async index(@CurrentViewer() admin: Admin, @CurrentVisit() visit: Visit): Promise<Page> {
    const all = (await this.languages.all()).toSorted(
      (a, b) => Number(b.forSupport || b.forAbuse) - Number(a.forSupport || a.forAbuse),
    );
    return listPage(visit, PATH, {
      title: t('Languages'),
      intro: [t('The languages that a work can be in.')],
      links: may(admin, 'add languages and locales') ? [{ label: t('Add a language'), path: `${PATH}/new` }] : [],
      search: t('Name or code'),
      found: matching(
        visit,
        all,
        ({ code, name, sortName }) =>
          `${code} ${name} ${sortName} ${code === languageCode(searchIn(visit)[0]) ? searchIn(visit)[0] : ''}`,
      ),
      row: ({ code, name, forSupport, forAbuse }) => ({
        title: `${name} (${code})`,
        path: `${PATH}/${code}`,
        marks: [forSupport && t('Support'), forAbuse && t('Abuse')],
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
  @Access({ admin: 'see languages' })
  edit(@CurrentVisit() visit: Visit, @Param('code') code: string): Promise<Reply> {
    return this.form(visit, code);
  }

  @Put(':code')
  @Access({ admin: 'see languages' })
  update(@CurrentVisit() visit: Visit, @Param('code') code: string): Promise<Reply> {
    return this.form(visit, code);
  }

  private async form(visit: Visit, code?: string): Promise<Reply> {
    const [admin, saved] = [visit.viewer as Admin, code ? await this.languages.find(code) : undefined];
    const [form, mayEdit] = [languageForm.read(visit.fields, saved), may(admin, 'edit languages')];
    const show = (shown: typeof form): Page =>
      formPage(admin, PATH, {
        title: saved?.name ?? t('Add a language'),
        form: shown,
        controls: {
          code: !saved && { required: true, short: true, hint: t('2 to 4 letters. It cannot be changed later.') },
          name: mayEdit && { required: true },
          sortName: mayEdit && { hint: t('In Latin letters, if its name is not.') },
          forSupport: mayEdit && { as: 'checkbox' },
          forAbuse: may(admin, 'choose the languages of abuse reports') && { as: 'checkbox' },
        },
        action: saved ? `${PATH}/${code}` : PATH,
        method: saved && 'put',
        button: t('Save'),
        cancelPath: PATH,
      });
    const save = async (): Promise<Reply> => {
      await this.languages.save(admin, form.values, code);
      return redirect(PATH, t('The language has been saved.'));
    };
    return isWrite(visit) ? attempt(form, save, show) : show(form);
  }
}
