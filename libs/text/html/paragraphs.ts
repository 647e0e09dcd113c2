import { HEADINGS, UNWRAPPED_BLOCKS, VOID, BLOCKS, names } from './elements.js';
import type { GrowthBudget } from './limits.js';
import { type Element, type Node, containsBlock, element, isBlank, mapRuns, textOf } from './tree.js';

/** Loose text in these is made into paragraphs. Other blocks are left as the author wrote them. */
const CONTAINERS = names('blockquote center details div');
const UNSPLIT_INLINES = names('a abbr acronym ruby');

/** Wraps loose text in paragraphs: one newline is a line break, two end the paragraph, three leave a gap. */
export function makeParagraphs(nodes: Node[], budget: GrowthBudget): Node[] {
  return new ParagraphMaker([], budget).make(nodes);
}

class ParagraphMaker {
  private readonly blocks: Element[] = [];
  /** The paragraph being written, then its copies of the open inline elements. */
  private path: Element[] = [];
  private lastParagraph: Element | undefined;
  /** What lies between the last content and the next. */
  private gap = { spaces: '', newlines: 0, breaks: 0 };

  constructor(
    private readonly openInlines: Element[],
    private readonly budget: GrowthBudget,
  ) {}

  make(nodes: Node[]): Node[] {
    for (const node of nodes) this.add(node);
    const last = this.blocks.at(-1);
    const tail = last === this.lastParagraph && tailOfHeading(last, this.blocks.at(-2));
    const blocks = tail ? this.blocks.with(-1, tail) : this.blocks;
    return blocks.flatMap((block, index) => (index === 0 ? [block] : ['\n', block]));
  }

  private add(node: Node): void {
    if (typeof node === 'string') this.addText(node);
    else if (node.name === 'br') this.gap.breaks++;
    else if (UNWRAPPED_BLOCKS.has(node.name)) this.addUnwrapped(node);
    else if (BLOCKS.has(node.name) || (UNSPLIT_INLINES.has(node.name) && containsBlock(node))) this.addBlock(node);
    else if (UNSPLIT_INLINES.has(node.name) || VOID.has(node.name)) this.write(node);
    else this.addInline(node);
  }

  private addText(text: string): void {
    for (const [piece] of text.matchAll(/\n|[ \t]+|[^ \t\n](?:[^\n]*[^ \t\n])?/g)) {
      if (piece === '\n') this.gap.newlines++;
      else if (isBlank(piece)) this.gap.spaces += piece;
      else this.write(piece);
    }
  }

  private addUnwrapped(node: Element): void {
    this.path = [];
    for (const child of node.children) this.add(child);
    this.path = [];
  }

  private addBlock(node: Element): void {
    const children = CONTAINERS.has(node.name)
      ? new ParagraphMaker(this.openInlines, this.budget).make(node.children)
      : this.insideOpenInlines(node.children);
    this.blocks.push({ ...node, children });
    this.path = [];
  }

  private addInline(node: Element): void {
    const copy = { ...node, children: [] };
    this.write(copy);
    this.path.push(copy);
    this.openInlines.push(node);
    for (const child of node.children) this.add(child);
    if (this.path.length > 0 && this.gap.newlines + this.gap.breaks === 0) this.closeGap();
    this.openInlines.pop();
    this.path.pop();
  }

  private write(node: Node): void {
    this.closeGap();
    if (this.path.length === 0) this.startParagraph();
    this.path.at(-1)?.children.push(node);
  }

  private closeGap(): void {
    const { spaces, newlines, breaks } = this.gap;
    this.gap = { spaces: '', newlines: 0, breaks: 0 };
    const current = this.path.at(-1);
    if (!current) return;

    // Newlines beside a <br> only lay out the source.
    const count = breaks || newlines;
    if (count === 0 && spaces) current.children.push(spaces);
    if (count === 1) current.children.push(this.create(element('br')), ...(breaks ? [] : ['\n']));
    if (count >= 2) this.path = [];
    if (count >= 3) this.blocks.push(element('p', ['\u00a0']));
  }

  private startParagraph(): void {
    const paragraph = this.create(element('p'));
    this.blocks.push(paragraph);
    this.lastParagraph = paragraph;
    this.path = [paragraph];
    for (const inline of this.openInlines) {
      const copy = this.create({ ...inline, children: [] });
      this.path.at(-1)?.children.push(copy);
      this.path.push(copy);
    }
  }

  /** Italics opened before a list go on inside each of its items. */
  private insideOpenInlines(nodes: Node[]): Node[] {
    if (this.openInlines.length === 0) return nodes;
    return mapRuns(
      nodes,
      (node) => containsBlock(node) || node.name === 'source' || node.name === 'track',
      (run) => this.openInlines.reduceRight<Node[]>((children, inline) => [this.create({ ...inline, children })], run),
      (node) => [{ ...node, children: this.insideOpenInlines(node.children) }],
    );
  }

  private create(node: Element): Element {
    this.budget.spendOn(node);
    return node;
  }
}

/**
 * When one inline element runs through a heading into the last line, browsers and other archives leave that line
 * outside any paragraph. Doing the same keeps the look of a work that is moved here.
 */
function tailOfHeading(block: Element | undefined, previous: Element | undefined): Element | undefined {
  if (!block || !previous || !HEADINGS.has(previous.name)) return undefined;
  const tail = onlyElementIn(block);
  return tail && tail.name === onlyElementIn(previous)?.name && !textOf(tail).includes('\n') ? tail : undefined;
}

function onlyElementIn({ children }: Element): Element | undefined {
  return children.length === 1 && typeof children[0] !== 'string' ? children[0] : undefined;
}
