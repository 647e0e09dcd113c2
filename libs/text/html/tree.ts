import { BLOCKS, VOID } from './elements.js';

export interface Attribute {
  name: string;
  value: string;
}

export interface Element {
  name: string;
  attributes: Attribute[];
  children: Node[];
}

/** A string is text. */
export type Node = Element | string;

export function element(name: string, children: Node[] = [], attributes: Attribute[] = []): Element {
  return { name, attributes, children };
}

export function attributeOf(node: Element, name: string): string | undefined {
  return node.attributes.find((attribute) => attribute.name === name)?.value;
}

export function classesOf(node: Element): string[] {
  return attributeOf(node, 'class')?.split(/\s+/).filter(Boolean) ?? [];
}

/** The outermost elements of this name. */
export function findAll(nodes: Node[], name: string): Element[] {
  return nodes.flatMap((node) => {
    if (typeof node === 'string' || node.name === 'svg') return [];
    return node.name === name ? [node] : findAll(node.children, name);
  });
}

export function textOf(node: Node): string {
  if (typeof node === 'string') return node;
  return node.name === 'br' ? '\n' : node.children.map(textOf).join('');
}

/** White space that HTML collapses. A no-break space is text. */
export function isBlank(node: Node): boolean {
  return typeof node === 'string' && !/[^ \t\n]/.test(node);
}

/** Makes a test for "this element or one inside it". It remembers its answers, so asking at every level stays linear. */
export function containing(matches: (node: Element) => boolean): (node: Node) => boolean {
  const answers = new WeakMap<Element, boolean>();
  return function contains(node: Node): boolean {
    if (typeof node === 'string') return false;
    if (node.children.length === 0) return matches(node);
    if (!answers.has(node)) answers.set(node, matches(node) || node.children.some(contains));
    return answers.get(node) === true;
  };
}

export const containsBlock = containing((node) => BLOCKS.has(node.name));

/** Passes each run of neighbouring nodes through `onRun`, and each element that interrupts a run through `onOther`. */
export function mapRuns(
  nodes: Node[],
  interrupts: (node: Element) => boolean,
  onRun: (run: Node[]) => Node[],
  onOther: (node: Element) => Node[],
): Node[] {
  const pieces: Node[][] = [];
  let run: Node[] = [];
  for (const node of nodes) {
    if (typeof node !== 'string' && interrupts(node)) {
      pieces.push(run.every(isBlank) ? run : onRun(run), onOther(node));
      run = [];
    } else {
      run.push(node);
    }
  }
  pieces.push(run.every(isBlank) ? run : onRun(run));
  return pieces.flat();
}

const ESCAPES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;', '\u00a0': '&nbsp;' };

export function serialize(nodes: Node[]): string {
  return nodes.map((node) => (typeof node === 'string' ? escapeText(node) : serializeElement(node))).join('');
}

function serializeElement({ name, attributes, children }: Element): string {
  const pairs = attributes.map((attribute) => ` ${attribute.name}="${escape(attribute.value, /[&<>"]/g)}"`);
  const opening = `<${name}${pairs.join('')}>`;
  if (VOID.has(name)) return opening;
  const content = serialize(children);
  // A parser skips one newline after <pre>.
  return `${opening}${name === 'pre' && content.startsWith('\n') ? '\n' : ''}${content}</${name}>`;
}

export function escapeText(text: string): string {
  return escape(text, /[&<>\u00a0]/g);
}

function escape(text: string, special: RegExp): string {
  return text.replace(special, (character) => ESCAPES[character] ?? character);
}
