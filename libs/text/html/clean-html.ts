import type { CleanHtml } from './clean-text.js';
import { applyStyledEmphasis } from './emphasis.js';
import { type HtmlRules, filterNodes } from './filter.js';
import { GrowthBudget, TangledMarkup } from './limits.js';
import { makeParagraphs } from './paragraphs.js';
import { parseFragment } from './parse.js';
import { separateTagsFromText } from './tags-and-text.js';
import { serialize } from './tree.js';

/** Stored beside cleaned text. Raise it when text that is already stored should be cleaned again. */
export const CLEANER_VERSION = 1;

const MAX_PASSES = 8;

/**
 * Turns what a person typed or pasted into HTML that is safe to show. Throws `TangledMarkup` past the limits.
 *
 * It repeats until a pass changes nothing. So saving twice is harmless, and a browser cannot read into the result any
 * markup that the filter did not see.
 */
export function cleanHtml(input: string, rules: HtmlRules): CleanHtml {
  let html = input;
  for (let pass = 0; pass < MAX_PASSES; pass++) {
    const cleaned = cleanOnce(html, rules, new GrowthBudget(input));
    if (cleaned === html) return cleaned as CleanHtml;
    html = cleaned;
  }
  throw new TangledMarkup();
}

function cleanOnce(html: string, rules: HtmlRules, budget: GrowthBudget): string {
  const parsed = parseFragment(separateTagsFromText(normalise(html)), budget);
  const paragraphs = makeParagraphs(applyStyledEmphasis(parsed), budget);
  return serialize(filterNodes(paragraphs, rules));
}

function normalise(text: string): string {
  return text
    .toWellFormed()
    .replace(/\r\n?|[\v\f\u0085\u2028\u2029]/g, '\n')
    .replace(/[^\P{Cc}\t\n]/gu, '')
    .trim();
}
