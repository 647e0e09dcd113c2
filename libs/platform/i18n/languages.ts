const CODES = `
  af am ar az be bg bn bo br bs ca ceb chr cs cy da de el en eo es et eu fa fi fil fo fr fy ga gd gl gu ha haw he hi hr
  hu hy ia id ig is it ja jv ka kk km kn ko ku kw ky la lb lo lt lv mi mk ml mn mr ms mt my ne nl no pa pl ps pt pt-BR
  pt-PT qu ro ru sa sco si sk sl so sq sr su sv sw ta te th tlh tok tr tt ug uk ur uz vi xh yi yo yue zh zu
`
  .trim()
  .split(/\s+/);

const RIGHT_TO_LEFT = new Set(['ar', 'fa', 'he', 'ps', 'ug', 'ur', 'yi']);
const inEnglish = new Intl.DisplayNames('en', { type: 'language' });

/** The languages that a work can be in, each under its own name. */
export const languages = CODES.map((code) => ({
  code,
  name: new Intl.DisplayNames([code, 'en'], { type: 'language' }).of(code) ?? code,
})).sort((a, b) => a.name.localeCompare(b.name, 'en'));

const nameByCode = new Map(languages.map(({ code, name }) => [code, name]));
const codeBySpelling = new Map(
  languages.flatMap(({ code, name }) =>
    [code, name, inEnglish.of(code) ?? code].map((text) => [text.toLowerCase(), code] as const),
  ),
);

export function languageName(code: string): string {
  return nameByCode.get(code) ?? code;
}

/** Finds a language from its code or name, such as `fr`, `fr_CA` or `French`. */
export function languageCode(typed: string): string | undefined {
  const spelling = typed.trim().toLowerCase().replace('_', '-');
  return codeBySpelling.get(spelling) ?? codeBySpelling.get(spelling.split('-')[0] ?? '');
}

export function isRightToLeft(code: string): boolean {
  return RIGHT_TO_LEFT.has(code);
}
