import * as parse5 from 'parse5';
import { GrowthBudget, MAX_NESTING, TangledMarkup } from './limits.js';
import { type Node, element } from './tree.js';

type ParsedNode = parse5.DefaultTreeAdapterTypes.ChildNode;
const adapter = parse5.defaultTreeAdapter;

export function parseFragment(html: string, budget: GrowthBudget): Node[] {
  const context = adapter.createElement('div', parse5.html.NS.HTML, []);
  return toNodes(parse5.parseFragment(context, html, { treeAdapter: limitedAdapter(budget) }).childNodes);
}

export function parseDocument(html: string): Node[] {
  return toNodes(parse5.parse(html, { treeAdapter: limitedAdapter(new GrowthBudget(html, Infinity)) }).childNodes);
}

/** Stops the parser as soon as a limit is passed. */
function limitedAdapter(budget: GrowthBudget): typeof adapter {
  // The parser's own root element does not count.
  let depth = -1;
  return {
    ...adapter,
    createElement(name, namespace, attributes) {
      budget.spendOn({ name, attributes });
      return adapter.createElement(name, namespace, attributes);
    },
    onItemPush() {
      if (++depth > MAX_NESTING) throw new TangledMarkup();
    },
    onItemPop() {
      depth--;
    },
    // Content misplaced in a table goes just before it. Looking for the table from the end keeps that linear.
    insertBefore(parent, node, table) {
      parent.childNodes.splice(parent.childNodes.lastIndexOf(table), 0, node);
      node.parentNode = parent;
    },
    insertTextBefore(parent, text, table) {
      this.insertBefore(parent, adapter.createTextNode(text), table);
    },
  };
}

function toNodes(parsed: ParsedNode[], depth = 0): Node[] {
  if (depth > MAX_NESTING && parsed.length > 0) throw new TangledMarkup();
  const nodes: Node[] = [];
  for (const node of parsed) {
    if (adapter.isElementNode(node)) {
      nodes.push(element(node.tagName, toNodes(node.childNodes, depth + 1), node.attrs));
    } else if (adapter.isTextNode(node)) {
      nodes.push(typeof nodes.at(-1) === 'string' ? `${nodes.pop() as string}${node.value}` : node.value);
    }
  }
  return nodes;
}
