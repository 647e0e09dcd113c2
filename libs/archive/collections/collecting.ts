import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { avoids, hasRole, type Member, prefers } from '#archive/users';
import { collectionItemsChanged, isOutOfSight, Work, WorkReading, Works } from '#archive/works';
import { assigning, Database, Sql, sql, type Transaction } from '#platform/database';
import { Events } from '#platform/events';
import { t } from '#platform/i18n';
import { Invalid, NotFound, validate, type Verdict } from '#platform/rules';
import { singleLine } from '#text';
import { type Collection, collectionCalled, lockCollection } from './collection.js';
import { canAddTo, isInsider, isMaintainer } from './collection.policy.js';
import { ItemChanges } from './item-changes.js';
import {
  type Collectable,
  type CollectionItem,
  concealByItems,
  type Concealment,
  itemAdded,
  itemNoticed,
  itemsOf,
  type ItemStatus,
} from './item.js';

export const MAX_COLLECTIONS_OF_AN_ITEM = 100;

/** Names, addresses or titles, with commas between. */
export const collectionList = z
  .string()
  .default('')
  .transform((typed) => [...new Set(typed.split(/[,，、\r\n]/, 1000).map(singleLine))].filter(Boolean))
  .refine((names) => names.length <= MAX_COLLECTIONS_OF_AN_ITEM, { error: () => tooMany() });

/** Putting works and bookmarks into collections. */
@Injectable()
export class Collecting {
  constructor(
    private readonly changes: ItemChanges,
    private readonly db: Database,
    private readonly events: Events,
    private readonly reading: WorkReading,
    private readonly works: Works,
  ) {}

  /**
   * For a creator, inside `Works.change`: so a work that is posted into an anonymous collection is never without it.
   * `only` makes those its collections, beside `ids`.
   */
  async chooseForWork(
    tx: Transaction,
    member: Member,
    work: Work,
    {
      only,
      add = [],
      remove = [],
      ids = [],
    }: Partial<Record<'only' | 'add' | 'remove', string[]>> & { ids?: number[] },
  ): Promise<void> {
    const wanted = [...ids, ...(await idsCalled(tx, member, [...(only ?? []), ...add]))];
    const unwanted = await idsCalled(tx, member, remove);
    const isUnwanted = (id: number): boolean => (only ? !wanted.includes(id) : unwanted.includes(id));
    if (await this.choose(tx, member, { workId: work.id }, wanted, isUnwanted)) await concealByItems(tx, work);
  }

  /** For its owner, in the transaction that saves it. */
  async chooseForBookmark(tx: Transaction, member: Member, bookmarkId: number, typed: string): Promise<void> {
    const wanted = await idsCalled(
      tx,
      member,
      validate(z.object({ collections: collectionList }), { collections: typed }).collections,
    );
    await this.choose(tx, member, { bookmarkId }, wanted, (id) => !wanted.includes(id));
  }

  /** From the work's own page: its creator adds it, and a maintainer invites it. */
  async addWork(member: Member, workId: number, typed: string): Promise<void> {
    const names = validate(z.object({ collections: collectionList }), { collections: typed }).collections;
    if (names.length === 0) throw refusal(t('Name at least one collection.'));
    const { viewerIsCreator } = await this.reading.openForSidePage(member, workId);
    if (viewerIsCreator)
      return this.works.editAs(member, workId, (tx, work) => {
        // Or a form that was opened earlier would take it out again.
        work.edits++;
        return this.chooseForWork(tx, member, work, { add: names });
      });

    await this.db.transaction((tx) =>
      this.works.change(tx, workId, async (work) => {
        for (const id of await idsCalled(tx, member, names))
          await this.invite(tx, member, await lockCollection(tx, member, id, 'shared'), work);
      }),
    );
  }

