import { type Element, type Node, element } from '../html/tree.js';
import { isChapterLine } from './chapter-headings.js';

/** Editors and mail programs wrap within these. Verse is narrower, and a paragraph on one line is wider. */
const WRAP_WIDTHS = { least: 54, most: 125 };
const WIDE = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\u3000-\u303f\uff00-\uff60]/gu;
const UNSPACED_END = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\u3000-\u303f\uff00-\uff60]$/u;
const SENTENCE_END = /[.!?…:—"'”’»)*_。！？」』]$/;
const SCENE_BREAK = /^(?:[-*_=~#•·] ?){3,}$/;

interface Line {
  text: string;
  indent: number;
  isTabbed: boolean;
  width: number;
}

/** Plain text as paragraphs, whether each is one long line or is hard-wrapped, and is set off by a blank line or an indent. */
export function paragraphsOfText(text: string): Element[] {
  const groups = groupsOf(text);
  const wrapWidth = wrapWidthOf(groups);
  const hasBlankLines = groups.length * 15 > groups.reduce((sum, lines) => sum + lines.length, 0) && groups.length > 1;
  return groups.flatMap((lines) => paragraphsOf(lines, wrapWidth, hasBlankLines));
}

export function isHardWrapped(text: string): boolean {
  return wrapWidthOf(groupsOf(text)) !== Infinity;
}

/** The lines between blank lines. */
function groupsOf(text: string): Line[][] {
  return text
    .replace(/\r\r?\n|[\r\v\f\u0085\u2028\u2029]/g, '\n')
    .split('\n')
    .map((line) => line.trimEnd())
    .join('\n')
    .split(/\n{2,}/)
    .map((group) => group.split('\n').filter(Boolean).map(lineOf))
    .filter((lines) => lines.length > 0);
}

function lineOf(typed: string): Line {
  const text = typed.trimStart();
  return {
    text,
    isTabbed: /^[\t\u3000]/.test(typed),
    indent: typed.length - text.length,
    width: typed.replace(WIDE, '..').length,
  };
}

/** Infinity if the text is not wrapped. It is if many lines run up to one margin, and break off in mid-sentence. */
function wrapWidthOf(groups: Line[][]): number {
  const pairs = groups.flatMap((lines) => lines.slice(1).map((next, index) => [lines[index]!, next] as const));
  const widths = pairs.map(([line]) => line.width).sort((a, b) => a - b);
  const width = widths[Math.floor(widths.length * 0.95)] ?? 0;
  if (width < WRAP_WIDTHS.least || width > WRAP_WIDTHS.most) return Infinity;
  const full = pairs.filter(([line, next]) => isFull(line, next, width));
  const unfinished = full.filter(([line]) => !SENTENCE_END.test(line.text));
  return full.length * 3 >= pairs.length && unfinished.length * 3 >= full.length ? width : Infinity;
}

/** The next line's first word would hardly have fitted on this one. */
function isFull(line: Line, next: Line, width: number): boolean {
  const word = UNSPACED_END.test(line.text) ? 2 : next.text.split(' ', 1)[0]!.length;
  return line.width + 1 + word > width * 0.85;
}

function paragraphsOf(lines: Line[], wrapWidth: number, hasBlankLines: boolean): Element[] {
  const paragraphs: Node[][] = [];
  lines.forEach((line, index) => {
    const previous = lines[index - 1];
    const joint = previous ? jointBetween(previous, line, wrapWidth, hasBlankLines) : null;
    if (joint === null) paragraphs.push([line.text]);
    else paragraphs.at(-1)!.push(joint, line.text);
  });
  return paragraphs.map((children) => element('p', children));
}

/** Null starts a new paragraph. */
function jointBetween(previous: Line, line: Line, wrapWidth: number, hasBlankLines: boolean): Node | null {
  if (SCENE_BREAK.test(previous.text) || SCENE_BREAK.test(line.text)) return null;
  if (isFull(previous, line, wrapWidth)) {
    const hasEnded = SENTENCE_END.test(previous.text);
    const fitted = previous.width + 1 + line.text.split(' ', 1)[0]!.length < wrapWidth - 1;
    if (hasEnded && (line.indent > previous.indent || (!hasBlankLines && fitted))) return null;
    return UNSPACED_END.test(previous.text) || /\p{L}(?:--?|—)$/u.test(previous.text) ? '' : ' ';
  }
  if (line.isTabbed && SENTENCE_END.test(previous.text)) return null;
  if (isChapterLine(previous.text) || isChapterLine(line.text)) return null;
  const isProse = Math.max(previous.width, line.width) > WRAP_WIDTHS.least && SENTENCE_END.test(previous.text);
  if (isProse || (!hasBlankLines && SENTENCE_END.test(previous.text))) return null;
  return element('br');
}
