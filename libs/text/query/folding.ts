const WORD_LIKENESS = 0.45;
const WORD_BREAK = /[\s&/"()~|-]+/u;
/** As the search server folds them, or a word with a wildcard would miss what it has indexed. */
const PLAIN_FORMS: Record<string, string> = {
  ß: 'ss',
  æ: 'ae',
  œ: 'oe',
  ø: 'o',
  đ: 'd',
  ð: 'd',
  ł: 'l',
  ı: 'i',
  þ: 'th',
  ħ: 'h',
  ŋ: 'n',
  ŧ: 't',
  ĸ: 'q',
  ə: 'a',
  ǝ: 'e',
  ɛ: 'e',
  ɔ: 'o',
  ɓ: 'b',
  ɗ: 'd',
  ɖ: 'd',
  ƙ: 'k',
  ƴ: 'y',
  ɲ: 'n',
  ƒ: 'f',
  ʋ: 'v',
  ɨ: 'i',
  ʉ: 'u',
  ς: 'σ',
  '’': "'",
  '‘': "'",
  '“': '"',
  '”': '"',
  '–': '-',
  '—': '-',
};
const HAS_PLAIN_FORM = new RegExp(`[${Object.keys(PLAIN_FORMS).join('')}]`, 'g');

/** In lower case, and with no accents on Latin letters. Other scripts' marks make other words, so they stay. */
export function folded(text: string): string {
  return text
    .normalize('NFKD')
    .toLowerCase()
    .replace(/(?<=\p{Script=Latin})\p{M}+/gu, '')
    .replace(HAS_PLAIN_FORM, (character) => PLAIN_FORMS[character]!)
    .normalize('NFC');
}

/** The words by which a name is completed. */
export function nameWordsOf(name: string): string[] {
  return folded(name).split(WORD_BREAK).filter(Boolean);
}

/** Runs of three characters within each word, so that a typing slip or another order of words leaves most in common. */
export function trigramsOf(name: string): string[] {
  const runs = nameWordsOf(name).flatMap((word) => {
    const characters = ['_', ...Array.from(word.replace(/\p{P}/gu, '')), '_'];
    return characters.slice(2).map((_, index) => characters.slice(index, index + 3).join(''));
  });
  return [...new Set(runs)];
}

/** From 0, for names with nothing in common, to 1. */
export function likeness(one: string, other: string): number {
  const [first, second] = [trigramsOf(one), new Set(trigramsOf(other))];
  return (2 * first.filter((run) => second.has(run)).length) / (first.length + second.size || 1);
}

/** Whether every word of `name` is in `other` too, give or take a slip or an ending. One shared surname is not enough. */
export function hasWordsIn(name: string, other: string): boolean {
  const [words, others] = [name, other].map((text) =>
    nameWordsOf(text.replace(/[^\p{L}\p{N}\p{M}\p{Extended_Pictographic}]/gu, ' ')),
  ) as [string[], string[]];
  return (
    words.join('') === others.join('') ||
    words.every((word) => others.some((one) => likeness(word, one) >= WORD_LIKENESS))
  );
}
