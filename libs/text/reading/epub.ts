import { posix } from 'node:path';
import { HEADINGS } from '../html/elements.js';
import { parseDocument } from '../html/parse.js';
import { type Element, textOf } from '../html/tree.js';
import { type Section, splitIntoSections } from '../manuscript/chapter-headings.js';
import { textFrom } from '../manuscript/decoding.js';
import { blocksOfPage, manuscriptOf } from '../manuscript/html-manuscript.js';
import { type Manuscript, UnreadableFile } from '../manuscript/manuscript.js';
import { settleAddresses } from '../manuscript/page-addresses.js';
import { isEmpty } from '../manuscript/spacers.js';
import { singleLine } from '../plain-text.js';
import type { Zip } from '../zip/zip.js';
import { isArchiveDownload, readArchiveDownload } from './archive-download.js';
import { withClosingTags } from './web-page.js';
import { type XmlFinder, readXml } from './xml.js';

/** A series' download gives several works. */
export async function readEpub(zip: Zip): Promise<Manuscript[]> {
  const read = async (path: string): Promise<string> => textFrom(await zip.read(path));
  const packagePath = readXml(await read('META-INF/container.xml'))('rootfile')[0]?.attributes['full-path'] ?? '';
  const find = readXml(await read(packagePath));
  const { spine, styleSheets } = filesOf(find, packagePath);

  // Fonts are often scrambled in books that are otherwise open.
  const locked = zip.has('META-INF/encryption.xml')
    ? readXml(await read('META-INF/encryption.xml'))('CipherReference')
    : [];
  if (locked.some(({ attributes }) => spine.includes(pathFrom('', attributes.URI))))
    throw new UnreadableFile('encrypted');

  const styles = (await Promise.all(styleSheets.filter((path) => zip.has(path)).map(read))).join('\n');
  const pages = [];
  for (const path of spine) pages.push(parseDocument(withClosingTags(await read(path))));
  const language = find('language')[0]?.text ?? '';
  if (isArchiveDownload(pages.flat()))
    return readArchiveDownload(pages.flat(), styles).map((work) => ({ ...work, language: work.language || language }));

  const pictures = settleAddresses(pages.flat());
  const manuscript = manuscriptOf(sectionsOf(pages.map((page) => blocksOfPage(page, styles))));
  const meta = (name: string): string | undefined =>
    find('meta').find(({ attributes }) => attributes.name === name)?.attributes.content;
  const series = meta('calibre:series');
  return [
    {
      ...manuscript,
      title: singleLine(find('title')[0]?.text ?? '') || manuscript.title,
      language,
      summary: find('description')[0]?.text,
      series: series ? [{ title: series, part: Number(meta('calibre:series_index')) || 1 }] : [],
      leftOut: { pictures },
    },
  ];
}

function filesOf(find: XmlFinder, packagePath: string): { spine: string[]; styleSheets: string[] } {
  const items = new Map(find('item').map(({ attributes }) => [attributes.id, attributes]));
  const inOrder = find('itemref').map(({ attributes }) => items.get(attributes.idref));
  if (inOrder.length === 0 || inOrder.includes(undefined)) throw new UnreadableFile('damaged');
  const folder = posix.dirname(packagePath);
  return {
    spine: inOrder
      .filter((item) => !/\bnav\b/.test(item!.properties ?? ''))
      .map((item) => pathFrom(folder, item!.href)),
    styleSheets: [...items.values()]
      .filter((item) => item['media-type'] === 'text/css')
      .map(({ href }) => pathFrom(folder, href)),
  };
}

function pathFrom(folder: string, href = ''): string {
  return posix.join(folder, new URLSearchParams(`path=${href.replace(/[+&]/g, encodeURIComponent)}`).get('path')!);
}

/** A book whose headings do not mark its chapters has one in each file. */
function sectionsOf(pages: Element[][]): ReturnType<typeof splitIntoSections> {
  const byHeading = splitIntoSections(pages.flat());
  const filled = pages
    .map((blocks) =>
      blocks.slice(
        Math.max(
          0,
          blocks.findIndex((block) => !isEmpty(block)),
        ),
      ),
    )
    .filter((blocks) => !blocks.every(isEmpty));
  if (byHeading.chapters.length > 1 || byHeading.frontMatter.length > 0 || filled.length < 2) return byHeading;

  const chapters = filled.map(([first, ...rest]): Section => {
    const title = singleLine(textOf(first!));
    return HEADINGS.has(first!.name) && title.length <= 255
      ? { title, blocks: rest }
      : { title: '', blocks: [first!, ...rest] };
  });
  return { title: '', frontMatter: [], chapters };
}
