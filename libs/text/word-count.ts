import { type CleanHtml, textNodesOf } from './html/clean-text.js';

/** These scripts put no spaces between words, so each character counts as one. */
const UNSPACED_CHARACTER = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/gu;
const WORD = /[\p{L}\p{M}\p{Nd}_]+/gu;
const JOINER = /[-'‘’]|\u200c|\u200d/gu;

export function countWords(html: CleanHtml): number {
  const text = textNodesOf(html).join(' ').replaceAll('--', ' ').replace(JOINER, '').replace(UNSPACED_CHARACTER, ' x ');
  return text.match(WORD)?.length ?? 0;
}
