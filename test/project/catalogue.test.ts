import { mkdirSync, readFileSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from '@formatjs/icu-messageformat-parser';
import { afterAll, expect, it } from 'vitest';
import { DataFolder, projectPath } from '#platform/config';
import { wordingInFiles, wordingOfPo } from '#platform/i18n';
import { keepsake, newDataFolder } from '../support/commands.js';

const data = newDataFolder();
afterAll(() => data.remove());
const extract = (...args) => keepsake(['locales', 'extract', ...args, '--data', data.path]);

function valuesIn(parts) {
  return parts.flatMap(({ type, value, options = {} }) => [
    ...(type === 0 || type === 7 ? [] : [value]),
    ...Object.values(options).flatMap((option) => valuesIn(option.value)),
  ]);
}

it('ships Spanish for every message, each with the values and links of its English', async () => {
  const shipped = readFileSync(projectPath('locales/es.po'), 'utf8');
  const { stdout, stderr } = await extract('es');
  const untranslated = [...stdout.matchAll(/^msgid "(.+)"\nmsgstr ""\n(?!")/gm)].map(([, message]) => message);
  expect(untranslated, 'Run `bin/keepsake locales extract es --to locales/es.po`, and translate these').toEqual([]);
  expect(stderr).toMatch(/^(\d,\d{3}) of \1 messages are translated/);
  expect(Object.keys(wordingOfPo(shipped)).toSorted()).toEqual(Object.keys(wordingOfPo(stdout)).toSorted());
  expect(stdout).toContain('Translated by a language model');

  const partsOf = (text) =>
    [...new Set(valuesIn(parse(text, { ignoreTag: true }))), ...(text.match(/\]\([^)]*\)/g) ?? [])].toSorted();
  for (const [english, spanish] of Object.entries(wordingOfPo(shipped)))
    expect(partsOf(spanish), english).toEqual(partsOf(english));
});

it('gives t a variable only where the catalogue knows its values', () => {
  const files = ['apps', 'libs'].flatMap((folder) =>
    readdirSync(projectPath(folder), { recursive: true, encoding: 'utf8' })
      .filter((file) => file.endsWith('.ts') && !file.includes('i18n/'))
      .filter((file) => /(?<![\w:.])t\((?!\s*['"])|[ (]t\)/.test(readFileSync(projectPath(folder, file), 'utf8'))),
  );
  expect(files.map((file) => file.split('/').at(-1)).toSorted()).toEqual([
    'activity.view.ts',
    'case.view.ts',
    'console.controller.ts',
    'site-pages.ts',
    'switches.controller.ts',
    'tag-fields.ts',
    'templates.ts',
    'vocabulary.ts',
  ]);
});

it('takes back a catalogue as a translator’s tool saves it, and names a faulty translation', async () => {
  const { stdout } = await extract('PT_br');
  const translated = (message, text, flag = '') => [
    `msgid "${message}"\nmsgstr ""`,
    `${flag}msgid "${message}"\nmsgstr "${text}"`,
  ];
  const saved = stdout
    .replace(...translated('Browse', 'Navegar "\n"já'))
    .replace(...translated('Help', 'Ajuda', '#, fuzzy\n'));
  mkdirSync(join(data.path, 'locales'));
  const read = (text) => {
    writeFileSync(join(data.path, 'locales/pt_BR.po'), text);
    return wordingInFiles(new DataFolder(data.path)).get('pt-BR');
  };
  expect(read(saved)).toEqual({ Browse: 'Navegar já' });
  expect(read(`\uFEFF${saved.replaceAll('\n', '\r\n')}`)).toEqual({ Browse: 'Navegar já' });
  expect(() => read(saved.replace(...translated('Works by {name}', 'Obras de {nome}')))).toThrow('“Works by {name}”');
});
