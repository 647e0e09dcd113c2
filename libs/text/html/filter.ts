import { keptAttributes } from './attributes.js';
import { KEPT, MEDIA, UNWRAPPED_BLOCKS } from './elements.js';
import { type Element, type Node, attributeOf, element, isBlank } from './tree.js';

export interface HtmlRules {
  /** Relative image addresses are resolved against this. */
  siteUrl: string;
  /** Keep `class`, for work skins. */
  classes?: boolean;
  /** Keep audio and video, and frames from these hosts. */
  media?: { frameHosts: readonly string[] };
}

/** Keeps only allowed elements and attributes. It is the last step, so nothing changes the markup once it is safe. */
export function filterNodes(nodes: Node[], rules: HtmlRules): Node[] {
  return nodes.flatMap((node) => (typeof node === 'string' ? node : filterElement(node, rules)));
}

function filterElement(node: Element, rules: HtmlRules): Node[] {
  const children = filterNodes(node.children, rules);
  if (UNWRAPPED_BLOCKS.has(node.name)) return [' ', ...children, ' '];
  if (!KEPT.has(node.name) && !(rules.media && MEDIA.has(node.name))) return children;

  const kept = element(node.name, children, keptAttributes(node, rules));
  if (kept.name === 'p' && children.every(isBlank)) return [];
  if (kept.name === 'iframe' && !attributeOf(kept, 'src')) return [];
  return [kept];
}
