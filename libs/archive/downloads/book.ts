import type { RelatedNote } from '#archive/citations';
import type { CleanHtml } from '#text';

/** What goes into a download, as plain data. It is the same whoever asks, and every address in it is absolute. */

export type Format = 'azw3' | 'epub' | 'mobi' | 'pdf' | 'html';

export interface Link {
  name: string;
  url: string | null;
}

export interface Book {
  siteName: string;
  title: string;
  url: string;
  byline: Link[];
  noIndex: boolean;
  /** Null for a single work. */
  series: { summary: CleanHtml; notes: CleanHtml; complete: boolean } | null;
  works: BookWork[];
}

export interface BookWork {
  id: number;
  version: number;
  title: string;
  url: string;
  byline: Link[];
  noIndex: boolean;
  restricted: boolean;
  language: string;
  languageName: string;
  tagGroups: { type: string; label: string; tags: Link[] }[];
  series: (Link & { part: number })[];
  collections: Link[];
  publishedOn: string;
  updatedOn: string;
  isComplete: boolean;
  isOneShot: boolean;
  words: number;
  chapterCount: string;
  summary: CleanHtml;
  notes: CleanHtml;
  endNotes: CleanHtml;
  recipients: string[];
  related: { top: RelatedNote[]; end: RelatedNote[] };
  skin: string;
  /** Empty until `Books.withText`. */
  chapters: BookChapter[];
}

export interface BookChapter {
  number: number;
  title: string;
  byline: string;
  publishedOn: string;
  draft: boolean;
  summary: CleanHtml;
  notes: CleanHtml;
  content: CleanHtml;
  endNotes: CleanHtml;
}
