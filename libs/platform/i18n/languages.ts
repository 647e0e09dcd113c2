const CODES = `
  af am ar az be bg bn bo br bs ca ceb chr cs cy da de el en eo es et eu fa fi fil fo fr fy ga gd gl gu ha haw he hi hr
  hu hy ia id ig is it ja jv ka kk km kn ko ku kw ky la lb lo lt lv mi mk ml mn mr ms mt my ne nl no pa pl ps pt pt-BR
  pt-PT qu ro ru sa sco si sk sl so sq sr su sv sw ta te th tlh tok tr tt ug uk ur uz vi xh yi yo yue zh zu
`
  .trim()
  .split(/\s+/);

const RIGHT_TO_LEFT = new Set(['ar', 'fa', 'he', 'ps', 'ug', 'ur', 'yi']);
const inEnglish = new Intl.DisplayNames('en', { type: 'language' });

export interface Language {
  code: string;
  name: string;
  /** Blank sorts by the name. */
  sortName: string;
}

const SHIPPED = CODES.map((code) => ({
  code,
  name: new Intl.DisplayNames([code, 'en'], { type: 'language' }).of(code) ?? code,
  sortName: '',
}));

/** The languages that a work can be in, each under its own name. */
export let languages: Language[] = [];
let nameByCode = new Map<string, string>();
let codeBySpelling = new Map<string, string>();
useLanguages([]);

/** `own` are those that admins have added or renamed. A shipped name is still understood. */
export function useLanguages(own: Language[]): void {
  const byCode = new Map([...SHIPPED, ...own].map(({ code, name, sortName }) => [code, { code, name, sortName }]));
  languages = [...byCode.values()].sort((a, b) => (a.sortName || a.name).localeCompare(b.sortName || b.name, 'en'));
  nameByCode = new Map(languages.map(({ code, name }) => [code, name]));
  const spellings = [
    ...SHIPPED.map(({ code }) => [inEnglish.of(code) ?? code, code]),
    ...[...SHIPPED, ...own].map(({ code, name }) => [name, code]),
    ...languages.map(({ code }) => [code, code]),
  ];
  codeBySpelling = new Map(spellings.map(([text, code]) => [text!.toLowerCase(), code!]));
}

export function languageName(code: string): string {
  return nameByCode.get(code) ?? code;
}

/** Finds a language from its code or name, such as `fr`, `fr_CA` or `French`. */
export function languageCode(typed: string): string | undefined {
  const spelling = typed.trim().toLowerCase().replace('_', '-');
  return codeBySpelling.get(spelling) ?? codeBySpelling.get(spelling.split('-')[0] ?? '');
}

export function isRightToLeft(code: string): boolean {
  return RIGHT_TO_LEFT.has(code.split('-')[0]!);
}
