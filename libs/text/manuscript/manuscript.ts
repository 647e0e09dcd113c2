/** A work as it was read from a file. None of its HTML has been cleaned yet. */
export interface Manuscript {
  title: string;
  language: string;
  /** What stands before a heading that says it begins the story: a title page, a dedication, a table of contents. */
  frontMatter: string[];
  chapters: ManuscriptChapter[];
  summary?: string;
  series?: ManuscriptSeries[];
  /** What the file holds that a work cannot. */
  leftOut?: { pictures?: number; comments?: number; hidden?: number; passages?: number; fields?: string[] };
  /** Only an archive's download has these. */
  archived?: ArchivedDetails;
}

export interface ManuscriptChapter {
  title: string;
  /** Block by block, so that an overlong chapter can be divided. */
  blocks: string[];
  summary?: string;
  notes?: string;
  endNotes?: string;
  /** Such as 2024-03-09. */
  publishedOn?: string;
  draft?: boolean;
}

export interface ManuscriptSeries {
  title: string;
  part: number;
  about?: { summary: string; notes: string; complete: boolean };
}

export const TAG_FIELDS = ['rating', 'warning', 'category', 'fandom', 'relationship', 'character', 'freeform'] as const;
export type TagField = (typeof TAG_FIELDS)[number];

export interface ArchivedDetails {
  url: string;
  tags: Record<TagField, string[]>;
  notes: string;
  endNotes: string;
  publishedOn: string;
  updatedOn: string;
  /** Such as `3/?`. */
  chapterCount: string;
  restricted: boolean;
  creators: string[];
  collections: string[];
  recipients: string[];
  citations: { url: string; title: string; author: string; language: string; translation: boolean }[];
  skin: string;
}

export type FileFault = 'empty' | 'damaged' | 'cut short' | 'encrypted' | 'too large unpacked' | 'too many files';

export class UnreadableFile extends Error {
  constructor(readonly fault: FileFault) {
    super(`The file is ${fault}.`);
  }
}
