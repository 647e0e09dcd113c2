import {
  type AnyFeed,
  type AtomFeed,
  type JsonFeed,
  MalformedError,
  type RdfFeed,
  type RssFeed,
  parseFeed,
} from 'feedsmith';
import { webAddressFrom } from './feed-links.js';
import { cutTo, momentFrom, wordsOfHtml, wordsOfTitle } from './feed-text.js';
import { searchableWords } from './keywords.js';

/** The newest that are read from one document. */
export const MAX_ENTRIES = 300;
const MAX_TITLE_LENGTH = 255;
const MAX_EXCERPT_LENGTH = 500;
const MAX_SEARCHED_LENGTH = 5000;

/** Feeds that are written by hand say "I <3 you". */
const CDATA_OR_STRAY_BRACKET = /<!\[CDATA\[[^]*?(?:\]\]>|$)|<(?![\p{L}_:!?/])/gu;

export class NotAFeed extends Error {
  /** @param isDamaged It begins as a feed does. */
  constructor(readonly isDamaged: boolean) {
    super();
  }
}

/** All of its text is plain. */
export interface FeedEntry {
  /** The same each time that the feed lists it. */
  identity: string;
  title: string;
  author: string;
  excerpt: string;
  url: string | null;
  publishedAt: Date | null;
  /** For keywords. */
  words: string;
}

export interface FeedDocument {
  title: string;
  selfUrl: string | null;
  hubUrl: string | null;
  /** Newest first. */
  entries: FeedEntry[];
}

/** What the four formats have in common. The text is worked out only for the entries that are kept. */
interface Found {
  title?: string;
  self?: string;
  hub?: string;
  entries: {
    id?: string;
    url: string | null;
    date?: string;
    text(): { title?: string; summary?: string; content?: string } & Record<
      'authors' | 'tags',
      (string | undefined)[] | undefined
    >;
  }[];
}

/** Reads RSS, RDF, Atom or JSON Feed. `url` is where it came from, for relative links. */
export function readFeed(text: string, url: string): FeedDocument {
  const { format, feed } = parsed(text);
  const found = format === 'atom' ? fromAtom(feed, url) : format === 'json' ? fromJson(feed, url) : fromRss(feed, url);
  const newest = found.entries
    .map((entry) => ({ ...entry, publishedAt: momentFrom(entry.date) }))
    .sort((a, b) => (b.publishedAt?.getTime() ?? 0) - (a.publishedAt?.getTime() ?? 0))
    .slice(0, MAX_ENTRIES);

  const entries = new Map<string, FeedEntry>();
  for (const entry of newest.map(tidied))
    if (!entries.has(entry.identity) && (entry.title || entry.excerpt || entry.url)) entries.set(entry.identity, entry);
  return {
    title: cutTo(MAX_TITLE_LENGTH, found.title ?? ''),
    selfUrl: webAddressFrom(found.self, url),
    hubUrl: webAddressFrom(found.hub, url),
    entries: [...entries.values()],
  };
}

function parsed(text: string): AnyFeed {
  try {
    const whole = text.trim();
    return parseFeed(
      whole.startsWith('{')
        ? whole
        : whole.replace(CDATA_OR_STRAY_BRACKET, (found) => (found === '<' ? '&lt;' : found)),
    );
  } catch (error) {
    throw new NotAFeed(error instanceof MalformedError);
  }
}

function tidied(entry: Found['entries'][number] & { publishedAt: Date | null }): FeedEntry {
  const { id, url, publishedAt } = entry;
  const { title = '', summary = '', content = '', authors = [], tags = [] } = entry.text();
  const author = [...new Set(authors)].filter(Boolean).join(', ');
  const excerpt = cutTo(MAX_EXCERPT_LENGTH, summary || content);
  return {
    // In a feed that is written by hand, every entry may have the same link.
    identity: id?.trim() || `${url ?? ''} ${(url && title) || `${title} ${excerpt}`}`,
    title: cutTo(MAX_TITLE_LENGTH, title),
    author: cutTo(MAX_TITLE_LENGTH, author),
    excerpt,
    url,
    publishedAt,
    words: searchableWords(cutTo(MAX_SEARCHED_LENGTH, [title, ...tags, author, summary, content].join(' '))),
  };
}

