import type { Thread } from '#archive/comments';
import { asMember, canPublish, preferencesOf, type Viewer } from '#archive/users';
import {
  bylineOf,
  bylineText,
  canDownloadOrShare,
  canEditWork,
  type ChapterEntry,
  givesHit,
  isComplete,
  type OpenWork,
  type ReadableChapter,
} from '#archive/works';
import type { Paged } from '#platform/database';
import { dayText, t } from '#platform/i18n';
import { safe, SafeHtml } from '#platform/templates';
import { localMinute } from '../frame/dates.js';
import { type Page, page } from '../http/index.js';
import type { Blurb } from '../listings/blurbs.js';
import { paths, withParameter } from '../paths.js';
import { chapterView, indexLabel, writingOf } from './chapter.view.js';
import { feedbackView, type WorkToRead } from './feedback.view.js';
import { ownReadingView } from './reading.view.js';
import { type LinkedWork, linksView } from './work-links.js';
import { type BylineView, bylineView, concealedTypesFor, statsView, tagGroups } from './work-parts.view.js';

/** What a work's page depends on, besides the work. */
export interface Reader {
  viewer: Viewer;
  url: string;
  wantsSkin: boolean;
  downloads: object[];
  formerCreators: object[];
  /** They came from another page of this work. */
  isGoingOn: boolean;
  commentsAreOn: boolean;
  threads: Paged<Thread> | null;
}

/** `shown` is one chapter for a chapter's own page, and all of them for the whole work. */
export function workPage(
  work: WorkToRead,
  index: ChapterEntry[],
  shown: ReadableChapter[],
  scope: 'chapter' | 'whole',
  reader: Reader,
): Page {
  const { viewer, url, wantsSkin, downloads, formerCreators } = reader;
  const isPublic = canDownloadOrShare(work).allowed;
  const chapters = shown.map((chapter) => chapterView(viewer, work, chapter));
  const current = scope === 'chapter' ? shown[0] : undefined;
  const isOneShot = work.expectedChapters === 1;
  const hasStart = shown[0]?.number === 1;
  const hasEnd = shown.at(-1)?.number === index.length;

  return page('works/work', {
    title: browserTitle(viewer, work, isOneShot ? undefined : current),
    noIndex: Boolean(work.noIndex),
    // The skin has been through the CSS cleaner, which leaves nothing in it that could end the element.
    skin: work.skin && wantsSkin ? new SafeHtml(work.skin) : null,
    styleSwitch: work.skin && {
      path: withParameter(url, 'style', wantsSkin ? 'disable' : 'creator'),
      label: wantsSkin ? t('Hide Creator’s Style') : t('Show Creator’s Style'),
    },
    downloads: isPublic && downloads,
    feedPath: isPublic && !work.restricted && paths.feedOf(paths.work(work)),
    sharePath: isPublic && (!work.hideShare || work.viewerIsCreator) && paths.shareWork(work),
    collectPath: asMember(viewer) && (isPublic || work.viewerIsCreator) && `${paths.work(work)}/collections`,
    formerCreators,
    reportedPath: !work.viewerIsCreator && paths.work(work),
    mainClass: scope === 'chapter' ? 'chapters-show' : 'works-show',
    workId: work.id,
    feedback: feedbackView(reader, work, current),
    reading: ownReadingView(reader, work, index, shown),
    endsTheWork: hasEnd && isComplete(work),
    workTitle: work.title,
    byline: ownPageByline(work),
    writing: writingOf(work.language),
    states: { restricted: work.restricted, draft: work.draft, hidden: work.hidden, unrevealed: work.unrevealed },
    tagGroups: tagGroups(work.tags, concealedTypesFor(viewer, work)),
    stats: {
      ...statsView(viewer, work),
      published: dayText(work.publishedAt),
      status: isOneShot ? null : statusOf(work),
    },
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
    tools: canEditWork(work).allowed ? toolsOf(viewer, work, index) : null,
    ...linksView(work, { hasStart, hasEnd }),
  });
}

export function chapterIndexPage(work: OpenWork & { noIndex: number }, index: ChapterEntry[]): Page {
  return page('works/chapter-index', {
    title: t('Chapters of {title}', { title: work.title }),
    mainClass: 'works-navigate',
    noIndex: Boolean(work.noIndex),
    workTitle: work.title,
    workPath: paths.work(work),
    byline: ownPageByline(work),
    chapters: index.map((chapter) => ({
      label: indexLabel(chapter),
      path: paths.chapter(work, chapter),
      date: dayText(chapter.publishedAt ?? new Date()),
      draft: chapter.draft,
    })),
  });
}

export function adultGatePage(viewer: Viewer, work: LinkedWork, blurbs: Blurb[], continuePath: string): Page {
  return page('works/adult-gate', {
    title: browserTitle(viewer, work),
    mainClass: 'works-show',
    noIndex: Boolean(work.noIndex),
    blurbs,
    continuePath,
  });
}

function ownPageByline(work: OpenWork): BylineView {
  return bylineView(bylineOf(work, work.viewerSeesAsCreator ? 'creator' : 'anyone'));
}

function browserTitle(viewer: Viewer, work: OpenWork, chapter?: ChapterEntry): string {
  const fandoms = work.tags.filter((tag) => tag.type === 'fandom').map((tag) => tag.name);
  const parts: Record<string, string> = {
    TITLE: chapter ? `${work.title} - ${t('Chapter {number}', { number: String(chapter.number) })}` : work.title,
    AUTHOR: bylineText(bylineOf(work)),
    FANDOM: fandoms.length > 3 ? t('Multifandom') : fandoms.join(', '),
  };
  return preferencesOf(viewer).titlePattern.replace(/TITLE|AUTHOR|FANDOM/g, (name) => parts[name]!);
}

function statusOf(work: OpenWork): { label: string; date: string } {
  return { label: isComplete(work) ? t('Completed:') : t('Updated:'), date: dayText(work.revisedAt) };
}

function navigationOf(work: OpenWork, index: ChapterEntry[], current: ChapterEntry | undefined): object {
  const indexPath = paths.chapterIndex(work);
  if (!current) return { indexPath, byChapterPath: paths.chapter(work, index[0]!) };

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

function toolsOf(viewer: Viewer, work: OpenWork, index: ChapterEntry[]): object {
  const times = index.flatMap(({ postAt }) => postAt?.getTime() ?? []);
  return {
    schedulePath: paths.schedule(work),
    scheduledFor: times.length > 0 && localMinute(viewer, new Date(Math.min(...times))),
    revisionsPath: index.length === 1 && paths.revisions(work, index[0]!),
    restrictPath: !canPublish(viewer).allowed && !work.restricted && `${paths.work(work)}/restriction`,
    editPath: paths.editWork(work),
    newChapterPath: paths.newChapter(work),
    managePath: index.length > 1 && paths.manageChapters(work),
    deletePath: paths.deleteWork(work),
    postPath: paths.postWork(work),
    chapterCount: index.length > 1 && index.length,
  };
}
