import { type WorkDetails, limits } from '#archive/posting';
import { CATEGORIES, RATINGS, WARNINGS } from '#archive/tags';
import type { Pseud } from '#archive/users';
import type { OpenWork } from '#archive/works';
import { languages, t } from '#platform/i18n';
import type { FieldView } from '../forms/form.js';
import { type Page, page } from '../http/index.js';
import { paths } from '../paths.js';
import { previewOf } from './preview.view.js';
import type { WorkForm } from './work.form.js';

export function newWorkPage(form: WorkForm, pseuds: Pseud[]): Page {
  return page(
    'posting/work-form',
    {
      ...formView(form),
      title: t('Post a new work'),
      mainClass: 'works-new',
      action: '/works',
      withText: true,
      isDraft: true,
      pseuds: pseuds.length > 1 && pseuds.map(({ id, name }) => ({ value: String(id), label: name })),
    },
    form.status,
  );
}

export interface EditState {
  /** Whether the form holds the first chapter's text. */
  withText: boolean;
  preview?: WorkDetails;
  /** The fields that someone else has saved differently since the form was opened. */
  conflict?: FieldView[];
}

export function editWorkPage(work: OpenWork, form: WorkForm, { withText, preview, conflict }: EditState): Page {
  return page(
    'posting/work-form',
    {
      ...formView(form),
      title: t('Edit work'),
      mainClass: 'works-edit',
      action: paths.work(work),
      cancelPath: paths.work(work),
      method: 'put',
      withText,
      managePath: paths.manageChapters(work),
      isDraft: work.draft,
      preview: preview && previewOf(preview, preview.language),
      conflict: conflict && { fields: conflict },
    },
    conflict ? 409 : form.status,
  );
}

function formView(form: WorkForm): object {
  const named = (names: string[]): object[] => names.map((name) => ({ value: name, label: name }));
  const { fields } = form.view;
  return {
    ...form.view,
    limits,
    hasNotes: [fields.notes, fields.endNotes].some((field) => field?.value),
    options: {
      ratings: named(RATINGS),
      warnings: named(WARNINGS),
      categories: named(CATEGORIES),
      languages: languages.map(({ code, name }) => ({ value: code, label: name })),
      commenting: [
        { value: 'enable_all', label: t('Members and guests') },
        { value: 'disable_anon', label: t('Members only') },
        { value: 'disable_all', label: t('Nobody') },
      ],
    },
  };
}
