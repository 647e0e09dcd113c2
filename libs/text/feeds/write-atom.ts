import Builder from 'fast-xml-builder';
import { escapeText } from '../html/tree.js';

const NOT_ALLOWED_IN_XML = /[^\t\n\r -\uD7FF\uE000-\uFFFD\u{10000}-\u{10FFFF}]/gu;

const builder = new Builder({
  format: true,
  ignoreAttributes: false,
  attributeNamePrefix: '@',
  suppressEmptyNode: true,
  suppressBooleanAttributes: false,
});

export interface AtomEntry {
  id: string;
  title: string;
  url: string;
  authors: { name: string; uri?: string }[];
  published: Date;
  updated: Date;
  summaryHtml: string;
  tags?: string[];
}

export interface AtomFeed {
  id: string;
  title: string;
  pageUrl: string;
  selfUrl?: string;
  hubUrl?: string;
  entries: AtomEntry[];
}

export function writeAtom({ id, title, pageUrl, selfUrl, hubUrl, entries }: AtomFeed, updatedIfEmpty: Date): string {
  const updated =
    entries.length > 0 ? new Date(Math.max(...entries.map((entry) => entry.updated.getTime()))) : updatedIfEmpty;
  const feed = {
    '@xmlns': 'http://www.w3.org/2005/Atom',
    id,
    title,
    updated: updated.toISOString(),
    link: [
      ...linkTo(pageUrl, 'alternate', 'text/html'),
      ...linkTo(selfUrl, 'self', 'application/atom+xml'),
      ...linkTo(hubUrl, 'hub'),
    ],
    entry: entries.map((entry) => ({
      id: entry.id,
      title: html(escapeText(entry.title)),
      link: linkTo(entry.url, 'alternate', 'text/html'),
      author: entry.authors,
      published: entry.published.toISOString(),
      updated: entry.updated.toISOString(),
      summary: html(entry.summaryHtml),
      category: entry.tags?.map((term) => ({ '@term': term })),
    })),
  };
  return builder.build({ '?xml': { '@version': '1.0', '@encoding': 'utf-8' }, feed }).replace(NOT_ALLOWED_IN_XML, '');
}

function linkTo(href: string | undefined, rel: string, type?: string): object[] {
  return href ? [{ '@rel': rel, ...(type && { '@type': type }), '@href': href }] : [];
}

function html(markup: string): object {
  return { '@type': 'html', '#text': markup };
}
