import { type Element, attributeOf, textOf } from '../html/tree.js';

const RIGHT_TO_LEFT = /^\P{L}*[\p{sc=Arabic}\p{sc=Hebrew}\p{sc=Syriac}\p{sc=Thaana}\p{sc=Nko}]/u;

/** As on a work's page, a paragraph with no direction of its own takes that of its first letter. */
export function isRightToLeft(node: Element): boolean {
  const dir = attributeOf(node, 'dir');
  return dir === 'rtl' || (dir !== 'ltr' && RIGHT_TO_LEFT.test(textOf(node)));
}
