import { AsyncLocalStorage } from 'node:async_hooks';
import { isDeepStrictEqual } from 'node:util';
import { crc32 } from 'node:zlib';
import { IntlMessageFormat } from 'intl-messageformat';
import { languageCode, languageName } from './languages.js';

export type Values = Record<string, string | number | Date>;

/** Each English message, with its translation. */
export type Wording = Record<string, string>;

/** A translation of the site, and what it is used for. */
export interface Locale {
  code: string;
  name: string;
  language: string;
  forEmail: boolean;
  forInterface: boolean;
  wording: Wording;
}

interface Catalogue extends Locale {
  stamp: string;
  lists: Intl.ListFormat;
  numbers: Intl.NumberFormat;
  /** Wording that takes no values is kept as its text. */
  formats: Map<string, IntlMessageFormat | string>;
}

export const LOCALE_CODE = /^[a-z]{2,3}(?:-[A-Z][a-z]{3})?(?:-[A-Z]{2})?$/;

let fromFiles = [plainLocale('en', {})];
let catalogues = new Map<string, Catalogue>();
let fromAdmins: Locale[] = [];
let ofTheSite: Catalogue;
makeCatalogues();
const chosen = new AsyncLocalStorage<() => string | undefined>();

/**
 * All wording goes through here. It is written in plain English, in ICU message format, and looked up in the reader's
 * language.
 *
 *     t('{count, plural, one {# work} other {# works}} by {name}', { count: 3, name })
 */
export function t(message: string, values?: Values): string {
  const { code, wording, formats } = currentCatalogue();
  let format = formats.get(message);
  if (format === undefined) {
    const translation = Object.hasOwn(wording, message) ? wording[message]! : message;
    format = formatOf(translation, code);
    if (!translation.includes('{')) format = String(format.format());
    formats.set(message, format);
  }
  return typeof format === 'string' ? format : String(format.format(values));
}

/** `a, b and c` */
export function listed(items: string[]): string {
  return currentCatalogue().lists.format(items);
}

/** Much quicker than a message, for the many figures of a list. */
export function figure(value: number): string {
  return currentCatalogue().numbers.format(value);
}

export function currentLanguage(): string {
  return currentCatalogue().code;
}

export function isSiteLanguage(): boolean {
  return currentCatalogue() === ofTheSite;
}

/** Changes with the language, and with its translations. */
export function currentWording(): string {
  return currentCatalogue().stamp;
}

/** The site's own comes first. */
export function locales(): Locale[] {
  return [...catalogues.values()];
}

/** Those that a member can choose, if only for their mail. */
export function interfaceLanguages(): string[] {
  return locales().flatMap(({ code, forEmail }) => (forEmail ? code : []));
}

/** Words all that `work` does in one reader's language. It is asked for each time, since a request learns it late. */
export function inLanguage<Result>(
  language: () => string | undefined,
  work: () => Result,
  use: 'forEmail' | 'forInterface' = 'forEmail',
): Result {
  return chosen.run(() => {
    const code = language();
    return code && catalogues.get(code)?.[use] ? code : undefined;
  }, work);
}

export function useFiles(siteLanguage: string, wordingByCode: Map<string, Wording>): void {
  const codes = new Set([siteLanguage, 'en', ...wordingByCode.keys()]);
  fromFiles = [...codes].map((code) => plainLocale(code, wordingByCode.get(code) ?? {}));
  fromAdmins = [];
  makeCatalogues();
}

/** `own` are those that admins have set up. Their wording goes over that of a file. */
export function useLocales(own: Locale[]): void {
  // New catalogues have to parse every message again.
  if (isDeepStrictEqual(own, fromAdmins)) return;
  fromAdmins = own;
  makeCatalogues();
}

export function adminsLocales(): Locale[] {
  return fromAdmins;
}

function makeCatalogues(): void {
  catalogues = new Map();
  for (const locale of [...fromFiles, ...fromAdmins]) {
    const wording = { ...catalogues.get(locale.code)?.wording, ...locale.wording };
    const stamp = `${locale.code}-${crc32(JSON.stringify(wording))}`;
    catalogues.set(locale.code, {
      ...locale,
      wording,
      stamp,
      formats: new Map(),
      lists: new Intl.ListFormat(locale.code),
      numbers: new Intl.NumberFormat(locale.code),
    });
  }
  ofTheSite = catalogues.get(fromFiles[0]!.code)!;
}

/** With `original`, it must also ask for no value that the original is not given. */
export function isMessage(text: string, language: string, original?: string): boolean {
  try {
    const format = formatOf(text, language);
    if (original)
      format.format(Object.fromEntries([...original.matchAll(/\{\s*(\w+)\s*[,}]/g)].map(([, name]) => [name!, 1])));
    return true;
  } catch {
    return false;
  }
}

function currentCatalogue(): Catalogue {
  return catalogues.get(chosen.getStore()?.() ?? '') ?? ofTheSite;
}

function plainLocale(code: string, wording: Wording): Locale {
  return {
    code,
    name: languageName(code).replace(/^./, (first) => first.toLocaleUpperCase(code)),
    language: languageCode(code) ?? 'en',
    forEmail: true,
    forInterface: true,
    wording,
  };
}

function formatOf(text: string, language: string): IntlMessageFormat {
  return new IntlMessageFormat(text, language, undefined, { ignoreTag: true });
}
