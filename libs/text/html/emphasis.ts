import { BLOCKS, names } from './elements.js';
import { type Element, type Node, attributeOf, containing, element, mapRuns } from './tree.js';

/** Word processors set italics and bold through `style`, which is never kept. This turns them into `em` and `strong`. */
export function applyStyledEmphasis(nodes: Node[]): Node[] {
  return bold.apply(italic.apply(nodes, 'off'), 'off');
}

/** `owed`: a style asks for emphasis that no element gives yet. `given`: an enclosing element gives it. */
type State = 'off' | 'owed' | 'given';

const NEVER_WRAPPED = names('rp rt source track');

class Emphasis {
  private readonly containsReset = containing((node) => this.styleOf(node) === false);
  private readonly containsBlock = containing((node) => BLOCKS.has(node.name));

  constructor(
    private readonly tags: [string, string],
    private readonly declaration: RegExp,
    private readonly emphatic: RegExp,
  ) {}

  apply(nodes: Node[], state: State): Node[] {
    if (state !== 'owed') return nodes.flatMap((node) => this.applyTo(node, state));
    return mapRuns(
      nodes,
      (node) => this.containsReset(node) || this.containsBlock(node) || NEVER_WRAPPED.has(node.name),
      (run) => [element(this.tags[0], this.apply(run, 'given'))],
      (node) => this.applyTo(node, 'owed'),
    );
  }

  private applyTo(node: Node, state: State): Node[] {
    if (typeof node === 'string' || node.children.length === 0) return [node];
    const style = this.styleOf(node);

    if (this.tags.includes(node.name)) {
      if (!this.containsReset(node)) return [{ ...node, children: this.apply(node.children, 'given') }];
      // Google Docs wraps all that is copied in a <b> that it styles as not bold. `font` carries the rest of the
      // style on to the next kind of emphasis, and the filter unwraps it.
      return [{ ...node, name: 'font', children: this.apply(node.children, style === false ? 'off' : 'owed') }];
    }
    const inner = style === false ? 'off' : style === true && state === 'off' ? 'owed' : state;
    return [{ ...node, children: this.apply(node.children, inner) }];
  }

  /** Whether the element's style turns this emphasis on, turns it off, or says nothing. */
  private styleOf(node: Element): boolean | undefined {
    const style = attributeOf(node, 'style');
    const value = style && [...style.matchAll(this.declaration)].at(-1)?.[1];
    return !value || /^(?:inherit|unset)$/i.test(value) ? undefined : this.emphatic.test(value);
  }
}

const italic = new Emphasis(['em', 'i'], /(?:^|;)\s*font-style\s*:\s*(\w+)/gi, /^(?:italic|oblique)$/i);
const bold = new Emphasis(['strong', 'b'], /(?:^|;)\s*font-weight\s*:\s*(\w+)/gi, /^(?:bold|bolder|[6-9]\d\d)$/i);
