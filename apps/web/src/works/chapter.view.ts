import type { Viewer } from '#archive/users';
import {
  type ChapterEntry,
  type OpenWork,
  type ReadableChapter,
  bylineOf,
  canEditWork,
  chapterBylineOf,
} from '#archive/works';
import { isRightToLeft, t } from '#platform/i18n';
import { type SafeHtml, safe } from '#platform/templates';
import { localMinute } from '../frame/dates.js';
import { paths } from '../paths.js';
import { readingTime } from './reading.view.js';
import { type BylineView, bylineView } from './work-parts.view.js';

export interface ChapterView {
  id: number;
  number: number;
  time: string;
  path: string;
  label: string;
  title: string;
  draft: boolean;
  summary: SafeHtml | null;
  notes: SafeHtml | null;
  content: SafeHtml | null;
  endNotes: SafeHtml | null;
  endNotesId: string;
  editPath: string | null;
  postPath: string | null;
  schedulePath: string;
  scheduledFor: string | null;
  revisionsPath: string;
  /** Null if it is by all of the work's creators. */
  byline: BylineView | null;
}

export function chapterView(viewer: Viewer, work: OpenWork, chapter: ReadableChapter): ChapterView {
  const byline = chapterBylineOf(bylineOf(work, work.viewerSeesAsCreator ? 'creator' : 'anyone'), chapter);
  const editable = canEditWork(work).allowed;
  return {
    id: chapter.id,
    number: chapter.number,
    time: readingTime(chapter.wordCount, work.language),
    path: paths.chapter(work, chapter),
    label: t('Chapter {number}', { number: String(chapter.number) }),
    title: chapter.title,
    byline: byline && bylineView(byline),
    schedulePath: paths.schedule(work, chapter),
    scheduledFor: chapter.postAt && localMinute(viewer, chapter.postAt),
    revisionsPath: paths.revisions(work, chapter),
    // The page of a draft work says so once, at the top.
    draft: chapter.draft && !work.draft,
    summary: safe(chapter.summary),
    notes: safe(chapter.notes),
    content: safe(chapter.content),
    endNotes: safe(chapter.endNotes),
    endNotesId: `chapter_${chapter.number}_endnotes`,
    editPath: editable ? paths.editChapter(work, chapter) : null,
    postPath: editable ? paths.postChapter(work, chapter) : null,
  };
}

/** `3. The Storm`, or `3. Chapter 3` for a chapter with no title. */
export function indexLabel({ number, title }: ChapterEntry): string {
  return `${number}. ${title || t('Chapter {number}', { number: String(number) })}`;
}

/** The attributes for a work's own text. In a left-to-right language the text itself decides, in case that was not set. */
export function writingOf(language: string): { lang: string; dir: string } {
  return { lang: language, dir: isRightToLeft(language) ? 'rtl' : 'auto' };
}
