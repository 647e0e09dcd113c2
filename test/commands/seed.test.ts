import { gzipSync } from 'node:zlib';
import { afterAll, expect, it } from 'vitest';
import { DataFolder } from '#platform/config';
import { Database } from '#platform/database';
import { cleanHtml, countWords } from '#text';
import { plannedWork } from '../../dist/apps/cli/seed/planned-work.js';
import { Prose } from '../../dist/apps/cli/seed/prose.js';
import { withArchive } from '../../dist/apps/cli/with-archive.js';
import { keepsake, newDataFolder } from '../support/commands.js';

const folders = [newDataFolder(), newDataFolder()];
const prose = new Prose();

afterAll(() => folders.forEach(({ remove }) => remove()));

it('plans works in the shape of a real archive', () => {
  const works = Array.from({ length: 5000 }, (_, index) =>
    plannedWork(index * 20, prose, { shortTexts: true, outliers: false }),
  );
  const percent = (condition) => (100 * works.filter(condition).length) / works.length;
  const uses = new Map();
  for (const { tags } of works)
    for (const name of new Set(tags.map((tag) => tag.synonymOf?.name ?? tag.name)))
      uses.set(name, (uses.get(name) ?? 0) + 1);
  const fandoms = works.flatMap(({ tags }) => tags.filter(({ type }) => type === 'fandom'));

  const shape = [
    [[...uses.values()].reduce((sum, count) => sum + count) / works.length, 20],
    [Math.max(...fandoms.map(({ name }) => uses.get(name) ?? 0)) / 50, 5],
    [uses.get('Fluff') / 50, 16],
    [uses.get('M/M') / 50, 52],
    [uses.get('Explicit') / 50, 16],
    [percent(({ isComplete }) => isComplete), 84],
    [percent(({ language }) => language === 'zh'), 5],
  ];
  for (const [actual, aim] of shape) expect(Math.abs(actual / aim - 1), `${actual} for ${aim}`).toBeLessThan(0.12);
});

it('writes text that the cleaner would leave as it is, and that compresses like prose', () => {
  const chapters = Array.from({ length: 30 }, (_, index) => plannedWork(index, prose, { outliers: false }).chapters[0]);
  for (const { html, words } of chapters)
    expect([cleanHtml(html, { siteUrl: 'http://archive.example' }), countWords(html)]).toEqual([html, words]);
  const size = (measure) => chapters.reduce((sum, { html }) => sum + measure(Buffer.from(html)).length, 0);
  const ratio = size((bytes) => bytes) / size(gzipSync);
  expect([ratio > 2, ratio < 3]).toEqual([true, true]);
});

it('makes the same archive in one run or two, with its outliers', async () => {
  const seed = ({ path }, works) => keepsake(['seed', '--works', works, '--short-texts', '--data', path]);
  const contents = ({ path }) =>
    withArchive(new DataFolder(path), [], async (app) => {
      const { read } = app.get(Database);
      return {
        works: await read.query(`
          SELECT w.title, w.wordCount, w.revisedAt, w.postedChapters, GROUP_CONCAT(t.name, ' ', t.canonical, ' ', n.uses ORDER BY tg.position) AS tags
          FROM works w JOIN taggings tg ON tg.workId = w.id JOIN tags t ON t.id = tg.tagId JOIN tag_counts n ON n.tagId = t.id GROUP BY w.id ORDER BY w.id`),
        mostPseuds: Number(
          (await read.query('SELECT COUNT(*) AS pseuds FROM pseuds GROUP BY userId ORDER BY pseuds DESC LIMIT 1'))[0]
            .pseuds,
        ),
      };
    });

  for (const { status, stderr } of await Promise.all([seed(folders[0], '200'), seed(folders[1], '70')]))
    expect(status, stderr).toBe(0);
  expect(await seed(folders[1], '200')).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('200 seeded works'),
  });
  const [whole, inParts] = [await contents(folders[0]), await contents(folders[1])];
  expect(inParts).toEqual(whole);
  expect([whole.works.length, whole.works[0].postedChapters, whole.mostPseuds]).toEqual([200, 2500, 100_000]);
});