  /** A maintainer invites someone's public bookmark. */
  inviteBookmark(member: Member, bookmarkId: number, typed: string): Promise<void> {
    const names = validate(z.object({ collections: collectionList }), { collections: typed }).collections;
    if (names.length === 0) throw refusal(t('Name at least one collection.'));
    return this.db.transaction((tx) =>
      this.changes.ofBookmark(tx, bookmarkId, async () => {
        const owner =
          await sql`SELECT userId FROM bookmarks WHERE id = ${bookmarkId} AND NOT isPrivate AND NOT hidden`.row<{
            userId: number;
          }>(tx);
        if (!owner) throw new NotFound();
        for (const id of await idsCalled(tx, member, names)) {
          const collection = await lockCollection(tx, member, id, 'shared');
          if (owner.userId === member.id) await this.addOwn(tx, collection, { bookmarkId });
          else await this.addOthers(tx, member, collection, { bookmarkId }, sql`${owner.userId}`);
        }
      }),
    );
  }

  /** False if nothing changed. */
  private async choose(
    tx: Transaction,
    member: Member,
    own: Collectable,
    wanted: number[],
    isUnwanted: (id: number) => boolean,
  ): Promise<boolean> {
    const held = await sql`
      SELECT ci.* FROM collection_items ci JOIN collections co ON co.id = ci.collectionId
      WHERE ${itemsOf(own)} AND ci.creatorStatus = 'approved' AND co.name IS NOT NULL`.rows<CollectionItem>(tx);
    const leaving = held.filter(({ collectionId }) => isUnwanted(collectionId));
    const joining = [...new Set(wanted)].filter((id) => !held.some(({ collectionId }) => collectionId === id));

    for (const item of leaving) {
      await withdraw(tx, item);
      await this.events.record(tx, collectionItemsChanged, { collectionId: item.collectionId });
    }
    for (const id of joining) await this.addOwn(tx, await lockCollection(tx, member, id, 'shared'), own);
    return leaving.length + joining.length > 0;
  }

  private async addOwn(tx: Transaction, collection: Collection, own: Collectable): Promise<void> {
    const earlier = await itemIn(tx, collection, own);
    if (earlier) {
      await approveAsCreator(tx, earlier, collection, true);
      return this.events.record(tx, collectionItemsChanged, { collectionId: collection.id });
    }
    demandOf(canAddTo(collection));
    const itemId = await this.insert(
      tx,
      collection,
      own,
      'approved',
      collection.moderated && !isInsider(collection) ? 'unreviewed' : 'approved',
    );
    if (collection.mailsItems) await this.events.record(tx, itemAdded, { itemId });
  }

  private async invite(tx: Transaction, member: Member, collection: Collection, work: Work): Promise<void> {
    if (work.deleted || isOutOfSight(work)) throw refusal(t('A work cannot be invited while readers cannot see it.'));
    if (work.anonymous) throw refusal(t('An anonymous work cannot be invited.'));
    await this.addOthers(
      tx,
      member,
      collection,
      { workId: work.id },
      sql`SELECT userId FROM creatorships WHERE workId = ${work.id}`,
    );
  }

  private async addOthers(
    tx: Transaction,
    member: Member,
    collection: Collection,
    item: Collectable,
    creatorIds: Sql,
  ): Promise<void> {
    const { title } = collection;
    if (!isMaintainer(collection)) throw refusal(t('You must be an owner or a moderator of “{title}”.', { title }));
    if (collection.anonymous || collection.unrevealed)
      throw refusal(t('Nothing can be invited to “{title}” while it is anonymous or unrevealed.', { title }));
    if (await itemIn(tx, collection, item))
      throw refusal(t('It is in “{title}” already, or has been invited before.', { title }));

    const isArchivist = await hasRole(tx, member.id, 'archivist');
    // A block gets the same answer as the preference, so that it is not given away.
    const isAllowed = sql`SELECT 1 FROM users u WHERE u.id IN (${creatorIds}) AND ${prefers('allowCollectionInvitations')} AND NOT ${avoids('block', sql`u.id`, member.id)}`;
    if (!isArchivist && !(await isAllowed.row(tx)))
      throw refusal(t('Its creator does not take invitations to collections.'));

    const itemId = await this.insert(tx, collection, item, isArchivist ? 'approved' : 'unreviewed', 'approved');
    await this.events.record(tx, itemNoticed, { itemId, why: isArchivist ? 'archived' : 'invited' });
    if (collection.mailsItems) await this.events.record(tx, itemAdded, { itemId });
  }

