import { type ChapterDetails, type ChapterInput, limits } from '#archive/posting';
import { type OpenWork, type ReadableChapter, bylineOf } from '#archive/works';
import { t } from '#platform/i18n';
import { asTyped } from '#text';
import { type Option, choices, date, dateParts, text } from '../forms/fields.js';
import { type FieldView, FormDefinition, type FormOf } from '../forms/form.js';
import { type Page, page } from '../http/index.js';
import { paths } from '../paths.js';
import { coCreatorFields } from './co-creators.form.js';
import type { EditableWork } from './editable-works.js';
import { previewOf } from './preview.view.js';

const CREATORS_FIELD = 'chapter[author_attributes][ids][]';

export const chapterForm = new FormDefinition({
  title: text('chapter[title]', () => t('Chapter title')),
  position: text('chapter[position]', () => t('Chapter number')),
  expectedChapters: text('chapter[wip_length]', () => t('Chapters planned')),
  content: text('chapter[content]', () => t('Chapter text')),
  summary: text('chapter[summary]', () => t('Chapter summary')),
  notes: text('chapter[notes]', () => t('Notes at the beginning')),
  endNotes: text('chapter[endnotes]', () => t('Notes at the end')),
  publishedOn: date('chapter[published_at]', () => t('Publication date')),
  pseudIds: choices(CREATORS_FIELD, () => t('This chapter is by')),
  coCreators: coCreatorFields('chapter').coCreators,
  edits: text('chapter[lock_version]'),
  /** What the two numbers were when the form was opened, so that one left alone does not undo another's change. */
  shownPosition: text('chapter[shown_position]'),
  shownExpectedChapters: text('chapter[shown_wip_length]'),
});

export type ChapterForm = FormOf<typeof chapterForm>;
type Values = Partial<ChapterForm['values']>;

/** A work that is already full is offered room for one more. */
export function newChapterValues({ work, index }: EditableWork): Values {
  const position = String(index.length + 1);
  const expectedChapters =
    work.expectedChapters === null ? '?' : String(Math.max(work.expectedChapters, index.length + 1));
  return { position, shownPosition: position, expectedChapters, pseudIds: creatorsOf(work) };
}

export function savedChapterValues({ work }: EditableWork, chapter: ReadableChapter): Values {
  const position = String(chapter.number);
  const expectedChapters = String(work.expectedChapters ?? '?');
  return {
    title: chapter.title,
    content: asTyped(chapter.content),
    summary: asTyped(chapter.summary),
    notes: asTyped(chapter.notes),
    endNotes: asTyped(chapter.endNotes),
    position,
    shownPosition: position,
    expectedChapters,
    shownExpectedChapters: expectedChapters,
    publishedOn: dateParts(chapter.publishedAt),
    pseudIds: chapter.pseudIds.length > 0 ? chapter.pseudIds.map(String) : creatorsOf(work),
    edits: String(chapter.edits),
  };
}

function creatorsOf(work: OpenWork): string[] {
  return bylineOf(work, 'creator').creators.map(({ pseudId }) => String(pseudId));
}

export function creatorsFrom(
  { values }: ChapterForm,
  sent: URLSearchParams,
): { pseudIds?: string[]; coCreators: string } {
  return { pseudIds: sent.has(CREATORS_FIELD) ? values.pseudIds : undefined, coCreators: values.coCreators };
}

export function chapterInputFrom({ values }: ChapterForm): ChapterInput {
  return {
    ...values,
    position: values.position === values.shownPosition ? '' : values.position,
    expectedChapters:
      values.shownExpectedChapters && values.expectedChapters === values.shownExpectedChapters
        ? undefined
        : values.expectedChapters,
  };
}

export interface ChapterFormState {
  /** Left out for a new chapter. */
  chapter?: ReadableChapter;
  preview?: ChapterDetails;
  conflict?: FieldView[];
}

export function chapterFormPage(
  { work, index }: EditableWork,
  form: ChapterForm,
  creators: Option[],
  { chapter, preview, conflict }: ChapterFormState = {},
): Page {
  const { summary, notes, endNotes } = form.values;
  return page(
    'posting/chapter-form',
    {
      ...form.view,
      title: chapter ? t('Edit chapter {number}', { number: String(chapter.number) }) : t('Add a chapter'),
      mainClass: chapter ? 'chapters-edit' : 'chapters-new',
      workTitle: work.title,
      workPath: paths.work(work),
      action: chapter ? paths.chapter(work, chapter) : paths.chapters(work),
      cancelPath: chapter ? paths.chapter(work, chapter) : paths.work(work),
      deletePath: chapter && paths.deleteChapter(work, chapter),
      method: chapter && 'put',
      isDraft: chapter?.draft ?? true,
      draftsPath: !chapter && !work.draft && index.some(({ draft }) => draft) && paths.manageChapters(work),
      postsWork: work.draft,
      hasNotes: Boolean(summary || notes || endNotes),
      creators,
      hasCoCreators: Boolean(form.values.coCreators),
      revisionsPath: chapter && paths.revisions(work, chapter),
      limits,
      preview: preview && previewOf(preview, work.language),
      conflict: conflict && { fields: conflict },
    },
    conflict ? 409 : form.status,
  );
}
