import { z } from 'zod';
import { t } from '#platform/i18n';
import { refuse } from '#platform/rules';
import type { TagName } from './tag.entity.js';
import { displayName } from './vocabulary.js';

/** A field for one of the fixed tags, by either of its names and in any letter case. */
export function oneOf(names: string[]): z.ZodType<string, string> {
  return z.string().transform((typed, context) => {
    const wanted = typed.trim().toLowerCase();
    const match = names.find((name) =>
      [name, displayName({ name })].some((spelling) => spelling.toLowerCase() === wanted),
    );
    return match ?? refuse(context, t('Choose from: {names}.', { names: names.join(', ') }));
  });
}

export function named(type: TagName['type'], names: string[]): TagName[] {
  return [...new Set(names)].map((name) => ({ type, name }));
}
