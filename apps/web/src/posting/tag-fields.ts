import { CATEGORIES, RATINGS, WARNINGS } from '#archive/tags';
import { languages, t } from '#platform/i18n';
import { type Option, choices, text } from '../forms/fields.js';

/** The forms for one work, for many and for imports share these. */
export const TAG_FIELDS = {
  language: text('work[language_id]', () => t('Language')),
  rating: text('work[rating_string]', () => t('Rating')),
  warnings: choices('work[archive_warning_strings][]', () => t('Archive Warnings')),
  fandoms: text('work[fandom_string]', () => t('Fandoms')),
  categories: choices('work[category_strings][]', () => t('Categories')),
  relationships: text('work[relationship_string]', () => t('Relationships')),
  characters: text('work[character_string]', () => t('Characters')),
  freeforms: text('work[freeform_string]', () => t('Additional Tags')),
};

type TagOptions = Record<'ratings' | 'warnings' | 'categories' | 'languages', Option[]>;

export function tagOptions(): TagOptions {
  const named = (names: string[]): Option[] => names.map((name) => ({ value: name, label: t(name) }));
  return {
    ratings: named(RATINGS),
    warnings: named(WARNINGS),
    categories: named(CATEGORIES),
    languages: languages.map(({ code, name }) => ({ value: code, label: name })),
  };
}

/** For posting/optional-tag-fields.hbs. `blank` says what choosing nothing does. */
export function optionalTagOptions(blank: string): TagOptions {
  const options = tagOptions();
  const none = { value: '', label: blank };
  return { ...options, ratings: [none, ...options.ratings], languages: [none, ...options.languages] };
}

export function commentingOptions(): Option[] {
  return [
    { value: 'enable_all', label: t('Members and guests') },
    { value: 'disable_anon', label: t('Members only') },
    { value: 'disable_all', label: t('Nobody') },
  ];
}
