import { BLOCKS, HEADINGS } from '../html/elements.js';
import { GrowthBudget } from '../html/limits.js';
import { parseFragment } from '../html/parse.js';
import { type Element, type Node, attributeOf, classesOf, isBlank, mapRuns, element, textOf } from '../html/tree.js';
import { isRightToLeft } from './direction.js';

/** Typst stops at 80 nested calls, and a page has room for few indents. */
const MAX_DEPTH = 10;
/** In wide letters, this fills a line. Typst would run a longer word off the page. */
const LONGEST_WORD = 30;
const KIND_OF: Record<string, string> = {
  i: 'em',
  cite: 'em',
  var: 'em',
  b: 'strong',
  dt: 'strong',
  th: 'strong',
  del: 's',
  ins: 'u',
  kbd: 'code',
  samp: 'code',
  dd: 'blockquote',
  rt: 'sup',
};

/** A string is text. The template in typst decides how each kind looks. */
export type PdfPart = string | { kind: string; parts: PdfPart[]; [detail: string]: unknown };

/** Valid XHTML as plain data, so that nobody's text is ever read as typst's own markup. */
export function pdfPartsOf(xhtml: string): PdfPart[] {
  return blocksOf(parseFragment(xhtml, new GrowthBudget(xhtml, Infinity)), {
    depth: 0,
    align: '',
    longestWord: LONGEST_WORD,
  });
}

interface Context {
  depth: number;
  align: string;
  longestWord: number;
}

function blocksOf(nodes: Node[], context: Context): PdfPart[] {
  const blocks = mapRuns(
    nodes,
    (node) => BLOCKS.has(node.name),
    (run) => [element('p', run)],
    (node) => [node],
  );
  return blocks.flatMap((node) => (typeof node === 'string' ? [] : blockOf(node, context)));
}

function blockOf(node: Element, outer: Context): PdfPart[] {
  const classes = classesOf(node);
  const align = classes.find((name) => /^align-(?:center|right|left)$/.test(name))?.slice(6) ?? outer.align;
  const isTooDeep = outer.depth >= MAX_DEPTH;
  const inner = { ...outer, depth: outer.depth + 1, align };
  const children = node.children.filter((child): child is Element => typeof child !== 'string');

  if (node.name === 'hr') return [{ kind: 'hr', parts: [] }];
  if (node.name === 'pre') return [{ kind: 'pre', parts: [breakable(textOf(node), outer)] }];
  if (HEADINGS.has(node.name) || /^(?:p|dt|th|caption)$/.test(node.name)) return [lineOf(node, { ...outer, align })];
  const rtl = isRightToLeft(node);
  if (/^[uo]l$/.test(node.name) && !isTooDeep) {
    const items = children.map((item) => ({ kind: 'item', parts: blocksOf(item.children, inner) }));
    return [{ kind: node.name, rtl, start: Math.max(0, Number(attributeOf(node, 'start') ?? 1)), parts: items }];
  }
  if (node.name === 'table' && !isTooDeep) return tableOf(children, inner);
  if ((KIND_OF[node.name] ?? node.name) === 'blockquote' && !isTooDeep)
    return [{ kind: 'blockquote', rtl, parts: blocksOf(node.children, inner) }];
  return blocksOf(node.children, { ...outer, align });
}

function lineOf(node: Element, context: Context): PdfPart {
  const kind = attributeOf(node, 'data-outline') ? 'outlined' : HEADINGS.has(node.name) ? 'heading' : 'p';
  const inlines = node.children.flatMap((child) => inlineOf(child, context));
  const last = inlines.length - 1;
  const parts = inlines.map((part, index) =>
    typeof part === 'string'
      ? part.replace(index === 0 ? /^ / : /^$/, '').replace(index === last ? / $/ : /^$/, '')
      : part,
  );
  const isLabel = KIND_OF[node.name] === 'strong' || attributeOf(node, 'data-field');
  return {
    kind,
    align: context.align,
    rtl: isRightToLeft(node),
    level: Number(attributeOf(node, 'data-outline') ?? 0),
    parts: isLabel && kind === 'p' ? [{ kind: 'strong', parts }] : parts,
  };
}

function inlineOf(node: Node, context: Context): PdfPart[] {
  const { depth } = context;
  if (typeof node === 'string') return [breakable(node.replace(/[ \t\n]+/g, ' '), context)];
  if (node.name === 'rp') return [];
  const kind = KIND_OF[node.name] ?? node.name;
  const href = attributeOf(node, 'href') ?? '';
  const isStyled = /^(?:em|strong|s|u|code|sub|sup|small|q|br)$/.test(kind) || /^(?:https?|ftp|mailto):/.test(href);
  const parts = node.children.flatMap((child) => inlineOf(child, { ...context, depth: depth + Number(isStyled) }));
  if (classesOf(node).includes('as-block')) return [...parts, { kind: 'br', parts: [] }];
  return isStyled && (depth < MAX_DEPTH * 1.5 || kind === 'br') ? [{ kind, href, parts }] : parts;
}

/** Cells that span are set as single ones, since typst refuses spans that overlap. */
function tableOf(children: Element[], context: Context): PdfPart[] {
  const elementsIn = ({ children }: Element): Element[] => children.filter((child) => !isBlank(child)) as Element[];
  const captions = children.filter(({ name }) => name === 'caption');
  const rows = children
    .filter(({ name }) => name !== 'caption')
    .flatMap(elementsIn)
    .map(elementsIn);
  const columns = Math.min(
    12,
    rows.reduce((most, row) => Math.max(most, row.length), 1),
  );
  const cells = rows.flatMap((row) =>
    Array.from({ length: Math.ceil(row.length / columns) * columns }, (_, index) => ({
      kind: 'item',
      parts: row[index]
        ? blockOf(row[index], { ...context, longestWord: Math.ceil((context.longestWord * 1.4) / columns) })
        : [],
    })),
  );
  return [...captions.flatMap((caption) => blockOf(caption, context)), { kind: 'table', columns, parts: cells }];
}

/** Puts zero-width spaces into words that are too long. Scripts with no spaces have their own rules for breaking. */
function breakable(text: string, { longestWord }: Context): string {
  const piece = (): RegExp => new RegExp(`(?:\\P{M}\\p{M}*){${Math.min(10, longestWord)}}(?=\\P{M})`, 'gu');
  return text.replace(/[\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}\p{sc=Arabic}\p{sc=Hebrew}\p{M}!-~]+/gu, (word) =>
    word.length > longestWord ? word.replace(piece(), '$&\u200b') : word,
  );
}
