import type { CleanHtml } from './clean-text.js';
import { GrowthBudget } from './limits.js';
import { makeParagraphs } from './paragraphs.js';
import { parseFragment } from './parse.js';
import { separateTagsFromText } from './tags-and-text.js';
import { serialize } from './tree.js';

/**
 * Stored text for an edit box, with blank lines in place of plain paragraph tags. Inside a `<p>`, a blank line that the
 * author added would do nothing. If saving that form would not give the very same text, the HTML is shown as it is.
 */
export function asTyped(html: CleanHtml): string {
  const typed = html
    .replace(/^<p>(.*?)<\/p>/gms, (_paragraph, content: string) => `${content.replaceAll('<br>\n', '\n')}\n`)
    .replace(/&amp;(?= )/g, '&')
    .replace(/&lt;(?=3)/g, '<')
    .trim();
  const budget = new GrowthBudget(html, Infinity);
  return serialize(makeParagraphs(parseFragment(separateTagsFromText(typed), budget), budget)) === html ? typed : html;
}
