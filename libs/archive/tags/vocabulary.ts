import { t } from '#platform/i18n';
import type { TagName, TagRef } from './tag.entity.js';

/** The fixed tags. Other people's programs depend on these exact words. */

export const NOT_RATED = 'Not Rated';
export const RATINGS = [NOT_RATED, 'General Audiences', 'Teen And Up Audiences', 'Mature', 'Explicit'];

export const WARNINGS_WITHHELD = 'Choose Not To Use Archive Warnings';
export const WARNINGS = [
  'No Archive Warnings Apply',
  WARNINGS_WITHHELD,
  'Graphic Depictions Of Violence',
  'Major Character Death',
  'Rape/Non-Con',
  'Underage Sex',
];

export const CATEGORIES = ['Gen', 'F/F', 'F/M', 'M/M', 'Multi', 'Other'];

export const NO_FANDOM = 'No Fandom';
export const NO_FANDOM_ID = 1;
export const UNCATEGORIZED = { id: 2, name: 'Uncategorized Fandoms' };
export const NO_MEDIA_ID = 3;
export const RESERVED_IDS = [NO_FANDOM_ID, UNCATEGORIZED.id, NO_MEDIA_ID];

/** The same on every site, since saved searches from other archives carry these ids. */
export const FIXED_TAGS = [
  ...withIds('rating', RATINGS, [9, 10, 11, 12, 13]),
  ...withIds('warning', WARNINGS, [16, 14, 17, 18, 19, 20]),
  ...withIds('category', CATEGORIES, [21, 116, 22, 23, 2246, 24]),
];

function withIds(type: TagRef['type'], names: string[], ids: number[]): TagRef[] {
  return names.map((name, index) => ({ id: ids[index]!, type, name }));
}

export function isAdultRating(tag: TagName): boolean {
  return tag.type === 'rating' && [NOT_RATED, 'Mature', 'Explicit'].includes(tag.name);
}

export function displayName({ name }: Pick<TagName, 'name'>): string {
  return name === WARNINGS_WITHHELD ? 'Creator Chose Not To Use Archive Warnings' : name;
}

export const TRANSLATED_TAGS = new Set([
  ...FIXED_TAGS.map(displayName),
  WARNINGS_WITHHELD,
  NO_FANDOM,
  UNCATEGORIZED.name,
]);

/** For a reader's eyes, in their language. Programs, files and search get `displayName`. */
export function tagLabel(tag: Pick<TagName, 'name'>): string {
  const name = displayName(tag);
  return TRANSLATED_TAGS.has(name) ? t(name) : name;
}
