import { parseDocument } from '../html/parse.js';
import { type Element, type Node, attributeOf, classesOf, findAll, isBlank, serialize, textOf } from '../html/tree.js';
import {
  type Manuscript,
  type ManuscriptChapter,
  type ManuscriptSeries,
  UnreadableFile,
} from '../manuscript/manuscript.js';
import { settleAddresses } from '../manuscript/page-addresses.js';
import { topLevelBlocks } from '../manuscript/page-blocks.js';
import { forEpub } from '../writing/epub-text.js';
import { type ArchivedWork, blankDetails, lineOf, readAssociations, readFacts } from './archive-facts.js';

/**
 * Reads the HTML and EPUB downloads of Archive of Our Own, and our own, which have the same layout. An EPUB's files are
 * given in order as one list. They may be cut anywhere, so this goes by the order of the parts and not by their nesting.
 */

const FIELD_OF_LABEL: Record<string, string> = {
  summary: 'summary',
  notes: 'notes',
  'end notes': 'endNotes',
  'chapter summary': 'chapterSummary',
  'chapter notes': 'chapterNotes',
  'chapter end notes': 'chapterEndNotes',
};

export function isArchiveDownload(document: Node[]): boolean {
  const prefaces = findAll(document, 'div')
    .flatMap((div) => [div, ...findAll(div.children, 'div')])
    .filter((div) => attributeOf(div, 'id')?.startsWith('preface'));
  return findAll(prefaces, 'dl').some((list) => classesOf(list).includes('tags'));
}

export function readArchiveDownload(document: Node[], styleSheet = ''): Manuscript[] {
  const reader = new DownloadReader(
    styleSheet,
    findAll(document, 'body').some((body) => classesOf(body).includes('calibre')),
  );
  reader.read(findAll(document, 'body'));
  for (const { archived, chapters } of reader.works)
    if (chapters.length < Number.parseInt(archived.chapterCount)) throw new UnreadableFile('cut short');
  return reader.works;
}

class DownloadReader {
  readonly works: ArchivedWork[] = [];
  /** What the last label said that the next block quote is. */
  private field = '';
  private source = { url: '', isOurs: false };
  private series = { title: '', summary: '', notes: '', complete: false };

  constructor(
    private readonly styleSheet: string,
    private readonly isFromCalibre: boolean,
  ) {}

  read(nodes: Node[]): void {
    for (const node of nodes) if (typeof node !== 'string' && !this.take(node)) this.read(node.children);
  }

  /** False if the element is only a wrapper. */
  private take(node: Element): boolean {
    const classes = classesOf(node);
    const work = this.works.at(-1);
    const isText =
      classes.some((name) => /^userstuff\d*$/.test(name)) && !attributeOf(node, 'id')?.startsWith('chapters');

    if (node.name === 'p' && classes.includes('message')) this.noteSource(node);
    else if (node.name === 'p')
      this.field =
        attributeOf(node, 'data-field') ?? FIELD_OF_LABEL[lineOf(node).toLowerCase().replace(/:$/, '')] ?? this.field;
    else if (node.name === 'dl' && classes.includes('tags'))
      readFacts(node, work && !work.title ? work : this.beginWork());
    else if (node.name === 'blockquote') this.addNote(node);
    else if (attributeOf(node, 'data-field') === 'seriesTitle')
      Object.assign(this.series, { title: lineOf(node), complete: attributeOf(node, 'data-complete') === 'true' });
    else if (!work) return false;
    else if (node.name === 'h1') this.entitle(work, lineOf(node));
    else if (node.name === 'div' && classes.includes('byline'))
      work.archived.creators = findAll(node.children, 'a').map(lineOf);
    else if (node.name === 'ul' && work.chapters.length === 0) readAssociations(node, work);
    else if (node.name === 'h2' && classes.includes('heading')) work.chapters.push(chapterFrom(node));
    else if (node.name === 'div' && isText) this.addText(work, node);
    else return node.name === 'dl' || classes.includes('endnote-link');
    return true;
  }

