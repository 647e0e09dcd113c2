import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { zipOf } from '#text/zip';
import { archivedHtml, archivedParts, docxOf, epubOf, paragraph, run, styled } from '../support/documents.js';
import { given, site, unique } from '../support/index.js';
import { mockSite } from '../support/mock-site.js';
import { importedBy, storedWork, upload, workIdsOf } from '../support/stored.js';

const FIRST =
  'The ferry was late again, and the harbour master had long since stopped pretending that it would be otherwise on any day of the week.';
const HTML = [
  `<h1>Chapter 1: Dusk</h1><p>${FIRST}</p><hr><p><i>Never</i>, she said, café or no.</p>`,
  '<h1>Chapter 2: Dawn</h1><p>It came at <b>last</b>.</p>',
];
const TEXT = `Low Water\n\nChapter 1: Dusk\n\n${FIRST}\n\n* * *\n\n_Never_, she said, café or no.\n\nChapter 2: Dawn\n\nIt came at last.\n`;

const essence = ({ title, chapters }) => [
  title,
  ...chapters.map(
    (chapter) =>
      `${chapter.title} ${chapter.content
        .replace(/<(\/?)i>/g, '<$1em>')
        .replace(/<(\/?)b>/g, '<$1strong>')
        .replaceAll('\n', '')}`,
  ),
];
const EXPECTED = [
  'Low Water',
  `Dusk <p>${FIRST}</p><hr><p><em>Never</em>, she said, café or no.</p>`,
  'Dawn <p>It came at <strong>last</strong>.</p>',
];

it('makes the same work of a manuscript in each format', async () => {
  const docx = await docxOf([
    styled('Title', 'Low Water'),
    styled('Heading1', 'Chapter 1: Dusk'),
    paragraph(run(FIRST), '<w:pBdr><w:bottom w:val="single"/></w:pBdr>'),
    paragraph(run('Never', '<w:i/>') + run(', she said, café or no.')),
    styled('Heading1', 'Chapter 2: Dawn'),
    paragraph(run('It came at ') + run('last', '<w:b/>') + run('.')),
  ]);
  const markdown = `# Low Water\n\n## Chapter 1: Dusk\n\n${FIRST}\n\n***\n\n*Never*, she said, café or no.\n\n## Chapter 2: Dawn\n\nIt came at **last**.`;
  const { works } = await importedBy(await given.user(), [
    ['a.DOCX', docx],
    ['b.epub', await epubOf('Low Water', HTML)],
    ['c.htm', `<title>Low Water</title>${HTML.join('')}`],
    ['d.md', markdown],
  ]);
  expect(works.map(essence)).toEqual([EXPECTED, EXPECTED, EXPECTED, EXPECTED]);
  expect(works[0]).toMatchObject({
    draft: false,
    expectedChapters: 2,
    tags: ['fandom: No Fandom', 'rating: Not Rated', 'warning: Choose Not To Use Archive Warnings'],
  });
});

it('makes the same work of plain text however it was saved', async () => {
  const { works } = await importedBy(await given.user(), [
    ['1.txt', TEXT],
    ['2.txt', `\ufeff${TEXT.replaceAll('\n', '\r\n')}`],
    ['3.txt', Buffer.from(`\ufeff${TEXT}`, 'utf16le')],
    ['4.txt', TEXT.replace(/(.{50,70}) /g, '$1\n')],
    ['5.txt', `\n\n${TEXT}\n\n\n`],
  ]);
  expect(works[0].chapters.map(({ title }) => title)).toEqual(['Dusk', 'Dawn']);
  expect(works[0].chapters[0].content).toContain(`<p>${FIRST}</p>`);
  expect(works).toEqual(Array(5).fill(works[0]));
});

it('shows a preview, and makes no work until it is confirmed, and then only once', async () => {
  const user = await given.user();
  const visitor = await site.logInAs(user);
  const preview = await upload(visitor, [
    ['story.html', `<title>Low Water</title>${HTML.join('')}<img src="map.png">`],
  ]);
  expect([preview.textsOf('.staged li a'), preview.textOf('.staged .aside'), await workIdsOf(user)]).toEqual([
    ['Dusk', 'Dawn'],
    expect.stringMatching(/^1 image .* left out/),
    [],
  ]);
  const chapterPath = preview.$('.staged li a').attr('href');
  expect((await visitor.visit(chapterPath)).text).toContain(FIRST);
  expect((await (await site.logInAs(await given.user())).visit(chapterPath)).status).toBe(404);

  await visitor.visit(preview.path);
  expect((await visitor.submit('Import as drafts', { 'work[fandom_string]': 'a'.repeat(500) })).status).toBe(422);
  const { action, fields } = visitor.page.formFor('Import as drafts', {
    'work[fandom_string]': 'Ferries',
    [visitor.page.$('.staged [type=text]').attr('name')]: 'High Water',
  });
  await Promise.all([1, 2].map(() => visitor.send('POST', action, { body: fields.toString() })));
  expect(await Promise.all((await workIdsOf(user)).map(storedWork))).toMatchObject([
    { title: 'High Water', draft: true, tags: expect.arrayContaining(['fandom: Ferries']) },
  ]);
});

