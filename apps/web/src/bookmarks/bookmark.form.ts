import {
  type ExternalWork,
  type Item,
  type ListedBookmark,
  MAX_BOOKMARK_NOTES_LENGTH,
  type OwnBookmark,
} from '#archive/bookmarks';
import { CATEGORIES, RATINGS, type TagType } from '#archive/tags';
import type { PseudChoice } from '#archive/users';
import { listFrom } from '#platform/database';
import { languages, t } from '#platform/i18n';
import { asTyped } from '#text';
import { pseudOptions } from '../comments/comment.form.js';
import { type Option, checkbox, choices, text } from '../forms/fields.js';
import { FormDefinition, type FormOf } from '../forms/form.js';
import { paths } from '../paths.js';

const FIELDS = {
  pseudId: text('bookmark[pseud_id]', () => t('Bookmark as')),
  notes: text('bookmark[bookmarker_notes]', () => t('Your notes')),
  tags: text('bookmark[tag_string]', () => t('Your tags')),
  collections: text('bookmark[collection_names]', () => t('Add it to these collections')),
  isPrivate: checkbox('bookmark[private]', () => t('Private: only I can see it')),
  isRec: checkbox('bookmark[rec]', () => t('Rec: I recommend it')),
};

export const bookmarkForm = new FormDefinition(FIELDS);

export const externalForm = new FormDefinition({
  url: text('external_work[url]', () => t('Web address')),
  title: text('external_work[title]', () => t('Title')),
  author: text('external_work[author]', () => t('Creator')),
  fandoms: text('external_work[fandom_string]', () => t('Fandoms')),
  summary: text('external_work[summary]', () => t('Its summary')),
  language: text('external_work[language_id]', () => t('Language')),
  rating: text('external_work[rating_string]', () => t('Rating')),
  categories: choices('external_work[category_strings][]', () => t('Categories')),
  relationships: text('external_work[relationship_string]', () => t('Relationships')),
  characters: text('external_work[character_string]', () => t('Characters')),
  ...FIELDS,
});

export type BookmarkForm = FormOf<typeof bookmarkForm> | FormOf<typeof externalForm>;

/** For bookmarks/form.hbs. With `id`, it edits that bookmark. */
export function bookmarkFormView(
  form: BookmarkForm,
  target: Item | { id: number } | null,
  pseuds: PseudChoice[],
): object {
  const isSaved = target !== null && !('type' in target);
  const named = (names: string[]): Option[] => names.map((name) => ({ value: name, label: name }));
  return {
    ...form.view,
    action: isSaved ? paths.bookmark(target) : target ? paths.bookmarksOf(target) : '/external_works',
    method: isSaved && 'put',
    deletePath: isSaved && paths.bookmark(target, 'confirm_delete'),
    pseuds: pseudOptions(pseuds),
    defaultPseudId: pseuds[0]?.id,
    maxLength: MAX_BOOKMARK_NOTES_LENGTH,
    options: 'url' in form.values && {
      ratings: named(RATINGS),
      categories: named(CATEGORIES),
      languages: [
        { value: '', label: t('Not given') },
        ...languages.map(({ code, name }) => ({ value: code, label: name })),
      ],
    },
  };
}

/** The form on a work's page, from an `ownBookmarkOf` column. */
export function ownBookmarkView(item: Item, column: string | null | undefined, pseuds: PseudChoice[]): object {
  const own = JSON.parse(column ?? 'null') as OwnBookmark | null;
  const form = bookmarkForm.with(
    own ? bookmarkValues({ ...own, tags: listFrom(own.tags), collections: listFrom(own.collections) }) : {},
  );
  return bookmarkFormView(form, own ? { id: own.id } : item, pseuds);
}

export function bookmarkValues(
  saved: Pick<ListedBookmark, 'pseudId' | 'notes' | 'tags' | 'collections'> &
    Record<'isPrivate' | 'isRec', boolean | number>,
): FormOf<typeof bookmarkForm>['values'] {
  return {
    pseudId: String(saved.pseudId),
    notes: asTyped(saved.notes),
    tags: saved.tags.map(({ name }) => name).join(', '),
    collections: saved.collections.map(({ name }) => name).join(', '),
    isPrivate: Boolean(saved.isPrivate),
    isRec: Boolean(saved.isRec),
  };
}

export function externalValues({
  url,
  title,
  author,
  summary,
  language,
  tags,
}: ExternalWork): Partial<FormOf<typeof externalForm>['values']> {
  const names = (type: TagType): string[] => tags.filter((tag) => tag.type === type).map(({ name }) => name);
  return {
    url,
    title,
    author,
    language,
    summary: asTyped(summary),
    rating: names('rating').join(),
    categories: names('category'),
    fandoms: names('fandom').join(', '),
    relationships: names('relationship').join(', '),
    characters: names('character').join(', '),
  };
}
