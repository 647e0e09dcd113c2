import { rangeFrom, wholeNumberFrom } from './numbers.js';
import {
  FLAG_FIELDS,
  type Figure,
  MalformedQuery,
  type QueryNode,
  type SortOrder,
  TEXT_FIELDS,
  type TextField,
} from './query-tree.js';

type Meaning =
  | { kind: '(' | ')' | 'AND' | 'OR' | 'NOT' }
  | { kind: 'word' | 'quoted'; text: string }
  | { kind: 'field'; field: TextField }
  | { kind: 'clause'; node: QueryNode }
  | { kind: 'sort'; order: SortOrder };
export type Token = Meaning & { position: number };

type Reader = (groups: (string | undefined)[], position: number) => Meaning;

const namesIn = (fields: object): string => Object.keys(fields).join('|').replaceAll('.', '\\.');
const END = String.raw`(?=[\s()"“”„]|$)`;
const VALUE = String.raw`\s*["“”]?([^\s()"“”]*)["“”]?`;
const FIGURE = '(word|hit|kudo|comment|bookmark)s?(?:_?count)?';

/** Tried in order at each place. */
const RULES: [RegExp, Reader][] = [
  [/([()])/y, ([bracket]) => ({ kind: bracket as '(' | ')' })],
  [/["“”„]([^"“”„]*)(["“”„])?/y, readQuoted],
  [new RegExp(`(?:AND|&&)${END}`, 'y'), () => ({ kind: 'AND' })],
  [new RegExp(`OR${END}|\\|\\|`, 'y'), () => ({ kind: 'OR' })],
  [new RegExp(`NOT${END}|-(?=[\\p{L}\\p{N}\\p{Extended_Pictographic}("“”„])`, 'uy'), () => ({ kind: 'NOT' })],
  [
    /sort(?:ed)?(?:\s?by)?:\s*([<>]?)\s*(?:date\s+(?=posted\b|updated\b))?(\w+)(?:\s+(?:count|match)\b)?(?:\s+(asc|desc)(?:ending)?\b)?/iy,
    readSort,
  ],
  [
    new RegExp(
      `(?:${FIGURE}|expected_number_of_chapters)\\s*(?::\\s*|(?=[<>=]))(\\[[^\\]]*\\]?|[<>=]*\\s*[^\\s()]*)`,
      'iy',
    ),
    readRange,
  ],
  [new RegExp(`(${namesIn(FLAG_FIELDS)}):${VALUE}`, 'iy'), readFlag],
  [new RegExp(`filter_ids:${VALUE}`, 'iy'), ([id], position) => readTagId(id!, position)],
  [new RegExp(`language_id:${VALUE}`, 'iy'), ([text], position) => readLanguage(text!, position)],
  [
    new RegExp(`(${namesIn(TEXT_FIELDS)}):`, 'iy'),
    ([name]) => ({ kind: 'field', field: TEXT_FIELDS[name!.toLowerCase() as keyof typeof TEXT_FIELDS] }),
  ],
  [/((?:(?!\|\|)[^\s()"“”„])+)/y, ([text]) => ({ kind: 'word', text: text! })],
];

export function tokensOf(query: string): Token[] {
  const tokens: Token[] = [];
  for (let position = 0; position < query.length; position++) {
    for (const [pattern, read] of RULES) {
      pattern.lastIndex = position;
      const match = pattern.exec(query);
      if (!match) continue;
      tokens.push({ ...read(match.slice(1), position), position });
      position = pattern.lastIndex - 1;
      break;
    }
  }
  return tokens;
}

function readQuoted([text, closing]: (string | undefined)[], position: number): Meaning {
  if (!closing) throw new MalformedQuery('unclosed quote', position);
  return { kind: 'quoted', text: text! };
}

function readSort([sign, word, spelled]: (string | undefined)[]): Meaning {
  const direction = (spelled?.toLowerCase() ?? { '>': 'asc', '<': 'desc' }[sign!]) as SortOrder['direction'];
  return { kind: 'sort', order: { word: word!.toLowerCase(), direction } };
}

function readRange([figure, value]: (string | undefined)[], position: number): Meaning {
  // An interval is `[100 TO 500]`, and a star leaves one end open.
  const plain = value!
    .replace(/^\[\s*\*\s+to\s+(.*)]$/i, '<=$1')
    .replace(/^\[(.*)\s+to\s+\*\s*]$/i, '>=$1')
    .replace(/^\[(.*)]$/, '$1');
  const range = rangeFrom(plain);
  if (!range) throw new MalformedQuery('not a number', position);
  const field = figure ? (`${figure.toLowerCase()}s` as Figure) : 'expectedChapters';
  return { kind: 'clause', node: { kind: 'range', field, range } };
}

function readFlag([name, value]: (string | undefined)[], position: number): Meaning {
  if (!/^(?:true|false|t|f|yes|no)$/i.test(value!)) throw new MalformedQuery('not a flag', position);
  const field = FLAG_FIELDS[name!.toLowerCase() as keyof typeof FLAG_FIELDS];
  return { kind: 'clause', node: { kind: 'flag', field, value: /^[ty]/i.test(value!) } };
}

function readTagId(text: string, position: number): Meaning {
  const id = wholeNumberFrom(text);
  if (id === null) throw new MalformedQuery('not a number', position);
  return { kind: 'clause', node: { kind: 'tag', id } };
}

function readLanguage(text: string, position: number): Meaning {
  if (!text) throw new MalformedQuery('nothing after', position);
  return { kind: 'clause', node: { kind: 'language', text } };
}
