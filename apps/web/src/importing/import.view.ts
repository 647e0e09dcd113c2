import {
  MAX_FILES,
  MAX_FILE_BYTES,
  MAX_URLS,
  MAX_URLS_IN_BULK,
  type Refused,
  type StagedWork,
} from '#archive/importing';
import { t } from '#platform/i18n';
import { type Option, checkbox, choices, text } from '../forms/fields.js';
import { FormDefinition, type FormOf } from '../forms/form.js';
import { type Page, page } from '../http/index.js';
import { MAX_UPLOAD_BYTES } from '../http/request-body.js';
import { paths } from '../paths.js';
import { TAG_FIELDS, optionalTagOptions } from '../posting/tag-fields.js';

export const uploadForm = new FormDefinition({
  files: text('files[]', () => t('Files')),
  urls: text('urls', () => t('Addresses')),
  asChapters: checkbox('as_chapters', () => t('These are the chapters of one work')),
});

export const confirmationForm = new FormDefinition({
  workIds: choices('work_ids[]', () => t('Works to import')),
  pseudIds: choices('work[author_attributes][ids][]', () => t('Post as')),
  restricted: checkbox('work[restricted]', () => t('Show them to members only')),
  notify: checkbox('notify', () => t('Notify people when they are posted, as for a new work')),
  ...TAG_FIELDS,
  override: checkbox('override_tags', () => t('Use these tags in place of the files’ own, too')),
});
export type ConfirmationForm = FormOf<typeof confirmationForm>;

export function uploadPage(form: FormOf<typeof uploadForm>, waiting: number, managesImports = false): Page {
  const limits = {
    files: MAX_FILES,
    each: MAX_FILE_BYTES / 1e6,
    all: MAX_UPLOAD_BYTES / 1e6,
    urls: MAX_URLS,
    urlsInBulk: MAX_URLS_IN_BULK,
  };
  return page(
    'importing/upload',
    { ...form.view, title: t('Import works'), mainClass: 'works-import', limits, waiting, managesImports },
    form.status,
  );
}

export function previewPage(staged: StagedWork[], form: ConfirmationForm, pseuds: Option[], refused: Refused[]): Page {
  const view = {
    title: t('Check the import'),
    mainClass: 'works-import_preview',
    works: staged.map((work) => ({ ...stagedView(work), isTicked: form.values.workIds.includes(String(work.id)) })),
    isOnly: staged.length === 1,
    asksForTags: form.status !== 200 || staged.some(({ input }) => !input.fandoms),
    options: optionalTagOptions(t('Not chosen')),
    pseuds,
    refused,
  };
  return page('importing/preview', { ...view, ...form.view }, refused.length > 0 ? 422 : form.status);
}

function stagedView({ id, fileName, input, chapters, series, notices, source }: StagedWork): object {
  const words = chapters.reduce((sum, chapter) => sum + chapter.words, 0);
  const size = t(
    '{chapters, plural, one {# chapter} other {# chapters}}, {words, plural, one {# word} other {# words}}',
    { chapters: chapters.length, words },
  );
  const parts = series.map(({ part, title }) => `${t('Part {part} of', { part: String(part) })} ${title}`);
  const { fandoms, rating, warnings, categories, relationships, characters, freeforms } = input;
  return {
    id,
    title: input.title,
    // An archive's download names its work.
    asksForTitle: !source || source.isFetched,
    facts: [size, ...parts, fileName].join(' · '),
    tags: [fandoms, rating, warnings, categories, relationships, characters, freeforms]
      .flat()
      .filter(Boolean)
      .join(', '),
    notices,
    chapters: chapters.map((chapter, index) => ({
      words: chapter.words,
      title: chapter.title || t('Chapter {number}', { number: String(index + 1) }),
      path: paths.stagedChapter(chapter),
    })),
  };
}
