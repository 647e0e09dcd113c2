import { Injectable } from '@nestjs/common';
import { type Collection, type CollectionItem, itemAdded, itemNoticed } from '#archive/collections';
import { listedFor, workAnnounced } from '#archive/works';
import { Database, Sql, sql } from '#platform/database';
import { type BackgroundWork, listen } from '#platform/events';
import { t } from '#platform/i18n';
import { defineMail, type Mail, Outbox, writes } from '#platform/mail';
import { Letters } from './letters.js';
import type { Notice } from './notice.js';
import { recipientOf } from './recipients.js';
import { Unsubscribing } from './unsubscribing.js';

type Why = 'invited' | 'archived' | 'concealed';

const itemNotice = defineMail<{ itemId: number; userId: number; why: Why }>('collection-item', 'bulk');
const newItem = defineMail<{ itemId: number }>('collection-new-item', 'bulk');

/** With the collections table as `co`. A subcollection with no address or message of its own uses its parent's. */
export function ownOrParents(column: Sql): Sql {
  return sql`COALESCE(NULLIF(co.${column}, ''), (SELECT ${column} FROM collections WHERE id = co.parentId), '')`;
}

type Item = CollectionItem &
  Pick<Collection, 'name' | 'title' | 'email'> & { workTitle: string | null; isListed: number };

/** Tells creators what a collection has done with their works, and a collection of what it has gained. */
@Injectable()
export class CollectionMail implements BackgroundWork {
  readonly listeners = [
    listen(itemNoticed, 'mail', ({ itemId, why }, eventId) => this.tellCreators(itemId, why, eventId)),
    listen(itemAdded, 'mail', ({ itemId }) => this.announce(sql`ci.id = ${itemId}`)),
    listen(workAnnounced, 'mail', ({ workId }) => this.announce(sql`ci.workId = ${workId}`)),
  ];
  readonly writers = [
    writes(itemNotice, ({ itemId, userId, why }) => this.writeNotice(itemId, userId, why)),
    writes(newItem, ({ itemId }) => this.writeNewItem(itemId)),
  ];

  constructor(
    private readonly db: Database,
    private readonly letters: Letters,
    private readonly outbox: Outbox,
    private readonly unsubscribing: Unsubscribing,
  ) {}

  private tellCreators(itemId: number, why: Why, eventId: number): Promise<void> {
    return this.db.transaction(async (tx) => {
      const userIds = await sql`
        SELECT cr.userId AS id FROM collection_items ci JOIN creatorships cr ON cr.workId = ci.workId WHERE ci.id = ${itemId}
        UNION SELECT b.userId FROM collection_items ci JOIN bookmarks b ON b.id = ci.bookmarkId WHERE ci.id = ${itemId}`.ids(
        tx,
      );
      await this.outbox.promise(
        tx,
        itemNotice,
        userIds.map((userId) => ({ key: `${eventId}-${userId}`, payload: { itemId, userId, why } })),
      );
    });
  }

  /** A draft waits until it is posted. */
  private async announce(condition: Sql): Promise<void> {
    const itemIds = await sql`
      SELECT ci.id FROM collection_items ci LEFT JOIN works w ON w.id = ci.workId WHERE ${condition} AND NOT ci.announced AND NOT COALESCE(w.draft, FALSE)
        AND NOT EXISTS (SELECT 1 FROM bookmarks WHERE id = ci.bookmarkId AND (isPrivate OR hidden))`.ids(this.db.read);
    if (itemIds.length === 0) return;
    await this.db.transaction(async (tx) => {
      await sql`UPDATE collection_items SET announced = TRUE WHERE id IN (${itemIds})`.run(tx);
      await this.outbox.promise(
        tx,
        newItem,
        itemIds.map((itemId) => ({ key: String(itemId), payload: { itemId } })),
      );
    });
  }

  private async writeNotice(itemId: number, userId: number, why: Why): Promise<Mail | null> {
    const [item, creator] = [await this.item(itemId), await recipientOf(this.db.read, userId)];
    if (!item || !creator || (why !== 'concealed' && !creator.preferences.collectionMail)) return null;
    if (why === 'concealed' && !item.anonymous && !item.unrevealed) return null;
    const stream = why === 'concealed' ? undefined : ({ kind: 'preference', userId, name: 'collectionMail' } as const);
    const pile =
      item.creatorStatus === 'unreviewed'
        ? 'unreviewed_by_user'
        : item.collectionStatus === 'approved'
          ? 'approved'
          : 'unreviewed_by_collection';
    return this.letters.notice(
      creator,
      () => ({ ...noticeOf(item, why), path: `/users/${creator.username}/collection_items?status=${pile}` }),
      stream,
    );
  }

  /** The address may be anyone's, so it is told no more than a member could read. */
  private async writeNewItem(itemId: number): Promise<Mail | null> {
    const item = await this.item(itemId);
    const stream = item?.email && (await this.unsubscribing.streamToGuest(item.email));
    if (!item || !stream) return null;
    const { name, title, workId, workTitle, isListed, collectionStatus } = item;
    return this.letters.notice(
      item,
      () => ({
        subject: t('A new item in {title}', { title }),
        paragraphs: [
          isListed
            ? t('“{workTitle}” has been added to {title}.', { workTitle: workTitle!, title })
            : workId
              ? t('A work has been added to {title}.', { title })
              : t('A bookmark has been added to {title}.', { title }),
          collectionStatus === 'unreviewed' && t('It waits for a moderator.'),
        ],
        path: `/collections/${name}/items?status=${collectionStatus === 'unreviewed' ? 'unreviewed_by_collection' : 'approved'}`,
      }),
      stream,
    );
  }

  private item(id: number): Promise<Item | undefined> {
    return sql`
      SELECT ci.*, co.name, co.title, ${ownOrParents(sql`email`)} AS email, w.title AS workTitle, ${listedFor(null)} AS isListed
      FROM collection_items ci JOIN collections co ON co.id = ci.collectionId LEFT JOIN works w ON w.id = ci.workId
      WHERE ci.id = ${id} AND co.name IS NOT NULL AND NOT COALESCE(w.deleted, FALSE)`.row(this.db.read);
  }
}

function noticeOf({ title, workTitle, anonymous, unrevealed }: Item, why: Why): Notice {
  const values = { title, item: workTitle === null ? t('One of your bookmarks') : t('“{workTitle}”', { workTitle }) };
  if (why === 'invited')
    return {
      subject: t('An invitation to the collection {title}', values),
      paragraphs: [t('{item} has been invited to the collection {title}. It joins only if you approve.', values)],
    };
  const wayOut = t('You can take it out again at any time.');
  if (why === 'archived')
    return {
      subject: t('Added to the collection {title}', values),
      paragraphs: [t('{item} has been added to the collection {title} by an archivist.', values), wayOut],
    };
  return {
    subject: t('{item} has been concealed by {title}', values),
    paragraphs: [
      unrevealed && t('{item} has been made unrevealed by the collection {title}, so readers cannot open it.', values),
      anonymous &&
        t('{item} has been made anonymous by the collection {title}, so it does not show your name.', values),
      t('If you do not want that, take it out of the collection.'),
    ],
  };
}
