import { folded } from '../query/folding.js';

/** In a script that has no spaces, each character counts as a word. */
const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}\p{Extended_Pictographic}`;
const WORD = new RegExp(String.raw`[${UNSPACED}]|(?:(?![${UNSPACED}\uFE0F])[\p{L}\p{N}\p{M}])+`, 'gu');

/** Its words alone, without case or accents, and each with a space on both sides. Blank if it has none. */
export function searchableWords(text: string): string {
  const words = folded(text).match(WORD);
  return words ? ` ${words.join(' ')} ` : '';
}

/** A regular expression that finds any of the keywords, as whole words, in the result of `searchableWords`. */
export function keywordPattern(keywords: string[]): string {
  return keywords.map(searchableWords).filter(Boolean).join('|');
}