it('joins files into the chapters of one work, in the order of their names', async () => {
  const user = await given.user();
  const visitor = await site.logInAs(user);
  await upload(
    visitor,
    [10, 2, 1].map((number) => [`Part ${number}.txt`, `This is the text of part ${number}.`]),
    { as_chapters: 1 },
  );
  await visitor.submit('Import and post');
  expect((await storedWork((await workIdsOf(user))[0])).chapters.map(({ title }) => title)).toEqual([
    'Part 1',
    'Part 2',
    'Part 10',
  ]);
});

describe('a download from AO3', () => {
  it('comes in whole, as HTML or as EPUB', async () => {
    const details = { title: 'Lamp &amp; Bell' };
    const {
      works: [html],
    } = await importedBy(await given.user(), [['a.html', archivedHtml(details)]]);
    const {
      works: [epub],
    } = await importedBy(await given.user(), [['a.epub', await epubOf(details.title, archivedParts(details))]]);
    expect(html).toMatchObject({
      title: 'Lamp & Bell',
      language: 'fr',
      expectedChapters: 5,
      summary: '<p>A summary.</p>',
      notes: '<p>A first note.</p>',
      endNotes: '<p>A last note.</p>',
      tags: [
        'category: F/F',
        'character: Keeper',
        'character: Pilot',
        'fandom: Lighthouse Tales',
        'freeform: Fog & Rain',
        'rating: Teen And Up Audiences',
        'relationship: Keeper/Pilot',
        'warning: Choose Not To Use Archive Warnings',
        'warning: Major Character Death',
      ],
      chapters: [
        {
          title: 'Dusk',
          day: '2019-03-04',
          notes: '<p>A chapter note.</p>',
          content: '<p>The text of <em>Dusk</em>.</p>',
        },
        { title: 'Dawn', day: '2020-05-06' },
      ],
    });
    expect(epub).toEqual(html);
  });

  it('can be one of sixty in a ZIP, which are asked about once and keep their series’ order', async () => {
    const user = await given.user();
    const pseud = await given.pseud(user);
    const parts = Array.from({ length: 60 }, (_, index) => ((index * 7) % 60) + 1);
    const files = parts.map((part, index) => ({
      name: `fics/${index}.html`,
      content: archivedHtml({ title: `Tale ${part}`, id: part, series: 'Lamps', part }),
    }));
    const zip = await zipOf([...files, { name: '__MACOSX/fics/._0.html', content: 'clutter' }]);
    const { visitor, works } = await importedBy(user, [['all.zip', zip]], {
      'work[author_attributes][ids][]': pseud.id,
      'work[restricted]': 1,
    });
    expect([visitor.page.textOf('h2'), works.every(({ restricted }) => restricted)]).toEqual([
      '60 works have been imported',
      true,
    ]);

    await visitor.visit(`${pseud.path}/series`);
    await visitor.click('Lamps');
    expect((await visitor.click('Order works')).textsOf('.rows a')).toEqual(
      parts.map((_, index) => `Tale ${index + 1}`),
    );
    const again = await upload(visitor, [['again.html', files[0].content]]);
    expect([again.textOf('.staged .aside'), again.$('.staged :checked').length]).toEqual([
      expect.stringContaining('imported this work before'),
      0,
    ]);
  });
});

it('names the cause for each file that cannot be read, and goes on with the others', async () => {
  const docx = await docxOf([paragraph(run('Some words in a document.'))]);
  const locked = Buffer.concat([Buffer.from('d0cf11e0a1b11ae1', 'hex'), Buffer.from('EncryptedPackage', 'utf16le')]);
  const rights =
    '<encryption><EncryptedData><EncryptionMethod Algorithm="aes128-cbc"/><CipherReference URI="book/page1.xhtml"/></EncryptedData></encryption>';
  const bomb = await zipOf([{ name: 'word/document.xml', content: 'small' }]);
  bomb.writeUInt32LE(3e9, bomb.lastIndexOf('PK\x01\x02') + 24);
  const cases = [
    ['blank.docx', await docxOf([paragraph('')]), 'empty'],
    ['bomb.docx', bomb, 'Unpacked, this file is over the limit of 200 MB'],
    ['cut.docx', docx.subarray(0, 200), 'damaged'],
    ['cut.html', archivedHtml({ title: 'Cut' }).split('<h2 class="heading">Chapter 2')[0], 'cut short'],
    [
      'drm.epub',
      await epubOf('Locked', ['<p>Scrambled words.</p>'], [{ name: 'META-INF/encryption.xml', content: rights }]),
      'encrypted',
    ],
    ['empty.txt', '', 'empty'],
    ['latin.txt', Buffer.from('Un café, et voilà tout.', 'latin1'), 'UTF-8'],
    ['locked.docx', locked, 'encrypted'],
    ['misnamed.txt', docx, 'really DOCX'],
    ['paper.docx', '%PDF-1.7', 'is PDF'],
    ['sheet.xlsx', 'a,b', 'Only DOCX'],
    ['tangled.html', `${'<div>'.repeat(5000)}Deep words.`, 'nested'],
  ];
  const user = await given.user();
  const page = await upload(await site.logInAs(user), [...cases.map((each) => each.slice(0, 2)), ['sound.docx', docx]]);
  expect(page.textsOf('#refused li')).toEqual(
    cases.map(([name, , cause]) => expect.stringMatching(`^${String(name)}: .*${String(cause)}`)),
  );
  expect([page.status, page.textsOf('.staged strong'), await workIdsOf(user)]).toEqual([422, ['sound'], []]);
});

