import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { Bookmarks } from '#archive/bookmarks';
import { SignUps } from '#archive/challenges';
import { WorkCredits } from '#archive/cocreators';
import { Collections, soleCollectionsOf } from '#archive/collections';
import { StagedWorks } from '#archive/importing';
import { Kudos } from '#archive/kudos';
import { SeriesCredits, SeriesWorks } from '#archive/series';
import { Subscriptions } from '#archive/subscriptions';
import { soleTagSetsOf } from '#archive/tagsets';
import type { Proof } from '#archive/admins';
import { AccountChanges, type Member, pseudChanged, Sessions } from '#archive/users';
import { creditsOf, type Work, workDeleted, Works } from '#archive/works';
import { Database, sql, Sql, type Transaction } from '#platform/database';
import { type BackgroundWork, Events, listen } from '#platform/events';
import { t } from '#platform/i18n';
import { validate } from '#platform/rules';
import { followRules } from './following-rules.js';
import { accountLeaving } from './leaving.events.js';
import { OrphanAccount } from './orphan-account.js';
import { Orphaning } from './orphaning.js';

/** These are dealt with before the member is answered, and any more by the worker. */
const WORKS_AT_ONCE = 100;

const choose = { error: () => t('Choose what is to become of these works.') };
const soleWorks = z.enum(['delete', 'orphan', 'orphan_keeping_pseud'], choose);
const sharedWorks = z.enum(['leave', 'orphan', 'orphan_keeping_pseud'], choose);

const soleCollections = z.enum(['delete', 'orphan'], {
  error: () => t('Choose what is to become of these collections.'),
});

/** Stored with the account until it has gone. */
interface Departure {
  soleWorks: z.output<typeof soleWorks>;
  sharedWorks: z.output<typeof sharedWorks>;
  soleCollections?: z.output<typeof soleCollections>;
}

export type Holdings = Record<'sole' | 'shared' | 'drafts' | 'collections', number>;

/** The account is closed at once. Its row stays until the copies of its deleted works are in the mail. */
@Injectable()
export class AccountDeletion implements BackgroundWork {
  readonly listeners = [listen(accountLeaving, 'purge', ({ userId }) => this.finish(userId))];

  constructor(
    private readonly accounts: AccountChanges,
    private readonly bookmarks: Bookmarks,
    private readonly collections: Collections,
    private readonly credits: WorkCredits,
    private readonly db: Database,
    private readonly events: Events,
    private readonly kudos: Kudos,
    private readonly orphaning: Orphaning,
    private readonly orphans: OrphanAccount,
    private readonly series: SeriesWorks,
    private readonly seriesCredits: SeriesCredits,
    private readonly sessions: Sessions,
    private readonly signUps: SignUps,
    private readonly staged: StagedWorks,
    private readonly subscriptions: Subscriptions,
    private readonly works: Works,
  ) {}

  async holdingsOf(member: Member): Promise<Holdings> {
    const isShared = sql`EXISTS (SELECT 1 FROM creatorships WHERE workId = w.id AND userId <> ${member.id})`;
    const counts = await sql`
      SELECT COUNT(IF(NOT w.draft AND NOT ${isShared}, 1, NULL)) AS sole, COUNT(IF(NOT w.draft AND ${isShared}, 1, NULL)) AS shared,
        COUNT(IF(w.draft, 1, NULL)) AS drafts, (SELECT COUNT(*) FROM (${soleCollectionsOf(member.id)}) sole) AS collections
      FROM works w WHERE w.id IN (SELECT workId FROM creatorships WHERE userId = ${member.id}) AND NOT w.deleted`.row<Holdings>(
      this.db.read,
    );
    return {
      sole: Number(counts?.sole),
      shared: Number(counts?.shared),
      drafts: Number(counts?.drafts),
      collections: Number(counts?.collections),
    };
  }

  async delete(member: Member, input: Record<keyof Departure, string>, proof: Proof): Promise<void> {
    const { sole, shared, collections } = await this.holdingsOf(member);
    const schema = z.object({
      soleWorks: sole > 0 ? soleWorks : soleWorks.catch('delete'),
      sharedWorks: shared > 0 ? sharedWorks : sharedWorks.catch('leave'),
      soleCollections: collections > 0 ? soleCollections : soleCollections.catch('orphan'),
    });
    const departure = validate(schema, input);
    await this.accounts.checkPassword(member, proof);
    await this.db.transaction(async (tx) => {
      await sql`UPDATE users SET departure = ${JSON.stringify(departure)}, passwordHash = '', newEmail = NULL WHERE id = ${member.id}`.run(
        tx,
      );
      await sql`DELETE FROM account_tokens WHERE userId = ${member.id}`.run(tx);
      await sql`INSERT IGNORE INTO user_roles (userId, role) VALUES (${member.id}, 'no_resets')`.run(tx);
      await this.sessions.endAll(tx, member.id);
      await this.events.record(tx, accountLeaving, { userId: member.id });
    });
    await this.signUps.withdrawAllOf(member.id);
    await this.settleWorks(member, departure, WORKS_AT_ONCE);
  }