  private async insert(
    tx: Transaction,
    collection: Collection,
    item: Collectable,
    creatorStatus: ItemStatus,
    collectionStatus: ItemStatus,
  ): Promise<number> {
    // Invitations are counted apart, or strangers could use up a creator's own share.
    const isFull = sql`SELECT 1 FROM collection_items ci WHERE ${itemsOf(item)} AND ci.creatorStatus = ${creatorStatus} LIMIT 1 OFFSET ${MAX_COLLECTIONS_OF_AN_ITEM - 1}`;
    if (await isFull.row(tx)) throw refusal(tooMany());
    const isWork = Boolean(item.workId);
    const columns = {
      ...item,
      collectionId: collection.id,
      creatorStatus,
      collectionStatus,
      anonymous: isWork && collection.anonymous,
      unrevealed: isWork && collection.unrevealed,
      announced: !collection.mailsItems,
    };
    const [id] = await sql`INSERT INTO collection_items SET ${assigning(columns)} RETURNING id`.ids(tx);
    await this.events.record(tx, collectionItemsChanged, { collectionId: collection.id });
    return id!;
  }
}

/** A creator who comes back, or adds it without regard to an invitation, takes the collection as it is now, so their work is not shown early. */
export async function approveAsCreator(
  tx: Transaction,
  item: CollectionItem,
  collection: Pick<Collection, Concealment>,
  isUnasked = false,
): Promise<void> {
  const isComingBack =
    item.workId !== null && (item.creatorStatus === 'rejected' || (isUnasked && item.creatorStatus === 'unreviewed'));
  await sql`
    UPDATE collection_items SET creatorStatus = 'approved', anonymous = anonymous OR ${isComingBack && collection.anonymous},
      unrevealed = unrevealed OR ${isComingBack && collection.unrevealed} WHERE id = ${item.id}`.run(tx);
}

/** A rejection by the collection stays on record, or leaving and coming back would undo it. */
export async function withdraw(tx: Transaction, { id, collectionStatus }: CollectionItem): Promise<void> {
  await (
    collectionStatus === 'rejected'
      ? sql`UPDATE collection_items SET creatorStatus = 'rejected' WHERE id = ${id}`
      : sql`DELETE FROM collection_items WHERE id = ${id}`
  ).run(tx);
}

function itemIn(tx: Transaction, collection: Collection, item: Collectable): Promise<CollectionItem | undefined> {
  return sql`SELECT * FROM collection_items ci WHERE ci.collectionId = ${collection.id} AND ${itemsOf(item)}`.row(tx);
}

async function idsCalled(tx: Transaction, member: Member, names: string[]): Promise<number[]> {
  const ids = [];
  for (const name of names) {
    const collection = await collectionCalled(tx, member, name);
    if (!collection)
      throw refusal(
        t('There is no collection called “{name}”. Use the name that is in its address.', {
          name: name.slice(0, 255).toWellFormed(),
        }),
      );
    ids.push(collection.id);
  }
  return ids;
}

function demandOf(verdict: Verdict): void {
  if (!verdict.allowed) throw refusal(verdict.reason);
}

function tooMany(): string {
  return t('A work or a bookmark can be in at most {max} collections.', { max: MAX_COLLECTIONS_OF_AN_ITEM });
}

function refusal(cause: string): Invalid {
  return new Invalid({ collections: cause });
}
