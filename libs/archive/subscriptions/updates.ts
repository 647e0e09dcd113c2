import { Injectable } from '@nestjs/common';
import { entriesFollowedBy, entriesWithIds, type OutsideEntry } from '#archive/outside';
import type { Member } from '#archive/users';
import { listedFor, listedUnderCreatorFor, type ListedWork, PAGE_SIZE, wantedBy, WorkListings } from '#archive/works';
import { Database, Sql, sql, type Stretch } from '#platform/database';
import { Flags } from '#platform/flags';

export interface Update extends ListedWork {
  revisedAt: Date;
  latestId: number;
  latestTitle: string;
}

/** Where an item stands: its time in milliseconds, and then a work's id or an outside entry's negated. */
export type UpdatePlace = [time: number, key: number];

export type UpdateItem = { place: UpdatePlace } & ({ work: Update } | { entry: OutsideEntry });

interface Wanted {
  limit: number;
  offset?: number;
  after?: UpdatePlace;
  /** Leave out what a guest may not see. */
  onlyPublic?: boolean;
}

/** The works and outside feeds that a member follows, by their newest chapter or entry. It is worked out afresh at each look. */
@Injectable()
export class Updates {
  constructor(
    private readonly db: Database,
    private readonly flags: Flags,
    private readonly listings: WorkListings,
  ) {}

  async for(member: Member, page: number): Promise<Stretch<UpdateItem> & { works: Update[] }> {
    const found = await this.stretch(member, { limit: PAGE_SIZE, offset: (Math.min(page, 1e9) - 1) * PAGE_SIZE });
    return { ...found, works: found.items.flatMap((item) => ('work' in item ? item.work : [])) };
  }

  async stretch(member: Member, wanted: Wanted): Promise<Stretch<UpdateItem>> {
    const all = await this.placesFor(member, wanted);
    const places = all.slice(0, wanted.limit);
    const keys = places.map(([, key]) => key);
    const latest = (column: Sql): Sql =>
      sql`(SELECT ${column} FROM chapters WHERE workId = w.id AND NOT draft ORDER BY publishedAt DESC, position DESC LIMIT 1)`;
    const works = await this.listings.inOrder<Update>(
      member,
      sql`w.id IN (${keys}) AND ${listedFor(member)}`,
      sql`LIMIT ${wanted.limit}`,
      {
        more: sql`w.revisedAt, ${latest(sql`id`)} AS latestId, ${latest(sql`title`)} AS latestTitle`,
      },
    );
    const entries = await entriesWithIds(
      this.db.read,
      keys.flatMap((key) => (key < 0 ? -key : [])),
    );

    const items = places.flatMap((place): UpdateItem[] => [
      ...works.filter(({ id }) => id === place[1]).map((work) => ({ place, work })),
      ...entries.filter(({ id }) => id === -place[1]).map((entry) => ({ place, entry })),
    ]);
    return { items, hasMore: all.length > places.length };
  }

  /** One more than the limit, if there is one. */
  private async placesFor(member: Member, { limit, offset = 0, after, onlyPublic }: Wanted): Promise<UpdatePlace[]> {
    const [own, viewer] = [sql`o.userId = ${member.id}`, onlyPublic ? null : member];
    // An anonymous work is not its creators', as far as their followers can tell.
    const followed = sql`
      SELECT o.workId FROM subscriptions o WHERE ${own} AND o.workId IS NOT NULL
      UNION SELECT sw.workId FROM subscriptions o STRAIGHT_JOIN series s ON s.id = o.seriesId STRAIGHT_JOIN series_works sw ON sw.seriesId = s.id
        WHERE ${own} AND NOT s.hidden
      UNION SELECT w.id FROM subscriptions o STRAIGHT_JOIN creatorships cr ON cr.userId = o.creatorUserId STRAIGHT_JOIN works w ON w.id = cr.workId
        WHERE ${own} AND ${listedUnderCreatorFor(viewer)}`;
    const newest = (time: Sql, key: Sql, from: Sql): Sql => sql`(
      SELECT ${time} AS time, ${key} AS itemKey FROM ${from} AND ${after ? sql`(${time}, ${key}) < (${new Date(after[0])}, ${after[1]})` : sql`TRUE`}
      ORDER BY time DESC, itemKey DESC LIMIT ${offset + limit + 1})`;

    const outside = (this.flags.isOn('outside-feeds') ? entriesFollowedBy(member) : []).reduce(
      (parts, entries) =>
        sql`${parts} UNION ALL ${newest(sql`e.listedAt`, sql`-e.id`, sql`(${entries}) e WHERE TRUE`)}`,
      sql``,
    );
    const rows = await sql`
      ${newest(sql`w.revisedAt`, sql`w.id`, sql`(${followed}) followed STRAIGHT_JOIN works w ON w.id = followed.workId WHERE ${listedFor(viewer)} AND ${wantedBy(member)}`)}
      ${outside}
      ORDER BY time DESC, itemKey DESC LIMIT ${limit + 1} OFFSET ${offset}`.rows<{ time: Date; itemKey: number }>(
      this.db.read,
    );
    return rows.map(({ time, itemKey }) => [time.getTime(), Number(itemKey)]);
  }
}
