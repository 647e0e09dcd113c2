import MarkdownIt from 'markdown-it';
import { type Document, parseDocument as parseYaml, visit } from 'yaml';
import { parseDocument } from '../html/parse.js';
import { separateTagsFromText } from '../html/tags-and-text.js';
import { manuscriptOfPage } from '../manuscript/html-manuscript.js';
import type { Manuscript } from '../manuscript/manuscript.js';
import { settleAddresses } from '../manuscript/page-addresses.js';
import { isHardWrapped } from '../manuscript/plain-lines.js';

const FRONT_MATTER = /^\s*---[ \t]*\n(\w+:[^]{0,10000}?)\n---[ \t]*\n/;
const FIELDS = /^(?:title|lang|language|summary|description)$/;

// In a story, an indented paragraph is not computer code.
const markdown = new MarkdownIt({ html: true }).disable('code');
// `[System]: Online` and `[Ann](sighing)` are lines of a story, and not links.
markdown.validateLink = (address) =>
  /^(?:(?:https?|ftp|mailto|data):|[/#]|\.\.?\/)|\w\.[a-z]{2,5}(?:$|[/?#])/i.test(address);

export function readMarkdown(text: string): Manuscript {
  const { fields, body } = splitFrontMatter(text.replace(/\r\n?/g, '\n'));
  // Authors mean a line that they end to end there, unless an editor has wrapped the whole file.
  markdown.set({ breaks: !isHardWrapped(body) });
  const document = parseDocument(separateTagsFromText(markdown.render(body)));
  const pictures = settleAddresses(document);
  const manuscript = manuscriptOfPage(document);
  const field = (...names: string[]): string =>
    names.map((name) => fields[name]).find((value) => typeof value === 'string') ?? '';
  return {
    ...manuscript,
    title: field('title') || manuscript.title,
    language: field('lang', 'language'),
    summary: field('summary', 'description'),
    leftOut: { pictures, fields: Object.keys(fields).filter((name) => !FIELDS.test(name)) },
  };
}

/** A block that is not YAML stays in the text. */
function splitFrontMatter(text: string): { fields: Record<string, unknown>; body: string } {
  const match = FRONT_MATTER.exec(text);
  const yaml = match && parseYaml(match[1]!, { schema: 'failsafe' });
  const fields: unknown = yaml?.errors.length === 0 && !hasAlias(yaml) && yaml.toJS();
  if (!fields || typeof fields !== 'object') return { fields: {}, body: text };
  return {
    fields: Object.fromEntries(Object.entries(fields).map(([name, value]) => [name.toLowerCase(), value])),
    body: text.slice(match![0].length),
  };
}

/** To YAML, `*word*` refers to another value. To its author it is in italics. */
function hasAlias(yaml: Document): boolean {
  let isFound = false;
  visit(yaml, { Alias: () => void (isFound = true) });
  return isFound;
}
