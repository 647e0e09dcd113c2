import {
  type ChapterEntry,
  type OpenWork,
  type ReadableChapter,
  bylineOf,
  bylineText,
  canEditWork,
  givesHit,
  isComplete,
} from '#archive/works';
import { t } from '#platform/i18n';
import { safe } from '#platform/templates';
import { isoDate } from '../frame/dates.js';
import { type Page, page } from '../http/index.js';
import type { Blurb } from '../listings/blurbs.js';
import { paths } from '../paths.js';
import { chapterView, indexLabel, writingOf } from './chapter.view.js';
import { type BylineView, bylineView, statsView, tagGroups } from './work-parts.view.js';

/** `shown` is one chapter for a chapter's own page, and all of them for the whole work. */
export function workPage(
  work: OpenWork,
  index: ChapterEntry[],
  shown: ReadableChapter[],
  scope: 'chapter' | 'whole',
): Page {
  const chapters = shown.map((chapter) => chapterView(work, chapter));
  const current = scope === 'chapter' ? shown[0] : undefined;
  const isOneShot = work.expectedChapters === 1;
  const hasStart = shown[0]?.number === 1;
  const hasEnd = shown.at(-1)?.number === index.length;

  return page('works/work', {
    title: browserTitle(work, isOneShot ? undefined : current),
    mainClass: scope === 'chapter' ? 'chapters-show' : 'works-show',
    workTitle: work.title,
    byline: ownPageByline(work),
    writing: writingOf(work.language),
    states: { restricted: work.restricted, draft: work.draft, hidden: work.hidden, unrevealed: work.unrevealed },
    tagGroups: tagGroups(work.tags),
    stats: { ...statsView(work), published: isoDate(work.publishedAt), status: isOneShot ? null : statusOf(work) },
    hasStart,
    summary: hasStart ? safe(work.summary) : null,
    notes: hasStart ? safe(work.notes) : null,
    endNotes: hasEnd ? safe(work.endNotes) : null,
    chapters,
    // A one-shot needs no chapter heading, unless there are chapter notes to show under it.
    bareText:
      scope === 'whole' &&
      isOneShot &&
      chapters.every(({ summary, notes, endNotes }) => !summary && !notes && !endNotes),
    navigation: isOneShot ? null : navigationOf(work, index, current),
    hitBeacon: givesHit(work) ? paths.hitBeacon(work) : null,
    tools: canEditWork(work).allowed ? toolsOf(work, index) : null,
  });
}

export function chapterIndexPage(work: OpenWork, index: ChapterEntry[]): Page {
  return page('works/chapter-index', {
    title: t('Chapters of {title}', { title: work.title }),
    mainClass: 'works-navigate',
    workTitle: work.title,
    workPath: paths.work(work),
    byline: ownPageByline(work),
    chapters: index.map((chapter) => ({
      label: indexLabel(chapter),
      path: paths.chapter(work, chapter),
      date: isoDate(chapter.publishedAt ?? new Date()),
      draft: chapter.draft,
    })),
  });
}

export function adultGatePage(work: OpenWork, blurbs: Blurb[], continuePath: string): Page {
  return page('works/adult-gate', { title: browserTitle(work), mainClass: 'works-show', blurbs, continuePath });
}

function ownPageByline(work: OpenWork): BylineView {
  return bylineView(bylineOf(work, work.viewerSeesAsCreator ? 'creator' : 'anyone'));
}

function browserTitle(work: OpenWork, chapter?: ChapterEntry): string {
  const fandoms = work.tags.filter((tag) => tag.type === 'fandom').map((tag) => tag.name);
  const parts = [
    work.title,
    chapter && t('Chapter {number}', { number: String(chapter.number) }),
    bylineText(bylineOf(work)),
    fandoms.length > 3 ? t('Multifandom') : fandoms.join(', '),
  ];
  return parts.filter(Boolean).join(' - ');
}

function statusOf(work: OpenWork): { label: string; date: string } {
  return { label: isComplete(work) ? t('Completed:') : t('Updated:'), date: isoDate(work.revisedAt) };
}

function navigationOf(work: OpenWork, index: ChapterEntry[], current: ChapterEntry | undefined): object {
  const indexPath = paths.chapterIndex(work);
  if (!current) return { indexPath, byChapterPath: paths.work(work) };

  const [previous, next] = [index[current.number - 2], index[current.number]];
  return {
    indexPath,
    entirePath: paths.entireWork(work),
    previousPath: previous && paths.chapter(work, previous),
    nextPath: next && paths.chapter(work, next),
    jump: index.length > 1 && {
      action: paths.chapters(work),
      options: index.map((chapter) => ({
        id: chapter.id,
        label: indexLabel(chapter),
        selected: chapter.id === current.id,
      })),
    },
  };
}

function toolsOf(work: OpenWork, index: ChapterEntry[]): object {
  return {
    editPath: paths.editWork(work),
    newChapterPath: paths.newChapter(work),
    managePath: index.length > 1 && paths.manageChapters(work),
    deletePath: paths.deleteWork(work),
    postPath: paths.postWork(work),
    chapterCount: index.length > 1 && index.length,
  };
}
