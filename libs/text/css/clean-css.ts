import {
  type CssNode,
  type Declaration,
  type Rule,
  type Selector,
  type StyleSheet,
  generate,
  parse,
  tokenTypes,
  tokenize,
  walk,
} from 'css-tree';
import { POSITIONS, UNITS, isAllowedFunction, isAllowedImage, isAllowedProperty, isPosition } from './allowed.js';

export type SkinKind = 'work' | 'site';
export type CssFault = 'syntax' | 'rule' | 'selector' | 'property' | 'value' | 'for site skins' | 'image';

const SCOPE = 'workskin';
const MAX_NESTING = 20;
const SHORT_NUMBER = /^[+-]?\d{0,3}(?:\.\d{1,3})?$/;
const OPENERS = [
  tokenTypes.Function,
  tokenTypes.LeftParenthesis,
  tokenTypes.LeftSquareBracket,
  tokenTypes.LeftCurlyBracket,
];
const CLOSERS = [tokenTypes.RightParenthesis, tokenTypes.RightSquareBracket, tokenTypes.RightCurlyBracket];

export class BadCss extends Error {
  constructor(
    readonly fault: CssFault,
    readonly line: number,
    readonly excerpt: string,
  ) {
    super(`Line ${line}: bad ${fault}: ${excerpt}`);
  }
}

/** Checks a skin, and gives CSS that is safe inside a `<style>`. A work skin's rules are confined to `#workskin`. */
export function cleanCss(typed: string, kind: SkinKind): string {
  // Where two files have been joined, the second's byte order mark would become part of a selector.
  const source = typed.replaceAll('\uFEFF', '');
  checkBrackets(source);
  const sheet = parse(source, {
    positions: true,
    parseCustomProperty: true,
    onParseError({ offset }) {
      throw syntaxFault(source, offset);
    },
  }) as StyleSheet;
  sheet.children.forEach((node) => checkStatement(node, kind));
  return sheet.children
    .toArray()
    .map((node) => generate(node))
    .join('\n')
    .replaceAll('</', '<\\/');
}

/** An EPUB may not fetch pictures, or set the direction of text by style. */
export function withoutEpubFaults(css: string): string {
  const sheet = parse(css);
  walk(sheet, {
    visit: 'Declaration',
    enter(node, item, list) {
      if (/^(?:direction|unicode-bidi)$/i.test(node.property) || /url\(/i.test(generate(node))) list.remove(item);
    },
  });
  return generate(sheet);
}

/** The parser, like a browser, would close an open bracket in silence, and take the rules after it along. */
function checkBrackets(source: string): void {
  const open: number[] = [];
  tokenize(source, (type, start) => {
    if (OPENERS.includes(type) && open.push(start) > MAX_NESTING) throw syntaxFault(source, start);
    if (CLOSERS.includes(type) && open.pop() === undefined) throw syntaxFault(source, start);
  });
  if (open.length > 0) throw syntaxFault(source, open[0]!);
}

function syntaxFault(source: string, offset: number): BadCss {
  const line = source.slice(0, offset).split('\n').length;
  return new BadCss('syntax', line, source.split('\n')[line - 1]!.trim().slice(0, 60));
}

function faultIn(node: CssNode, fault: CssFault, excerpt = generate(node)): BadCss {
  return new BadCss(fault, node.loc?.start.line ?? 1, excerpt.slice(0, 60));
}

function checkStatement(node: CssNode, kind: SkinKind): void {
  if (node.type === 'Rule') return checkRule(node, kind);
  if (node.type !== 'Atrule') throw faultIn(node, 'syntax');
  if (kind !== 'site' || node.name.toLowerCase() !== 'media' || !node.block)
    throw faultIn(node, 'rule', `@${node.name}`);
  node.block.children.forEach((inner) => checkStatement(inner, kind));
}

function checkRule({ prelude, block }: Rule, kind: SkinKind): void {
  if (prelude.type !== 'SelectorList') throw faultIn(prelude, 'syntax');
  prelude.children.forEach((selector) => {
    checkSelector(selector as Selector);
    if (kind === 'work') confine(selector as Selector);
  });
  block.children.forEach((node) => {
    if (node.type !== 'Declaration') throw faultIn(node, 'syntax');
    checkDeclaration(node, kind);
  });
}

/** A selector that tests a field's value, with a picture for each answer, would spell out a form's token to a stranger. */
function checkSelector(selector: Selector): void {
  walk(selector, (node) => {
    const readsField = node.type === 'AttributeSelector' && /value|content|\\/i.test(node.name.name);
    if (readsField || node.type === 'Raw' || node.type === 'NestingSelector') throw faultIn(selector, 'selector');
  });
}

function confine(selector: Selector): void {
  const { first } = selector.children;
  if (first?.type !== 'IdSelector' || first.name !== SCOPE) {
    if (first?.type !== 'Combinator') selector.children.prependData({ type: 'Combinator', name: ' ' });
    selector.children.prependData({ type: 'IdSelector', name: SCOPE });
  }
  // `#workskin ~ *` is what comes after the work.
  const step = selector.children.toArray().find((node) => node.type === 'Combinator');
  if (step && step.name !== ' ' && step.name !== '>') throw faultIn(selector, 'selector');
}

function checkDeclaration(declaration: Declaration, kind: SkinKind): void {
  const { property, value } = declaration;
  const isCustom = kind === 'site' && /^--[\w-]+$/.test(property);
  if (!isCustom && !isAllowedProperty(property)) throw faultIn(declaration, 'property', property);
  if (typeof declaration.important === 'string' && declaration.important.toLowerCase() !== 'important')
    throw faultIn(declaration, 'syntax');
  if (generate(value).trim() === '') throw faultIn(declaration, 'syntax');
  if (kind === 'work' && isPosition(property) && !POSITIONS.has(generate(value).trim().toLowerCase()))
    throw faultIn(declaration, /^fixed$/i.test(generate(value).trim()) ? 'for site skins' : 'value');

  walk(value, (node) => {
    if (kind === 'work' && node.type === 'Function' && node.name.toLowerCase() === 'var')
      throw faultIn(declaration, 'for site skins');
    if (node.type === 'Url' && !isAllowedImage(property, node.value)) throw faultIn(declaration, 'image');
    if (!isAllowedInValue(node, kind)) throw faultIn(declaration, 'value');
  });
}

function isAllowedInValue(node: CssNode, kind: SkinKind): boolean {
  if (node.type === 'Number' || node.type === 'Percentage') return SHORT_NUMBER.test(node.value);
  if (node.type === 'Dimension') return SHORT_NUMBER.test(node.value) && UNITS.has(node.unit.toLowerCase());
  if (node.type === 'Function')
    return isAllowedFunction(node.name) || (kind === 'site' && node.name.toLowerCase() === 'var');
  if (node.type === 'Hash') return /^(?:[\da-f]{3,4}|[\da-f]{6}|[\da-f]{8})$/i.test(node.value);
  // A browser cannot read the curled quotes that a word processor makes.
  if (node.type === 'Identifier') return !/[“”‘’]/.test(node.name);
  return ['Value', 'String', 'Url', 'Operator', 'Parentheses', 'WhiteSpace'].includes(node.type);
}
