import { Injectable } from '@nestjs/common';
import { SeriesCredits } from '#archive/series';
import { WorkSkins } from '#archive/skins';
import { type Member, Pseuds } from '#archive/users';
import {
  type Credit,
  type Work,
  addCredit,
  chapterCreditsOf,
  creditsOf,
  moveCredit,
  removeCredits,
  setChapterCredits,
} from '#archive/works';
import type { Transaction } from '#platform/database';
import { t } from '#platform/i18n';
import { Invalid } from '#platform/rules';

/** Changes a work's creators, and has its series and its skin follow. Call these inside `Works.change`. */
@Injectable()
export class WorkCredits {
  constructor(
    private readonly pseuds: Pseuds,
    private readonly series: SeriesCredits,
    private readonly skins: WorkSkins,
  ) {}

  /** With a chapter, its series stay as they are. */
  async add(tx: Transaction, work: Work, pseud: Credit, chapterId?: number): Promise<void> {
    // Another pseud of one of its creators gains no more than they have.
    const alongside = (await creditsOf(tx, work)).find(({ userId }) => userId === pseud.userId)?.userId;
    await addCredit(tx, work, pseud, chapterId);
    if (!chapterId) await this.series.followWork(tx, work.id, { joined: [pseud], alongside });
  }

  async remove(tx: Transaction, work: Work, pseuds: Credit[]): Promise<void> {
    await removeCredits(
      tx,
      work,
      pseuds.map(({ id }) => id),
    );
    await this.series.followWork(tx, work.id, { left: pseuds });
    await this.skins.followCredits(tx, work);
  }

  async move(tx: Transaction, work: Work, from: Credit, to: Credit): Promise<void> {
    await moveCredit(tx, work, from.id, to);
    await this.series.followWork(tx, work.id, { joined: [to], left: [from], alongside: from.userId });
    await this.skins.followCredits(tx, work);
  }

  /** Which of the member's own pseuds the work is by. A chapter by one that is dropped passes to one that is kept. */
  async chooseOwn(tx: Transaction, member: Member, work: Work, pseudIds: number[]): Promise<void> {
    const chosen = await this.pseuds.own(tx, member, pseudIds);
    const before = (await creditsOf(tx, work)).filter(({ userId }) => userId === member.id);
    const dropped = before.filter(({ id }) => !pseudIds.includes(id));
    const added = chosen.filter(({ id }) => !before.some((credit) => credit.id === id));
    for (const pseud of dropped) await this.move(tx, work, pseud, added.shift() ?? chosen[0]!);
    for (const pseud of added) await this.add(tx, work, pseud);
  }

  /** Any of the work's creators can be added. Once a chapter is saved, each can remove only themselves. */
  async chooseForChapter(
    tx: Transaction,
    member: Member,
    work: Work,
    chapter: { id: number; isNew: boolean },
    pseudIds: number[],
  ): Promise<void> {
    const wanted = [...new Set(pseudIds)];
    const others = chapter.isNew
      ? []
      : (await chapterCreditsOf(tx, work, chapter.id)).filter(({ userId }) => userId !== member.id);
    if (others.some(({ id }) => !wanted.includes(id)))
      throw new Invalid({ pseudIds: t('You can remove only yourself from a chapter.') });
    if (wanted.length === 0) throw new Invalid({ pseudIds: t('A chapter needs at least one creator.') });

    const credited = await creditsOf(tx, work);
    const newcomers = wanted.filter((id) => !credited.some((credit) => credit.id === id));
    for (const pseud of newcomers.length > 0 ? await this.pseuds.own(tx, member, newcomers) : [])
      await this.add(tx, work, pseud, chapter.id);
    await setChapterCredits(tx, work, chapter.id, wanted);
  }
}
