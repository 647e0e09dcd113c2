import { existsSync, readFileSync, readdirSync } from 'node:fs';
import { basename, extname, join } from 'node:path';
import { z } from 'zod';
import { type DataFolder, SetupProblem, type Site, checked, projectPath, readYamlFile } from '#platform/config';
import { wordingOfPo } from './gettext.js';
import { LOCALE_CODE, type Wording, isMessage, useFiles } from './translate.js';

/** Loads the shipped translations, and over them those in the data folder. Wording that both lack stays in English. */
export function useLanguage(site: Site): void {
  useFiles(site.settings.site.language, wordingInFiles(site.folder));
}

/** By locale code. A file is named for its code, as `locales/pt-BR.po` or `locales/pt-BR.yml`. */
export function wordingInFiles(folder: DataFolder): Map<string, Wording> {
  const found = new Map<string, Wording>();
  const add = (code: string, wording: Wording): unknown => found.set(code, { ...found.get(code), ...wording });
  // The build has parsed these and a test checks them, which spares every process from doing so as it starts.
  for (const { code, file } of filesIn(projectPath('locales')))
    add(code, JSON.parse(readFileSync(projectPath('dist/run', `${basename(file)}.json`), 'utf8')) as Wording);
  for (const { code, file } of filesIn(folder.path('locales'))) add(code, checkedWording(file, code));
  return found;
}

function filesIn(folder: string): { code: string; file: string }[] {
  const names = existsSync(folder) ? readdirSync(folder).filter((name) => /\.(?:po|yml)$/.test(name)) : [];
  return names
    .map((name) => ({ code: basename(name, extname(name)).replace('_', '-'), file: join(folder, name) }))
    .filter(({ code }) => LOCALE_CODE.test(code));
}

function checkedWording(file: string, code: string): Wording {
  const wording = file.endsWith('.po')
    ? readPo(file)
    : checked(z.record(z.string(), z.string()), readYamlFile(file), () => file);
  const [faulty] = Object.entries(wording).find(([message, text]) => !isMessage(text, code, message)) ?? [];
  if (faulty)
    throw new SetupProblem(
      `${file}: the translation of “${faulty}” is not in ICU message format, or its parts in braces do not match the English.`,
    );
  return wording;
}

function readPo(file: string): Wording {
  try {
    return wordingOfPo(readFileSync(file));
  } catch (error) {
    throw new SetupProblem(`${file} cannot be read as a gettext catalogue: ${(error as Error).message}`);
  }
}
