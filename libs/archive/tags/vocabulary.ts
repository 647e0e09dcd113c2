import type { TagName } from './tag.entity.js';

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

export function isAdultRating(tag: TagName): boolean {
  return tag.type === 'rating' && [NOT_RATED, 'Mature', 'Explicit'].includes(tag.name);
}

export function displayName({ name }: Pick<TagName, 'name'>): string {
  return name === WARNINGS_WITHHELD ? 'Creator Chose Not To Use Archive Warnings' : name;
}
