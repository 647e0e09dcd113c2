import { cpSync, existsSync, readFileSync, readdirSync, rmSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { DeleteObjectCommand, ListObjectVersionsCommand, PutObjectCommand } from '@aws-sdk/client-s3';
import { afterAll, beforeAll, describe, expect, it, vi } from 'vitest';
import { DataFolder, Site } from '#platform/config';
import { withDatabase } from '#stack';
import { Backups, readBackupState, readKey, restore, verify } from '#stack/backups';
import { piped } from '../../dist/libs/stack/backup/piped.js';
import { askDatabase } from '../../dist/libs/stack/database/clients.js';
import { keepsake, newDataFolder } from '../support/commands.js';
import { given, site, unique } from '../support/index.js';
import { startS3 } from '../support/s3-server.js';

const scratch = newDataFolder();
const [place, keyCopy] = [join(scratch.path, 'back up'), join(scratch.path, 'key.txt')];
const quietly = () => {};
const textOf = (workId) =>
  `SELECT ct.* FROM chapter_texts ct JOIN chapters c ON c.id = ct.chapterId WHERE c.workId = ${workId}`;
const partsIn = (folder, kind) =>
  readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((name) => name.includes(`/${kind}-`) && name.endsWith('.age'))
    .sort()
    .map((name) => join(folder, name));
const untilShipped = (time = Date.now()) =>
  vi.waitUntil(() => readBackupState(site.folder)!.shippedAt > time, { timeout: 60_000 });

let taken, inBase, inLog, afterwards, moment, textBefore, wanted, startingS3;

beforeAll(async () => {
  // It takes many seconds to elect itself leader, which the first tests need not wait for.
  startingS3 = startS3();
  inBase = await given.work();
  taken = await site.command('backup', '--to', place);
  // As Notepad saves it, with a note on top.
  writeFileSync(
    keyCopy,
    `\ufeffThe archive’s key\r\n\r\n${readFileSync(site.folder.path('backup.key'), 'utf8').replaceAll('\n', '\r\n')}`,
  );
  wanted = { place, key: await readKey(keyCopy), settings: site.config.settings.backup };

  inLog = await given.work({ content: `Über 雪 😀 \\ ' " ${unique()}` });
  textBefore = await site.query(textOf(inLog.id));
  await askDatabase(
    `mysql://backup:${site.config.secrets.mariadb}@127.0.0.1:${site.config.ports.mariadb}`,
    'FLUSH BINARY LOGS',
  );
  moment = Math.ceil((Date.now() + 1) / 1000) * 1000;
  await untilShipped(moment);
  const author = await site.logInAs(inLog.creator);
  await author.post(inLog.path, { _method: 'delete' });
  afterwards = await given.work();
  await site.settle();
  await untilShipped();
});

afterAll(async () => {
  await (await startingS3).stop();
  for (const name of ['backup', 'backup.key']) rmSync(site.folder.path(name), { force: true, recursive: true });
  scratch.remove();
});

it('tells the operator to keep the key elsewhere, and stores nothing in the clear', () => {
  expect([taken.status, taken.stdout]).toEqual([0, expect.stringMatching(/Keep a copy of .*backup.key elsewhere/)]);
  expect(statSync(site.folder.path('backup.key')).mode & 0o077).toBe(0);
  const parts = ['base', 'log', 'files'].map((kind) => partsIn(place, kind));
  expect(parts.map(({ length }) => length > 0)).toEqual([true, true, true]);
  for (const part of parts.flat()) expect(readFileSync(part).toString('latin1', 0, 21)).toBe('age-encryption.org/v1');
});

it('restores a deleted work to the moment before, from only the backup and its key', async () => {
  const folder = new DataFolder(join(scratch.path, 'restored'));
  const inBerlin = `${new Date(moment + 3_600_000).toISOString().slice(0, 19).replace('T', ' ')} +01:00`;
  const result = await keepsake([
    'restore',
    '--data',
    folder.root,
    '--from',
    place,
    '--key',
    keyCopy,
    '--to',
    inBerlin,
  ]);
  expect([result.status, result.stdout]).toEqual([0, expect.stringContaining('Restored to just before')]);
  for (const name of ['secrets.json', 'keepsake.yml'])
    expect(readFileSync(folder.path(name))).toEqual(readFileSync(site.folder.path(name)));
  expect(readBackupState(folder)).toBeNull();

  await withDatabase(folder, quietly, async ({ databaseUrl }) => {
    const works = await askDatabase(
      databaseUrl,
      `SELECT id FROM works WHERE NOT deleted AND id IN (${inBase.id}, ${inLog.id}, ${afterwards.id})`,
    );
    expect(works).toEqual([{ id: inBase.id }, { id: inLog.id }]);
    expect(await askDatabase(databaseUrl, textOf(inLog.id))).toEqual(textBefore);
  });
  await expect(restore(wanted, folder, quietly)).rejects.toThrow('is not empty, and a restore overwrites nothing');
});

it('verifies the backup while the site is written to', async () => {
  const [result] = await Promise.all([site.command('backup', 'verify'), given.work(), given.user()]);
  expect([result.status, result.stdout]).toEqual([0, expect.stringContaining('The backup is good')]);
});

describe('a restore is refused, and leaves nothing behind', () => {
  const flipAByte = (file) => {
    const bytes = readFileSync(file);
    bytes[bytes.length - 40] ^= 1;
    writeFileSync(file, bytes);
  };
  it.each([
    [
      'a changed base',
      (copy) => flipAByte(partsIn(copy, 'base')[0]),
      /damaged: .*base-.* has been changed or cut short/,
    ],
    ['a lost base', (copy) => rmSync(partsIn(copy, 'base')[0]), /damaged: .*base-.* is missing/],
    ['changed secrets', (copy) => partsIn(copy, 'files').forEach(flipAByte), /damaged: .*files-.* has been changed/],
    ['a log cut short', (copy) => truncateSync(partsIn(copy, 'log').at(-1)!, 100), /cut short.\n.* add --to "20/],
    [
      'an empty folder',
      (copy) => readdirSync(copy).forEach((name) => rmSync(join(copy, name), { recursive: true })),
      /There is no whole backup in/,
    ],
  ])('%s', async (_case, damage, message) => {
    const [copy, folder] = [join(scratch.path, unique()), new DataFolder(join(scratch.path, unique()))];
    cpSync(place, copy, { recursive: true, filter: (name) => !name.endsWith('.part') });
    damage(copy);
    await expect(restore({ ...wanted, place: copy }, folder, quietly)).rejects.toThrow(message);
    expect(existsSync(folder.root)).toBe(false);
  });

  it('another key, half a key, or a time before the backup', async () => {
    const [folder, other] = [new DataFolder(join(scratch.path, unique())), join(scratch.path, 'other key')];
    writeFileSync(other, await text(piped(['age-keygen'])));
    await expect(restore({ ...wanted, key: await readKey(other) }, folder, quietly)).rejects.toThrow(
      'made with another key',
    );
    writeFileSync(other, wanted.key.secret.slice(0, -3));
    await expect(readKey(other)).rejects.toThrow('is not a backup’s key');
    await expect(restore({ ...wanted, moment: Date.UTC(2020) }, folder, quietly)).rejects.toThrow(
      'does not go back that far',
    );
  });
});

it('keeps a backup in a locked bucket, where deleting and overwriting do it no harm', async () => {
  const s3 = await startingS3;
  const backup = { ...site.config.settings.backup, s3: s3.settings };
  const config = new Site(site.folder, { ...site.config.settings, backup }, site.config.address);
  const open = (bucket) => Backups.open(config, `s3://${bucket}/some/folder`, { once: true });
  const backups = await open('locked');
  expect([await backups.store.isLocked(), await (await open('plain')).store.isLocked()]).toEqual([true, false]);
  await expect((await open('missing')).store.list()).rejects.toThrow(/^s3:\/\/missing.*bucket/);
  await backups.takeBase();
  expect(readBackupState(site.folder)!.to).toBe(place);

  const { Versions = [] } = await s3.client.send(new ListObjectVersionsCommand({ Bucket: 'locked' }));
  expect(Versions.length).toBeGreaterThan(3);
  for (const { Key, VersionId } of Versions) {
    await expect(s3.client.send(new DeleteObjectCommand({ Bucket: 'locked', Key, VersionId }))).rejects.toThrow(
      /denied/i,
    );
    await s3.client.send(new PutObjectCommand({ Bucket: 'locked', Key, Body: 'Pay us.' }));
    await s3.client.send(new DeleteObjectCommand({ Bucket: 'locked', Key }));
  }
  const { rows } = await verify({ ...wanted, place: backups.place, settings: backup }, null, scratch.path, quietly);
  expect(rows).toBeGreaterThan(20);
});

it('does not take a wrong key for a fault in the backup', async () => {
  const other = join(scratch.path, 'wrong key');
  writeFileSync(other, await text(piped(['age-keygen'])));
  const { status, stderr } = await site.command('backup', 'verify', '--key', other);
  expect([status, stderr.includes('another key'), readBackupState(site.folder)!.fault]).toEqual([1, true, undefined]);
});

it('begins again with the next base when a part of the log has been lost', async () => {
  const before = readBackupState(site.folder)!;
  rmSync(partsIn(place, 'log').findLast((part) => part.includes(`-${before.file}-0-`))!);
  await (await Backups.open(site.config, place)).takeBase();
  expect(readBackupState(site.folder)!.timeline).not.toBe(before.timeline);
  expect((await verify(wanted, null, scratch.path, quietly)).rows).toBeGreaterThan(20);
});

it('reports rows that the backup lacks, on the systems page too', async () => {
  // Such a table's rows are in no file.
  await site.query('CREATE TABLE fleeting (id INT PRIMARY KEY) ENGINE = MEMORY SELECT 1 AS id');
  await (await Backups.open(site.config, place)).takeBase();
  const failed = await site.command('backup', 'verify').finally(() => site.query('DROP TABLE fleeting'));
  expect([failed.status, failed.stderr]).toEqual([1, expect.stringContaining('differs from the site in: fleeting.')]);
  const page = await (await given.volunteer('systems')).visit('/admin/systems');
  expect([page.textOf('#problems'), page.textOf('#upkeep')]).toEqual([
    expect.stringContaining('The backup failed its check'),
    expect.stringContaining('It has all until 20'),
  ]);
});
