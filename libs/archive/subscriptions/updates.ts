import { Injectable } from '@nestjs/common';
import type { Member } from '#archive/users';
import { type ListedWork, PAGE_SIZE, WorkListings, listedFor, listedUnderCreatorFor } from '#archive/works';
import { Sql, sql } from '#platform/database';

export interface Update extends ListedWork {
  revisedAt: Date;
  latestId: number;
  latestTitle: string;
}

/** The works that a member follows, by their newest chapter and by nothing else. It is worked out afresh at each look. */
@Injectable()
export class Updates {
  constructor(private readonly listings: WorkListings) {}

  async for(member: Member, page: number): Promise<{ works: Update[]; hasMore: boolean }> {
    const own = sql`o.userId = ${member.id}`;
    // An anonymous work is not its creators', as far as their followers can tell.
    const followed = sql`
      SELECT o.workId FROM subscriptions o WHERE ${own} AND o.workId IS NOT NULL
      UNION SELECT sw.workId FROM subscriptions o STRAIGHT_JOIN series s ON s.id = o.seriesId STRAIGHT_JOIN series_works sw ON sw.seriesId = s.id
        WHERE ${own} AND NOT s.hidden
      UNION SELECT w.id FROM subscriptions o STRAIGHT_JOIN creatorships cr ON cr.userId = o.creatorUserId STRAIGHT_JOIN works w ON w.id = cr.workId
        WHERE ${own} AND ${listedUnderCreatorFor(member)}`;
    const latest = (column: Sql): Sql =>
      sql`(SELECT ${column} FROM chapters WHERE workId = w.id AND NOT draft ORDER BY publishedAt DESC, position DESC LIMIT 1)`;
    const works = await this.listings.inOrder<Update>(
      member,
      sql`w.id = followed.workId AND ${listedFor(member)}`,
      sql`LIMIT ${PAGE_SIZE + 1} OFFSET ${(Math.min(page, 1e9) - 1) * PAGE_SIZE}`,
      {
        from: sql`(${followed}) followed STRAIGHT_JOIN works w`,
        more: sql`w.revisedAt, ${latest(sql`id`)} AS latestId, ${latest(sql`title`)} AS latestTitle`,
      },
    );
    return { works: works.slice(0, PAGE_SIZE), hasMore: works.length > PAGE_SIZE };
  }
}
