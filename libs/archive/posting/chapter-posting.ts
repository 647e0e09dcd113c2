import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { CoCreators, Invitations, WorkCredits } from '#archive/cocreators';
import { type Member, nameList } from '#archive/users';
import { Chapter, type Work, Works, chapterDeleted } from '#archive/works';
import { PageCache } from '#platform/cache';
import type { Transaction } from '#platform/database';
import { Events } from '#platform/events';
import { t } from '#platform/i18n';
import { type Verdict, allow, deny, enforce, idList, refuseIfEditedSince, validate } from '#platform/rules';
import {
  appendChapter,
  chapterIdsOf,
  datingChapter,
  findChapter,
  moveChapter,
  postChapters,
  renumber,
  rewriteChapter,
} from './chapter-writes.js';
import type { ChapterDetails } from './posting-fields.js';
import { dayOf, setPublicationDay } from './publication-dates.js';

/** With no pseuds named, a new chapter is by all of the work's creators, and a saved one stays as it is. */
const creatorsSchema = z.object({ pseudIds: idList.unwrap().optional(), coCreators: nameList });
type Creators = z.input<typeof creatorsSchema>;

export function canDeleteChapter(chapter: Pick<Chapter, 'draft'>, counts: { all: number; posted: number }): Verdict {
  if (counts.all === 1) return deny(t('This is the only chapter. To remove it, delete the work.'));
  const isOnlyPosted = !chapter.draft && counts.posted === 1;
  return isOnlyPosted ? deny(t('This is the only posted chapter. Post another first, or delete the work.')) : allow;
}

@Injectable()
export class ChapterPosting {
  constructor(
    private readonly coCreators: CoCreators,
    private readonly credits: WorkCredits,
    private readonly events: Events,
    private readonly invitations: Invitations,
    private readonly pageCache: PageCache,
    private readonly works: Works,
  ) {}

  /** Returns the new chapter's id. */
  add(
    member: Member,
    workId: number,
    details: ChapterDetails,
    { post, creators }: { post: boolean; creators?: Creators },
  ): Promise<number> {
    return this.works.editAs(member, workId, async (tx, work) => {
      const chapter = await appendChapter(tx, work, details);
      await this.arrange(tx, work, chapter, details);
      if (creators) await this.credit(tx, member, work, { id: chapter.id, isNew: true }, creators);
      if (post) await postChapters(tx, work, [chapter.id]);
      return chapter.id;
    });
  }

  /** `basedOn` is the chapter's `edits` when the form was opened. */
  async update(
    member: Member,
    workId: number,
    id: number,
    details: ChapterDetails,
    edit: { post: boolean; basedOn?: number; creators?: Creators },
  ): Promise<void> {
    await this.works.editAs(member, workId, async (tx, work) => {
      const chapter = await findChapter(tx, work, id);
      refuseIfEditedSince(chapter, edit.basedOn);

      const { title, content, summary, notes, endNotes } = details;
      await this.redate(tx, work, chapter, details.publishedOn);
      await rewriteChapter(tx, chapter, title, { content, summary, notes, endNotes });
      await this.arrange(tx, work, chapter, details);
      if (edit.creators) await this.credit(tx, member, work, { id, isNew: false }, edit.creators);
      if (!chapter.draft) work.minorVersion++;
      else if (edit.post) await postChapters(tx, work, [id]);
    });
  }

  async post(member: Member, workId: number, id: number): Promise<void> {
    await this.works.editAs(member, workId, async (tx, work) => {
      const chapter = await findChapter(tx, work, id);
      await postChapters(tx, work, [chapter.id]);
    });
  }

  async delete(member: Member, workId: number, id: number): Promise<void> {
    await this.works.editAs(member, workId, async (tx, work) => {
      const chapter = await findChapter(tx, work, id);
      const counts = {
        all: await tx.countBy(Chapter, { workId }),
        posted: await tx.countBy(Chapter, { workId, draft: false }),
      };
      enforce(canDeleteChapter(chapter, counts));
      await tx.delete(Chapter, id);
      await this.events.record(tx, chapterDeleted, { chapterId: id });
      await this.invitations.closePasses(tx, workId);
      if (!chapter.draft) await this.pageCache.withdraw(tx, workId);
      await renumber(tx, work, await chapterIdsOf(tx, work));
      // The work's form, if it is open in another tab, may hold the date of the chapter that has gone.
      if (chapter.position === 1) work.edits++;
    });
  }

  private async credit(
    tx: Transaction,
    member: Member,
    work: Work,
    chapter: { id: number; isNew: boolean },
    input: Creators,
  ): Promise<void> {
    const { pseudIds, coCreators } = validate(creatorsSchema, input);
    if (pseudIds) await this.credits.chooseForChapter(tx, member, work, chapter, pseudIds);
    await this.coCreators.addToWork(tx, member, work, coCreators, chapter.id);
  }

  /** The first chapter's date is the work's, so changing it backdates the work. */
  private async redate(tx: Transaction, work: Work, chapter: Chapter, day: string | null): Promise<void> {
    const before = chapter.publishedAt;
    setPublicationDay(chapter, day);
    if (chapter.publishedAt === before || chapter.id !== (await datingChapter(tx, work)).id) return;
    work.backdated = chapter.publishedAt !== null && dayOf(chapter.publishedAt) !== dayOf(work.createdAt);
    work.edits++;
  }

  private async arrange(
    tx: Transaction,
    work: Work,
    chapter: Chapter,
    { position, expectedChapters }: ChapterDetails,
  ): Promise<void> {
    if (position !== null && position !== chapter.position) {
      await moveChapter(tx, work, chapter.id, position);
      if (position === 1 || chapter.position === 1) work.edits++;
    }
    if (expectedChapters !== undefined && expectedChapters !== work.expectedChapters) {
      work.expectedChapters = expectedChapters;
      work.edits++;
    }
  }
}
