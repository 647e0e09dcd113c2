import { z } from 'zod';
import { t } from '#platform/i18n';
import { refuse } from '#platform/rules';
import { QUERY_LIMITS, searchTermsOf } from '#text';
import type { Query } from './indexes/analysis.js';

// People's text reaches the search server only as phrases and single words to match, never as its query syntax.

export const NOTHING: Query = { match_none: {} };

export function allOf(parts: Query[]): Query {
  return { bool: { must: parts } };
}

export function anyOf(parts: Query[]): Query {
  return parts.length > 0 ? { bool: { should: parts, minimum_should_match: 1 } } : NOTHING;
}

/** A field may have a weight, as in `title^7`. */
export function phraseIn(fields: string[], text: string): Query {
  return { multi_match: { query: text, type: 'phrase', fields } };
}

/** `pattern` is one folded word, in which only `*` and `?` mean anything. */
export function patternIn(fields: string[], pattern: string): Query {
  return anyOf(
    fields.map((weighted) => {
      const [field, weight = 1] = weighted.split('^');
      return { wildcard: { [field!]: { value: pattern, boost: Number(weight) } } };
    }),
  );
}

export function tooMuchText(): string {
  const { clauses: words, length } = QUERY_LIMITS;
  return t('A search can have up to {words} words and {length, number} characters.', { words, length });
}

/** A box in which every word must match, and `-word` must not. Blank gives null. */
export function wordsIn(fields: string[]): z.ZodType<Query | null, string> {
  return z.string().transform((typed, context) => {
    if (typed.length > QUERY_LIMITS.length) return refuse(context, tooMuchText());
    const terms = searchTermsOf(typed.normalize('NFC'));
    if (terms.length > QUERY_LIMITS.clauses) return refuse(context, tooMuchText());
    if (terms.length === 0) return typed.trim() ? NOTHING : null;

    const phrases = (excluded: boolean): Query[] =>
      terms.filter((term) => term.excluded === excluded).map(({ text }) => phraseIn(fields, text));
    return { bool: { must: phrases(false), must_not: phrases(true) } };
  });
}

/** One of `values` in any letter case, or null if blank. */
export function choiceOf<Value extends string>(values: readonly Value[]): z.ZodType<Value | null, string> {
  return z.string().transform((typed, context) => {
    if (!typed.trim()) return null;
    return (
      values.find((value) => value === typed.trim().toLowerCase()) ??
      refuse(context, t('Choose from: {names}.', { names: values.join(', ') }))
    );
  });
}
