import { BLOCKS } from './elements.js';

/**
 * HTML that came out of the cleaner. Every `<` and `>` in it belongs to a tag, and it uses only the entities below, so
 * the functions here can read it without a parser.
 */
export type CleanHtml = string & { readonly cleaned: unique symbol };

const TAG = /<\/?(\w+)[^>]*>/g;
const ENTITIES: Record<string, string> = { '&amp;': '&', '&lt;': '<', '&gt;': '>', '&nbsp;': '\u00a0' };

export function textNodesOf(html: CleanHtml): string[] {
  return html.split(/<[^>]*>/).map(decodeEntities);
}

/** The words as a reader sees them, on one line. */
export function plainTextOf(html: CleanHtml): string {
  const text = html.replace(TAG, (_tag, name: string) => (BLOCKS.has(name) || name === 'br' ? ' ' : ''));
  return decodeEntities(text).replace(/\s+/g, ' ').trim();
}

export function withoutImages(html: CleanHtml): CleanHtml {
  return html.replace(/<img\b[^>]*>/g, '') as CleanHtml;
}

function decodeEntities(text: string): string {
  return text.replace(/&\w+;/g, (entity) => ENTITIES[entity] ?? entity);
}

/** A comment loads nothing from another site. A picture that is already inside a link becomes its text. */
export function withImagesAsLinks(html: CleanHtml): CleanHtml {
  let isInLink = false;
  return html.replace(/<(\/?a|img)\b[^>]*>/g, (tag, name: string) => {
    if (name !== 'img') isInLink = name === 'a';
    if (name !== 'img') return tag;
    const [address = '', alt = ''] = ['src', 'alt'].map(
      (attribute) => new RegExp(` ${attribute}="([^"]*)"`).exec(tag)?.[1],
    );
    const label = (alt.trim() || address).replaceAll('&quot;', '"');
    return isInLink || !address ? label : `<a href="${address}" rel="nofollow">${label}</a>`;
  }) as CleanHtml;
}

/** Loads nothing at all from another site: audio, video and frames become links as well. */
export function withMediaAsLinks(html: CleanHtml): CleanHtml {
  const asImages = html.replace(
    /<(\/?)(?:audio|video|iframe|source|track)\b([^>]*)>/g,
    (_tag, closes: string, rest: string) => (closes ? '' : `<img${rest}>`),
  );
  return withImagesAsLinks(asImages as CleanHtml);
}
