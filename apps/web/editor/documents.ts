import { DOMSerializer, type Mark, type Node as Part } from 'prosemirror-model';
import { BLOCKS, type CleanHtml } from '#text/editing';
import { EMPHASES, fragmentOf, schema } from './schema.js';

/** From cleaned HTML to the rich view's document, and back. */

const ANY_BLOCK = [...BLOCKS].join();
let instances = 0;

export function documentFrom(html: CleanHtml): Part {
  return schema.nodes.doc.createAndFill(null, blocksIn(fragmentOf(html)))!;
}

export function htmlOf(doc: Part): string {
  const page = document.implementation.createHTMLDocument();
  page.body.append(DOMSerializer.fromSchema(schema).serializeFragment(doc.content, { document: page }));
  const isEmpty = (block: Element | null): boolean => block?.matches('p:empty') ?? false;
  while (isEmpty(page.body.firstElementChild)) page.body.firstElementChild!.remove();
  while (isEmpty(page.body.lastElementChild)) page.body.lastElementChild!.remove();
  // The cleaner would drop a blank line that held nothing.
  for (const blank of page.querySelectorAll('body > p:empty')) blank.append('\u00a0');
  for (const bare of page.querySelectorAll('li > [data-bare]:not([align], [data-bare] + *)'))
    bare.replaceWith(...bare.childNodes);
  // An indent that was typed as spaces shows here, and would not on a page.
  for (const block of page.querySelectorAll('p')) {
    const texts = page.createTreeWalker(block, NodeFilter.SHOW_TEXT);
    while (texts.nextNode())
      texts.currentNode.nodeValue = texts.currentNode.nodeValue!.replace(/ {3,}/g, (spaces) =>
        '\u00a0'.repeat(spaces.length),
      );
  }
  for (const lineBreak of page.querySelectorAll('p br')) lineBreak.after('\n');
  return [...page.body.children].map((block) => block.outerHTML).join('\n');
}

function blocksIn(parent: ParentNode): Part[] {
  const blocks: Part[] = [];
  let run: ChildNode[] = [];
  const endRun = (): void => {
    if (run.some((node) => node instanceof Element || node.textContent?.trim()))
      blocks.push(schema.nodes.paragraph.create({ bare: true }, inlinesOf(run, [])));
    run = [];
  };
  for (const node of parent.childNodes) {
    if (node instanceof Element && (BLOCKS.has(node.localName) || node.querySelector(ANY_BLOCK))) {
      endRun();
      blocks.push(blockOf(node));
    } else run.push(node);
  }
  endRun();
  return blocks;
}

function blockOf(element: Element): Part {
  const { paragraph, heading, box, list, item, rule, keptBlock } = schema.nodes;
  const [tag, attrs] = [element.localName, attrsOf(element)];
  const isText = !element.querySelector(ANY_BLOCK);
  const hasContent = element.childElementCount > 0 || Boolean(element.textContent.trim());
  const isItem = (node: ChildNode): boolean =>
    node instanceof Element ? node.localName === 'li' : !node.textContent?.trim();

  if (tag === 'hr') return rule.create(attrs);
  if (/^(?:p|h\d)$/.test(tag) && isText)
    return (tag === 'p' ? paragraph : heading).create(attrs, inlinesOf([...element.childNodes], []));
  if (/^(?:blockquote|center|div)$/.test(tag) && hasContent) return box.createAndFill(attrs, blocksIn(element))!;
  if (/^[ou]l$/.test(tag) && hasContent && [...element.childNodes].every(isItem))
    return list.create(
      attrs,
      [...element.children].map((child) => item.createAndFill(attrsOf(child), blocksIn(child))!),
    );
  return keptBlock.create({ html: element.outerHTML });
}

function inlinesOf(nodes: ChildNode[], marks: readonly Mark[]): Part[] {
  return nodes.flatMap((node): Part[] => {
    if (!(node instanceof Element)) {
      const followsBreak = node.previousSibling?.nodeName === 'BR';
      const text = (node.textContent ?? '').replace(followsBreak ? /^\n/ : /^$/, '').replace(/[ \t\n]+/g, ' ');
      return text ? [schema.text(text, marks)] : [];
    }
    if (node.localName === 'br') return [schema.nodes.lineBreak.create(attrsOf(node), null, marks)];
    if (!node.hasChildNodes() || node.localName === 'ruby')
      return [schema.nodes.keptInline.create({ html: node.outerHTML }, null, marks)];
    return inlinesOf([...node.childNodes], markOf(node, marks).addToSet(marks));
  });
}

function markOf(element: Element, around: readonly Mark[]): Mark {
  const name = Object.entries(EMPHASES).find(([, tags]) => tags.includes(element.localName))?.[0];
  const type = name && !element.hasAttributes() ? schema.marks[name as 'element'] : undefined;
  return type && !type.isInSet(around)
    ? type.create({ tag: element.localName })
    : schema.marks.element.create({ ...attrsOf(element), instance: ++instances });
}

function attrsOf(element: Element): object {
  return {
    tag: element.localName,
    attributes: Object.fromEntries([...element.attributes].map(({ name, value }) => [name, value])),
  };
}
