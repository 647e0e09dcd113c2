import { zipOf } from '#text/zip';
import { Dice } from '../dist/apps/cli/dice.js';
import { phrase } from '../dist/apps/cli/seed/prose.js';

const PARAGRAPHS_PER_CHAPTER = 100;
/** Each paragraph's plain, italic and plain runs. */
const RUNS = [30, 2, 18];

/** One made-up novel in each format, by extension. Its chapters have 5,000 words. */
export async function manuscriptsOf(words) {
  const dice = Dice.named('novel');
  const count = words / (PARAGRAPHS_PER_CHAPTER * RUNS.reduce((sum, run) => sum + run));
  const chapters = Array.from({ length: count }, () =>
    Array.from({ length: PARAGRAPHS_PER_CHAPTER }, () => RUNS.map((run) => phrase(dice, run))),
  );
  const written = (heading, paragraph) =>
    chapters.map(
      (paragraphs, index) => heading(`Chapter ${index + 1}`) + paragraphs.map((runs) => paragraph(...runs)).join(''),
    );

  const pages = written(
    (title) => `<h2>${title}</h2>`,
    (a, b, c) => `<p>${a} <i>${b}</i> ${c}.</p>\n`,
  );
  const run = (text, look = '') => `<w:r><w:rPr>${look}</w:rPr><w:t xml:space="preserve">${text} </w:t></w:r>`;
  const wordParagraphs = written(
    (title) => `<w:p>${run(title)}</w:p>`,
    (a, b, c) => `<w:p>${run(a)}${run(b, '<w:i/>')}${run(c)}</w:p>`,
  );
  const items = pages.map(
    (_, index) => `<item id="p${index}" href="${index}.xhtml" media-type="application/xhtml+xml"/>`,
  );
  const spine = pages.map((_, index) => `<itemref idref="p${index}"/>`);
  return {
    txt: written(
      (title) => `${title}\n\n`,
      (a, b, c) => `${a} ${b} ${c}.\n\n`,
    ).join(''),
    md: written(
      (title) => `## ${title}\n\n`,
      (a, b, c) => `${a} *${b}* ${c}.\n\n`,
    ).join(''),
    html: `<title>A Novel</title>${pages.join('')}`,
    epub: await zipOf([
      { name: 'META-INF/container.xml', content: '<container><rootfile full-path="book.opf"/></container>' },
      {
        name: 'book.opf',
        content: `<package><manifest>${items.join('')}</manifest><spine>${spine.join('')}</spine></package>`,
      },
      ...pages.map((page, index) => ({ name: `${index}.xhtml`, content: `<html><body>${page}</body></html>` })),
    ]),
    docx: await zipOf([
      {
        name: 'word/document.xml',
        content: `<w:document xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"><w:body>${wordParagraphs.join('')}</w:body></w:document>`,
      },
    ]),
  };
}