function fromAtom(feed: AtomFeed.Feed<string>, url: string): Found {
  const plain = ({ value = '', type = 'text' }: AtomFeed.Content = {}): string =>
    /html/i.test(type) ? wordsOfHtml(value) : value;
  const base = webAddressFrom(feed.xml?.base, url) ?? url;
  return {
    title: plain(feed.title),
    self: linkOf(feed.links, 'self'),
    hub: linkOf(feed.links, 'hub'),
    entries: (feed.entries ?? []).map((entry) => ({
      id: entry.id,
      url: webAddressFrom(
        linkOf(entry.links, 'alternate') ?? wholeAddress(entry.id),
        webAddressFrom(entry.xml?.base, base) ?? base,
      ),
      date: entry.published ?? entry.updated,
      text: () => ({
        title: plain(entry.title),
        summary: plain(entry.summary) || entry.media?.groups?.[0]?.description?.value,
        content: plain(entry.content),
        authors: (entry.authors ?? feed.authors)?.map(({ name }) => name),
        tags: entry.categories?.map(({ label, term }) => label ?? term),
      }),
    })),
  };
}

function fromRss(feed: RssFeed.Feed<string> | RdfFeed.Feed<string>, url: string): Found {
  return {
    title: wordsOfTitle(feed.title),
    self: linkOf(feed.atom?.links, 'self'),
    hub: linkOf(feed.atom?.links, 'hub'),
    entries: ((feed.items ?? []) as (RssFeed.Item<string> & Pick<RdfFeed.Item<string>, 'rdf'>)[]).map((item) => ({
      id: item.guid?.value ?? item.rdf?.about,
      url: webAddressFrom(
        item.link ??
          (item.guid?.isPermaLink === false ? undefined : wholeAddress(item.guid?.value)) ??
          item.enclosures?.[0]?.url,
        url,
      ),
      date: item.pubDate ?? item.dc?.dates?.[0],
      text: () => ({
        title: wordsOfTitle(item.title),
        summary: wordsOfHtml(item.description),
        content: wordsOfHtml(item.content?.encoded),
        authors: item.dc?.creators ?? item.authors?.map(({ name }) => name),
        tags: item.categories?.map(({ name }) => name) ?? item.dc?.subjects,
      }),
    })),
  };
}

function fromJson(feed: JsonFeed.Feed<string>, url: string): Found {
  return {
    title: feed.title,
    self: feed.feed_url,
    hub: feed.hubs?.find(({ type }) => /websub|pubsubhubbub/i.test(type ?? ''))?.url,
    entries: (feed.items ?? []).map((item) => ({
      id: item.id,
      url: webAddressFrom(item.url ?? item.external_url ?? wholeAddress(item.id), url),
      date: item.date_published ?? item.date_modified,
      text: () => ({
        title: item.title,
        summary: item.summary,
        content: item.content_text ?? wordsOfHtml(item.content_html),
        authors: (item.authors ?? feed.authors)?.map(({ name }) => name),
        tags: item.tags,
      }),
    })),
  };
}

function linkOf(links: AtomFeed.Link<string>[] | undefined, relation: string): string | undefined {
  const fitting = links?.filter(({ rel = 'alternate' }) => rel.toLowerCase() === relation) ?? [];
  return (fitting.find(({ type = 'html' }) => /html/i.test(type)) ?? fitting[0])?.href;
}

/** An id often is the entry's address, but a bare number is no relative link. */
function wholeAddress(id: string | undefined): string | undefined {
  return /^https?:/i.test(id ?? '') ? id : undefined;
}
