import { type Node, attributeOf } from '../html/tree.js';

/**
 * Makes a page's links and pictures work away from it, given where it was on the web. A picture that has no web address
 * is taken out, and a link that has none keeps only its words. Returns the number of pictures taken out.
 */
export function settleAddresses(nodes: Node[], pageUrl?: string): number {
  let pictures = 0;
  for (const [index, node] of nodes.entries()) {
    if (typeof node === 'string') continue;
    if (node.name === 'svg') {
      pictures += Number(attributeOf(node, 'aria-hidden') !== 'true');
      continue;
    }
    pictures += settleAddresses(node.children, pageUrl);
    const address = node.attributes.find(({ name }) => name === (node.name === 'a' ? 'href' : 'src'));
    if (address && !address.value.startsWith('#') && !URL.canParse(address.value))
      address.value = URL.canParse(address.value, pageUrl) ? new URL(address.value, pageUrl).href : '#';
    if (node.name === 'img' && !/^\s*https?:/i.test(address?.value ?? '')) {
      nodes[index] = '';
      pictures++;
    }
  }
  return pictures;
}
