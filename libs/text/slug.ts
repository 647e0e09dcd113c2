import { folded } from './query/folding.js';

const MAX_SLUG_LENGTH = 60;

/** A title as a part of an address: `How do I post?` gives `how-do-i-post`. It is blank if there is no Latin letter or digit. */
export function slugOf(title: string): string {
  const words =
    folded(title)
      .replaceAll("'", '')
      .match(/[a-z\d]+/g) ?? [];
  return words.join('-').slice(0, MAX_SLUG_LENGTH).replace(/-$/, '');
}
