import { type DOMOutputSpec, type MarkSpec, type NodeSpec, Schema } from 'prosemirror-model';

/**
 * The rich view's document. Every node and mark carries its own tag and attributes, and whatever has no node of its own is
 * kept whole as `kept…`, so there is no markup that the view could drop.
 */

export type Attributes = Record<string, string>;

function tagged(tag: string, spec: NodeSpec, more = {}): NodeSpec {
  return {
    attrs: { tag: { default: tag }, attributes: { default: {} }, ...more },
    parseDOM: [{ tag }],
    toDOM: ({ attrs, isLeaf }): DOMOutputSpec => {
      const attributes = { ...(attrs.attributes as Attributes), ...(attrs.bare && { 'data-bare': '' }) } as Attributes;
      return isLeaf ? [attrs.tag as string, attributes] : [attrs.tag as string, attributes, 0];
    },
    ...spec,
  };
}

/** Its HTML has been through the cleaner. */
function kept(spec: NodeSpec): NodeSpec {
  return {
    attrs: { html: {} },
    atom: true,
    toDOM: ({ attrs }) => fragmentOf(attrs.html as string).firstChild as HTMLElement,
    ...spec,
  };
}

/** The tags that each button answers for. It writes the first. */
export const EMPHASES = {
  italic: ['em', 'i'],
  bold: ['strong', 'b'],
  underline: ['u'],
  strike: ['s', 'strike', 'del'],
};

function emphasis(tags: string[]): MarkSpec {
  return {
    attrs: { tag: { default: tags[0] } },
    parseDOM: tags.map((tag) => ({ tag })),
    toDOM: ({ attrs }) => [attrs.tag as string, 0],
  };
}

export const schema = new Schema({
  nodes: {
    doc: { content: 'block+' },
    // A bare paragraph is text that stands directly in a list item.
    paragraph: tagged('p', { group: 'block', content: 'inline*' }, { bare: { default: false } }),
    heading: tagged('h3', { group: 'block', content: 'inline*', defining: true }),
    box: tagged('blockquote', { group: 'block', content: 'block+', defining: true }),
    list: tagged('ul', { group: 'block', content: 'item+' }),
    item: tagged('li', { content: 'block+', defining: true }),
    rule: tagged('hr', { group: 'block' }),
    keptBlock: kept({ group: 'block' }),
    text: { group: 'inline' },
    lineBreak: tagged('br', { group: 'inline', inline: true, selectable: false }),
    keptInline: kept({ group: 'inline', inline: true }),
  },
  marks: {
    // `instance` keeps two like elements apart, side by side or one inside the other.
    element: {
      attrs: { tag: {}, attributes: {}, instance: { default: 0 } },
      excludes: '',
      inclusive: false,
      toDOM: ({ attrs }) => [attrs.tag as string, attrs.attributes as Attributes, 0],
    },
    ...Object.fromEntries(Object.entries(EMPHASES).map(([name, tags]) => [name, emphasis(tags)])),
  },
});

export function fragmentOf(html: string): DocumentFragment {
  return Object.assign(document.createElement('template'), { innerHTML: html }).content;
}
