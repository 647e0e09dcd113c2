import { parseDocument } from '../html/parse.js';
import { type Element, type Node, attributeOf, findAll, serialize, textOf } from '../html/tree.js';
import { singleLine } from '../plain-text.js';
import { type Section, splitIntoSections } from './chapter-headings.js';
import { textFrom } from './decoding.js';
import type { Manuscript } from './manuscript.js';
import { topLevelBlocks } from './page-blocks.js';
import { withoutSpacers } from './spacers.js';

/** Reads a saved web page, or a word processor's export, and divides it at its chapter headings. */
export function readHtmlManuscript(bytes: Buffer): Manuscript {
  return manuscriptOfPage(parseDocument(textFrom(bytes)));
}

export function manuscriptOfPage(document: Node[]): Manuscript {
  const [html] = findAll(document, 'html');
  const [body] = findAll(document, 'body');
  const [pageTitle = ''] = findAll(document, 'title').map((node) => singleLine(textOf(node)));
  const manuscript = manuscriptOf(splitIntoSections(blocksOfPage(document)));
  return {
    ...manuscript,
    title: bestTitle(pageTitle, manuscript.title),
    language: (html && attributeOf(html, 'lang')) ?? (body && attributeOf(body, 'lang')) ?? '',
  };
}

export function blocksOfPage(document: Node[], linkedStyles = ''): Element[] {
  const styles = [linkedStyles, ...findAll(document, 'style').map(textOf)].join('\n');
  return topLevelBlocks(findAll(document, 'body')[0]?.children ?? [], styles);
}

export function manuscriptOf({
  title,
  frontMatter,
  chapters,
}: {
  title: string;
  frontMatter: Element[];
  chapters: Section[];
}): Manuscript {
  return {
    title,
    language: '',
    frontMatter: serializeBlocks(frontMatter),
    chapters: chapters.map((chapter) => ({ title: chapter.title, blocks: serializeBlocks(chapter.blocks) })),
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
