import { type Element, element, textOf } from '../html/tree.js';
import { isChapterLine, splitIntoSections } from '../manuscript/chapter-headings.js';
import { manuscriptOf } from '../manuscript/html-manuscript.js';
import type { Manuscript } from '../manuscript/manuscript.js';
import { paragraphsOfText } from '../manuscript/plain-lines.js';

const HEADER_LENGTH = 3000;

export function readPlainText(text: string): Manuscript {
  const header = (label: string): string =>
    new RegExp(`^${label}:[ \\t]*(\\S.*)`, 'im').exec(text.slice(0, HEADER_LENGTH))?.[1]?.trim() ?? '';
  const blocks = paragraphsOfText(text);
  // "My Story", and on the next line "by Ann".
  const [top, lineBreak, ...below] = blocks[0]?.children ?? [];
  if (
    typeof top === 'string' &&
    typeof lineBreak === 'object' &&
    typeof below[0] === 'string' &&
    /^by /i.test(below[0])
  )
    blocks.splice(0, 1, element('p', [top]), element('p', below));
  if (!header('title') && blocks.length > 1 && looksLikeTitle(blocks[0]!))
    blocks[0] = element('h1', blocks[0]!.children);
  const manuscript = manuscriptOf(splitIntoSections(blocks));
  return { ...manuscript, title: header('title') || manuscript.title, language: header('language') };
}

/** A short line that is not a sentence. */
function looksLikeTitle(block: Element): boolean {
  const line = textOf(block);
  return (
    /^[^\n:]{1,60}(?::[^\n]{1,40})?$/.test(line) && /^[\p{L}\p{N}].*[\p{L}\p{N})]$/u.test(line) && !isChapterLine(line)
  );
}
