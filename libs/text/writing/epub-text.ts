import { HEADINGS, names } from '../html/elements.js';
import { type Element, type Node, attributeOf, element, findAll, isBlank, mapRuns } from '../html/tree.js';
import { isRightToLeft } from './direction.js';
import { type Anchors, epubAttributes, validLink } from './epub-attributes.js';

export interface EpubRules {
  siteUrl: string;
  /** Keeps the anchors of one text apart from those of another in the same file. */
  idPrefix: string;
}

/** Elements that HTML no longer has, that e-readers do not show, or whose rules of nesting authors do not follow. */
const RENAMED: Record<string, string> = {
  acronym: 'abbr',
  address: 'div',
  big: 'span',
  center: 'div',
  details: 'div',
  dfn: 'i',
  figcaption: 'div',
  figure: 'div',
  strike: 's',
  summary: 'div',
  tt: 'code',
};
const INLINES = names('a abbr b br cite code del em i ins kbd q rp rt ruby s samp small span strong sub sup u var');
const HOLDS_INLINES = new Set([...names('p pre dt th caption'), ...HEADINGS, ...INLINES]);
const PLAYERS = names('img audio video iframe source track');

/** What each container may hold, as a pattern over its children's names. */
const STRUCTURES: Record<string, RegExp> = {
  ul: /^(?:li )*$/,
  ol: /^(?:li )*$/,
  dl: /^(?:(?:dt )+(?:dd )+)*$/,
  table: /^(?:caption )?(?:thead )?(?:tbody )*(?:tfoot )?$/,
  thead: /^(?:tr )*$/,
  tbody: /^(?:tr )*$/,
  tfoot: /^(?:tr )*$/,
  tr: /^(?:t[dh] )*$/,
  ruby: /^(?:(?:text )+(?:rt |rp rt rp ))+$/,
};
const PARTS = names('li dt dd caption thead tbody tfoot tr td th rt rp');

interface Place {
  takesBlocks: boolean;
  /** The parent is a container whose pattern this fits. */
  takesParts: boolean;
  isInLink: boolean;
}

/**
 * Browsers show any nesting of tags, but an EPUB must be valid. What is out of place becomes a `div` or a `span`, and
 * pictures and players, which an EPUB may not fetch, become links. One node comes out for each that goes in.
 */
export function forEpub(nodes: Node[], rules: EpubRules): Node[] {
  const anchors: Anchors = new Map();
  for (const link of findAll(nodes, 'a')) {
    const name = attributeOf(link, 'name');
    if (name && !anchors.has(name) && findAll(link.children, 'a').length === 0)
      anchors.set(name, { link, id: `${rules.idPrefix}-${anchors.size}` });
  }

  function convert(node: Node, place: Place): Node {
    if (typeof node === 'string') return node;
    if (PLAYERS.has(node.name)) return linkTo(node, place);
    const children = childrenOf(node);
    const name = nameFor(node, children, place);
    const inner = {
      takesBlocks: place.takesBlocks && !HOLDS_INLINES.has(name),
      takesParts: name in STRUCTURES,
      isInLink: place.isInLink || name === 'a',
    };
    const attributes = epubAttributes(node, name, anchors, rules.siteUrl);
    // An EPUB may not set directions by style, as the work's page does.
    if (name === 'p' && attributeOf(node, 'dir') === undefined && isRightToLeft(node))
      attributes.push({ name: 'dir', value: 'rtl' });
    return element(
      name,
      children.map((child) => convert(child, inner)),
      attributes,
    );
  }

  function linkTo(player: Element, { isInLink }: Place): Element {
    const source =
      [player, ...findAll(player.children, 'source')].map((node) => attributeOf(node, 'src')).find(Boolean) ?? '';
    const href = isInLink ? null : validLink(source, rules.siteUrl);
    const label = attributeOf(player, 'alt')?.trim() || source;
    const fallback = player.children.filter((child) => typeof child === 'string' || !PLAYERS.has(child.name));
    const words = fallback.map((child) => convert(child, { takesBlocks: false, takesParts: false, isInLink: true }));
    return element(href ? 'a' : 'span', [label && `[${label}]`, ...words], href ? [{ name: 'href', value: href }] : []);
  }

  return nodes.map((node) => convert(node, { takesBlocks: true, takesParts: false, isInLink: false }));
}

function childrenOf({ name, children }: Element): Node[] {
  if (name === 'table') return children.filter((child) => typeof child === 'string' || child.name !== 'colgroup');
  if (name !== 'ul' && name !== 'ol') return children;
  // A list straight inside a list is how many editors indent.
  return mapRuns(
    children,
    (child) => child.name === 'li',
    (run) => [element('li', run, [{ name: 'class', value: 'bare' }])],
    (item) => [item],
  );
}

function nameFor(node: Element, children: Node[], { takesBlocks, takesParts, isInLink }: Place): string {
  const name = RENAMED[node.name] ?? node.name;
  const plain = takesBlocks && !INLINES.has(name) ? 'div' : 'span';
  if (PARTS.has(name) && !takesParts) return plain;
  // The parts of a container that fits are kept, so one whose parts do not fit must go as a whole.
  if (name in STRUCTURES && !PARTS.has(name) && !fits(name, children)) return plain;
  if ((name === 'a' && isInLink) || name === 'col' || name === 'colgroup') return plain;
  return takesBlocks || takesParts || INLINES.has(name) ? name : 'span';
}

function fits(name: string, children: Node[]): boolean {
  const kindOf = (child: Node): string =>
    typeof child === 'string' || (name === 'ruby' && /^(?:b|i|em|strong|span)$/.test(child.name)) ? 'text' : child.name;
  const parts = children.filter((child) => !isBlank(child));
  const isSound = (part: Node): boolean =>
    typeof part === 'string' ||
    (part.name === 'rp'
      ? part.children.every((child) => typeof child === 'string')
      : !(part.name in STRUCTURES) || fits(part.name, part.children));
  return STRUCTURES[name]!.test(parts.map((part) => `${kindOf(part)} `).join('')) && parts.every(isSound);
}
