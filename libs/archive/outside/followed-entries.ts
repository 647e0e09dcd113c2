import type { Member } from '#archive/users';
import { type Reader, Sql, sql, type Transaction } from '#platform/database';

export interface OutsideEntry {
  id: number;
  title: string;
  author: string;
  excerpt: string;
  url: string | null;
  publishedAt: Date;
  feedTitle: string;
  feedUrl: string;
}

/** Statements that together give the `id` and `listedAt` of all that a member's feeds bring. Each reads only an index. */
export function entriesFollowedBy(member: Member): Sql[] {
  return [
    sql`SELECT e.id, e.listedAt FROM outside_follows o STRAIGHT_JOIN outside_entries e ON e.feedId = o.feedId WHERE o.userId = ${member.id} AND o.pattern = ''`,
    sql`SELECT m.entryId AS id, m.listedAt FROM outside_follows o STRAIGHT_JOIN outside_matches m ON m.followId = o.id WHERE o.userId = ${member.id}`,
  ];
}

/** Keywords are tried once, when an entry arrives or they change. `among` picks follows, as `o`, and entries, as `e`. Hold the feed's lock. */
export async function noteMatches(tx: Transaction, among: Sql): Promise<void> {
  await sql`
    INSERT IGNORE INTO outside_matches (followId, entryId, listedAt)
    SELECT o.id, e.id, e.listedAt FROM outside_follows o STRAIGHT_JOIN outside_entries e ON e.feedId = o.feedId
    WHERE ${among} AND o.pattern <> '' AND e.words REGEXP o.pattern`.run(tx);
}

export async function matchAgain(tx: Transaction, followIds: number[]): Promise<void> {
  await sql`DELETE FROM outside_matches WHERE followId IN (${followIds})`.run(tx);
  await noteMatches(tx, sql`o.id IN (${followIds})`);
}

export async function entriesWithIds(reader: Reader, ids: number[]): Promise<OutsideEntry[]> {
  if (ids.length === 0) return [];
  return sql`
    SELECT e.id, e.title, e.author, e.excerpt, e.url, e.publishedAt, f.title AS feedTitle, f.url AS feedUrl
    FROM outside_entries e JOIN outside_feeds f ON f.id = e.feedId WHERE e.id IN (${ids})`.rows(reader);
}
