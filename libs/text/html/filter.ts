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
export function filterNodes(nodes: Node[], rules: HtmlRules, output: Node[] = []): Node[] {
  for (const node of nodes) {
    if (typeof node === 'string') output.push(node);
    else if (KEPT.has(node.name) || (rules.media && MEDIA.has(node.name))) keep(node, rules, output);
    else if (UNWRAPPED_BLOCKS.has(node.name)) filterNodes([' ', ...node.children, ' '], rules, output);
    else filterNodes(node.children, rules, output);
  }
  return output;
}

function keep(node: Element, rules: HtmlRules, output: Node[]): void {
  const kept = element(node.name, filterNodes(node.children, rules), keptAttributes(node, rules));
  if (kept.name === 'p' && kept.children.every(isBlank)) return;
  if (kept.name === 'iframe' && !attributeOf(kept, 'src')) return;
  output.push(kept);
}
