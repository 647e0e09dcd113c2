import { Controller } from '@nestjs/common';
import { z } from 'zod';
import {
  type ChapterInput,
  ChapterPosting,
  PostingFields,
  type WorkEdit,
  type WorkInput,
  WorkPosting,
} from '#archive/posting';
import { type Member, Traces } from '#archive/users';
import { WorkDeletion, WorkReading } from '#archive/works';
import { WhenSuspended } from '../http/access.js';
import { CurrentMember, CurrentVisit, Id } from '../http/parameters.js';
import type { Visit } from '../http/visit.js';
import { newChapterValues, savedChapterValues } from '../posting/chapter.form.js';
import { EditableWorks } from '../posting/editable-works.js';
import { savedWorkValues } from '../posting/work.form.js';
import { ApiViews, type ApiWork, workColumnsFor } from './api-views.js';
import { Endpoint, Input } from './endpoint.js';
import { asFormValues, chapterEdit, newChapter, newWork, workEdit } from './inputs.js';
import type { Shape } from './named-shapes.js';
import { chapterShape, workShape } from './shapes.js';

type WorkValues = WorkInput & NonNullable<WorkEdit['links']>;

@Controller()
export class ApiPostingController {
  constructor(
    private readonly chapters: ChapterPosting,
    private readonly deletion: WorkDeletion,
    private readonly editable: EditableWorks,
    private readonly fields: PostingFields,
    private readonly posting: WorkPosting,
    private readonly traces: Traces,
    private readonly views: ApiViews,
    private readonly works: WorkReading,
  ) {}

  @Endpoint('POST works', {
    id: 'createWork',
    summary: 'Post a work, or save a draft',
    scope: 'works:write',
    takes: newWork,
    returns: workShape,
  })
  async create(
    @CurrentMember() member: Member,
    @CurrentVisit() { clientAddress }: Visit,
    @Input() input: z.output<typeof newWork>,
  ): Promise<Shape<typeof workShape>> {
    const values = workValuesOf(input);
    const id = await this.posting.create(member, this.fields.work(values), {
      post: !input.draft,
      pseudIds: input.pseudIds,
      links: values,
    });
    await this.traces.noteWork(member, id, clientAddress);
    return this.savedWork(member, id);
  }

  @Endpoint('PATCH works/:workId', {
    id: 'editWork',
    summary: 'Edit my work',
    description: 'What is left out stays as it is. Its text is edited through its chapters.',
    scope: 'works:write',
    takes: workEdit,
    returns: workShape,
  })
  async update(
    @CurrentMember() member: Member,
    @Id('workId') id: number,
    @Input() input: z.output<typeof workEdit>,
  ): Promise<Shape<typeof workShape>> {
    const { work, chapter } = await this.editable.findWithChapter(member, id);
    const changes = workValuesOf(input);
    const details = this.fields.work({ ...savedWorkValues(member, work, chapter), ...changes, content: null });
    const basedOn = { work: input.version ?? work.edits };
    await this.posting.update(member, id, details, {
      post: input.draft === false,
      chapterId: chapter.id,
      basedOn,
      links: changes,
    });
    return this.savedWork(member, id);
  }

  @Endpoint('DELETE works/:workId', {
    id: 'deleteWork',
    summary: 'Delete my work',
    description: 'If it was posted, each creator is emailed a copy.',
    scope: 'works:write',
  })
  @WhenSuspended('if banned')
  delete(@CurrentMember() member: Member, @Id('workId') id: number): Promise<void> {
    return this.deletion.delete(member, id);
  }

  @Endpoint('POST works/:workId/chapters', {
    id: 'createChapter',
    summary: 'Add a chapter to my work',
    scope: 'works:write',
    takes: newChapter,
    returns: chapterShape,
  })
  async addChapter(
    @CurrentMember() member: Member,
    @Id('workId') workId: number,
    @Input() input: z.output<typeof newChapter>,
  ): Promise<Shape<typeof chapterShape>> {
    const { expectedChapters } = newChapterValues(await this.editable.find(member, workId));
    const details = this.fields.chapter({ expectedChapters, ...asFormValues<ChapterInput>(input) });
    return this.savedChapter(member, workId, await this.chapters.add(member, workId, details, { post: !input.draft }));
  }

  @Endpoint('PATCH works/:workId/chapters/:chapterId', {
    id: 'editChapter',
    summary: 'Edit my chapter',
    description: 'What is left out stays as it is. The text that is replaced is kept among its earlier versions.',
    scope: 'works:write',
    takes: chapterEdit,
    returns: chapterShape,
  })
  async updateChapter(
    @CurrentMember() member: Member,
    @Id('workId') workId: number,
    @Id('chapterId') id: number,
    @Input() input: z.output<typeof chapterEdit>,
  ): Promise<Shape<typeof chapterShape>> {
    const editable = await this.editable.findWithChapter(member, workId, id);
    const saved = { ...savedChapterValues(editable, editable.chapter), position: '', expectedChapters: undefined };
    const details = this.fields.chapter({ ...saved, ...asFormValues<ChapterInput>(input) });
    await this.chapters.update(member, workId, id, details, {
      post: input.draft === false,
      basedOn: input.version ?? editable.chapter.edits,
    });
    return this.savedChapter(member, workId, id);
  }

  @Endpoint('DELETE works/:workId/chapters/:chapterId', {
    id: 'deleteChapter',
    summary: 'Delete my chapter',
    description: 'Its comments go with it, and no copy is kept.',
    scope: 'works:write',
  })
  @WhenSuspended('if banned')
  deleteChapter(
    @CurrentMember() member: Member,
    @Id('workId') workId: number,
    @Id('chapterId') id: number,
  ): Promise<void> {
    return this.chapters.delete(member, workId, id);
  }

  private async savedWork(member: Member, id: number): Promise<Shape<typeof workShape>> {
    return this.views.work(await this.works.open<ApiWork>(member, id, workColumnsFor(member)));
  }

  private async savedChapter(member: Member, workId: number, id: number): Promise<Shape<typeof chapterShape>> {
    const { work, chapter } = await this.editable.findWithChapter(member, workId, id);
    return this.views.chapter(work, chapter, null);
  }
}

function workValuesOf(input: { publishedOn?: string | null }): WorkValues {
  const dating = input.publishedOn !== undefined && { backdated: input.publishedOn !== null };
  return { ...asFormValues<WorkValues>(input, ['warnings', 'categories', 'pseudIds']), ...dating };
}
