import { execFile } from 'node:child_process';
import { mkdtempSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { afterAll, beforeAll, describe, expect, it, onTestFinished, vi } from 'vitest';
import { Books, Downloads, DownloadsModule } from '#archive/downloads';
import { Skins } from '#archive/skins';
import { openApplication } from '#platform';
import { Site } from '#platform/config';
import { Zip } from '#text/zip';
import { given, site } from '../support/index.js';
import { importedBy, storedWork } from '../support/stored.js';

const scratch = mkdtempSync(join(tmpdir(), 'keepsake-downloads-'));
afterAll(() => rmSync(scratch, { recursive: true }));

async function runOn(bytes, name, command) {
  writeFileSync(join(scratch, name), bytes);
  const [program, ...args] = command.split(' ');
  return (
    await promisify(execFile)(program, args, { cwd: scratch }).catch((error) =>
      Promise.reject(new Error(error.stdout + error.stderr)),
    )
  ).stdout;
}

/** Much that the cleaner allows and an EPUB does not, and much that means something to typst. */
const AWKWARD = `<p align="center" class="note">Plain &amp; <em>slanted</em>, <strike>struck</strike>, <big>big</big>, <tt>typed</tt> and <acronym title="t">short</acronym>.</p>
#panic("x") $math$ @label \\ *stars* // slashes

<center><a name="top"></a><a href="#top">Up</a> <a href="#nowhere">Lost</a> <a href="/works/a b">Here</a></center><hr width="50%">
<table border="1" summary="s"><tr><td colspan="2" width="9">Cell</td></tr></table><ol start="3" type="a"><li>Item</li></ol><dl><dd>Only</dd></dl>
<img src="https://example.org/map.png" alt="A map" width="50%"><details><summary>More</summary>Hidden words</details><pre>  kept   spaces</pre>
<ruby>漢<rp>(</rp><rt>kan</rt><rp>)</rp></ruby><audio src="https://example.org/a.mp3"></audio><iframe src="https://www.youtube.com/embed/x"></iframe>`;
const SCRIPTS = ['夜の歌を聞いた', '밤의 노래', 'Ночная песня', '🦊'];

describe('a series of an awkward work and a one-shot', () => {
  let work, oneShot;
  beforeAll(async () => {
    const creator = await given.user();
    const skinId = await site.app
      .get(Skins)
      .create(creator, 'work', { title: 'Skin', source: '.note { color: red; direction: rtl }' });
    const notes = { summary: 'A <i>summary</i>.', notes: 'A note.', endNotes: 'An end note.' };
    work = await given.work({
      creator,
      ...notes,
      title: 'Salt & <Iron> "1"',
      characters: 'Ann, Bo (A & B)',
      categories: ['Gen'],
      expectedChapters: '?',
      links: {
        skinId,
        seriesTitle: 'Tides',
        citedUrl: 'https://example.org/tale',
        citedTitle: 'Tale',
        citedAuthor: 'Someone',
      },
      chapters: [
        { content: AWKWARD },
        {
          title: 'Chapter 9: <Odd>',
          content: `${SCRIPTS.join('\n\n')}\n\nمرحبا بالعالم\n\n${'A'.repeat(150)}END`,
          ...notes,
        },
      ],
    });
    oneShot = await given.work({
      creator,
      language: 'ar',
      content: 'وصل القطار متأخرا.',
      links: { seriesTitle: 'Tides' },
    });
  });
  const download = async (format, path = `/downloads/${work.id}`) =>
    (await site.guest().visit(`${path}/any.${format}`)).bytes;

  it.each(['html', 'epub'])('imports back from its %s with no loss, singly or together', async (format) => {
    const stored = [await storedWork(work.id), await storedWork(oneShot.id)];
    const single = await importedBy(await given.user(), [
      [`a.${format}`, await download(format)],
      [`b.${format}`, await download(format, `/downloads/${oneShot.id}`)],
    ]);
    const together = await importedBy(await given.user(), [
      [`a.${format}`, await download(format, `/downloads${work.seriesPath}`)],
    ]);
    expect([single.works, together.works]).toEqual([stored, stored]);
    expect((await together.visitor.click(work.title)).textsOf('dd.series .position, .associations')).toEqual([
      'Part 1 of Tides',
      'Inspired by Tale by Someone',
    ]);
  });

  it('passes epubcheck, and sets an Arabic paragraph among English ones right to left', async () => {
    const epub = await download('epub', `/downloads${work.seriesPath}`);
    const zip = await Zip.open(epub);
    expect((await Promise.all(zip.names.map((name) => zip.read(name)))).join()).toMatch(/<p dir="rtl"[^>]*>مرحبا/);
    expect(
      await runOn(
        epub,
        'a.epub',
        'java -XX:TieredStopAtLevel=1 -jar /usr/share/java/epubcheck.jar --failonwarnings a.epub',
      ),
    ).toContain('0 fatals / 0 errors / 0 warnings');
  });

  it('has every script in its PDF, each in a font that has it, and takes no text for a command', async () => {
    const pdf = await download('pdf');
    const text = await runOn(pdf, 'a.pdf', 'pdftotext a.pdf -');
    for (const words of [
      work.title,
      ...SCRIPTS,
      'مرحبا',
      '#panic("x") $math$ @label \\ *stars* // slashes',
      'Hidden words',
      'END',
      'Cell',
      'An end note.',
    ])
      expect(text).toContain(words);
    // An emoji in colour is a Type 3 font, which has no name.
    expect(await runOn(pdf, 'a.pdf', 'pdffonts a.pdf')).toMatch(/(?=[^]*CJK)(?=[^]*Arabic)(?=[^]*Type 3)/);
  });
});

it.each([
  ['Yes/No', 'attachment; filename="Yes_No.epub"'],
  ['夜の歌', `attachment; filename="work_ID.epub"; filename*=UTF-8''%E5%A4%9C%E3%81%AE%E6%AD%8C.epub`],
  ['-"?"-', 'attachment; filename="work_ID.epub"'],
])('gives %s a sensible file name', async (title, disposition) => {
  const [work, guest] = [await given.work({ title }), site.guest()];
  expect((await guest.visit(work.path)).textsOf('li.download ul li a')).toEqual(
    expect.arrayContaining(['EPUB', 'PDF', 'HTML']),
  );
  expect((await guest.click('EPUB')).headers).toMatchObject({
    'content-type': 'application/epub+zip',
    'content-disposition': disposition.replace('ID', work.id),
  });
});

it('is made once for each version, without draft chapters, and is removed when the work is concealed', async () => {
  const work = await given.work({ chapters: [{}, { draft: true }] });
  const [author, path, folder] = [
    await site.logInAs(work.creator),
    `/downloads/${work.id}/a.html`,
    site.folder.path('downloads', `work-${work.id}`),
  ];
  const files = () => readdirSync(folder).map((name) => statSync(join(folder, name)).ino);
  const copies = await Promise.all([author, site.guest(), site.guest()].map((visitor) => visitor.send('GET', path)));
  expect([new Set(copies.map(({ html }) => html)).size, copies[0].html.includes(work.chapters[1].content)]).toEqual([
    1,
    false,
  ]);
  const made = files();
  await author.visit(path);
  expect(files()).toEqual(made);

  await author.post(`${work.chapters[1].path}/post`);
  expect([(await site.guest().visit(path)).html.includes(work.chapters[1].content), files().length]).toEqual([true, 1]);
  await author.post(work.path, { _method: 'put', 'work[restricted]': 1 });
  await site.settle();
  expect(files).toThrow('ENOENT');
  for (const name of ['a.exe', 'a', 'a.constructor'])
    expect((await author.visit(`/downloads/${work.id}/${name}`)).status).toBe(404);
});

it('says when a book is too much to make, and does not begin it again for each reload', async () => {
  const { settings, address } = site.config;
  const cramped = new Site(site.folder, { ...settings, workshop: { ...settings.workshop, memory: '4m' } }, address);
  const [work, app] = [await given.work(), await openApplication(cramped, [DownloadsModule])];
  onTestFinished(() => app.close());
  const writing = vi.spyOn(app.get(Books), 'write');
  for (let count = 0; count < 2; count++)
    await expect(app.get(Downloads).ofWork(null, work.id, 'epub')).rejects.toThrow('more than the archive can make');
  expect(writing).toHaveBeenCalledOnce();
});
