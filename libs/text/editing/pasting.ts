import { asTyped } from '../html/as-typed.js';
import { cleanHtml } from '../html/clean-html.js';
import type { CleanHtml } from '../html/clean-text.js';
import type { HtmlRules } from '../html/filter.js';
import { parseDocument } from '../html/parse.js';
import {
  type Element,
  type Node,
  attributeOf,
  containsBlock,
  element,
  findAll,
  serialize,
  textOf,
} from '../html/tree.js';
import { topLevelBlocks } from '../manuscript/page-blocks.js';
import { isEmpty, withoutSpacers } from '../manuscript/spacers.js';
import { withWordLists } from './word-lists.js';

const FROM_A_WORD_PROCESSOR = /docs-internal-guid|urn:schemas-microsoft-com|class="?Mso|LibreOffice/;
const TYPED_TAG = /<\/?[a-z][a-z\d]*(?: [^<>]*)?>/i;

/** What a word processor or a page put on the clipboard, with its emphasis and scene breaks and without its styling. */
export function cleanPaste(clipboardHtml: string, rules: HtmlRules): CleanHtml {
  const page = parseDocument(clipboardHtml);
  const body = withWordLists((findAll(page, 'body')[0]?.children ?? []).flatMap(withoutDocsWrapper).map(tidied));
  const blocks = topLevelBlocks(body, findAll(page, 'style').map(textOf).join('\n'));
  const isBesideRule = (index: number): boolean =>
    [blocks[index - 1], blocks[index + 1]].some((block) => block?.name === 'hr');
  const kept = withoutSpacers(blocks.filter((block, index) => !(isEmpty(block) && isBesideRule(index))));
  return cleanHtml(kept.map((block) => serialize([block])).join('\n'), rules);
}

/** The same for the HTML view, or null where the plain text is what was meant, as with HTML from a code editor. */
export function typedPaste(clipboard: { html: string; text: string }, rules: HtmlRules): string | null {
  const hasTags = TYPED_TAG.test(clipboard.text);
  if (!clipboard.html || (hasTags && !FROM_A_WORD_PROCESSOR.test(clipboard.html))) return null;
  const typed = asTyped(cleanPaste(clipboard.html, rules));
  if (!typed || !/[<\n]/.test(typed)) return null;
  // Some authors type tags into their documents.
  return hasTags ? typed.replace(/&lt;(\/?[a-z][a-z\d]*(?: [^<>&]*)?)&gt;/gi, '<$1>') : typed;
}

/** Google Docs wraps all that is copied in a <b> that is not bold, and gives an empty paragraph as a bare <br>. */
function withoutDocsWrapper(node: Node): Node[] {
  if (typeof node === 'string' || !attributeOf(node, 'id')?.startsWith('docs-internal-guid')) return [node];
  if (!node.children.some(containsBlock)) return node.children;
  return node.children.map((child) => (typeof child !== 'string' && child.name === 'br' ? element('p') : child));
}

/** Word processors mark every paragraph as left to right, and every run with the language of their spelling checker. */
function tidied(node: Node): Node {
  if (typeof node === 'string') return node;
  const attributes = node.attributes.filter(
    ({ name, value }) => name !== 'lang' && !(name === 'dir' && value === 'ltr'),
  );
  const children = node.children.map(tidied);
  return element(node.name, isList(node) ? withSublistsInItems(children) : children, attributes);
}

function isList(node: Node): boolean {
  return typeof node !== 'string' && /^[ou]l$/.test(node.name);
}

/** Google Docs puts a list beside the item that it belongs in. */
function withSublistsInItems(nodes: Node[]): Node[] {
  let item: Element | undefined;
  return nodes.filter((node) => {
    if (typeof node !== 'string' && node.name === 'li') item = node;
    return !(isList(node) && item?.children.push(node));
  });
}
