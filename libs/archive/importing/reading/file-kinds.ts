import { extname } from 'node:path';
import { t } from '#platform/i18n';
import { type Manuscript, UnreadableFile, textFrom } from '#text';
import { readDocx, readEpub, readMarkdown, readPlainText, readWebPage } from '#text/reading';
import { Zip } from '#text/zip';
import { type Source, fileProblem } from '../source.js';

const KIND_OF_EXTENSION: Record<string, string> = {
  '.docx': 'DOCX',
  '.epub': 'EPUB',
  '.html': 'HTML',
  '.htm': 'HTML',
  '.xhtml': 'HTML',
  '.md': 'Markdown',
  '.markdown': 'Markdown',
  '.txt': 'TXT',
  '.text': 'TXT',
};

const MAX_MENU_LENGTH = 3000;

/**
 * Word wraps a file that has a password in its older format. This is bytes, since Node's search for UTF-16 text never ends
 * in a buffer that starts at an odd address.
 */
const ENCRYPTION_MARK = Buffer.from('EncryptedPackage', 'utf16le');

/** How files begin, read as Latin-1. */
const SIGNATURES: [string, RegExp][] = [
  ['PDF', /^%PDF-/],
  ['RTF', /^\{\\rtf/],
  ['DOC', /^\xd0\xcf.\xe0\xa1\xb1/],
  ['picture', /^(?:\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF[^]{4}WEBP)/],
  ['MOBI', /^[^]{60}BOOKMOBI/],
];

/** Reads a file as the kind that its name says, after checking that it is. */
export async function manuscriptsIn({ name, bytes: view, web }: Source): Promise<Manuscript[]> {
  const bytes = Buffer.from(view.buffer, view.byteOffset, view.byteLength);
  if (bytes.length === 0) throw new UnreadableFile('empty');
  const named = KIND_OF_EXTENSION[extname(name).toLowerCase()];
  const zip = bytes.toString('latin1', 0, 4) === 'PK\x03\x04' ? await Zip.open(bytes) : null;
  const actual = zip
    ? kindOfZip(zip)
    : SIGNATURES.find(([, start]) => start.test(bytes.toString('latin1', 0, 70)))?.[0];

  if (actual === 'DOC' && bytes.includes(ENCRYPTION_MARK)) throw new UnreadableFile('encrypted');
  if (actual === 'picture')
    throw fileProblem(t('This is a picture, and was left out. Put it online, and add its address to your work.'));
  if (actual && actual !== named) throw wrongKind(actual, name, named);
  if (!named)
    throw fileProblem(
      t('Only DOCX, EPUB, HTML, Markdown (.md) and plain text (.txt) files can be imported, or a ZIP of them.'),
    );
  if (zip) return named === 'DOCX' ? [await readDocx(zip)] : readEpub(zip);
  if (named === 'DOCX' || named === 'EPUB')
    throw fileProblem(t('This file is named as {kind}, but is damaged or is of another kind.', { kind: named }));

  const text = textFrom(bytes, web?.encoding);
  if (named === 'HTML' && /<[a-z!]/i.test(text))
    return web ? readWebPage(text, web.url).map(withMenuAsFrontMatter) : readWebPage(text);
  if (/^\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype html|html)\b/i.test(text)) throw wrongKind('HTML', name, named);
  return [named === 'Markdown' ? readMarkdown(text) : readPlainText(text)];
}

/** On the page of a later chapter, the few words above its heading are the site's menu, and no chapter of their own. */
function withMenuAsFrontMatter(page: Manuscript): Manuscript {
  const [opening, chapter, ...others] = page.chapters;
  const isMenu =
    chapter &&
    others.length === 0 &&
    !page.archived &&
    !opening!.title &&
    /\d/.test(chapter.title) &&
    opening!.blocks.join('').length < MAX_MENU_LENGTH;
  return isMenu ? { ...page, frontMatter: opening!.blocks, chapters: [chapter] } : page;
}

function kindOfZip(zip: Zip): string {
  if (zip.names.some((name) => /^word\/document\d*\.xml$/.test(name))) return 'DOCX';
  if (zip.has('META-INF/container.xml')) return 'EPUB';
  return zip.has('content.xml') ? 'ODT' : 'ZIP';
}

function wrongKind(kind: string, name: string, named: string | undefined): Error {
  if (kind === 'ZIP' && (named === 'DOCX' || named === 'EPUB'))
    return fileProblem(
      t('This file is named as {kind}, but is damaged, or is a ZIP that should end in .zip.', { kind: named }),
    );
  if (kind === 'ZIP' && /\.zip$/i.test(name))
    return fileProblem(t('A ZIP inside a ZIP is not opened. Upload it by itself.'));
  return /^(?:DOCX|EPUB|HTML|ZIP)$/.test(kind)
    ? fileProblem(
        t('This file is really {kind}, whatever its name says. Rename it to end in .{extension}.', {
          kind,
          extension: kind.toLowerCase(),
        }),
      )
    : fileProblem(
        t('This file is {kind}, which cannot be imported. Save it as DOCX, EPUB, HTML or plain text.', { kind }),
      );
}
