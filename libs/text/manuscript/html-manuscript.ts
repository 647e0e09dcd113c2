import { decodeBuffer } from 'encoding-sniffer';
import { parseDocument } from '../html/parse.js';
import { type Element, type Node, attributeOf, serialize, textOf } from '../html/tree.js';
import { singleLine } from '../plain-text.js';
import { type Section, splitIntoSections } from './chapter-headings.js';
import { topLevelBlocks } from './page-blocks.js';
import { withoutSpacers } from './spacers.js';

export interface ManuscriptChapter {
  title: string;
  /** HTML that has not been cleaned yet, block by block, so that an overlong chapter can be divided. */
  blocks: string[];
}

export interface Manuscript {
  title: string;
  language: string;
  /** What stands before a heading that says it begins the story: a title page, a dedication, a table of contents. */
  frontMatter: string[];
  chapters: ManuscriptChapter[];
}

/** The bytes are not text in the encoding that the file names, or in UTF-8 if it names none. */
export class NotText extends Error {}

/** Reads a saved web page, or a word processor's export, and divides it at its chapter headings. */
export function readHtmlManuscript(bytes: Buffer): Manuscript {
  const text = decodeBuffer(bytes, { defaultEncoding: 'utf-8' });
  // A replacement character that the file does not itself contain stands for a byte that could not be read.
  if (text.includes('\0') || (text.includes('\ufffd') && !bytes.includes('\ufffd'))) throw new NotText();

  const document = parseDocument(text);
  const [html] = findAll(document, 'html');
  const [body] = findAll(document, 'body');
  const styles = findAll(document, 'style').map(textOf).join('\n');
  const { title, frontMatter, chapters } = splitIntoSections(topLevelBlocks(body?.children ?? [], styles));
  const [pageTitle = ''] = findAll(document, 'title').map((node) => singleLine(textOf(node)));

  return {
    title: bestTitle(pageTitle, title),
    language: (html && attributeOf(html, 'lang')) ?? (body && attributeOf(body, 'lang')) ?? '',
    frontMatter: serializeBlocks(frontMatter),
    chapters: chapters.map((chapter: Section) => ({ title: chapter.title, blocks: serializeBlocks(chapter.blocks) })),
  };
}

/** A page's title often adds the author or a site's name, and its main heading is often in capitals. */
function bestTitle(pageTitle: string, heading: string): string {
  if (!heading) return pageTitle;
  const start = pageTitle.toLowerCase().indexOf(heading.toLowerCase());
  return start !== -1 && heading === heading.toUpperCase() ? pageTitle.slice(start, start + heading.length) : heading;
}

function serializeBlocks(blocks: Element[]): string[] {
  return withoutSpacers(blocks).map((block) => serialize([block]));
}

function findAll(nodes: Node[], name: string): Element[] {
  return nodes.flatMap((node) => {
    if (typeof node === 'string' || node.name === 'svg') return [];
    return node.name === name ? [node] : findAll(node.children, name);
  });
}