  private async finish(userId: number): Promise<void> {
    const leaver = await sql`
      SELECT id, username, departure FROM users WHERE id = ${userId} AND departure IS NOT NULL`.row<
      Member & { departure: string }
    >(this.db.read);
    if (!leaver) return;
    const departure = JSON.parse(leaver.departure) as Departure;
    // Before the works go, or each gift that was handed in long ago would count as a default.
    await this.signUps.withdrawAllOf(userId);
    while (await this.settleWorks(leaver, departure, WORKS_AT_ONCE));
    await this.settleCollections(userId, departure);
    await this.staged.discard(leaver);
    await this.bookmarks.release({ userId });
    await this.kudos.disown(userId);
    await this.subscriptions.unsubscribe(userId, 'all');
    // The purge of each deleted work brings us back here.
    if (await sql`SELECT 1 FROM creatorships WHERE userId = ${userId} LIMIT 1`.row(this.db.read)) return;

    for (const seriesId of await sql`SELECT DISTINCT seriesId AS id FROM series_creatorships WHERE userId = ${userId}`.ids(
      this.db.read,
    ))
      await this.db.transaction((tx) => this.handOnSeries(tx, userId, seriesId));
    if (await sql`SELECT 1 FROM import_sources WHERE userId = ${userId} AND isPublic LIMIT 1`.row(this.db.read))
      await this.db.transaction((tx) => this.orphans.pseudCalled(tx));
    await followRules(this.db, (rule) => rule.deletion.account, userId);
    await this.db.transaction(async (tx) => {
      for (const pseudId of await sql`DELETE FROM pseuds WHERE userId = ${userId} RETURNING id`.ids(tx))
        await this.events.record(tx, pseudChanged, { pseudId });
      await sql`DELETE FROM users WHERE id = ${userId}`.run(tx);
    });
  }

  /** A tag set is always orphaned, since other people's challenges may use it. */
  private async settleCollections(userId: number, departure: Departure): Promise<void> {
    const handOn = async (tx: Transaction, table: Sql, row: Sql): Promise<void> => {
      const heir = await this.orphans.pseudCalled(tx);
      await sql`DELETE FROM ${table} WHERE ${row} AND userId = ${heir.userId}`.run(tx);
      await sql`UPDATE ${table} SET userId = ${heir.userId}, pseudId = ${heir.id} WHERE ${row} AND userId = ${userId}`.run(
        tx,
      );
    };
    for (const id of await soleCollectionsOf(userId).ids(this.db.read)) {
      await this.db.transaction(async (tx) => {
        if (departure.soleCollections === 'delete') return this.collections.erase(tx, id);
        await sql`UPDATE collections SET email = '' WHERE id = ${id}`.run(tx);
        await handOn(tx, sql`collection_participants`, sql`collectionId = ${id}`);
      });
    }
    for (const id of await soleTagSetsOf(userId).ids(this.db.read))
      await this.db.transaction((tx) => handOn(tx, sql`tag_set_keepers`, sql`tagSetId = ${id}`));
  }

  /** False if there were none left. */
  private async settleWorks(member: Member, departure: Departure, limit: number): Promise<boolean> {
    const ids = await sql`
      SELECT DISTINCT w.id FROM creatorships cr JOIN works w ON w.id = cr.workId WHERE cr.userId = ${member.id} AND NOT w.deleted LIMIT ${limit}
    `.ids(this.db.read);
    for (const id of ids) {
      await this.db.transaction(async (tx) => {
        const isThere = await sql`SELECT 1 FROM works WHERE id = ${id} AND NOT deleted FOR UPDATE`.row(tx);
        if (isThere) await this.works.change(tx, id, (work) => this.settle(tx, member, work, departure));
      });
    }
    return ids.length > 0;
  }

  private async settle(tx: Transaction, member: Member, work: Work, departure: Departure): Promise<void> {
    const credits = await creditsOf(tx, work);
    const own = credits.filter(({ userId }) => userId === member.id);
    if (own.length === 0) return;
    const isSole = own.length === credits.length;
    const chosen = isSole ? departure.soleWorks : departure.sharedWorks;
    const fate = work.draft ? (isSole ? 'delete' : 'leave') : chosen;

    if (fate === 'leave') return this.credits.remove(tx, work, own);
    if (fate !== 'delete')
      return this.orphaning.orphanWork(tx, member, work, { keepPseud: fate === 'orphan_keeping_pseud' });
    work.deleted = true;
    await this.events.record(tx, workDeleted, { workId: work.id });
  }

  private async handOnSeries(tx: Transaction, userId: number, seriesId: number): Promise<void> {
    const own = (await this.seriesCredits.of(tx, seriesId))
      .filter((credit) => credit.userId === userId)
      .map(({ id }) => id);
    if (own.length === 0 || (await this.seriesCredits.remove(tx, seriesId, own))) return;
    await this.seriesCredits.add(tx, seriesId, await this.seriesCredits.writingIn(tx, seriesId));
    if (!(await this.seriesCredits.remove(tx, seriesId, own))) await this.series.dissolve(tx, seriesId);
  }
}
