import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, it } from 'vitest';
import { DataFolder, projectPath, readSettings } from '#platform/config';
import { answersIn, backupPlaceFrom, domainFrom, mailServerFrom } from '../../dist/apps/cli/setup/answers.js';
import { checkContents, checkPlace } from '../../dist/apps/cli/setup/machine.js';
import { saveSettings } from '../../dist/apps/cli/setup/site-settings.js';
import { newDataFolder } from '../support/commands.js';

const data = newDataFolder();
afterAll(() => data.remove());

it.each([
  ['archive.example', 'archive.example'],
  ['HTTPS://Archive.Example./', 'archive.example'],
  ['http://www.archive.example', 'www.archive.example'],
  ['bücher.example', 'xn--bcher-kva.example'],
])('reads the address %s as %s', (typed, domain) => expect(domainFrom(typed)).toBe(domain));

it.each(['', 'localhost', '192.0.2.1', 'archive.example:8443', 'archive.example/works', 'a b.example', '--x'])(
  'refuses the address "%s"',
  (typed) => expect(() => domainFrom(typed)).toThrow('Give a domain name'),
);

it.each([
  ['smtp.example', 'smtp://smtp.example:587'],
  ['SMTP.Example: 465', 'smtps://smtp.example:465'],
  ['smtps://smtp.example', 'smtps://smtp.example:465'],
  ['127.0.0.1 25', 'smtp://127.0.0.1:25'],
])('reads the mail server %s as %s', (typed, url) => expect(mailServerFrom(typed).href).toBe(url));

it.each(['', 'backups', '~/backups', '/home/me/backups', '/mnt/../tmp/backups', '/'])(
  'refuses to send backups to "%s", where the service could not keep them',
  (typed) => expect(() => backupPlaceFrom(typed)).toThrow('a whole path'),
);

it.each(['/', '/srv', '/etc/keepsake', '/home/me/site', '/var/tmp', '/srv/my site', '/srv/100%'])(
  'refuses to give the folder %s to the service',
  (path) => expect(() => checkPlace(path)).toThrow('cannot use'),
);

it('takes an empty folder or a site, and none that holds something else', () => {
  for (const path of ['/var/lib/keepsake', '/srv/homes/site']) expect(() => checkPlace(path)).not.toThrow();
  const folder = new DataFolder(join(data.path, 'disk'));
  mkdirSync(folder.path('lost+found'), { recursive: true });
  expect(() => checkContents(folder)).not.toThrow();
  writeFileSync(folder.path('photos'), '');
  expect(() => checkContents(folder)).toThrow('not a site');
  writeFileSync(folder.path('keepsake.yml'), '');
  expect(() => checkContents(folder)).not.toThrow();
});

it.each([
  ['the shipped file', readFileSync(projectPath('config/keepsake.yml'), 'utf8'), ['keeper@example.com']],
  [
    'an empty heading',
    '# Ours\nsite:\nalerts:\n  mail: [old@example.com, two@example.com]\n',
    ['keeper@example.com', 'two@example.com'],
  ],
])('saves its answers into %s, and finds them there the next time', (_name, before, alerted) => {
  const folder = new DataFolder(data.path);
  const answers = {
    domain: 'archive.example',
    email: 'keeper@example.com',
    smtp: 'smtp://me:p%23ss%3A@smtp.example:587?requireTLS=true',
    from: 'no-reply@archive.example',
    backupTo: 's3://bucket/site',
    s3: { region: 'us-east-1', accessKey: '0123', secretKey: 'a: #b' },
  };
  writeFileSync(folder.path('keepsake.yml'), before);
  expect(() => answersIn(readSettings(folder))).toThrow('KEEPSAKE_SITE_URL');
  saveSettings(folder, answers);
  expect([answersIn(readSettings(folder)), readSettings(folder).alerts.mail]).toEqual([answers, alerted]);
  expect(readFileSync(folder.path('keepsake.yml'), 'utf8')).toContain(before.split('\n')[0]);
});
