import { type Element, containing, textOf } from '../html/tree.js';

const containsPicture = containing((node) => /^(?:audio|hr|iframe|img|video)$/.test(node.name));

export function isEmpty(block: Element): boolean {
  return !containsPicture(block) && textOf(block).trim() === '';
}

/**
 * Removes the empty paragraphs that only space a document out: those at either end, and one from each gap if most
 * paragraphs are followed by one. A gap that is left was meant, and is kept as a single blank line.
 */
export function withoutSpacers(blocks: Element[]): Element[] {
  const spaced: { block: Element; gapBefore: number }[] = [];
  let gap = 0;
  for (const block of blocks) {
    if (isEmpty(block)) gap++;
    else {
      spaced.push({ block, gapBefore: spaced.length === 0 ? 0 : gap });
      gap = 0;
    }
  }
  const gaps = spaced.filter(({ gapBefore }) => gapBefore > 0).length;
  const usualGap = gaps > 1 && gaps > (spaced.length - 1) / 2 ? 1 : 0;
  const blankLine: Element = { name: 'p', attributes: [], children: ['\u00a0'] };
  return spaced.flatMap(({ block, gapBefore }) => (gapBefore > usualGap ? [blankLine, block] : [block]));
}
