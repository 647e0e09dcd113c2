import { Injectable } from '@nestjs/common';
import type { Member } from '#archive/users';
import { Work } from '#archive/works';
import { assigning, Database, Sql, sql, type Transaction } from '#platform/database';
import { Events } from '#platform/events';
import { t } from '#platform/i18n';
import { Denied, enforce } from '#platform/rules';
import { approveAsCreator, withdraw } from './collecting.js';
import { type Collection, lockCollection } from './collection.js';
import { canMaintain } from './collection.policy.js';
import { ItemChanges } from './item-changes.js';
import { type CollectionItem, CONCEALMENTS, itemNoticed } from './item.js';

export const CREATOR_VERDICTS = ['approve', 'reject', 'remove'] as const;
export const MAINTAINER_VERDICTS = [...CREATOR_VERDICTS, 'reveal', 'conceal', 'name', 'unname'] as const;
type CreatorVerdict = (typeof CREATOR_VERDICTS)[number];
export type MaintainerVerdict = (typeof MAINTAINER_VERDICTS)[number];

const MAX_AT_ONCE = 100;

const CHANGES: Record<Exclude<MaintainerVerdict, 'remove'>, Partial<CollectionItem>> = {
  approve: { collectionStatus: 'approved' },
  reject: { collectionStatus: 'rejected' },
  reveal: { unrevealed: false },
  conceal: { unrevealed: true },
  name: { anonymous: false },
  unname: { anonymous: true },
};

/** Each side's say about items. Each item is a transaction of its own. */
@Injectable()
export class ItemReview {
  constructor(
    private readonly changes: ItemChanges,
    private readonly db: Database,
    private readonly events: Events,
  ) {}

  /** Returns how many were left as they were. */
  async asMaintainer(
    member: Member,
    collection: Collection,
    itemIds: number[],
    verdict: MaintainerVerdict,
  ): Promise<number> {
    enforce(canMaintain(collection));
    let passedOver = 0;
    for (const id of await this.among(itemIds, sql`ci.collectionId = ${collection.id}`)) {
      passedOver += await this.db.transaction(async (tx) => {
        let isDone = true;
        await this.changes.change(tx, id, async (item, work) => {
          isDone = isOpenTo(verdict, item, work);
          if (isDone) await this.judge(tx, member, item, verdict);
        });
        return Number(!isDone);
      });
    }
    return passedOver;
  }

  async asCreator(member: Member, itemIds: number[], verdict: CreatorVerdict): Promise<void> {
    for (const id of await this.among(itemIds, isItemOf(member.id))) {
      await this.db.transaction((tx) =>
        this.changes.change(tx, id, async (item, work) => {
          // Or a form that was opened earlier would put the old collections back.
          if (work) work.edits++;
          if (verdict === 'remove') await withdraw(tx, item);
          else if (verdict === 'approve')
            await approveAsCreator(tx, item, await lockCollection(tx, null, item.collectionId, 'shared'));
          else await sql`UPDATE collection_items SET creatorStatus = 'rejected' WHERE id = ${id}`.run(tx);
        }),
      );
    }
  }

  private among(itemIds: number[], condition: Sql): Promise<number[]> {
    if (itemIds.length === 0 || itemIds.length > MAX_AT_ONCE)
      throw new Denied(t('Tick from 1 to {max} items first.', { max: MAX_AT_ONCE }));
    return sql`SELECT ci.id FROM collection_items ci WHERE ci.id IN (${itemIds}) AND ${condition}`.ids(this.db.read);
  }

  private async judge(
    tx: Transaction,
    member: Member,
    item: CollectionItem,
    verdict: MaintainerVerdict,
  ): Promise<void> {
    if (verdict === 'remove') {
      await sql`DELETE FROM collection_items WHERE id = ${item.id}`.run(tx);
      return;
    }
    const change = CHANGES[verdict];

    await sql`UPDATE collection_items SET ${assigning(change)} WHERE id = ${item.id}`.run(tx);

    const isNewlyConcealed = CONCEALMENTS.some((flag) => change[flag] && !item[flag]);
    if (
      isNewlyConcealed &&
      !(await sql`SELECT 1 FROM creatorships WHERE workId = ${item.workId} AND userId = ${member.id}`.row(tx))
    )
      await this.events.record(tx, itemNoticed, { itemId: item.id, why: 'concealed' });
  }
}

function isOpenTo(verdict: MaintainerVerdict, item: CollectionItem, work?: Work): boolean {
  if (verdict === 'approve' || verdict === 'reject') return true;
  // What its creator declined must not be invited again, and a secret gift's draft must not be posted bare.
  if (verdict === 'remove')
    return item.creatorStatus !== 'rejected' && !(work?.draft && (item.anonymous || item.unrevealed));
  if (!work) return false;
  // A collection is told the names behind its own anonymous works, so it cannot adopt another's.
  if (verdict === 'unname' && work.anonymous && !item.anonymous) return false;
  return item.creatorStatus === 'approved' || verdict === 'reveal' || verdict === 'name';
}

/** With the items table as `ci`. */
export function isItemOf(userId: number): Sql {
  return sql`ci.id IN (SELECT id FROM (
    SELECT own.id FROM creatorships cr JOIN collection_items own ON own.workId = cr.workId WHERE cr.userId = ${userId}
    UNION SELECT own.id FROM bookmarks b JOIN collection_items own ON own.bookmarkId = b.id WHERE b.userId = ${userId}) theirs)`;
}
