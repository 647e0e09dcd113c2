import { BLOCKS, HEADINGS, REMOVED, UNWRAPPED_BLOCKS, IGNORED, KEPT, MEDIA, names } from '../html/elements.js';
import {
  type Attribute,
  type Element,
  type Node,
  attributeOf,
  classesOf,
  containing,
  containsBlock,
  element,
  mapRuns,
} from '../html/tree.js';

const containsHeading = containing((node) => HEADINGS.has(node.name));
const containsLink = containing((node) => node.name === 'a');
const WRAPPERS = new Set([...names('div font span'), ...UNWRAPPED_BLOCKS]);
/** Google Docs' and Word's names for the paragraph that is the document's title. */
const TITLE_CLASSES = names('title MsoTitle');
const INHERITED = names('align dir lang style');

/** A page's body as one flat list of blocks, with every heading at the top level. */
export function topLevelBlocks(body: Node[], styleSheet: string): Element[] {
  return flatten(tidy(body, stylesByClass(styleSheet), false), []) as Element[];
}

function flatten(nodes: Node[], inherited: Attribute[]): Node[] {
  const blocks = mapRuns(
    nodes,
    containsBlock,
    (run) => splitAtBlankLines(run).map((children) => element('p', trimmed(children), inherited)),
    (node) => {
      const attributes = inherit(inherited, node.attributes);
      const isLayout =
        (WRAPPERS.has(node.name) && node.children.some(containsBlock)) || node.children.some(containsHeading);
      if (!isLayout)
        return [{ ...node, attributes, children: node.name === 'pre' ? node.children : trimmed(node.children) }];
      return flatten(
        node.children,
        attributes.filter(({ name }) => INHERITED.has(name)),
      );
    },
  );
  return blocks.filter((block) => typeof block !== 'string');
}

function trimmed(nodes: Node[]): Node[] {
  return nodes.map((node, index) => {
    if (typeof node !== 'string') return node;
    const text = index === 0 ? node.replace(/^ /, '') : node;
    return index === nodes.length - 1 ? text.replace(/ $/, '') : text;
  });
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

    const inner = tidy(node.children, classStyles, preformatted || node.name === 'pre');
    const children = node.name === 'a' ? inner.flatMap(withoutUnderline) : inner;
    const isLinkWithinPage = node.name === 'a' && (attributeOf(node, 'href') ?? '#').startsWith('#');
    return isLinkWithinPage || IGNORED.has(node.name) ? children : [restyled(node, children, classStyles)];
  });
}

function withoutUnderline(node: Node): Node[] {
  if (typeof node === 'string') return [node];
  const children = node.children.flatMap(withoutUnderline);
  return node.name === 'u' ? children : [{ ...node, children }];
}

/** Moves what the page's styles say about an element to where the cleaner will keep it. */
function restyled(node: Element, children: Node[], classStyles: Map<string, string>): Element {
  const classes = classesOf(node);
  const styles = [...classes.map((name) => classStyles.get(name)), meaningfulIn(attributeOf(node, 'style') ?? '')];
  // A heading is bold already.
  const style = styles
    .filter(Boolean)
    .join(';')
    .replace(HEADINGS.has(node.name) ? /font-weight[^;]*/gi : /^$/g, '');
  const align = /text-align\s*:\s*(center|right)/i.exec(style)?.[1];

  const attributes = node.attributes.filter(
    ({ name }) => /^[a-z]+$/.test(name) && !/^(?:class|id|role|style)$/.test(name),
  );
  if (style) attributes.push({ name: 'style', value: style });
  if (align && BLOCKS.has(node.name)) attributes.push({ name: 'align', value: align.toLowerCase() });
  if (node.name === 'p' && classes.some((name) => TITLE_CLASSES.has(name)))
    attributes.push({ name: 'role', value: 'title' });

  const isKnown = KEPT.has(node.name) || MEDIA.has(node.name) || BLOCKS.has(node.name);
  // The cleaner reads a `font`'s style and then unwraps it, where it would keep a `span`.
  const wrapper = attributes.some(({ name }) => name === 'lang' || name === 'dir') ? 'span' : 'font';
  return element(isKnown && node.name !== 'span' ? node.name : wrapper, decorated(node, children, style), attributes);
}

/** Each element, with the style that asks for it and the elements that give it already. */
const DECORATIONS: [string, RegExp, RegExp][] = [
  ['s', /line-through/i, /^(?:s|strike|del)$/],
  ['u', /underline/i, /^(?:u|ins|a)$/],
  ['sup', /vertical-align\s*:\s*super/i, /^sup$/],
  ['sub', /vertical-align\s*:\s*sub/i, /^sub$/],
];

function decorated({ name }: Element, children: Node[], style: string): Node[] {
  if (!style || children.some(containsBlock)) return children;
  const wanted = DECORATIONS.filter(([, asked, given]) => asked.test(style) && !given.test(name));
  // Word processors underline every link.
  const kept = wanted.filter(([tag]) => tag !== 'u' || !children.some(containsLink));
  return kept.reduce((nodes, [tag]) => [element(tag, nodes)], children);
}

/** Google Docs exports italics as `.c3{font-style:italic}`. */
function stylesByClass(styleSheet: string): Map<string, string> {
  // E-books keep these in a file of their own, which is not at hand.
  const styles = new Map([
    ['italic', 'font-style:italic'],
    ['bold', 'font-weight:bold'],
  ]);
  for (const rule of styleSheet.replace(/\/\*[^*]*\*\//g, '').split('}')) {
    const [selectors = '', declarations = ''] = rule.split('{').slice(-2);
    const style = meaningfulIn(declarations);
    for (const selector of style ? selectors.split(',') : []) {
      const className = /^\w*\.([\w-]+)$/.exec(selector.trim())?.[1];
      if (className) styles.set(className, style);
    }
  }
  return styles;
}

function meaningfulIn(declarations: string): string {
  const property =
    /^\s*(?:font-style|font-weight|text-align|text-decoration(?:-line)?)\s*:|^\s*vertical-align\s*:\s*su/i;
  return declarations
    .split(';')
    .filter((declaration) => property.test(declaration))
    .slice(-8)
    .join(';');
}
