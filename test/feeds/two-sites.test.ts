import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { keepsake, newDataFolder, onOneProcess, startSite } from '../support/commands.js';
import { addChapter, entriesFor, follow } from '../support/feeds.js';
import { REQUIRED_WORK_FIELDS, given, site, unique } from '../support/index.js';
import { MOCK_SITE_HOST } from '../support/mock-site.js';
import { Visitor } from '../support/visitor.js';

let folder, other;

beforeAll(async () => {
  folder = newDataFolder({
    listen: { host: MOCK_SITE_HOST },
    outbound: { allow: ['127.0.0.1/32'] },
    // It shares the search server, which is slow to start.
    servers: { search: site.config.searchServerUrl.href },
    search: { indexPrefix: unique('other') },
  });
  writeFileSync(join(folder.path, 'traffic.yml'), onOneProcess());
  other = await startSite(folder.path);
});

afterAll(async () => {
  for (const table of ['outside_follows', 'outside_leases', 'outside_feeds']) await site.query(`DELETE FROM ${table}`);
  await other?.stop();
  folder.remove();
});

it('lets a member follow a creator on another Keepsake site, whose hub brings each new chapter', async () => {
  const account = { username: 'faraway', password: unique('password') };
  await keepsake(
    ['users', 'create', account.username, '--email', 'faraway@example.com', '--password-stdin', '--data', folder.path],
    { input: account.password },
  );
  const author = new Visitor(other.url);
  await author.logIn(account);
  const path = (await author.post('/works', { ...REQUIRED_WORK_FIELDS, post_button: '1' })).headers.location;

  const reader = await given.reader();
  expect((await follow(reader, `${other.url}/users/faraway`)).textOf('.flash')).toContain('Works by faraway');
  expect([await entriesFor(reader), reader.page.$('.outside h4 a').attr('href')]).toEqual([
    ['The Late Ferry'],
    other.url + path,
  ]);
  // It is checked once more when the hub has verified us. After that, only the hub can bring anything.
  await expect.poll(async () => (await site.query('SELECT ring FROM outside_feeds'))[0].ring).toBeGreaterThan(0);
  await expect.poll(() => site.query('SELECT 1 FROM outside_leases WHERE expiresAt > NOW()')).toHaveLength(1);
  await site.settle();
  await addChapter(author, { path }, 'The Crossing');
  await expect.poll(() => entriesFor(reader)).toEqual(['The Late Ferry, chapter 2: The Crossing', 'The Late Ferry']);
  expect((await reader.visit(`${reader.account.path}/feeds`)).text).toContain('sends new entries at once');
});
