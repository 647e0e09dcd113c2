import { Controller, Get } from '@nestjs/common';
import { CommentThreads } from '#archive/comments';
import { History } from '#archive/history';
import { Orphaning } from '#archive/leaving';
import { asAdmin, preferencesOf } from '#archive/users';
import {
  type ChapterEntry,
  ChapterReading,
  type OpenWork,
  WorkReading,
  aCreatorPrefers,
  needsAdultConsent,
} from '#archive/works';
import { sql } from '#platform/database';
import { Flags } from '#platform/flags';
import { t } from '#platform/i18n';
import { DownloadLinks } from '../downloads/download-links.js';
import { ADULT_COOKIE } from '../http/cookies.js';
import {
  Access,
  CurrentVisit,
  GuestPages,
  Id,
  QueryText,
  type Reply,
  SwitchedOff,
  type Visit,
  idFrom,
  pageNumberIn,
  redirect,
} from '../http/index.js';
import { Blurbs } from '../listings/blurbs.js';
import { paths, withParameter, withQuery } from '../paths.js';
import { type Feedback, feedbackColumnsFor, seldomFeedbackFor, type WorkToRead } from './feedback.view.js';
import { type LinkedWork, type WorkLinks, linkColumnsFor } from './work-links.js';
import { type Reader, adultGatePage, chapterIndexPage, workPage } from './work.view.js';

@Controller()
export class WorksController {
  constructor(
    private readonly blurbs: Blurbs,
    private readonly downloadLinks: DownloadLinks,
    private readonly chapters: ChapterReading,
    private readonly flags: Flags,
    private readonly guestPages: GuestPages,
    private readonly history: History,
    private readonly orphaning: Orphaning,
    private readonly threads: CommentThreads,
    private readonly works: WorkReading,
  ) {}

  @Get('works/:workId')
  @Access('anyone')
  async work(@CurrentVisit() visit: Visit, @Id('workId') workId: number): Promise<Reply> {
    const work = await this.open(visit, workId);
    const isAskedWhole = work.expectedChapters === 1 || visit.query.get('view_full_work') === 'true';
    const mayBeWhole = work.postedChapters <= 1 || this.flags.isOn('entire-work', visit);
    if (isAskedWhole && !mayBeWhole) return new SwitchedOff();
    const prefersWhole = mayBeWhole && preferencesOf(visit.viewer).entireWorks && !visit.query.has('view_full_work');

    const show = async (): Promise<Reply> => {
      const { index, withText } =
        isAskedWhole || prefersWhole
          ? await this.chapters.indexWithText(work)
          : { index: await this.chapters.indexOf(work), withText: [] };
      if (withText.length > 0) return workPage(work, index, withText, 'whole', await this.receive(visit, work));
      return isAskedWhole
        ? redirect(paths.chapterIndex(work), t('This work is too long to show on one page.'))
        : redirect(withQuery(paths.chapter(work, index[0]!), visit.query));
    };
    return this.unlessUnchanged(visit, work, () => this.behindAdultGate(visit, work, show));
  }

  @Get('works/:workId/chapters/:chapterId')
  @Access('anyone')
  async chapter(
    @CurrentVisit() visit: Visit,
    @Id('workId') workId: number,
    @Id('chapterId') chapterId: number,
  ): Promise<Reply> {
    const work = await this.open(visit, workId);
    return this.unlessUnchanged(visit, work, async () => {
      const { index, withText } = await this.chapters.indexWithText(work, chapterId);
      const chapter = await this.chapters.find(visit.viewer, work, index, chapterId);
      return this.behindAdultGate(visit, work, async () =>
        workPage(work, index, withText, 'chapter', await this.receive(visit, work, chapter)),
      );
    });
  }

  /** Always a redirect, so that every page with a work's text has the work's id in its address. */
  @Get('chapters/:chapterId')
  @Access('anyone')
  async bareChapter(@CurrentVisit() visit: Visit, @Id('chapterId') chapterId: number): Promise<Reply> {
    const work = await this.chapters.openWorkOf(visit.viewer, chapterId);
    return redirect(withQuery(paths.chapter(work, { id: chapterId }), visit.query));
  }

