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
  escapeText,
  findAll,
  serialize,
  textOf,
} from '../html/tree.js';
import { settleAddresses } from '../manuscript/page-addresses.js';
import { topLevelBlocks } from '../manuscript/page-blocks.js';
import { isHardWrapped, paragraphsOfText } from '../manuscript/plain-lines.js';
import { isEmpty, withoutSpacers } from '../manuscript/spacers.js';
import { withWordLists } from './word-lists.js';

const FROM_A_WORD_PROCESSOR = /docs-internal-guid|urn:schemas-microsoft-com|class="?Mso|LibreOffice/;
const TYPED_TAG = /<\/?[a-z][a-z\d]*(?: [^<>]*)?>/i;

/** What a word processor or a page put on the clipboard, with its emphasis and scene breaks and without its styling. */
export function cleanPaste(clipboardHtml: string, rules: HtmlRules): CleanHtml {
  const page = parseDocument(clipboardHtml);
  settleAddresses(page);
  const given = findAll(page, 'body')[0]?.children ?? [];
  const withLines = FROM_A_WORD_PROCESSOR.test(clipboardHtml)
    ? given
    : given.flatMap((node) => withKeptLines(node, false));
  const body = withWordLists(withLines.flatMap(withoutDocsWrapper).map(tidied));
  const blocks = topLevelBlocks(body, findAll(page, 'style').map(textOf).join('\n'));
  const isBesideRule = (index: number): boolean =>
    [blocks[index - 1], blocks[index + 1]].some((block) => block?.name === 'hr');
  const kept = withoutSpacers(blocks.filter((block, index) => !(isEmpty(block) && isBesideRule(index))));
  return cleanHtml(kept.map((block) => serialize([block])).join('\n'), rules);
}

/** Plain text for the rich view, with its lines and gaps as the form would read them, unless it is hard-wrapped. */
export function cleanPlainPaste(text: string, rules: HtmlRules): CleanHtml {
  return cleanHtml(isHardWrapped(text) ? serialize(paragraphsOfText(text)) : escapeText(text), rules);
}

/** `cleanPaste` for the HTML view, or null where the plain text is what was meant, as with HTML from a code editor. */
export function typedPaste(clipboard: { html: string; text: string }, rules: HtmlRules): string | null {
  const hasTags = TYPED_TAG.test(clipboard.text);
  if (!clipboard.html || (hasTags && !FROM_A_WORD_PROCESSOR.test(clipboard.html))) return null;
  const clean = cleanPaste(clipboard.html, rules);
  // A few words go into the paragraph that is there.
  const typed = /^<p>((?:(?!<\/p>|<br>).)*)<\/p>$/.exec(clean)?.[1] ?? asTyped(clean);
  if (!typed || !/[<\n]/.test(typed)) return null;
  // Some authors type tags into their documents.
  return hasTags ? typed.replace(/&lt;(\/?[a-z][a-z\d]*(?: [^<>&]*)?)&gt;/gi, '<$1>') : typed;
}

/** Whether the clipboard has pictures that are not on the web, which a paste leaves out. */
export function hasLocalPictures(clipboardHtml: string): boolean {
  return /<(?:img|v:imagedata)\b[^>]*\ssrc=["']?(?!["']?https?:)/i.test(clipboardHtml);
}

/** Chats and note apps keep their lines by style. */
function withKeptLines(node: Node, keepsLines: boolean): Node[] {
  if (typeof node === 'string')
    return keepsLines
      ? node.split('\n').flatMap((line, index) => [...(index > 0 ? [element('br')] : []), ...(line ? [line] : [])])
      : [node];
  const keeps =
    node.name !== 'pre' &&
    (keepsLines || /white-space(?:-collapse)?\s*:\s*(?:pre|break-spaces)/i.test(attributeOf(node, 'style') ?? ''));
  const children = node.children.flatMap((child) => withKeptLines(child, keeps));
  // Loose text is divided into paragraphs at its blank lines.
  return keeps && !keepsLines && textOf(node).includes('\n\n') ? children : [{ ...node, children }];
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
