import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { load } from 'cheerio';
import { expect, it } from 'vitest';
import { projectPath } from '#platform/config';

const templates = ['apps', 'libs'].flatMap((folder) =>
  readdirSync(projectPath(folder), { recursive: true, encoding: 'utf8' })
    .filter((file) => file.endsWith('.hbs'))
    .map((file) => ({ file, source: readFileSync(projectPath(folder, file), 'utf8') })),
);

it('passes all wording in templates through t', () => {
  const untranslated = templates.flatMap(({ file, source }) => {
    const $ = load(source.replace(/\{\{(?:"[^"]*"|[^}])*\}\}/g, ''));
    // Query syntax, the keys of a keyboard and CSS are the same in every language.
    $('code, kbd, style').remove();
    const attributes = [...$('*')].flatMap(({ attribs }) => [attribs.alt, attribs.placeholder, attribs['aria-label']]);
    return [$.text(), ...attributes]
      .filter((text) => /\p{L}/u.test(text ?? ''))
      .map((text) => `${file}: ${text.trim()}`);
  });
  expect(templates.length).toBeGreaterThan(30);
  expect(untranslated).toEqual([]);
});

it('prints nothing unescaped in a template', () => {
  expect(templates.filter(({ source }) => /\{\{~?[{&]/.test(source)).map(({ file }) => file)).toEqual([]);
});

it.each([
  ['libs/archive/works/a.ts', "import '#archive/users';", ''],
  ['libs/archive/users/a.ts', "import { Work } from '#archive/works';", 'users may not import works'],
  ['libs/archive/posting/a.ts', "import { WorkSearch } from '#archive/search';", 'posting may not import search'],
  ['libs/archive/works/a.ts', "import { User } from '../users/user.entity.js';", 'reaches into'],
  ['libs/platform/mail/a.ts', "export * from '#archive/users';", 'platform may not import'],
  ['libs/archive/unheard-of/a.ts', '', 'not listed'],
])('checks the order of imports: %s with %j', (file, source, problem) => {
  const root = mkdtempSync(join(tmpdir(), 'keepsake-imports-'));
  for (const folder of ['apps', 'migrations', dirname(file)]) mkdirSync(join(root, folder), { recursive: true });
  writeFileSync(join(root, file), source);
  const { status, stderr } = spawnSync(process.execPath, [projectPath('bin/check-imports.js'), root], {
    encoding: 'utf8',
  });
  rmSync(root, { recursive: true });
  expect([status, stderr]).toEqual([problem ? 1 : 0, expect.stringContaining(problem)]);
});