  private noteSource(message: Element): void {
    const url = findAll(message.children, 'a').map((link) => attributeOf(link, 'href'))[1];
    if (url) this.source = { url, isOurs: attributeOf(message, 'data-field') === 'source' };
  }

  private beginWork(): ArchivedWork {
    const archived = { ...blankDetails(), url: this.source.url };
    this.works.push({
      title: '',
      language: '',
      frontMatter: [],
      chapters: [],
      series: [],
      leftOut: { pictures: 0 },
      archived,
    });
    this.field = '';
    return this.works.at(-1)!;
  }

  private entitle(work: ArchivedWork, title: string): void {
    work.title = title;
    const { title: seriesTitle, ...about } = this.series;
    work.series = work.series.map((series): ManuscriptSeries =>
      series.title === seriesTitle ? { ...series, about } : series,
    );
  }

  private addNote(quote: Element): void {
    const work = this.works.at(-1);
    const html = this.blocksIn(quote).join('\n');
    const append = (target: object | undefined, key: string): void => {
      const notes = target as Record<string, string | undefined> | undefined;
      if (notes) notes[key] = notes[key] ? `${notes[key]}\n${html}` : html;
    };
    const [, owner, name = ''] = /^(series|chapter)?(.*)$/.exec(this.field)!;
    const key = name.charAt(0).toLowerCase() + name.slice(1);
    if (!/^(?:summary|notes|endNotes)$/.test(key)) append(work?.archived, work?.chapters.length ? 'endNotes' : 'notes');
    else if (owner) append(owner === 'series' ? this.series : work && chapterOf(work), key);
    else append(key === 'summary' ? work : work?.archived, key);
  }

  private addText(work: ArchivedWork, text: Element): void {
    const chapter = chapterOf(work);
    chapter.blocks = chapter.blocks.concat(this.blocksIn(text));
  }

  /** Calibre moves the author's formatting into a style sheet. Otherwise the text is as it was on the archive. */
  private blocksIn({ children }: Element): string[] {
    if (this.source.isOurs) return children.filter((node) => !isBlank(node)).map(asItWasStored);
    const pictures = settleAddresses(children, this.isFromCalibre ? undefined : this.source.url || undefined);
    const leftOut = this.works.at(-1)?.leftOut;
    if (leftOut) leftOut.pictures! += pictures;
    const hasLooseText = children.some((node) => typeof node === 'string' && !isBlank(node));
    const blocks =
      this.isFromCalibre || hasLooseText
        ? topLevelBlocks(children, this.styleSheet)
        : children.filter((node) => !isBlank(node));
    return blocks.map((block) => serialize([block]));
  }
}

/** A one-shot has no heading. */
function chapterOf({ chapters }: Manuscript): ManuscriptChapter {
  if (chapters.length === 0) chapters.push({ title: '', blocks: [] });
  return chapters.at(-1)!;
}

function chapterFrom(heading: Element): ManuscriptChapter {
  return {
    title: attributeOf(heading, 'data-title') ?? lineOf(heading).replace(/^Chapter \d+(?:$|: )/, ''),
    blocks: [],
    publishedOn: attributeOf(heading, 'data-published'),
    draft: attributeOf(heading, 'data-draft') === 'true',
  };
}

/** A block that had to be altered for the download carries its original, which holds unless its words were edited since. */
function asItWasStored(block: Node): string {
  const source = typeof block === 'string' ? undefined : attributeOf(block, 'data-source');
  if (!source) return serialize([block]);
  const original = findAll(parseDocument(source), 'body')[0]?.children ?? [];
  const wordings = [original, forEpub(original, { siteUrl: 'https://archive.invalid', idPrefix: 'id' })];
  return wordings.some((nodes) => nodes.map(textOf).join('') === textOf(block)) ? source : serialize([block]);
}
