import { escapeTagName } from '#text';

/** One line of a class's `match`. */
export interface UrlRule {
  /** As it was written. */
  text: string;
  /** A regular expression over "METHOD /raw/path?query", to be matched ignoring case. nginx and JavaScript read it alike. */
  pattern: string;
}

const RULE =
  /^(?:(\*|GET|HEAD|POST|PUT|PATCH|DELETE)\s+)?(?:https?:\/\/[^/?\s]+)?(\/[^?#\p{Cc}]*)(?:\?([^#\p{Cc}]*))?(?:#.*)?$/iu;

/**
 * Reads a rule such as `GET /works?tag_id`, or gives null.
 *
 * The pattern reads the address as it was sent and divides it where the router does. Each character may be spelled in
 * any way that the router accepts, so that no spelling of a page falls into another class.
 */
export function parseRule(text: string): UrlRule | null {
  const [, method = '*', path, query = ''] = RULE.exec(text.trim()) ?? [];
  // A tag's name can hold spaces, but a space before a slash means two rules run together.
  if (!path || /\s\//.test(path + query)) return null;
  try {
    const segments = segmentsOf(path).map(segmentPattern);
    const parameters = [...new URLSearchParams(query)].map(([name, value]) => parameterPattern(name, value));
    const end = parameters.length > 0 ? `[?]${parameters.join('')}` : '(?:[?]|$)';
    return { text: text.trim(), pattern: `^${methodPattern(method.toUpperCase())} ${segments.join('')}/?${end}` };
  } catch (error) {
    if (error instanceof URIError) return null;
    throw error;
  }
}

export function matches({ pattern }: UrlRule, method: string, url: string): boolean {
  return new RegExp(pattern, 'i').test(`${method} ${url}`);
}

/** A form names its real method in its body, which nginx does not read. So a rule for one kind of write covers them all. */
function methodPattern(method: string): string {
  if (method === '*') return '[^ ]+';
  return method === 'GET' || method === 'HEAD' ? '(?:GET|HEAD)' : '(?:POST|PUT|PATCH|DELETE)';
}

/** A tag may be named as people write it, such as `Mrs. Hudson`. */
function segmentsOf(path: string): string[] {
  const segments = path.split('/').filter(Boolean).map(decodeURIComponent);
  const namesTag = segments[0]?.toLowerCase() === 'tags';
  return segments.map((segment, index) => (namesTag && index === 1 ? escapeTagName(segment) : segment));
}

function segmentPattern(text: string): string {
  if (text === '**') return '(?:/[^?]*)?';
  if (text === '*') return '/[^/?]+';
  // An id can have leading zeros.
  return /^\d+$/.test(text) ? `/${spellings('0')}*${spellings(text.replace(/^0+/, ''))}` : `/${spellings(text)}`;
}

/** A name without a value matches any value. In either, `*` stands for any text. */
function parameterPattern(name: string, value: string): string {
  const glob = (text: string, anything: string): string =>
    text
      .split('*')
      .map((part) => part.split(' ').map(spellings).join('(?:[+]|%20)'))
      .join(anything);
  const ending = value ? `=${glob(value, '[^&]*')}(?:&|$)` : '(?:[=&]|$)';
  return `(?=(?:.*&)?${glob(name, '[^=&]*')}${ending})`;
}

function spellings(text: string): string {
  return Array.from(text, (character) => {
    const encoded = [character, character.toLowerCase(), character.toUpperCase()].map((variant) =>
      Buffer.from(variant).toString('hex').replace(/../g, '%$&'),
    );
    return `(?:${[...new Set([...plainly(character), ...encoded])].join('|')})`;
  }).join('');
}

/** Punctuation is written as a code, which means the same inside nginx's quotes. */
function plainly(character: string): string[] {
  if (/[\w-]/.test(character)) return [character];
  return /[!-~]/.test(character) && !'/?%'.includes(character) ? [`\\x${character.charCodeAt(0).toString(16)}`] : [];
}
