import { readFileSync, writeFileSync } from 'node:fs';
import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import { DataFolder, projectPath, readSettings } from '#platform/config';
import { newDataFolder } from '../support/commands.js';

let data, folder;

beforeEach(() => {
  data = newDataFolder();
  folder = new DataFolder(data.path);
});

afterEach(() => {
  vi.unstubAllEnvs();
  data.remove();
});

function settingsFrom(text) {
  writeFileSync(folder.path('keepsake.yml'), text);
  return readSettings(folder);
}

it.each([
  ['plain', 'listen:\n  port: 8080\n'],
  ['as Notepad saves it', '\ufefflisten:\r\n  port: 8080\r\n'],
  ['with quotes and an empty section', 'mail:\nlisten:\n  port: "8080"\n  host:\n'],
])('reads a file that is %s', (_case, text) => {
  expect(settingsFrom(text).listen).toEqual({ host: '127.0.0.1', port: 8080, trustedProxies: [] });
});

it('reads the sample file with its settings switched on', () => {
  const sample = readFileSync(projectPath('config/keepsake.yml'), 'utf8').replace(/^# (?=\w+:$| )/gm, '');
  expect(settingsFrom(sample).mail.from).toBe('no-reply@archive.example');
});

it('lets the environment override the file', () => {
  vi.stubEnv('KEEPSAKE_LISTEN_PORT', '9090');
  vi.stubEnv('KEEPSAKE_SERVERS_REDIS_JOBS', 'redis://127.0.0.1:1');
  vi.stubEnv('KEEPSAKE_SITE_FRAME_HOSTS', 'a.example, B.example');
  expect(settingsFrom('listen: { port: 8080 }')).toMatchObject({
    listen: { port: 9090 },
    servers: { redis: { jobs: 'redis://127.0.0.1:1' } },
    site: { frameHosts: ['a.example', 'b.example'] },
  });
});

it.each([
  ['listen: { port: 70000 }', 'listen.port: expected a whole number from 1 to 65535'],
  ['listen: { port: true }', 'listen.port: expected a whole number'],
  ['mail: { smpt: x }', 'keepsake.yml: mail.smpt: there is no such setting'],
  ['port: 80', 'port: there is no such setting'],
  ['listen: 80', 'listen: expected settings under it'],
  ['events: { pollInterval: 5 }', 'events.pollInterval: expected a length of time with its unit'],
  ['servers: { mariadb: localhost }', 'servers.mariadb: expected an address such as mysql://'],
  ['servers: { mariadb: "mysql://a:b@host/keepsake?ssl=true" }', 'it takes no options'],
  ['servers: { mariadb: "mysql://a:b@[::1]/keepsake" }', 'or an IPv4 address'],
  ['servers: { mariadb: "mysql://a:100%@host/keepsake" }', 'written %25'],
  ['site: { url: archive.example }', 'site.url: expected an address such as https://'],
  ['listen:\n\tport: 1', 'at line 2'],
  ['just words', 'expected lines of the form'],
])('names what is wrong with %j', (text, message) => {
  expect(() => settingsFrom(text)).toThrow(message);
});

it('names the variable that holds a bad value', () => {
  vi.stubEnv('KEEPSAKE_SEARCH_MEMORY', 'lots');
  expect(() => settingsFrom('')).toThrow('KEEPSAKE_SEARCH_MEMORY: search.memory: expected a size');
});

it('documents every setting', () => {
  const manual = readFileSync(projectPath('docs/settings.md'), 'utf8');
  const namesIn = (value, path) =>
    value?.constructor === Object
      ? Object.entries(value).flatMap(([key, inner]) => namesIn(inner, [...path, key]))
      : [path.join('.')];
  expect(namesIn(settingsFrom(''), []).filter((name) => !manual.includes(`\`${name}\``))).toEqual([]);
});
