import { z } from 'zod';
import { languageCode, t } from '#platform/i18n';
import { refuse } from '#platform/rules';
import {
  MalformedQuery,
  type NumberRange,
  type Period,
  QUERY_LIMITS,
  type QueryNode,
  type TextField,
  parseQuery,
} from '#text';
import type { Query } from '../indexes/analysis.js';
import { NOTHING, allOf, anyOf, patternIn, phraseIn, tooMuchText } from '../text-queries.js';

/** The index's fields for each that a query can name, where they have other names, and for a word that names none. */
export type FieldNames = { any: string[] } & Partial<Record<TextField, string[]>>;

const WORK_FIELDS: FieldNames = {
  any: ['title^7', 'creators^5', 'summary', 'notes', 'endNotes', 'seriesTitles', 'tags'],
};
const EXCERPT_LENGTH = 20;

export const queryBox = z.string().transform((typed, context) => {
  const query = typed.normalize('NFC');
  try {
    return parseQuery(query);
  } catch (error) {
    if (!(error instanceof MalformedQuery)) throw error;
    return refuse(context, explain(error, query));
  }
});

export function queryFor(node: QueryNode, names = WORK_FIELDS): Query {
  const nested = (part: QueryNode): Query => queryFor(part, names);
  const fieldsFor = (field: TextField | undefined): string[] => (field ? (names[field] ?? [field]) : names.any);
  switch (node.kind) {
    case 'all':
      return allOf(node.parts.map(nested));
    case 'any':
      return anyOf(node.parts.map(nested));
    case 'not':
      return { bool: { must_not: nested(node.part) } };
    case 'phrase':
      return phraseIn(fieldsFor(node.field), node.text);
    case 'pattern':
      return patternIn(fieldsFor(node.field), node.text);
    case 'flag':
      return unscored({ term: { [node.field]: node.value } });
    case 'range':
      return unscored(within(node.field, node.range));
    case 'tag':
      return unscored({ term: { filterIds: node.id } });
    case 'language': {
      const language = languageCode(node.text);
      return language ? unscored({ term: { language } }) : NOTHING;
    }
  }
}

export function within(field: string, { from, to }: NumberRange): Query {
  return { range: { [field]: { gte: from, lte: to } } };
}

export function during(field: string, { from, before }: Period): Query {
  return { range: { [field]: { gte: from?.getTime(), lt: before?.getTime(), format: 'epoch_millis' } } };
}

function unscored(filter: Query): Query {
  return { bool: { filter } };
}

function explain({ fault, position }: MalformedQuery, query: string): string {
  if (fault === 'too long' || fault === 'too many clauses') return tooMuchText();
  const causes = {
    'too deep': () => t('Brackets can be nested up to {depth} deep.', QUERY_LIMITS),
    'too many wildcards': () =>
      t('A search can have up to {wildcards} words with wildcards, and only a few in each.', QUERY_LIMITS),
    'early wildcard': () =>
      t(
        'A wildcard needs {lettersBeforeWildcard} letters before it. To search for the sign itself, put the word in quotes.',
        QUERY_LIMITS,
      ),
    'unclosed quote': () => t('This quotation mark is never closed.'),
    'unclosed bracket': () => t('This bracket is never closed.'),
    'unopened bracket': () => t('This bracket was never opened.'),
    'nothing before': () => t('This needs something to search for before it.'),
    'nothing after': () => t('This needs something to search for after it.'),
    'not a flag': () => t('This needs true or false after its colon.'),
    'not a number': () => t('This needs a number, or a range such as >100, 100-500 or [100 TO 500].'),
  };
  const rest = Array.from(query.slice(position));
  return t('At character {place}, “{excerpt}”: {cause}', {
    place: Array.from(query.slice(0, position)).length + 1,
    excerpt: rest.slice(0, EXCERPT_LENGTH).join('') + (rest.length > EXCERPT_LENGTH ? '…' : ''),
    cause: causes[fault](),
  });
}
