import { z } from 'zod';
import { t } from '#platform/i18n';
import { refuse } from '#platform/rules';
import { characterCount, singleLine } from '#text';

export const MAX_TAG_LENGTH = 150;
const MAX_LIST_LENGTH = 50_000;
const SEPARATOR = /[,，、\r\n]/;
const FORBIDDEN = /[*<>^{}=\\%`]/;
const LEADING_ARTICLE = /^(?:a|an|the|la|le|les|l['’]|un|une|des|die|das|il|el|las|los|der|den) /i;
const VISIBLE = /[^\s\p{Default_Ignorable_Code_Point}\p{Cf}]/u;

/** Two names are one tag when they differ only in case or in how an accent is encoded. */
export function keyOf(name: string): string {
  return name.normalize('NFD').toLowerCase().replaceAll('ς', 'σ').normalize('NFC');
}

export function sortNameOf(name: string): string {
  return name.replace(LEADING_ARTICLE, '');
}

/** The names in a list as typed. Blanks and repeats are dropped. */
export function namesIn(typed: string): string[] {
  const names = new Map<string, string>();
  for (const piece of typed.split(SEPARATOR)) {
    const name = singleLine(piece).normalize('NFC');
    if (VISIBLE.test(name) && !names.has(keyOf(name))) names.set(keyOf(name), name);
  }
  return [...names.values()];
}

/** A field of names, each fit to be a tag's. */
export const tagList = z
  .string()
  .max(MAX_LIST_LENGTH, { error: () => t('That is far too long for a list of tags.') })
  .default('')
  .transform((typed, context) => {
    const names = namesIn(typed);
    const problem = names.map(problemWith).find(Boolean);
    return problem ? refuse(context, problem) : names;
  });

/** A field for one name, which may be blank. */
export const tagName = tagList.transform(([name = '', ...more], context) =>
  more.length > 0 ? refuse(context, t('Give one name. A tag cannot contain a comma.')) : name,
);

function problemWith(name: string): string | null {
  if (characterCount(name) > MAX_TAG_LENGTH) {
    const start = name.slice(0, 30).toWellFormed();
    return t('The tag that begins “{start}” is over {max} characters long. Put commas between tags.', {
      start,
      max: MAX_TAG_LENGTH,
    });
  }
  const [character] = FORBIDDEN.exec(name) ?? [];
  return character ? t('The tag “{name}” contains {character}, which a tag cannot.', { name, character }) : null;
}