  /** Where the chapter menu submits to. */
  @Get('works/:workId/chapters')
  @Access('anyone')
  jump(@Id('workId') id: number, @QueryText('selected_id') selected: string): Reply {
    return redirect(selected ? paths.chapter({ id }, { id: idFrom(selected) }) : paths.chapterIndex({ id }));
  }

  @Get('works/:workId/navigate')
  @Access('anyone')
  async chapterIndex(@CurrentVisit() visit: Visit, @Id('workId') workId: number): Promise<Reply> {
    const work = await this.works.openForSidePage<{ noIndex: number }>(
      visit.viewer,
      workId,
      sql`${aCreatorPrefers('noIndex')} AS noIndex`,
    );
    return this.guestPages.unlessUnchanged(visit, editionOf(work), async () =>
      chapterIndexPage(work, await this.chapters.indexOf(work)),
    );
  }

  private open({ viewer }: Visit, workId: number): Promise<WorkToRead> {
    return this.works.open<WorkLinks & Feedback>(viewer, workId, feedbackColumnsFor(viewer, workId), {
      ...linkColumnsFor(viewer, workId),
      ...seldomFeedbackFor(viewer, workId),
    });
  }

  /** Comments can change while the work's statement gives the same answer. */
  private unlessUnchanged(visit: Visit, work: LinkedWork, show: () => Promise<Reply>): Promise<Reply> {
    const basis = { ...editionOf(work), commentsAreOn: this.flags.isOn('comments', visit) };
    return visit.query.has('show_comments') ? show() : this.guestPages.unlessUnchanged(visit, basis, show);
  }

  /** Notes the visit, and gathers all that the page needs for this reader. */
  private async receive(visit: Visit, work: OpenWork, chapter?: ChapterEntry): Promise<Reader> {
    const { viewer, url, query } = visit;
    const isGoingOn = new RegExp(`^${paths.work(work)}(?:[/?]|$)`).test(visit.cameFrom);
    const commentsAreOn = this.flags.isOn('comments', visit);
    const wantsComments =
      commentsAreOn && query.get('show_comments') === 'true' && (!work.unrevealed || work.viewerSeesAsCreator);
    await this.history.noteVisit(viewer, work, chapter, isGoingOn);
    const admin = asAdmin(viewer);
    const style = query.get('style');
    return {
      viewer,
      url,
      wantsSkin: style === 'creator' || (style !== 'disable' && !preferencesOf(viewer).hideWorkSkins),
      downloads: this.downloadLinks.to(work.title, (file) => paths.download(work, file, work.revisedAt)),
      isGoingOn,
      commentsAreOn,
      threads: wantsComments
        ? await this.threads.under(
            viewer,
            chapter ? { chapterId: chapter.id } : { workId: work.id },
            pageNumberIn(query),
          )
        : null,
      formerCreators: admin ? await this.orphaning.formerCreatorsOf(admin, work.id) : [],
    };
  }

  /** Consent is given in the address, and then remembered by a cookie until the browser closes. */
  private async behindAdultGate(visit: Visit, work: LinkedWork, show: () => Promise<Reply>): Promise<Reply> {
    if (visit.cookies[ADULT_COOKIE] === 'true') return show();
    if (visit.query.get('view_adult') === 'true')
      return (await show()).withCookie({ name: ADULT_COOKIE, value: 'true' });
    if (!needsAdultConsent(work) || asAdmin(visit.viewer) || preferencesOf(visit.viewer).skipAdultGate) return show();
    return adultGatePage(
      visit.viewer,
      work,
      await this.blurbs.of(visit.viewer, [work]),
      withParameter(visit.url, 'view_adult', 'true'),
    );
  }
}

/** What a cached page is compared by. Hits count to three figures, or a popular work would never be unchanged. */
function editionOf(work: OpenWork): object {
  return { ...work, figures: { ...work.figures, hits: work.figures.hits.toPrecision(3) } };
}
