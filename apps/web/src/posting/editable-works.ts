import { Injectable } from '@nestjs/common';
import type { Member } from '#archive/users';
import { type ChapterEntry, ChapterReading, type ReadableChapter, WorkReading, canEditWork } from '#archive/works';
import { enforce } from '#platform/rules';
import { type LinkedWork, type WorkLinks, linkColumnsFor } from '../works/work-links.js';

export interface EditableWork {
  work: LinkedWork;
  index: ChapterEntry[];
}

/** Loads what a posting form shows, for a member who may edit it. The write checks again, under its lock. */
@Injectable()
export class EditableWorks {
  constructor(
    private readonly chapters: ChapterReading,
    private readonly works: WorkReading,
  ) {}

  async find(member: Member, workId: number): Promise<EditableWork> {
    const work = await this.works.open<WorkLinks>(member, workId, linkColumnsFor(member, workId));
    enforce(canEditWork(work));
    return { work, index: await this.chapters.indexOf(work) };
  }

  /** With no id, the first chapter. */
  async findWithChapter(
    member: Member,
    workId: number,
    chapterId?: number,
  ): Promise<EditableWork & { chapter: ReadableChapter }> {
    const { work, index } = await this.find(member, workId);
    const entry = await this.chapters.find(member, work, index, chapterId ?? index[0]!.id);
    const [chapter] = await this.chapters.withText([entry]);
    return { work, index, chapter: chapter! };
  }
}
