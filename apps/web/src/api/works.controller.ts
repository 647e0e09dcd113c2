import { Controller } from '@nestjs/common';
import { CommentThreads } from '#archive/comments';
import { SeriesReading } from '#archive/series';
import type { Viewer } from '#archive/users';
import { aCreatorPrefers, ChapterReading, WorkReading } from '#archive/works';
import { sql } from '#platform/database';
import { NotFound } from '#platform/rules';
import { CurrentViewer, Id } from '../http/parameters.js';
import { ApiViews, type ApiWork, workColumnsFor } from './api-views.js';
import { Endpoint, Input } from './endpoint.js';
import type { Shape } from './named-shapes.js';
import { cut, cutFrom, type List, type Paging, type PlaceInList } from './paging.js';
import { chapterEntryShape, chapterShape, commentShape, seriesShape, workShape } from './shapes.js';

@Controller()
export class ApiWorksController {
  constructor(
    private readonly chapters: ChapterReading,
    private readonly series: SeriesReading,
    private readonly threads: CommentThreads,
    private readonly views: ApiViews,
    private readonly works: WorkReading,
  ) {}

  @Endpoint('GET works/:workId', { id: 'getWork', summary: 'A work’s details', returns: workShape })
  async work(@CurrentViewer() viewer: Viewer, @Id('workId') id: number): Promise<Shape<typeof workShape>> {
    return this.views.work(await this.works.open<ApiWork>(viewer, id, workColumnsFor(viewer)));
  }

  @Endpoint('GET works/:workId/chapters', {
    id: 'listChapters',
    summary: 'A work’s chapters, in order',
    lists: chapterEntryShape,
  })
  async index(
    @CurrentViewer() viewer: Viewer,
    @Id('workId') id: number,
    @Input() paging: Paging<PlaceInList>,
  ): Promise<List<typeof chapterEntryShape>> {
    const work = await this.works.openForSidePage(viewer, id);
    const { rows, next } = cutFrom(await this.chapters.indexOf(work), paging);
    return { next, items: rows.map((chapter) => this.views.chapterEntry(work, chapter)) };
  }

  @Endpoint('GET works/:workId/chapters/:chapterId', {
    id: 'getChapter',
    summary: 'A chapter',
    description: 'Its text needs a token with works:read. Reading here adds no hit, and nothing to your history.',
    returns: chapterShape,
  })
  async chapter(
    @CurrentViewer() viewer: Viewer,
    @Id('workId') workId: number,
    @Id('chapterId') id: number,
  ): Promise<Shape<typeof chapterShape>> {
    const work = await this.works.open<{ noIndex: number }>(
      viewer,
      workId,
      sql`${aCreatorPrefers('noIndex')} AS noIndex`,
    );
    const entry = await this.chapters.find(viewer, work, await this.chapters.indexOf(work), id);
    const [chapter] = await this.chapters.withText([entry]);
    return this.views.chapter(
      work,
      chapter!,
      work.noIndex && !work.viewerIsCreator ? 'creator_choice' : viewer ? null : 'token_needed',
    );
  }

  @Endpoint('GET works/:workId/comments', {
    id: 'listComments',
    summary: 'A work’s comments and replies, oldest first',
    flag: 'comments',
    lists: commentShape,
  })
  async comments(
    @CurrentViewer() viewer: Viewer,
    @Id('workId') id: number,
    @Input() paging: Paging<number>,
  ): Promise<List<typeof commentShape>> {
    await this.works.openForSidePage(viewer, id);
    const { rows, next } = cut(
      await this.threads.after(viewer, id, paging.after ?? 0, paging.limit + 1),
      paging,
      (comment) => comment.id,
    );
    return { next, items: rows.map((comment) => this.views.comment(comment)) };
  }

  @Endpoint('GET comments/:commentId', {
    id: 'getComment',
    summary: 'A comment',
    flag: 'comments',
    returns: commentShape,
  })
  async comment(@CurrentViewer() viewer: Viewer, @Id('commentId') id: number): Promise<Shape<typeof commentShape>> {
    const comment = await this.threads.find(viewer, id);
    // Wranglers' talk is no part of what a token is for.
    if (comment.venue.tagId) throw new NotFound();
    return this.views.comment(comment);
  }

  @Endpoint('GET series/:seriesId', { id: 'getSeries', summary: 'A series', returns: seriesShape })
  async oneSeries(@CurrentViewer() viewer: Viewer, @Id('seriesId') id: number): Promise<Shape<typeof seriesShape>> {
    return this.views.series(await this.series.open(viewer, id));
  }

  @Endpoint('GET series/:seriesId/works', {
    id: 'listSeriesWorks',
    summary: 'The works of a series, in order',
    lists: workShape,
  })
  async seriesWorks(
    @CurrentViewer() viewer: Viewer,
    @Id('seriesId') seriesId: number,
    @Input() paging: Paging<PlaceInList>,
  ): Promise<List<typeof workShape>> {
    await this.series.open(viewer, seriesId);
    const all = (await this.series.listedWorksOf(viewer, seriesId)).map((id) => ({ id }));
    return this.views.workList(viewer, cutFrom(all, paging));
  }
}
