import { Injectable } from '@nestjs/common';
import { changeFigures } from '#archive/counts';
import { SeriesReading, seriesChanged, seriesFactsFor, seriesIsListedFor } from '#archive/series';
import { type Member, ORPHAN_ACCOUNT, type Viewer, asMember, lockAccount } from '#archive/users';
import { CREDITS, type Credits, WorkReading, isOutOfSight, listedFor } from '#archive/works';
import {
  Database,
  type Paged,
  Sql,
  TOTAL,
  type Transaction,
  deleteInBatches,
  pageOfRows,
  sql,
} from '#platform/database';
import { type BackgroundWork, listen } from '#platform/events';
import { t } from '#platform/i18n';
import { Denied, NotFound } from '#platform/rules';

export const MAX_SUBSCRIPTIONS = 20_000;
const ON_A_PAGE = 50;
const BATCH_SIZE = 200;

export const FOLLOWED_TYPES = ['Work', 'Series', 'User'] as const;

export interface Followed {
  type: (typeof FOLLOWED_TYPES)[number];
  id: number;
}

export interface Subscription extends Record<'workId' | 'seriesId' | 'creatorUserId', number | null> {
  id: number;
  /** A title or a username. Null while the subscriber may not see it. */
  name: string | null;
  credits: Credits;
  anonymous: boolean;
  total: number;
}

export function followedColumn({ type }: Pick<Followed, 'type'>): Sql {
  return { Work: sql`workId`, Series: sql`seriesId`, User: sql`creatorUserId` }[type];
}

/** A column: the id of the viewer's subscription, or null. */
export function subscriptionTo(viewer: Viewer, followed: Followed): Sql {
  const member = asMember(viewer);
  return member
    ? sql`(SELECT id FROM subscriptions WHERE ${followedColumn(followed)} = ${followed.id} AND userId = ${member.id})`
    : sql`NULL`;
}

/** Creators see how many subscribers they have, and never who. */
@Injectable()
export class Subscriptions implements BackgroundWork {
  readonly listeners = [
    listen(seriesChanged, 'purge', ({ seriesId }) =>
      deleteInBatches(
        this.db,
        sql`DELETE FROM subscriptions WHERE seriesId = ${seriesId} AND NOT EXISTS (SELECT 1 FROM series WHERE id = ${seriesId})`,
      ),
    ),
  ];

  constructor(
    private readonly db: Database,
    private readonly series: SeriesReading,
    private readonly works: WorkReading,
  ) {}

  /** Newest first. */
  of(member: Member, type: Followed['type'] | null, page: number): Promise<Paged<Subscription>> {
    const series = seriesFactsFor(member);
    return pageOfRows(page, ON_A_PAGE, (limit) =>
      sql`
        SELECT page.*, COALESCE(IF(${listedFor(member)}, w.title, NULL), IF(${seriesIsListedFor(member)}, s.title, NULL), u.username) AS name,
          IF(w.id IS NULL, ${series.credits}, ${CREDITS}) AS credits, COALESCE(w.anonymous, ${series.anonymous}) AS anonymous
        FROM (
          SELECT id, workId, seriesId, creatorUserId, createdAt, ${TOTAL} FROM subscriptions
          WHERE userId = ${member.id} AND ${type ? sql`${followedColumn({ type })} IS NOT NULL` : sql`TRUE`} ORDER BY createdAt DESC ${limit}) page
        LEFT JOIN works w ON w.id = page.workId LEFT JOIN series s ON s.id = page.seriesId LEFT JOIN users u ON u.id = page.creatorUserId
        ORDER BY page.createdAt DESC`.rows<Subscription>(this.db.read),
    );
  }

  /** Subscribing twice changes nothing. Returns the name of what is followed. */
  async subscribe(member: Member, followed: Followed): Promise<string> {
    const name = await this.nameOf(member, followed);
    await this.db.transaction(async (tx) => {
      await lockAccount(tx, member);
      if (
        !(await sql`INSERT IGNORE INTO subscriptions (userId, ${followedColumn(followed)}) VALUES (${member.id}, ${followed.id})`.run(
          tx,
        ))
      )
        return;
      if (
        await sql`SELECT 1 FROM subscriptions WHERE userId = ${member.id} LIMIT 1 OFFSET ${MAX_SUBSCRIPTIONS}`.row(tx)
      )
        throw new Denied(
          t('You can have {max, number} subscriptions. End one to add another.', { max: MAX_SUBSCRIPTIONS }),
        );
      if (followed.type === 'Work') await changeFigures(tx, [{ workId: followed.id, subscriptions: 1 }]);
    });
    return name;
  }

  async unsubscribe(userId: number, ids: number[] | 'all'): Promise<void> {
    const endSome = async (tx: Transaction): Promise<number> => {
      const ended = await sql`
        DELETE FROM subscriptions WHERE userId = ${userId} AND ${ids === 'all' ? sql`TRUE` : sql`id IN (${ids})`}
        LIMIT ${BATCH_SIZE} RETURNING workId`.rows<{ workId: number | null }>(tx);
      await changeFigures(
        tx,
        ended.flatMap(({ workId }) => (workId ? { workId, subscriptions: -1 } : [])),
      );
      return ended.length;
    };
    while ((await this.db.transaction(endSome)) === BATCH_SIZE);
  }

  private async nameOf(member: Member, { type, id }: Followed): Promise<string> {
    if (type === 'Series') return (await this.series.open(member, id)).title;
    if (type === 'Work') {
      const work = await this.works.open(member, id);
      if (isOutOfSight(work)) throw new Denied(t('A work cannot be subscribed to while readers cannot see it.'));
      return work.title;
    }
    const user =
      await sql`SELECT username FROM users WHERE id = ${id} AND activatedAt IS NOT NULL AND departure IS NULL`.row<Member>(
        this.db.read,
      );
    if (!user) throw new NotFound();
    if (user.username === ORPHAN_ACCOUNT) throw new Denied(t('The orphan account cannot be subscribed to.'));
    return user.username;
  }
}
