import type { CleanHtml } from '../html/clean-text.js';
import { VOID } from '../html/elements.js';
import { GrowthBudget } from '../html/limits.js';
import { parseFragment } from '../html/parse.js';
import { type Element, type Node, findAll, serialize } from '../html/tree.js';
import { type EpubRules, forEpub } from './epub-text.js';

export type Destination = 'html' | 'epub' | 'pdf';

/**
 * Stored text for a download: with absolute links, and for an EPUB or a PDF as valid XHTML. A block that this alters
 * carries its original in `data-source`, so that importing the download loses nothing.
 */
export function portableText(html: CleanHtml, destination: Destination, rules: EpubRules): string {
  const nodes = parseFragment(html, new GrowthBudget(html, Infinity));
  const converted =
    destination === 'html' ? nodes.map((node) => withAbsoluteLinks(node, rules.siteUrl)) : forEpub(nodes, rules);
  const marked = converted.map((node, index) => {
    const source = serialize([nodes[index]!]);
    if (typeof node === 'string' || destination === 'pdf' || serialize([node]) === source) return node;
    return { ...node, attributes: [...node.attributes, { name: 'data-source', value: source }] };
  });
  return destination === 'html' ? serialize(marked) : marked.map(asXml).join('');
}

export function withoutIllegalXml(text: string): string {
  return text.replace(/[^\t\n\r -\uD7FF\uE000-\uFFFD\u{10000}-\u{10FFFF}]/gu, '');
}

function withAbsoluteLinks(node: Node, siteUrl: string): Node {
  if (findAll([node], 'a').length === 0) return node;
  const { name, attributes, children } = node as Element;
  return {
    name,
    attributes: attributes.map(({ name, value }) => {
      const isRelative =
        name === 'href' && !value.startsWith('#') && !URL.canParse(value) && URL.canParse(value, siteUrl);
      return { name, value: isRelative ? new URL(value, siteUrl).href : value };
    }),
    children: children.map((child) => withAbsoluteLinks(child, siteUrl)),
  };
}

function asXml(node: Node): string {
  const escape = (text: string, special: RegExp): string =>
    text.replace(special, (character) => `&#${character.codePointAt(0)};`);
  if (typeof node === 'string') return escape(node, /[&<>]/g);
  const attributes = node.attributes.map(({ name, value }) => ` ${name}="${escape(value, /[&<>"\n\t]/g)}"`).join('');
  return VOID.has(node.name)
    ? `<${node.name}${attributes}/>`
    : `<${node.name}${attributes}>${node.children.map(asXml).join('')}</${node.name}>`;
}