it('takes more on the import page than on any other, and refuses past that before it is sent', async () => {
  const visitor = await site.logInAs(await given.user());
  const announce = (path, length) =>
    visitor.send('POST', path, {
      headers: { 'content-type': 'multipart/form-data; boundary=b', 'content-length': length },
    });
  expect([
    (await announce('/works/import', 100_000_001)).status,
    (await announce('/works', 20_000_000)).status,
  ]).toEqual([413, 413]);
  expect((await upload(visitor, [['large.docx', Buffer.alloc(20_000_000)]])).textOf('#refused')).toContain('damaged');
  expect(
    (
      await visitor.send('POST', '/works/import', {
        body: '--b\r\nnonsense',
        headers: { 'content-type': 'multipart/form-data; boundary=b' },
      })
    ).status,
  ).toBe(400);
});

describe('from an address', () => {
  let web, forbidden;
  beforeAll(async () => {
    forbidden = await mockSite({ '/secret': '<p>Not for the archive.</p>' }, '127.0.0.78');
    const moveTo = (location) => (response) => response.writeHead(302, { location }).end();
    web = await mockSite({
      '/story': `<title>Low Water</title>${HTML.join('')}`,
      '/moved': moveTo('/story'),
      '/inward': moveTo(`${forbidden.url}/secret`),
      '/loop': moveTo('/loop'),
      '/huge': (response) => response.writeHead(200, { 'content-length': 1e9 }).write('<p>'),
    });
  });
  afterAll(() => [web, forbidden].forEach((each) => each.close()));

  async function importFrom(user, urls) {
    const visitor = await site.logInAs(user);
    const page = await upload(visitor, [], { urls });
    if (page.status === 200) await visitor.submit('Import and post');
    return page;
  }

  it('follows redirects, and knows a repeat only within the account, unless an archivist made the import', async () => {
    const [member, archivist, url] = [
      await given.user(),
      await given.user({ roles: ['archivist'] }),
      `${web.url}/moved`,
    ];
    const lookUp = async () => (await site.guest().send('GET', `/works/import/lookup?url=${url}`)).headers.location;
    await importFrom(member, url);
    expect(essence(await storedWork((await workIdsOf(member))[0]))).toEqual(EXPECTED);
    expect([(await importFrom(member, url)).textOf('#refused'), await lookUp()]).toEqual([
      expect.stringContaining('imported already'),
      undefined,
    ]);

    await importFrom(archivist, url);
    expect(await lookUp()).toBe(`/works/${(await workIdsOf(archivist))[0]}`);
    expect((await importFrom(await given.user({ roles: ['archivist'] }), url)).status).toBe(422);
  });

  it('refuses what is private, before a redirect and after, and says how to bring a work from AO3', async () => {
    const cases = [
      [`${forbidden.url}/secret`, 'private network'],
      [`${web.url}/inward`, 'private network'],
      [`${site.url}/works`, 'on this archive'],
      [`${web.url}/loop`, 'redirects more than'],
      [`${web.url}/huge`, 'over the limit'],
      [`${web.url}/${unique()}`, 'error 404'],
      ['file:///story.txt', 'Give a web address'],
      ['archiveofourown.org/works/1', 'choose Download'],
    ];
    const page = await importFrom(await given.user(), cases.map(([url]) => url).join('\r\n'));
    expect(page.textsOf('#refused li')).toEqual(cases.map(([, cause]) => expect.stringContaining(cause)));
    expect(forbidden.asked).toEqual([]);
  });
});

it.each([
  ['a member', 25, [], {}],
  ['the chapters of one work', 200, [], { as_chapters: 1 }],
  ['an archivist', 200, ['archivist'], {}],
])('takes for %s at most %i addresses, and gives a longer list back', async (_who, max, roles, options) => {
  const visitor = await given.reader({ roles });
  // Each of these is turned down by itself, with nothing fetched.
  const list = (length) => Array.from({ length }, (_, index) => `${site.url}/works/${index}`).join('\n');
  const taken = Math.min(max, 26);
  expect((await upload(visitor, [], { urls: list(taken), ...options })).textsOf('#refused li')).toHaveLength(taken);
  const refused = await upload(visitor, [], { urls: list(max + 1), ...options });
  expect([refused.textOf('#error'), refused.valueOf('urls')]).toEqual([
    expect.stringContaining(`at most ${max} addresses`),
    list(max + 1),
  ]);
});
