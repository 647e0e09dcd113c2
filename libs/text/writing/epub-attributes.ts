import { BLOCKS } from '../html/elements.js';
import { type Attribute, type Element, attributeOf, classesOf } from '../html/tree.js';

/** The author's anchors, by name. */
export type Anchors = Map<string, { link: Element; id: string }>;

const ANY = /^/;
const SPAN = /^[1-9]\d{0,2}$/;

/** The attributes that are kept, with their valid values. */
const ON_ANY: Record<string, RegExp> = {
  title: ANY,
  lang: /^[a-z]{2,3}(?:-[a-z\d]{2,8})*$/i,
  dir: /^(?:ltr|rtl|auto)$/,
};
const ON: Record<string, Record<string, RegExp>> = {
  ol: { start: /^-?\d{1,9}$/, type: /^[1aAiI]$/ },
  td: { colspan: SPAN, rowspan: SPAN },
  th: { colspan: SPAN, rowspan: SPAN },
};

/** `name` is what the element has become. The book's style sheet knows the classes that are added here. */
export function epubAttributes(node: Element, name: string, anchors: Anchors, siteUrl: string): Attribute[] {
  const align =
    node.name === 'center'
      ? 'center'
      : /^(?:center|right|left)$/i.exec(attributeOf(node, 'align') ?? '')?.[0].toLowerCase();
  const classes = [
    ...classesOf(node),
    align && `align-${align}`,
    name === 'span' && BLOCKS.has(node.name) && 'as-block',
    /^(?:big|summary|figcaption)$/.test(node.name) && `as-${node.name}`,
  ].filter(Boolean);

  const attributes = node.attributes.filter((attribute) =>
    (ON_ANY[attribute.name] ?? ON[name]?.[attribute.name])?.test(attribute.value),
  );
  if (classes.length > 0) attributes.push({ name: 'class', value: classes.join(' ') });
  if (node.name !== 'a') return attributes;

  const anchor = anchors.get(attributeOf(node, 'name') ?? '');
  if (anchor?.link === node) attributes.push({ name: 'id', value: anchor.id });
  const typed = attributeOf(node, 'href') ?? '';
  const target = anchors.get(typed.slice(1));
  const href = typed.startsWith('#') ? target && `#${target.id}` : validLink(typed, siteUrl);
  if (href && name === 'a') attributes.push({ name: 'href', value: href }, { name: 'rel', value: 'nofollow' });
  return attributes;
}

/** Browsers accept addresses that the standard does not. */
export function validLink(typed: string, siteUrl: string): string | null {
  const url = typed && URL.canParse(typed, siteUrl) ? new URL(typed, siteUrl) : null;
  if (
    !url ||
    !(url.protocol === 'mailto:' ? url.pathname : /^(?:[a-z\d](?:[a-z\d-]*[a-z\d])?(?:\.|$))+$/.test(url.hostname))
  )
    return null;
  const [base = '', ...fragment] = url.href.split('#');
  const escape = (text: string): string =>
    text.replace(/%(?![\da-f]{2})|[^\w\-.~:/?@!$&'()*+,;=%]/giu, encodeURIComponent);
  return fragment.length > 0 ? `${escape(base)}#${escape(fragment.join('#'))}` : escape(base);
}
