import fc from 'fast-check';
import { expect, it } from 'vitest';
import { NotText, cleanHtml, plainTextOf, readHtmlManuscript } from '#text';

const clean = (blocks) => cleanHtml(blocks.join('\n'), { siteUrl: 'https://archive.example' });
const read = (html) => readHtmlManuscript(Buffer.from(html));
const outline = (html) => read(html).chapters.map(({ title, blocks }) => `${title}|${plainTextOf(clean(blocks))}`);
const textOf = (html) => clean(read(html).chapters[0].blocks);

it.each([
  [
    'headings in wrappers',
    '<div><section><h2>Chapter 1</h2><p>a</p></section><section><h2>Chapter 2</h2>b</section></div>',
    ['Chapter 1|a', 'Chapter 2|b'],
  ],
  [
    'titles that are not numbered',
    '<h1>Book</h1><h2>Spring</h2><p>a</p><h3>Noon</h3><h2>Autumn</h2><p>b</p>',
    ['Spring|a Noon', 'Autumn|b'],
  ],
  [
    'a title and chapters at one level',
    '<h1>Book</h1><h1>CHAPTER I.</h1><p>a</p><h1>CHAPTER II.</h1><p>b</p>',
    ['CHAPTER I.|a', 'CHAPTER II.|b'],
  ],
  [
    'bold lines for headings',
    '<p><b>Chapter One</b></p><p>a</p><p><b>Chapter Two: Rain</b></p><p>b</p>',
    ['Chapter One|a', 'Chapter Two: Rain|b'],
  ],
  ['a first chapter with no heading', '<p>a</p><h2>Chapter 2</h2><p>b</p>', ['|a', 'Chapter 2|b']],
  ['Chinese headings', '<h3>第一章 雨</h3><p>甲</p><h3>第二章</h3><p>乙</p>', ['第一章 雨|甲', '第二章|乙']],
  ['headings used as scene breaks', '<p>a</p><h3>* * *</h3><p>b</p><h3>* * *</h3><p>c</p>', ['|a * * * b * * * c']],
  [
    'named chapters and an epilogue',
    '<h2>Storm</h2>a<h2>Calm</h2>b<h2>Epilogue</h2>c',
    ['Storm|a', 'Calm|b', 'Epilogue|c'],
  ],
  ['no headings', 'a<br>\n<br>\nb', ['|a b']],
])('finds the chapters with %s', (_case, html, chapters) => {
  expect(outline(html)).toEqual(chapters);
});

it('sets the title page apart, and takes the title in its ordinary case', () => {
  const book = read(
    '<title>Low Tide, by A. Writer</title><h1>LOW TIDE</h1><h2>By A. Writer</h2><a href="#c1">Contents</a><h2 id="c1">Chapter 1</h2><p>a</p>',
  );
  expect([book.title, clean(book.frontMatter)]).toEqual(['Low Tide', '<h2>By A. Writer</h2>\n<p>Contents</p>']);
});

it('takes a newline in the source for a space', () => {
  expect(textOf('<div>one\ntwo\n\nthree</div><pre>a\n b</pre>')).toBe(
    '<div><p>one two three</p></div>\n<pre>a\n b</pre>',
  );
});

it('keeps the italics that Google Docs sets by class', () => {
  const html =
    '<style>.c1{font-weight:400}.c2{color:#000;font-style:italic}</style><p class="c1"><span class="c2">Never</span><span>, she said.</span></p>';
  expect(textOf(html)).toBe('<p><em>Never</em>, she said.</p>');
});

it('keeps centring and strikethrough set by class, and an e-book’s italics', () => {
  const html =
    '<style>.c3{text-align:center}.c4{text-decoration:line-through}</style><p class="c3">* * *</p><p><span class="c4">No</span> <span class="italic">yes</span></p>';
  expect(textOf(html)).toBe('<p align="center">* * *</p>\n<p><s>No</s> <em>yes</em></p>');
});

it.each(['c2 title', 'MsoTitle'])('takes the title from a paragraph of class %s', (classes) => {
  expect(read(`<p class="${classes}"><span>The River House</span></p><h1>Flood</h1>a<h1>Ebb</h1>b`)).toMatchObject({
    title: 'The River House',
    chapters: [{ title: 'Flood' }, { title: 'Ebb' }],
  });
});

it('undoes double spacing, and keeps a gap that was meant', () => {
  const gap = '<p>&nbsp;</p>';
  expect(textOf(`<p>a</p>${gap}<p>b</p>${gap}${gap}<p>c</p>${gap}<p>d</p>${gap}`)).toBe(
    `<p>a</p>\n<p>b</p>\n${gap}\n<p>c</p>\n<p>d</p>`,
  );
  expect(textOf(`<p>a</p><p>b</p>${gap}<p>c</p><p>d</p>`)).toBe(`<p>a</p>\n<p>b</p>\n${gap}\n<p>c</p>\n<p>d</p>`);
});

it.each([
  ['UTF-8 with a byte order mark', Buffer.from('\ufeff<p>Café</p>')],
  ['UTF-16', Buffer.from('\ufeff<p>Café</p>', 'utf16le')],
  [
    'a named Windows code page',
    Buffer.from('<meta http-equiv=Content-Type content="text/html; charset=windows-1252"><p>Café</p>', 'latin1'),
  ],
])('reads %s', (_encoding, bytes) => {
  expect(readHtmlManuscript(bytes).chapters[0].blocks).toEqual(['<p>Café</p>']);
});

it('refuses bytes that it would have to garble', () => {
  expect(() => readHtmlManuscript(Buffer.from('<p>Café</p>', 'latin1'))).toThrow(NotText);
});

it('loses no text, however the page is arranged', () => {
  const tags = 'p div section span b h1 h2 h3 blockquote ul li table td a center font pre'
    .split(' ')
    .flatMap((name) => [`<${name}>`, `</${name}>`]);
  const piece = fc.constantFrom(...tags, '<br>', '<hr>', 'ж', 'ж ', '\n', '<h2>Chapter 1</h2>', '<h2>Chapter 2 ж</h2>');
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 40, size: 'max' }), (pieces) => {
      const { title, frontMatter, chapters } = read(pieces.join(''));
      const kept = [
        title,
        clean(frontMatter),
        ...chapters.flatMap((chapter) => [chapter.title, clean(chapter.blocks)]),
      ].join('');
      expect(kept.split('ж').length).toBe(pieces.join('').split('ж').length);
    }),
    { seed: 1813, numRuns: 1000 },
  );
});
