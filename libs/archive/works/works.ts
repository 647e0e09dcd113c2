import { Injectable } from '@nestjs/common';
import { type TagName, Tags } from '#archive/tags';
import type { Member, Pseud } from '#archive/users';
import { PageCache } from '#platform/cache';
import { Database, type Transaction, sql } from '#platform/database';
import { Events } from '#platform/events';
import { Outbox } from '#platform/mail';
import { NotFound, enforce } from '#platform/rules';
import { totalsOf } from './chapter-totals.js';
import { addCredit } from './credits.js';
import { dropReleases } from './releases.js';
import { type Access, type PassReason, accessFor, enforceAccess, isCreator } from './visibility.js';
import { Work } from './work.entity.js';
import { workAnnounced, workChanged, workConcealed, worksRefreshed } from './work.events.js';
import { canEditWork } from './work.policy.js';

const CONCEALING_STATES = ['draft', 'restricted', 'hidden', 'anonymous', 'unrevealed', 'deleted'] as const;

/** The start of the key of a mail that tells others of a work. Concealing the work withdraws any that has not gone yet. */
export function mailKeyAbout(workId: number): string {
  return `about-work-${workId}-`;
}

/** The verbs that change a work. Higher areas call them inside their own transactions. */
@Injectable()
export class Works {
  constructor(
    private readonly db: Database,
    private readonly events: Events,
    private readonly outbox: Outbox,
    private readonly pageCache: PageCache,
    private readonly tags: Tags,
  ) {}

  /** A change made by one of the work's creators, in a transaction of its own. */
  editAs<Result>(
    member: Member,
    workId: number,
    edit: (tx: Transaction, work: Work) => Promise<Result>,
  ): Promise<Result> {
    return this.db.transaction((tx) => this.changeAs(tx, member, workId, (work) => edit(tx, work)));
  }

  /** A change made by one of the work's creators. */
  changeAs<Result>(
    tx: Transaction,
    member: Member,
    workId: number,
    edit: (work: Work) => Promise<Result>,
  ): Promise<Result> {
    return this.change(tx, workId, async (work) => {
      const viewed = await sql`
          SELECT ${accessFor(member)} AS access, ${isCreator(member)} AS isCreator FROM works w WHERE w.id = ${workId}
        `.row<{ access: Access; isCreator: number }>(tx);
      enforceAccess(member, viewed?.access ?? 'missing');
      enforce(canEditWork({ viewerIsCreator: Boolean(viewed?.isCreator) }));
      return edit(work);
    });
  }

  /** Every change to a work or its chapters happens in here: it locks the work, then saves it and records the event. */
  async change<Result>(
    tx: Transaction,
    workId: number,
    edit: (work: Work) => Promise<Result> | Result,
  ): Promise<Result> {
    const work = await tx.findOne(Work, { where: { id: workId }, lock: { mode: 'pessimistic_write' } });
    if (!work) throw new NotFound();
    const before = structuredClone(work);
    const result = await edit(work);

    // An edit that takes a name off the byline raises the counter itself.
    const concealed =
      work.concealments > before.concealments || CONCEALING_STATES.some((state) => work[state] && !before[state]);
    Object.assign(work, await totalsOf(tx, work));
    work.version++;
    work.concealments = before.concealments + Number(concealed);
    await tx.update(Work, workId, work);
    await this.events.record(tx, concealed ? workConcealed : workChanged, { workId });
    if (work.hidden && !before.hidden) await dropReleases(tx, work);
    if (concealed) {
      await this.pageCache.withdraw(tx, workId);
      await this.outbox.withdraw(tx, mailKeyAbout(workId));
    }
    if ((before.draft && !work.draft) || (before.unrevealed && !work.unrevealed))
      await this.events.record(tx, workAnnounced, { workId });
    return result;
  }

  /** After wrangling. The new version gives them new blurbs, and keeps an older job from overwriting them in search. */
  async refresh(tx: Transaction, workIds: number[]): Promise<void> {
    await sql`UPDATE works SET version = version + 1 WHERE id IN (${workIds})`.run(tx);
    await this.events.record(tx, worksRefreshed, { workIds });
  }

  /** For a work that is in no collection, whose items would otherwise decide. */
  async setStates(
    tx: Transaction,
    workId: number,
    states: Partial<Pick<Work, 'hidden' | 'anonymous' | 'unrevealed'>>,
  ): Promise<void> {
    await this.change(tx, workId, (work) => Object.assign(work, states));
  }

  async grantPass(tx: Transaction, workId: number, userId: number, reason: PassReason): Promise<void> {
    await sql`INSERT IGNORE INTO work_passes (workId, userId, reason) VALUES (${[workId, userId, reason]})`.run(tx);
  }

  async revokePass(tx: Transaction, workId: number, userId: number, reason: PassReason): Promise<void> {
    await sql`DELETE FROM work_passes WHERE workId = ${workId} AND userId = ${userId} AND reason = ${reason}`.run(tx);
  }

  /** Call it inside `change`. */
  async credit(tx: Transaction, work: Work, pseuds: Pseud[]): Promise<void> {
    for (const pseud of pseuds) await addCredit(tx, work, pseud);
  }

  /** Call it inside `change`. */
  async replaceTags(tx: Transaction, work: Work, names: TagName[]): Promise<void> {
    const tags = await this.tags.findOrCreate(tx, names);
    await sql`DELETE FROM taggings WHERE workId = ${work.id}`.run(tx);
    await sql`INSERT INTO taggings (workId, tagId, position) VALUES ${tags.map((tag, position) => [work.id, tag.id, position])}`.run(
      tx,
    );
  }
}
