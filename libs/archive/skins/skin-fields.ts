import { z } from 'zod';
import { t } from '#platform/i18n';
import { Invalid, textLine, validate } from '#platform/rules';
import { BadCss, type CssFault, type SkinKind, cleanCss } from '#text/css';
import type { Skin } from './skin.entity.js';

export const MAX_SKIN_LENGTH = 200_000;

const schema = z.object({
  title: textLine(255).refine(Boolean, { error: () => t('Give the skin a title.') }),
  source: z
    .string()
    .transform((typed) =>
      typed
        .toWellFormed()
        .replace(/\r\n?/g, '\n')
        .replace(/[^\P{Cc}\t\n]|\ufeff/gu, '')
        .replaceAll('\u00a0', ' ')
        .trim(),
    )
    .refine(Boolean, { error: () => t('Write at least one rule.') })
    .refine((source) => source.length <= MAX_SKIN_LENGTH, {
      error: () => t('A skin can have at most {max, number} characters.', { max: MAX_SKIN_LENGTH }),
    }),
  offered: z.boolean().default(false),
});

export type SkinInput = z.input<typeof schema>;

const EXPLANATIONS: Record<CssFault, (excerpt: string) => string> = {
  syntax: (excerpt) => t('“{excerpt}” cannot be read. Look for a missing bracket, colon or semicolon.', { excerpt }),
  rule: (excerpt) => t('{excerpt} is not allowed in this kind of skin.', { excerpt }),
  selector: (excerpt) => t('The selector “{excerpt}” reaches what a skin may not.', { excerpt }),
  property: (excerpt) => t('The property {excerpt} is unknown, or is not allowed.', { excerpt }),
  value: (excerpt) =>
    t(
      '“{excerpt}” has a value that is not allowed. Numbers can have three digits each side of the point, and quotes must be straight.',
      { excerpt },
    ),
  'for site skins': (excerpt) =>
    t('“{excerpt}”: a work skin cannot use variables, or fix something to the screen.', { excerpt }),
  image: (excerpt) =>
    t(
      '“{excerpt}”: a picture must be a background, border, list marker or content, with a web address that ends in .jpg, .jpeg, .png or .gif.',
      { excerpt },
    ),
};

export function skinFrom(input: SkinInput, kind: SkinKind): Pick<Skin, 'title' | 'source' | 'css' | 'sharing'> {
  const { title, source, offered } = validate(schema, input);
  try {
    return { title, source, css: cleanCss(source, kind), sharing: offered && kind === 'work' ? 'offered' : 'private' };
  } catch (error) {
    if (!(error instanceof BadCss)) throw error;
    throw new Invalid({
      source: t('Line {line}: {problem}', { line: error.line, problem: EXPLANATIONS[error.fault](error.excerpt) }),
    });
  }
}
