import { HEADINGS } from '../html/elements.js';
import { type Element, attributeOf, containing, textOf } from '../html/tree.js';
import { singleLine } from '../plain-text.js';
import { isEmpty } from './spacers.js';

export interface Section {
  title: string;
  blocks: Element[];
}

const CHAPTER_WORD = 'chapter|chapitre|cap[ií]tulo|capitolo|kapitel|hoofdstuk|rozdział|глава|розділ|ch\\.';
const CHAPTER_HEADING = new RegExp(
  `^(?:(?:${CHAPTER_WORD})(?!\\p{L})|(?:prologue|epilogue|interlude)\\b|\\d+(?:$|[.:)])|[ivxlc]+(?:$|\\.)|第.{1,6}[章話话回])`,
  'iu',
);
const OPENING_HEADING = new RegExp(
  `^(?:(?:(?:${CHAPTER_WORD}) ?)?(?:0*1|i|one)\\b|prologue\\b|第[1一][章話话回])`,
  'iu',
);
const CHAPTER_LINE = new RegExp(
  `^(?:(?:${CHAPTER_WORD}) [\\p{L}\\d-]+|prologue|epilogue)(?:[.:]?$| ?[:.–—-] .{1,80}$)|^第[\\d〇零一二三四五六七八九十百千]{1,6}[章話话回](?:$|[\\s:：].{1,40}$)`,
  'iu',
);
const PART_HEADING =
  /^(?:part|book|volume|act|arc) (?:\d+|[ivxlc]+|one|two|three|four|five|six|seven|eight|nine|ten)\b/i;
const MAX_HEADING_LENGTH = 255;

const containsImage = containing((node) => node.name === 'img');

export function splitIntoSections(blocks: Element[]): { title: string; frontMatter: Element[]; chapters: Section[] } {
  const starts = chapterStarts(blocks);
  const opening: Section = { title: '', blocks: [] };
  const chapters: Section[] = [];
  for (const block of blocks) {
    const current = (chapters.at(-1) ?? opening).blocks;
    if (starts.has(block))
      chapters.push({
        title: lineOf(block),
        blocks: [...takePartHeading(current), ...(containsImage(block) ? [block] : [])],
      });
    else current.push(block);
  }

  const titleHeading = opening.blocks.find(
    (block) => (block.name === 'h1' || attributeOf(block, 'role') === 'title') && isUsableHeading(block),
  );
  const title = titleHeading ? lineOf(titleHeading) : '';
  opening.blocks = opening.blocks.filter((block) => block !== titleHeading || containsImage(block));

  if (opening.blocks.every(isEmpty)) return { title, frontMatter: [], chapters };
  if (OPENING_HEADING.test(chapters[0]?.title ?? '')) return { title, frontMatter: opening.blocks, chapters };
  return { title, frontMatter: [], chapters: [opening, ...chapters] };
}

/** "Part Two" belongs with the chapter after it. */
function takePartHeading(blocks: Element[]): Element[] {
  const last = blocks.findLastIndex((block) => !isEmpty(block));
  const heading = blocks[last];
  return heading && HEADINGS.has(heading.name) && PART_HEADING.test(lineOf(heading)) ? blocks.splice(last) : [];
}

export function isChapterLine(line: string): boolean {
  return CHAPTER_LINE.test(line);
}

/** Headings that say they are chapters come first, then lines that say so, then the highest heading that repeats. */
function chapterStarts(blocks: Element[]): Set<Element> {
  const headings = blocks.filter((block) => HEADINGS.has(block.name) && isUsableHeading(block));
  const levels = [...HEADINGS].map((name) => headings.filter((heading) => heading.name === name));

  const [level = []] = levels.toSorted((a, b) => b.filter(saysChapter).length - a.filter(saysChapter).length);
  const first = level.findIndex(saysChapter);
  // What comes before "Chapter 1" at the same level is the likes of "By Jane Austen". Before "Epilogue", it is the story.
  if (first !== -1) return new Set(OPENING_HEADING.test(lineOf(level[first]!)) ? level.slice(first) : level);

  const lines = blocks.filter((block) => block.name === 'p' && isChapterLine(lineOf(block)));
  if (lines.length > 1) return new Set(withoutContentsList(lines));
  return new Set(levels.find((candidates) => candidates.length > 1));
}

/** A table of contents repeats every chapter's line before the story starts. */
function withoutContentsList(lines: Element[]): Element[] {
  const texts = lines.map(lineOf);
  const half = lines.length / 2;
  const repeated = Number.isInteger(half) && texts.slice(0, half).every((text, index) => text === texts[half + index]);
  return repeated ? lines.slice(half) : lines;
}

function saysChapter(heading: Element): boolean {
  return CHAPTER_HEADING.test(lineOf(heading));
}

function isUsableHeading(heading: Element): boolean {
  const line = lineOf(heading);
  return /[\p{L}\p{N}]/u.test(line) && line.length <= MAX_HEADING_LENGTH;
}

function lineOf(block: Element): string {
  return singleLine(textOf(block));
}
