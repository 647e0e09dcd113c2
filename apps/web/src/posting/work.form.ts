import { type Gift, recipientName } from '#archive/gifts';
import type { WorkInput } from '#archive/posting';
import { NOT_RATED, type TagType } from '#archive/tags';
import type { Member } from '#archive/users';
import { bylineOf, type CollectionRef, type ReadableChapter } from '#archive/works';
import { listFrom } from '#platform/database';
import { currentLanguage, languageCode, t } from '#platform/i18n';
import { asTyped } from '#text';
import { checkbox, choices, date, dateParts, text } from '../forms/fields.js';
import { FormDefinition, type FormOf } from '../forms/form.js';
import { coCreatorFields } from './co-creators.form.js';
import type { EditableWork } from './editable-works.js';
import { TAG_FIELDS } from './tag-fields.js';

export const CONTENT_FIELD = 'work[chapter_attributes][content]';

export const CHAPTER_ID_FIELD = 'work[chapter_attributes][id]';

const CITED = 'work[parent_work_relationships_attributes][0]';

export const workForm = new FormDefinition({
  title: text('work[title]', () => t('Title')),
  pseudIds: choices('work[author_attributes][ids][]', () => t('Post as')),
  summary: text('work[summary]', () => t('Summary')),
  ...TAG_FIELDS,
  expectedChapters: text('work[wip_length]', () => t('Chapters planned')),
  chapterTitle: text('work[chapter_attributes][title]', () => t('Title of the first chapter')),
  content: text(CONTENT_FIELD, () => t('Work text')),
  notes: text('work[notes]', () => t('Notes at the beginning')),
  endNotes: text('work[endnotes]', () => t('Notes at the end')),
  restricted: checkbox('work[restricted]', () => t('Show this work to members only')),
  commenting: text('work[comment_permissions]', () => t('Who may comment')),
  commentsModerated: checkbox('work[moderated_commenting_enabled]', () => t('Let me approve each comment first')),
  backdated: checkbox('work[backdate]', () => t('Show an earlier publication date')),
  publishedOn: date('work[chapter_attributes][published_at]', () => t('Publication date')),
  ...coCreatorFields('work'),
  seriesId: text('work[series_attributes][id]', () => t('Add it to one of your series')),
  seriesTitle: text('work[series_attributes][title]', () => t('Start a new series called')),
  leftSeries: choices('work[series_attributes][removed_ids][]', () => t('Its series')),
  recipients: text('work[recipients]', () => t('Give this work to')),
  collections: text('work[collection_names]', () => t('Add it to these collections')),
  assignmentIds: choices('work[challenge_assignment_ids][]', () => t('It fulfils these assignments')),
  claimIds: choices('work[challenge_claim_ids][]', () => t('It fills these prompts')),
  citedUrl: text(`${CITED}[url]`, () => t('Address of that work')),
  citedTitle: text(`${CITED}[title]`, () => t('Its title')),
  citedAuthor: text(`${CITED}[author]`, () => t('Its author')),
  citedLanguage: text(`${CITED}[language_id]`, () => t('Its language')),
  isTranslation: checkbox(`${CITED}[translation]`, () => t('Mine is a translation of it')),
  uncited: choices('work[removed_citation_ids][]', () => t('Works that it cites')),
  skinId: text('work[work_skin_id]', () => t('Work skin')),
  workEdits: text('work[lock_version]'),
  chapterId: text(CHAPTER_ID_FIELD),
  chapterEdits: text('work[chapter_attributes][lock_version]'),
});

export type WorkForm = FormOf<typeof workForm>;
type Values = Partial<WorkForm['values']>;

export function newWorkValues(): Values {
  return {
    rating: NOT_RATED,
    language: languageCode(currentLanguage()) ?? 'en',
    expectedChapters: '1',
    commenting: 'disable_anon',
  };
}

export function savedWorkValues(member: Member, work: EditableWork['work'], first: ReadableChapter): Values {
  const names = (type: TagType): string[] => work.tags.filter((tag) => tag.type === type).map((tag) => tag.name);
  const { title, language, restricted, commenting, commentsModerated, backdated } = work;
  return {
    title,
    summary: asTyped(work.summary),
    notes: asTyped(work.notes),
    endNotes: asTyped(work.endNotes),
    language,
    restricted,
    commenting,
    commentsModerated,
    backdated,
    rating: names('rating')[0],
    warnings: names('warning'),
    categories: names('category'),
    fandoms: names('fandom').join(', '),
    relationships: names('relationship').join(', '),
    characters: names('character').join(', '),
    freeforms: names('freeform').join(', '),
    expectedChapters: String(work.expectedChapters ?? '?'),
    publishedOn: dateParts(backdated ? work.publishedAt : null),
    chapterTitle: first.title,
    content: asTyped(first.content),
    pseudIds: bylineOf(work, 'creator')
      .creators.filter(({ userId }) => userId === member.id)
      .map(({ pseudId }) => String(pseudId)),
    recipients: listFrom<Gift>(work.gifts).map(recipientName).join(', '),
    collections: listFrom<CollectionRef>(work.chosenCollections)
      .map(({ name }) => name)
      .join(', '),
    assignmentIds: listFrom<number>(work.assignmentIds).map(String),
    claimIds: listFrom<number>(work.claimIds).map(String),
    skinId: work.skin === null ? '' : String(work.skinId),
    workEdits: String(work.edits),
    chapterId: String(first.id),
    chapterEdits: String(first.edits),
  };
}

export function workInputFrom({ values }: WorkForm, withText = true): WorkInput {
  return { ...values, content: withText ? values.content : null };
}
