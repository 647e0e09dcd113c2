import { Injectable } from '@nestjs/common';
import { type Admin, canAdmin } from '#archive/admins';
import { Invitations, WorkCredits } from '#archive/cocreators';
import { passOnComments } from '#archive/comments';
import { SeriesCredits, SeriesEditing } from '#archive/series';
import { type Member, ORPHAN_ACCOUNT, Pseud } from '#archive/users';
import { type Credit, type Work, type WorkTitle, Works, creditsOf, dropReleases } from '#archive/works';
import { Database, type Sql, type Transaction, deleteInBatches, sql } from '#platform/database';
import { type BackgroundWork, Events, listen } from '#platform/events';
import { t } from '#platform/i18n';
import { Denied } from '#platform/rules';
import { followRules } from './following-rules.js';
import { workOrphaned } from './leaving.events.js';
import { OrphanAccount } from './orphan-account.js';

const HOURS_ON_RECORD = 72;
const ON_RECORD = sql`createdAt >= NOW() - INTERVAL ${HOURS_ON_RECORD} HOUR`;

/** With none of these, everything of the account's. */
export interface OrphaningScope {
  workIds?: number[];
  seriesId?: number;
  pseudId?: number;
}

export interface OrphaningManner {
  /** Credit a copy of the pseud's name under the orphan account, and not that account's own. */
  keepPseud: boolean;
  /** Of their pseuds, only this one gives up its credit. */
  pseudId?: number;
}

/** Gives works up for good, and leaves them in the archive. */
@Injectable()
export class Orphaning implements BackgroundWork {
  readonly listeners = [
    listen(workOrphaned, 'purge', ({ workId }) => followRules(this.db, (rule) => rule.orphaning, workId)),
  ];
  readonly schedules = [
    {
      name: 'forget former creators',
      everyMilliseconds: 600_000,
      run: () => deleteInBatches(this.db, sql`DELETE FROM orphanings WHERE NOT ${ON_RECORD}`),
    },
  ];

  constructor(
    private readonly credits: WorkCredits,
    private readonly db: Database,
    private readonly events: Events,
    private readonly invitations: Invitations,
    private readonly orphans: OrphanAccount,
    private readonly series: SeriesEditing,
    private readonly seriesCredits: SeriesCredits,
    private readonly works: Works,
  ) {}

  /** Drafts are left out, since nobody could ever post them. */
  worksIn(member: Member, { workIds, seriesId, pseudId }: OrphaningScope): Promise<WorkTitle[]> {
    const when = (value: unknown, condition: Sql): Sql => (value === undefined ? sql`TRUE` : condition);
    return sql`
      SELECT DISTINCT w.id, w.title, w.draft FROM creatorships cr JOIN works w ON w.id = cr.workId
      WHERE cr.userId = ${member.id} AND NOT w.deleted AND NOT w.draft
        AND ${when(workIds, sql`w.id IN (${workIds ?? []})`)} AND ${when(pseudId, sql`cr.pseudId = ${pseudId ?? 0}`)}
        AND ${when(seriesId, sql`w.id IN (SELECT workId FROM series_works WHERE seriesId = ${seriesId ?? 0})`)}
      ORDER BY w.title, w.id`.rows(this.db.read);
  }

  /** Returns the number of works. Each is a transaction of its own, so after a failure the rest can be sent again. */
  async orphan(member: Member, scope: OrphaningScope, keepPseud: boolean): Promise<number> {
    const manner = { keepPseud, pseudId: scope.pseudId };
    const works = await this.worksIn(member, scope);
    for (const { id } of works)
      await this.works.editAs(member, id, (tx, work) => this.orphanWork(tx, member, work, manner));
    const seriesIds = scope.workIds
      ? []
      : await sql`
      SELECT DISTINCT seriesId AS id FROM series_creatorships cr WHERE userId = ${member.id}
        AND ${scope.seriesId ? sql`seriesId = ${scope.seriesId}` : scope.pseudId ? sql`pseudId = ${scope.pseudId}` : sql`TRUE`}
        AND EXISTS (SELECT 1 FROM series_works sw JOIN works w ON w.id = sw.workId WHERE sw.seriesId = cr.seriesId AND NOT w.draft AND NOT w.deleted)
    `.ids(this.db.read);
    for (const id of seriesIds) await this.series.editAs(member, id, (tx) => this.orphanSeries(tx, member, id, manner));
    if (works.length + seriesIds.length === 0) throw new Denied(t('There is no posted work of yours there to orphan.'));
    return works.length;
  }

