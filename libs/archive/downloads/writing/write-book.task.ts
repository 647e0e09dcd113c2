import type { Site } from '#platform/config';
import { pdfPartsOf } from '#text/writing';
import type { Book } from '../book.js';
import { BookPages } from './book-pages.js';
import { epubOf } from './epub.js';

export default async function writeBook(
  { book, as }: { book: Book; as: 'html' | 'epub' | 'pdf' | 'txt' },
  site: Site,
): Promise<Uint8Array> {
  const pages = new BookPages(book, as === 'txt' ? 'html' : as, site);
  if (as === 'epub') return epubOf(pages);
  if (as === 'html') return Buffer.from(pages.asOnePage());
  if (as === 'txt') {
    const { htmlToText } = await import('html-to-text');
    const asWritten = ['h1', 'h2', 'h3', 'h4', 'h5', 'h6'].map((selector) => ({
      selector,
      options: { uppercase: false },
    }));
    const selectors = [
      ...asWritten,
      { selector: 'dd > a', format: 'inline' },
      { selector: 'dt', format: 'block' },
      { selector: 'dd', format: 'block' },
    ];
    return Buffer.from(
      htmlToText(pages.asOnePage(), { wordwrap: false, selectors, limits: { maxInputLength: Infinity } }),
    );
  }

  const { title, author, language } = pages.view;
  const sections = pages.sections().map(({ body }) => pdfPartsOf(body.toHTML()));
  return Buffer.from(JSON.stringify({ title, author, language: language.split('-')[0], sections }));
}
