import { Injectable } from '@nestjs/common';
import { type Member, Pseuds } from '#archive/users';
import { Chapter, Work, Works } from '#archive/works';
import { Database, type Transaction } from '#platform/database';
import { refuseIfEditedSince } from '#platform/rules';
import { CLEANER_VERSION } from '#text';
import { appendChapter, datingChapter, findChapter, postChapters, rewriteChapter } from './chapter-writes.js';
import type { WorkDetails } from './posting-fields.js';
import { dayOf, setPublicationDay } from './publication-dates.js';
import { type LinksInput, WorkLinks } from './work-links.js';

export interface WorkEdit {
  /** Also post the work, if it is a draft. */
  post: boolean;
  /** The chapter whose text the form holds. It may no longer be the first. */
  chapterId: number;
  /** The work's and that chapter's `edits` when the form was opened. */
  basedOn?: { work?: number; chapter?: number };
  links?: LinksInput;
}

@Injectable()
export class WorkPosting {
  constructor(
    private readonly db: Database,
    private readonly links: WorkLinks,
    private readonly pseuds: Pseuds,
    private readonly works: Works,
  ) {}

  /** Returns the new work's id. With no pseuds named, it is credited to the member's default. */
  create(
    member: Member,
    details: WorkDetails,
    { post, pseudIds = [], links }: { post: boolean; pseudIds?: number[]; links?: LinksInput },
  ): Promise<number> {
    const { content, chapterTitle, publishedOn } = details;
    if (content === null) throw new RangeError('A new work needs a first chapter.');

    return this.db.transaction(async (tx) => {
      const pseuds = await this.pseuds.own(tx, member, pseudIds);
      const { id } = await tx.save(tx.create(Work, { ...columnsFrom(details), backdated: false }));
      await this.works.change(tx, id, async (work) => {
        await this.works.credit(tx, work, pseuds);
        await this.works.replaceTags(tx, work, details.tags);
        const chapter = await appendChapter(tx, work, { title: chapterTitle, content, publishedOn });
        work.backdated = chapter.publishedAt !== null;
        if (links) await this.links.apply(tx, member, work, links);
        if (post) await postChapters(tx, work, [chapter.id]);
      });
      return id;
    });
  }

  async update(
    member: Member,
    workId: number,
    details: WorkDetails,
    { post, chapterId, basedOn, links }: WorkEdit,
  ): Promise<void> {
    await this.works.editAs(member, workId, async (tx, work) => {
      refuseIfEditedSince(work, basedOn?.work);
      if (details.content !== null) {
        const chapter = await findChapter(tx, work, chapterId);
        refuseIfEditedSince(chapter, basedOn?.chapter);
        await rewriteChapter(tx, chapter, details.chapterTitle, { content: details.content });
      }
      await this.redate(tx, work, details.publishedOn);

      Object.assign(work, columnsFrom(details), { edits: work.edits + 1, minorVersion: work.minorVersion + 1 });
      await this.works.replaceTags(tx, work, details.tags);
      if (links) await this.links.apply(tx, member, work, links);
      if (post && work.draft) await postChapters(tx, work, []);
    });
  }

  /** Posts a draft with its first chapter, or with every chapter that is still a draft. */
  async post(member: Member, workId: number, chapters: 'first' | 'all'): Promise<void> {
    await this.works.editAs(member, workId, (tx, work) => postChapters(tx, work, chapters === 'all' ? 'all' : []));
  }

  /** Turning backdating off restores the day on which the work was created. */
  private async redate(tx: Transaction, work: Work, day: string | null): Promise<void> {
    if (!day && !work.backdated) return;
    const first = await datingChapter(tx, work);
    setPublicationDay(first, day ?? (first.draft ? null : dayOf(work.createdAt)));
    await tx.update(Chapter, first.id, { publishedAt: first.publishedAt });
    work.backdated = day !== null && first.publishedAt !== null;
  }
}

export function columnsFrom(details: WorkDetails): Partial<Work> {
  const {
    tags: _tags,
    backdated: _backdated,
    publishedOn: _publishedOn,
    chapterTitle: _chapterTitle,
    content: _content,
    ...columns
  } = details;
  return { ...columns, cleanerVersion: CLEANER_VERSION };
}