  /** Call it inside `Works.change`. */
  async orphanWork(tx: Transaction, member: Member, work: Work, manner: OrphaningManner): Promise<void> {
    let heir: Credit | undefined;
    for (const own of ownAmong(await creditsOf(tx, work), member, manner)) {
      heir = await this.heirOf(tx, own, manner);
      await this.credits.move(tx, work, own, heir);
      await passOnComments(tx, work.id, { userId: member.id, pseudId: own.id }, heir);
    }
    const remaining = await creditsOf(tx, work);
    // Those that they wrote under other pseuds would give them away too.
    if (heir && !remaining.some(({ userId }) => userId === member.id))
      await passOnComments(tx, work.id, { userId: member.id }, heir);
    await dropReleases(tx, work);
    // The orphan account stands in for an archivist, until the work's author claims it.
    if (heir && !remaining.some(({ userId }) => userId === member.id))
      await sql`UPDATE original_credits SET archivistUserId = ${heir.userId} WHERE workId = ${work.id} AND archivistUserId = ${member.id}`.run(
        tx,
      );
    await this.closeIfOrphaned(tx, work, heir);
    await sql`INSERT INTO orphanings (workId, userId, username) VALUES (${[work.id, member.id, member.username]})`.run(
      tx,
    );
    await this.events.record(tx, workOrphaned, { workId: work.id });
  }

  /** Whether the orphan account is all that is left of its creators. Call it inside `Works.change`. */
  async closeIfOrphaned(tx: Transaction, work: Work, heir: Credit | undefined): Promise<boolean> {
    const isOrphaned = (await creditsOf(tx, work)).every(({ userId }) => userId === heir?.userId);
    if (isOrphaned) {
      // Nobody is left to approve a comment.
      work.commentsModerated = false;
      await this.invitations.withdraw(tx, { workId: work.id });
      await sql`UPDATE chapters SET postAt = NULL WHERE workId = ${work.id} AND postAt IS NOT NULL`.run(tx);
    }
    await this.closeOrphanedSeries(tx, sql`SELECT seriesId FROM series_works WHERE workId = ${work.id}`);
    return isOrphaned;
  }

  /** Takes the pseuds that were kept off an orphaned work, and returns their names. Call it inside `Works.change`. */
  async stripPseuds(tx: Transaction, work: Work): Promise<string[]> {
    const heir = await this.orphans.pseudCalled(tx);
    const kept = await sql`
      SELECT p.id, p.userId, p.name FROM creatorships cr JOIN pseuds p ON p.id = cr.pseudId
      WHERE cr.workId = ${work.id} AND cr.userId = ${heir.userId} AND p.id <> ${heir.id}`.rows<
      Credit & { name: string }
    >(tx);
    for (const pseud of kept) {
      await this.credits.move(tx, work, pseud, heir);
      await passOnComments(tx, work.id, { userId: heir.userId, pseudId: pseud.id }, heir);
    }
    return kept.map(({ name }) => name);
  }

  async formerCreatorsOf(admin: Admin, workId: number): Promise<{ userId: number; username: string }[]> {
    if (!canAdmin(admin, 'see former creators').allowed) return [];
    return sql`SELECT DISTINCT userId, username FROM orphanings WHERE workId = ${workId} AND ${ON_RECORD}`.rows(
      this.db.read,
    );
  }

  private async orphanSeries(
    tx: Transaction,
    member: Member,
    seriesId: number,
    manner: OrphaningManner,
  ): Promise<void> {
    for (const own of ownAmong(await this.seriesCredits.of(tx, seriesId), member, manner)) {
      await this.seriesCredits.add(tx, seriesId, [await this.heirOf(tx, own, manner)]);
      await this.seriesCredits.remove(tx, seriesId, [own.id]);
    }
    await this.closeOrphanedSeries(tx, sql`${seriesId}`);
  }

  /** An invitation would be a way back in. */
  private async closeOrphanedSeries(tx: Transaction, among: Sql): Promise<void> {
    const orphaned = await sql`
      SELECT cr.seriesId AS id FROM series_creatorships cr JOIN users u ON u.id = cr.userId
      WHERE cr.seriesId IN (${among}) GROUP BY cr.seriesId HAVING MIN(u.username = ${ORPHAN_ACCOUNT})`.ids(tx);
    for (const seriesId of orphaned) await this.invitations.withdraw(tx, { seriesId });
  }

  private async heirOf(tx: Transaction, { id }: Credit, { keepPseud }: OrphaningManner): Promise<Credit> {
    return this.orphans.pseudCalled(tx, keepPseud ? (await tx.findOneByOrFail(Pseud, { id })).name : undefined);
  }
}

function ownAmong(credits: Credit[], member: Member, { pseudId }: OrphaningManner): Credit[] {
  return credits.filter(({ id, userId }) => userId === member.id && (pseudId ?? id) === id);
}
