import { expect, it } from 'vitest';
import { readDocx, readMarkdown, readPlainText, readWebPage } from '#text/reading';
import { Zip, zipOf } from '#text/zip';
import { docxOf, paragraph, run } from '../support/documents.js';

const wordFile = async (runs) => readDocx(await Zip.open(await docxOf([paragraph(runs)])));
const textOf = ({ chapters }) => chapters.flatMap(({ blocks }) => blocks).join('');

it.each([
  [
    'furigana',
    `<w:r><w:ruby><w:rt>${run('かん')}</w:rt><w:rubyBase>${run('漢')}</w:rubyBase></w:ruby></w:r>`,
    '<ruby>漢<rt>かん</rt></ruby>',
  ],
  ['a field', `<w:fldSimple w:instr="DATE">${run('today')}</w:fldSimple>`, 'today'],
  ['a right-to-left run', `<w:dir w:val="rtl">${run('שלום')}</w:dir>`, 'שלום'],
  ['a carriage return', `${run('a')}<w:r><w:cr/></w:r>${run('b')}`, 'a<br>b'],
  ['a formula', '<m:oMath><m:r><m:t>x=1</m:t></m:r></m:oMath>', 'x=1'],
  [
    'moved text, once',
    `<w:moveFrom w:id="1">${run('here')}</w:moveFrom><w:moveTo w:id="2">${run('here')}</w:moveTo>`,
    'here',
  ],
])('keeps %s from a Word file', async (_case, runs, html) =>
  expect(textOf(await wordFile(runs))).toBe(`<p>${html}</p>`),
);

it('passes over a part of a Word file whose name no ZIP may have', async () => {
  const zip = await Zip.open(await docxOf([paragraph(run('Words'))]));
  const parts = await Promise.all(zip.names.map(async (name) => ({ name, content: await zip.read(name) })));
  const bytes = await zipOf([...parts, { name: 'C_a.xml', content: '' }]);
  const renamed = Buffer.from(bytes.toString('latin1').replaceAll('C_a.xml', 'C:a.xml'), 'latin1');
  expect(textOf(await readDocx(await Zip.open(renamed)))).toContain('Words');
});

it('counts the passages of a Word file that it cannot read', async () => {
  expect((await wordFile(`${run('a')}<w:novelty>${run('b')}</w:novelty><w:harmless/>`)).leftOut.passages).toBe(1);
});

it('leaves out hidden text, and counts it', async () => {
  const file = await wordFile(run('Shown', '<w:vanish w:val="0"/>') + run('A private note', '<w:b/><w:vanish/>'));
  expect([textOf(file), file.leftOut.hidden]).toEqual(['<p>Shown</p>', 1]);
});

it('keeps the line ends of Markdown that is not hard-wrapped', () => {
  expect(textOf(readMarkdown('Roses are red\nViolets are blue'))).toMatch(/red<br> ?Violets/);
});

it('takes each line that starts with a tab for a paragraph, and a title from above its byline', () => {
  const story = readPlainText('My Story\nby Ann\n\n\t“Wait,” he said.\n\t“No.”\n\n* * *\n\n\tHe waited.');
  expect([story.title, textOf(story)]).toEqual([
    'My Story',
    expect.stringContaining('<p>“Wait,” he said.</p><p>“No.”</p>'),
  ]);
});

it('keeps lines of Markdown that only look like links', () => {
  const html = textOf(readMarkdown('[System]: Online\n\n[Ann](sighing) read [this][1].\n\n[1]: https://example.org/a'));
  expect(html).toBe('<p>[System]: Online</p><p>[Ann](sighing) read <a href="https://example.org/a">this</a>.</p>');
});

it('joins a word that was wrapped at its hyphen', () => {
  const line = 'It was a long line of words that ran right up to the margin and was well-';
  expect(textOf(readPlainText(`${line}\n${line.replace('It', 'known').slice(0, -9)}\n${line}\nknown.`))).not.toMatch(
    /well- |<br>/,
  );
});

it('puts a part’s heading with the chapter after it, and does not take it for the title', () => {
  const [book] = readWebPage(
    '<title>Tides</title><h1>Part One</h1><h2>Chapter 1</h2><p>a</p><h1>Part Two</h1><h2>Chapter 2</h2><p>b</p>',
  );
  expect([book.title, ...book.chapters.map(({ blocks }) => blocks.join(''))]).toEqual([
    'Tides',
    '<h1>Part One</h1><p>a</p>',
    '<h1>Part Two</h1><p>b</p>',
  ]);
});

it.each(['\n', '\r\n', '\r'])('reads Markdown’s front matter with %j at the ends of lines', (end) => {
  expect(readMarkdown(['---', 'Title: Tides', '---', 'Words.'].join(end))).toMatchObject({
    title: 'Tides',
    chapters: [{ blocks: ['<p>Words.</p>'] }],
  });
});
