import { AsyncLocalStorage } from 'node:async_hooks';
import { existsSync, readdirSync } from 'node:fs';
import { IntlMessageFormat } from 'intl-messageformat';
import { z } from 'zod';
import { type Site, checked, readYamlFile } from '#platform/config';

export type Values = Record<string, string | number | Date>;

interface Catalogue {
  language: string;
  translations: Map<string, string>;
  formats: Map<string, IntlMessageFormat>;
}

const CATALOGUE_FILE = /^([a-z]{2,3}(?:-[A-Z][a-z]{3})?(?:-[A-Z]{2})?)\.yml$/;

let catalogues = new Map<string, Catalogue>();
let ofTheSite: Catalogue = { language: 'en', translations: new Map(), formats: new Map() };
const chosen = new AsyncLocalStorage<() => string | undefined>();

/**
 * All wording goes through here. It is written in plain English, in ICU message format, and looked up in the reader's
 * language.
 *
 *     t('{count, plural, one {# work} other {# works}} by {name}', { count: 3, name })
 */
export function t(message: string, values?: Values): string {
  const { language, translations, formats } = currentCatalogue();
  let format = formats.get(message);
  if (!format) {
    format = new IntlMessageFormat(translations.get(message) ?? message, language, undefined, { ignoreTag: true });
    formats.set(message, format);
  }
  return String(format.format(values));
}

export function currentLanguage(): string {
  return currentCatalogue().language;
}

/** English, and each language that has a catalogue. */
export function interfaceLanguages(): string[] {
  return [...catalogues.keys()];
}

/** Words all that `work` does in one reader's language. It is asked for each time, since a request learns it late. */
export function inLanguage<Result>(language: () => string | undefined, work: () => Result): Result {
  return chosen.run(language, work);
}

/** Loads locales/LANGUAGE.yml from the data folder, for each language. Wording that a file lacks stays in English. */
export function useLanguage(site: Site): void {
  const files = existsSync(site.folder.path('locales')) ? readdirSync(site.folder.path('locales')) : [];
  const languages = [
    site.settings.site.language,
    'en',
    ...files.flatMap((name) => CATALOGUE_FILE.exec(name)?.[1] ?? []),
  ];
  catalogues = new Map(languages.map((language) => [language, catalogueOf(site, language)]));
  ofTheSite = catalogues.get(site.settings.site.language)!;
}

function currentCatalogue(): Catalogue {
  return (catalogues.size > 1 && catalogues.get(chosen.getStore()?.() ?? '')) || ofTheSite;
}

function catalogueOf(site: Site, language: string): Catalogue {
  const file = site.folder.path('locales', `${language}.yml`);
  const translation = z
    .string()
    .refine((text) => isMessage(text, language), 'the translation is not in ICU message format');
  const translations = checked(z.record(z.string(), translation), readYamlFile(file), () => file);
  return { language, translations: new Map(Object.entries(translations)), formats: new Map() };
}

function isMessage(text: string, language: string): boolean {
  try {
    return Boolean(new IntlMessageFormat(text, language, undefined, { ignoreTag: true }));
  } catch {
    return false;
  }
}
