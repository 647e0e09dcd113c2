import { BLOCKS, HEADINGS, REMOVED, UNWRAPPED_BLOCKS, VOID, IGNORED, KEPT, MEDIA, names } from '../html/elements.js';
import {
  type Attribute,
  type Element,
  type Node,
  attributeOf,
  containing,
  containsBlock,
  element,
  mapRuns,
} from '../html/tree.js';

const containsHeading = containing((node) => HEADINGS.has(node.name));
const WRAPPERS = new Set([...names('div font span'), ...UNWRAPPED_BLOCKS]);
const INHERITED = names('align dir lang style');

/** A page's body as one flat list of blocks, with every heading at the top level. */
export function topLevelBlocks(body: Node[], styleSheet: string): Element[] {
  return flatten(tidy(body, emphasisByClass(styleSheet), false), []) as Element[];
}

function flatten(nodes: Node[], inherited: Attribute[]): Node[] {
  const blocks = mapRuns(
    nodes,
    containsBlock,
    (run) => splitAtBlankLines(run).map((children) => element('p', children, inherited)),
    (node) => {
      const attributes = inherit(inherited, node.attributes);
      const isLayout =
        (WRAPPERS.has(node.name) && node.children.some(containsBlock)) || node.children.some(containsHeading);
      if (!isLayout) return [{ ...node, attributes }];
      return flatten(
        node.children,
        attributes.filter(({ name }) => INHERITED.has(name)),
      );
    },
  );
  return blocks.filter((block) => typeof block !== 'string');
}

function inherit(inherited: Attribute[], own: Attribute[]): Attribute[] {
  return [...inherited.filter(({ name }) => !own.some((attribute) => attribute.name === name)), ...own];
}

/** Older pages end a paragraph with two `<br>`. */
function splitAtBlankLines(run: Node[]): Node[][] {
  const paragraphs: Node[][] = [[]];
  let breaks = 0;
  for (const node of run) {
    if (typeof node !== 'string' && node.name === 'br') breaks++;
    else if (node !== ' ' || breaks === 0) {
      if (breaks > 1) paragraphs.push([]);
      paragraphs.at(-1)?.push(...(breaks === 1 ? [element('br'), node] : [node]));
      breaks = 0;
    }
  }
  return paragraphs;
}

/** Drops what only made sense in the original page. There, unlike in a form, a newline is just a space. */
function tidy(nodes: Node[], classStyles: Map<string, string>, preformatted: boolean): Node[] {
  return nodes.flatMap((node): Node[] => {
    if (typeof node === 'string') return [preformatted ? node : node.replace(/[ \t\r\n]+/g, ' ')];
    if (REMOVED.has(node.name) || node.name === 'title') return [];

    const children = tidy(node.children, classStyles, preformatted || node.name === 'pre');
    const isLinkWithinPage = node.name === 'a' && (attributeOf(node, 'href') ?? '#').startsWith('#');
    if (isLinkWithinPage || IGNORED.has(node.name)) return children;

    const style = styleOf(node, classStyles);
    const attributes = node.attributes.filter(
      ({ name }) => /^[a-z]+$/.test(name) && !/^(?:class|id|style)$/.test(name),
    );
    if (style) attributes.push({ name: 'style', value: style });
    const known = KEPT.has(node.name) || MEDIA.has(node.name) || BLOCKS.has(node.name) || VOID.has(node.name);
    if (known && node.name !== 'span') return [element(node.name, children, attributes)];
    // The cleaner reads a `font`'s style and then unwraps it, where it would keep a `span`.
    return [
      element(attributes.some(({ name }) => name === 'lang' || name === 'dir') ? 'span' : 'font', children, attributes),
    ];
  });
}

function styleOf(node: Element, classStyles: Map<string, string>): string {
  const classes = attributeOf(node, 'class')?.split(/\s+/) ?? [];
  const styles = [...classes.map((name) => classStyles.get(name)), emphasisIn(attributeOf(node, 'style') ?? '')];
  return styles.filter(Boolean).join(';');
}

/** Google Docs exports italics as `.c3{font-style:italic}`. */
function emphasisByClass(styleSheet: string): Map<string, string> {
  const styles = new Map<string, string>();
  for (const rule of styleSheet.split('}')) {
    const [selectors = '', declarations = ''] = rule.split('{').slice(-2);
    const emphasis = emphasisIn(declarations);
    for (const selector of emphasis ? selectors.split(',') : []) {
      const className = /^\w*\.([\w-]+)$/.exec(selector.trim())?.[1];
      if (className) styles.set(className, emphasis);
    }
  }
  return styles;
}

function emphasisIn(declarations: string): string {
  const emphatic = declarations.split(';').filter((declaration) => /^\s*font-(?:style|weight)\s*:/i.test(declaration));
  return emphatic.slice(-4).join(';');
}
