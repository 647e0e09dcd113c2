import { IntlMessageFormat } from 'intl-messageformat';
import { z } from 'zod';
import { type Site, checked, readYamlFile } from '#platform/config';

export type Values = Record<string, string | number | Date>;

let language = 'en';
let catalogue = new Map<string, string>();
const formats = new Map<string, IntlMessageFormat>();

/**
 * All wording goes through here. It is written in plain English, in ICU message format, and looked up in the site's
 * language.
 *
 *     t('{count, plural, one {# work} other {# works}} by {name}', { count: 3, name })
 */
export function t(message: string, values?: Values): string {
  let format = formats.get(message);
  if (!format) {
    format = new IntlMessageFormat(catalogue.get(message) ?? message, language, undefined, { ignoreTag: true });
    formats.set(message, format);
  }
  return String(format.format(values));
}

export function currentLanguage(): string {
  return language;
}

/** Loads locales/LANGUAGE.yml from the data folder. Wording that it lacks stays in English. */
export function useLanguage(site: Site): void {
  language = site.settings.site.language;
  const file = site.folder.path('locales', `${language}.yml`);
  const translation = z.string().refine(isMessage, 'the translation is not in ICU message format');
  catalogue = new Map(Object.entries(checked(z.record(z.string(), translation), readYamlFile(file), () => file)));
  formats.clear();
}

function isMessage(text: string): boolean {
  try {
    return Boolean(new IntlMessageFormat(text, language, undefined, { ignoreTag: true }));
  } catch {
    return false;
  }
}
