import { type Element, type Node, attributeOf, containing, element, isBlank, textOf } from '../html/tree.js';

const styleOf = (node: Element): string => attributeOf(node, 'style') ?? '';
const isMarker = (node: Element): boolean => /mso-list:\s*Ignore/i.test(styleOf(node));
const containsMarker = containing(isMarker);

/** Word copies a list as paragraphs that each start with a marker, and a line as a border under a paragraph. */
export function withWordLists(nodes: Node[]): Node[] {
  const output: Node[] = [];
  let open: Element[] = [];
  for (const node of nodes) {
    if (isBlank(node) && open.length > 0) continue;
    const level =
      typeof node === 'string' || node.name !== 'p'
        ? 0
        : Number(/mso-list:[^;]*level(\d)/.exec(styleOf(node))?.[1] ?? 0);
    if (typeof node === 'string' || level === 0) {
      open = [];
      output.push(
        ...(typeof node === 'string' ? [node] : withLine({ ...node, children: withWordLists(node.children) })),
      );
      continue;
    }
    const kind = /\w[.)]/.test(markerOf(node)) ? 'ol' : 'ul';
    open = open.slice(0, open[level - 1]?.name === kind ? level : level - 1);
    if (open.length < level) {
      const parentItem = open.at(-1)?.children.at(-1) as Element | undefined;
      open.push(element(kind));
      (parentItem?.children ?? output).push(open.at(-1)!);
    }
    open.at(-1)!.children.push(element('li', withoutMarker(node.children)));
  }
  return output;
}

function withLine(node: Element): Node[] {
  return /mso-element:\s*para-border-div/.test(styleOf(node)) && /border-bottom/.test(styleOf(node))
    ? [node, element('hr')]
    : [node];
}

function markerOf(node: Node): string {
  if (typeof node === 'string' || !containsMarker(node)) return '';
  return isMarker(node) ? textOf(node) : node.children.map(markerOf).join('');
}

function withoutMarker(nodes: Node[]): Node[] {
  return nodes.flatMap((node): Node[] => {
    if (typeof node === 'string') return [node];
    return isMarker(node) ? [] : [{ ...node, children: withoutMarker(node.children) }];
  });
}
