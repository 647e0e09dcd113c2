import { Parser } from 'htmlparser2';

const FEED_TYPE = /^application\/(?:atom\+xml|rss\+xml|rdf\+xml|feed\+json)\b/i;
/** WordPress gives this type to its API too, so it comes after the others. */
const VAGUE_TYPE = /^(?:application\/json|(?:application|text)\/xml)\b/i;

/** The feeds that a web page names, the likeliest first. */
export function feedLinksIn(html: string, pageUrl: string): string[] {
  const links: Record<string, string | undefined>[] = [];
  let base = pageUrl;
  const parser = new Parser({
    onopentag(name, attributes) {
      if (name === 'base') base = webAddressFrom(attributes.href, pageUrl) ?? base;
      if (name === 'link' && /\b(?:alternate|feed)\b/i.test(attributes.rel ?? '')) links.push(attributes);
    },
  });
  parser.end(html);
  const isOfComments = ({ title, href }: (typeof links)[number]): number =>
    Number(/\bcomments\b/i.test(`${title} ${href}`));
  links.sort((a, b) => isOfComments(a) - isOfComments(b));
  const ofType = (type: RegExp): string[] =>
    links.flatMap((link) => (type.test(link.type?.trim() ?? '') && webAddressFrom(link.href, base)) || []);
  return [...new Set([...ofType(FEED_TYPE), ...ofType(VAGUE_TYPE)])];
}

/** Null for anything that a browser should not be sent to. */
export function webAddressFrom(link: string | undefined, base: string): string | null {
  const url = link?.trim() && URL.canParse(link, base) ? new URL(link, base) : null;
  return url && /^https?:$/.test(url.protocol) && url.href.length <= 2000 ? url.href : null;
}
