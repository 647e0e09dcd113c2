import { expect, it } from 'vitest';
import { given, site } from '../support/index.js';

it('lists the latest works, newest first, and the first few on the home page', async () => {
  const creator = await given.user();
  const ids = [];
  for (let count = 0; count < 21; count++) ids.unshift((await given.work({ creator })).id);
  await site.settle();
  expect((await site.guest().visit('/works')).listed).toEqual(ids.slice(0, 20));
  expect((await site.guest().visit('/')).listed).toEqual(ids.slice(0, 8));
});

it('handles ids above 2³²', async () => {
  for (const table of ['works', 'chapters'])
    await site.db.read.query(`ALTER TABLE ${table} AUTO_INCREMENT = ${2 ** 33}`);
  const work = await given.work({ chapters: 2 });
  await site.settle();
  expect(work.id).toBeGreaterThan(2 ** 32);
  expect((await site.guest().visit(`/tags/${work.fandoms}/works`)).listed).toEqual([work.id]);
  expect((await site.guest().visit(work.chapters[1].path)).text).toContain(work.chapters[1].content);
});
