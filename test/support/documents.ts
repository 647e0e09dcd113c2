import { zipOf } from '#text/zip';

const WORD = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"';

export const run = (text, properties = '') =>
  `<w:r><w:rPr>${properties}</w:rPr><w:t xml:space="preserve">${text}</w:t></w:r>`;
export const paragraph = (runs, properties = '') => `<w:p><w:pPr>${properties}</w:pPr>${runs}</w:p>`;
export const styled = (style, text) => paragraph(run(text), `<w:pStyle w:val="${style}"/>`);

/** The least that Word would open. */
export function docxOf(paragraphs) {
  const styles = [
    ['Title', 'Title'],
    ['Heading1', 'heading 1'],
  ].map(([id, name]) => `<w:style w:type="paragraph" w:styleId="${id}"><w:name w:val="${name}"/></w:style>`);
  return zipOf([
    {
      name: '[Content_Types].xml',
      content: '<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types"/>',
    },
    { name: 'word/document.xml', content: `<w:document ${WORD}><w:body>${paragraphs.join('')}</w:body></w:document>` },
    { name: 'word/styles.xml', content: `<w:styles ${WORD}>${styles.join('')}</w:styles>` },
  ]);
}

/** `pages` are bodies, in reading order. Their names sort the other way. */
export function epubOf(title, pages, more = []) {
  const names = pages.map((_, index) => `page${pages.length - index}.xhtml`);
  const items = names.map((name, index) => `<item id="p${index}" href="${name}" media-type="application/xhtml+xml"/>`);
  const spine = names.map((_, index) => `<itemref idref="p${index}"/>`);
  return zipOf([
    { name: 'mimetype', content: 'application/epub+zip', compress: false },
    {
      name: 'META-INF/container.xml',
      content: '<container><rootfiles><rootfile full-path="book/book.opf"/></rootfiles></container>',
    },
    {
      name: 'book/book.opf',
      content: `<package xmlns:dc="http://purl.org/dc/elements/1.1/"><metadata><dc:title>${title}</dc:title><dc:language>en</dc:language></metadata>
        <manifest>${items.join('')}</manifest><spine>${spine.join('')}</spine></package>`,
    },
    ...pages.map((body, index) => ({
      name: `book/${names[index]}`,
      content: `<html xmlns="http://www.w3.org/1999/xhtml"><head><title/></head><body>${body}</body></html>`,
    })),
    ...more,
  ]);
}

/** The parts of a download in the layout that AO3 uses: the preface, each chapter, and the afterword. */
export function archivedParts({ title, id = 1, series = '', part = 1 }) {
  const link = (name) => `<a href="https://example.org/tags/x">${name}</a>`;
  const chapter = (
    number,
    name,
    more = '',
  ) => `<div class="meta group"><h2 class="heading">Chapter ${number}: ${name}</h2>${more}</div>
    <div class="userstuff"><p>The text of <em>${name}</em>.</p></div>`;
  return [
    `<div id="preface"><p class="message"><b>${title}</b> Posted on <a href="https://example.org/">an archive</a> at <a href="https://example.org/works/${id}">its address</a>.</p>
    <div class="meta"><dl class="tags">
      <dt>Rating:</dt><dd>${link('Teen And Up Audiences')}</dd>
      <dt>Archive Warnings:</dt><dd>${link('Creator Chose Not To Use Archive Warnings')}, ${link('Major Character Death')}</dd>
      <dt>Category:</dt><dd>${link('F/F')}</dd>
      <dt>Fandom:</dt><dd>${link('Lighthouse Tales')}</dd>
      <dt>Relationship:</dt><dd>${link('Keeper/Pilot')}</dd>
      <dt>Characters:</dt><dd>${link('Keeper')}, ${link('Pilot')}</dd>
      <dt>Additional Tags:</dt><dd>${link('Fog &amp; Rain')}</dd>
      <dt>Language:</dt><dd>Français</dd>
      ${series && `<dt>Series:</dt><dd>Part ${part} of <a href="https://example.org/series/1">${series}</a></dd>`}
      <dt>Stats:</dt><dd>Published: 2019-03-04 Updated: 2020-05-06 Words: 8 Chapters: 2/5</dd>
    </dl><h1>${title}</h1><div class="byline">by <a rel="author" href="https://example.org/users/x">x</a></div>
    <p>Summary</p><blockquote class="userstuff"><p>A summary.</p></blockquote>
    <p>Notes</p><blockquote class="userstuff"><p>A first note.</p></blockquote></div></div>`,
    chapter(1, 'Dusk', '<p>Chapter Notes</p><blockquote class="userstuff"><p>A chapter note.</p></blockquote>'),
    chapter(2, 'Dawn'),
    '<div id="afterword"><div id="endnotes"><p>End Notes</p><blockquote class="userstuff"><p>A last note.</p></blockquote></div></div>',
  ];
}

export function archivedHtml(details) {
  const [preface, first, second, afterword] = archivedParts(details);
  return `<!DOCTYPE html><html><head><meta charset="UTF-8"></head><body>${preface}<div id="chapters" class="userstuff">${first}${second}</div>${afterword}</body></html>`;
}
