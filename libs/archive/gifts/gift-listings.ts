import { Injectable } from '@nestjs/common';
import type { Viewer } from '#archive/users';
import { type Listing, WorkListings, creatorName, listedOrMysteryFor } from '#archive/works';
import { Database, type Sql, jsonList, sql } from '#platform/database';

/** To a member's pseud, or with no username to a name that was typed. */
export interface Gift {
  name: string;
  username: string | null;
}

export type Recipient = { userId: number; refused: boolean } | { name: string };

/** A column for a query of works. */
export const GIFTS = sql`(
  SELECT ${jsonList(sql`'name', COALESCE(p.name, g.name), 'username', u.username`, sql`g.id`)}
  FROM gifts g LEFT JOIN pseuds p ON p.id = g.pseudId LEFT JOIN users u ON u.id = g.userId WHERE g.workId = w.id AND NOT g.refused)`;

export function recipientName({ name, username }: Gift): string {
  return username ? creatorName({ pseud: name, username }) : name;
}

function givenTo(viewer: Viewer, to: Recipient): Sql {
  const recipient =
    'name' in to ? sql`name = ${to.name} AND userId IS NULL` : sql`userId = ${to.userId} AND refused = ${to.refused}`;
  return sql`w.id IN (SELECT workId FROM gifts WHERE ${recipient}) AND ${listedOrMysteryFor(viewer)}`;
}

export function giftCountFor(viewer: Viewer, to: Recipient): Sql {
  return sql`(SELECT COUNT(*) FROM works w WHERE ${givenTo(viewer, to)})`;
}

@Injectable()
export class GiftListings {
  constructor(
    private readonly db: Database,
    private readonly listings: WorkListings,
  ) {}

  async to(viewer: Viewer, recipient: Recipient, page: number): Promise<Listing> {
    const count = await sql`SELECT ${giftCountFor(viewer, recipient)} AS total`.row<{ total: number }>(this.db.read);
    return this.listings.pageOf(viewer, givenTo(viewer, recipient), Number(count?.total), page);
  }
}
