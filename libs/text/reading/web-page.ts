import { parseDocument } from '../html/parse.js';
import { manuscriptOfPage } from '../manuscript/html-manuscript.js';
import { type Manuscript, UnreadableFile } from '../manuscript/manuscript.js';
import { settleAddresses } from '../manuscript/page-addresses.js';
import { isArchiveDownload, readArchiveDownload } from './archive-download.js';

/** A series' download gives several works. `url` is where the page was fetched from. */
export function readWebPage(html: string, url?: string): Manuscript[] {
  const document = parseDocument(/^\s*<\?xml/.test(html) ? withClosingTags(html) : html);
  if (isArchiveDownload(document)) {
    if (!/<\/(?:body|html)\s*>|id="afterword/i.test(html)) throw new UnreadableFile('cut short');
    return readArchiveDownload(document);
  }
  const pictures = settleAddresses(document, url);
  return [{ ...manuscriptOfPage(document), leftOut: { pictures } }];
}

/** In XHTML `<title/>` is empty. An HTML parser would take it as open, and all that follows as its content. */
export function withClosingTags(xhtml: string): string {
  return xhtml.replace(/<(?!br\b)([a-z][\w:-]*)(\s[^<>]*)?\/>/gi, '<$1$2></$1>');
}
