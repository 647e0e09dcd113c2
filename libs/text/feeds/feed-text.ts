import { Parser } from 'htmlparser2';
import { DateTime } from 'luxon';
import { singleLine } from '../plain-text.js';

/** What `details` folds away is often a spoiler. */
const UNSEEN = new Set(['details', 'script', 'style', 'template', 'title', 'svg']);
const BREAKS_A_LINE = /^(?:p|br|hr|div|li|d[dt]|t[rdh]|h\d|blockquote|pre|section|article|figure|figcaption|summary)$/;
/** Far more than an excerpt and its keywords need. */
const MAX_MARKUP = 100_000;

/** The words of another site's HTML, on one line. None of its markup is kept. */
export function wordsOfHtml(html = ''): string {
  let [text, unseen] = ['', 0];
  const note = (name: string, depth: number): void => {
    if (UNSEEN.has(name)) unseen += depth;
    if (BREAKS_A_LINE.test(name)) text += ' ';
  };
  const parser = new Parser({
    onopentagname: (name) => note(name, 1),
    onattribute: (name, value) => (text += name === 'alt' && unseen === 0 ? ` ${value} ` : ''),
    onclosetag: (name) => note(name, -1),
    ontext: (part) => (text += unseen > 0 ? '' : part),
  });
  parser.end(html.slice(0, MAX_MARKUP));
  return singleLine(text);
}

/** RSS does not say whether a title is HTML. It is taken to be if it closes a tag or has an entity. */
export function wordsOfTitle(title = ''): string {
  return /<\/\w+>|<br\s*\/?>|&#?\w+;/.test(title) ? wordsOfHtml(title) : title;
}

/** At most `max` characters, cut between words where there are any. */
export function cutTo(max: number, text: string): string {
  const characters = Array.from(singleLine(text.slice(0, max * 20)));
  if (characters.length <= max) return characters.join('');
  return `${characters
    .slice(0, max - 1)
    .join('')
    .replace(/ \S{0,30}$/u, '')}…`;
}

/** A time with no zone, or with one that only its own country knows, is taken as UTC. */
export function momentFrom(written = ''): Date | null {
  const text = singleLine(written.slice(0, 100));
  const exact = DateTime.fromISO(text.replace(/^(\d{4}-\d\d-\d\d) (\S+) ?/, '$1T$2'), { zone: 'utc' });
  const hasZone = /(?:[+-]\d\d:?\d\d|\b(?:GMT|UTC?|Z|[ECMP][SD]T))(?: \(.*\))?$/i.test(text);
  const moment = exact.isValid
    ? exact.toJSDate()
    : new Date(hasZone ? text : `${text.replace(/(?<=\d) [A-Z]{3,5}$/, '')} UTC`);
  return /\d{2}/.test(text) && moment.getUTCFullYear() > 1970 && moment.getUTCFullYear() < 10_000 ? moment : null;
}
