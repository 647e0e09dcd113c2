import { limits, type WorkDetails } from '#archive/posting';
import { bylineOf, type OpenWork } from '#archive/works';
import { t } from '#platform/i18n';
import type { Option } from '../forms/fields.js';
import type { FieldView } from '../forms/form.js';
import { type Page, page } from '../http/index.js';
import { paths } from '../paths.js';
import type { Choices } from './link-choices.js';
import { previewOf } from './preview.view.js';
import { commentingOptions, optionalTagOptions, tagOptions } from './tag-fields.js';
import type { WorkForm } from './work.form.js';

export function newWorkPage(form: WorkForm, choices: Choices): Page {
  return page(
    'posting/work-form',
    {
      ...formView(form, choices),
      title: t('Post a new work'),
      mainClass: 'works-new',
      action: '/works',
      withText: true,
      isDraft: true,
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

export function editWorkPage(
  work: OpenWork,
  form: WorkForm,
  choices: Choices,
  { withText, preview, conflict }: EditState,
): Page {
  return page(
    'posting/work-form',
    {
      ...formView(form, choices),
      title: t('Edit work'),
      mainClass: 'works-edit',
      action: paths.work(work),
      cancelPath: paths.work(work),
      method: 'put',
      leavePath:
        new Set(bylineOf(work, 'creator').creators.map(({ userId }) => userId)).size > 1 && paths.leaveWork(work),
      orphanPath: !work.draft && paths.orphan('work', work),
      deletePath: paths.deleteWork(work),
      withText,
      managePath: paths.manageChapters(work),
      isDraft: work.draft,
      preview: preview && previewOf(preview, preview.language),
      conflict: conflict && { fields: conflict },
    },
    conflict ? 409 : form.status,
  );
}

function formView(form: WorkForm, choices: Choices): object {
  const { view } = form;
  const inUse = (...names: (keyof WorkForm['values'])[]): boolean =>
    names.some((name) => String(form.values[name]) !== '' || view.fields[name]?.problem);
  // One that has been lost meanwhile stays ticked, or the work would be posted outside its collection unawares.
  const withLost = (options: Option[], ticked: string[]): Option[] => [
    ...options,
    ...ticked
      .filter((id) => !options.some(({ value }) => value === id))
      .map((value) => ({ value, label: t('One that is no longer yours to fill') })),
  ];
  const [assignments, claims] = [
    withLost(choices.assignments, form.values.assignmentIds),
    withLost(choices.claims, form.values.claimIds),
  ];
  return {
    ...view,
    ...choices,
    assignments,
    claims,
    answered: [
      ...choices.assignments.filter(({ value }) => form.values.assignmentIds.includes(value)),
      ...choices.claims.filter(({ value }) => form.values.claimIds.includes(value)),
    ],
    limits,
    hasNotes: inUse('notes', 'endNotes'),
    shown: {
      creators: inUse('coCreators') || choices.invited.length > 0,
      series: inUse('seriesId', 'seriesTitle') || choices.inSeries.length > 0,
      gift: inUse('recipients'),
      collections: inUse('collections') || assignments.length + claims.length > 0,
      citation: inUse('citedUrl', 'citedTitle', 'citedAuthor') || choices.cited.length > 0,
    },
    options: { ...tagOptions(), commenting: commentingOptions() },
    citedLanguages: optionalTagOptions(t('Not chosen')).languages,
  };
}
