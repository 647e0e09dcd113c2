import { bookmarkConcealed } from '#archive/bookmarks';
import { seriesChanged } from '#archive/series';
import { type Viewer, asMember } from '#archive/users';
import { blockedTagsOf, workConcealed } from '#archive/works';
import { type Reader, Sql, sql } from '#platform/database';
import { pendingIds } from '#platform/events';
import type { Query } from '../indexes/analysis.js';

const MAX_PENDING = 10_000;
/** The search server lists no more than 65,535 of anything. Past this, the works last visited are the ones that count. */
const MAX_READINGS = 60_000;

/** What one viewer's searches leave out, beyond what the index itself knows. */
export interface Sieve {
  /** Their concealment has not reached the index, and a total alone could give a creator away. */
  concealedIds: number[];
  changedSeriesIds: number[];
  concealedBookmarkIds: number[];
  mutedIds: number[];
  blockedTagIds: number[];
  blockedWorkIds: number[];
  blockedLanguages: string[];
  /** The works of the history that `readings` picks. */
  readingIds: number[];
}

/** One query, however long the lists. `readings` is a condition on that table as `r`. */
export async function sieveFor(reader: Reader, viewer: Viewer, readings?: Sql): Promise<Sieve> {
  const member = asMember(viewer);
  const blocker = member?.blocklist === 'applied' ? member : null;
  const list = (ids: Sql | false | null | undefined): Sql =>
    ids ? sql`(SELECT GROUP_CONCAT(id) FROM (${ids}) list)` : sql`NULL`;
  const blocked = (column: Sql): Sql =>
    list(blocker && sql`SELECT ${column} AS id FROM blocklist_entries WHERE userId = ${blocker.id}`);
  const row = (await sql`
    SELECT ${list(pendingIds(workConcealed, 'workId', 'search', MAX_PENDING))} AS concealedIds,
      ${list(pendingIds(seriesChanged, 'seriesId', 'search', MAX_PENDING))} AS changedSeriesIds,
      ${list(pendingIds(bookmarkConcealed, 'bookmarkId', 'search', MAX_PENDING))} AS concealedBookmarkIds,
      ${list(member?.hasMutes && sql`SELECT otherUserId AS id FROM avoidances WHERE userId = ${member.id} AND kind = 'mute'`)} AS mutedIds,
      ${list(blocker && blockedTagsOf(blocker))} AS blockedTagIds, ${blocked(sql`workId`)} AS blockedWorkIds, ${blocked(sql`language`)} AS blockedLanguages,
      ${list(member && readings && sql`SELECT r.workId AS id FROM readings r WHERE r.userId = ${member.id} AND ${readings} ORDER BY r.visitedAt DESC LIMIT ${MAX_READINGS}`)} AS readingIds
  `.row<Record<keyof Sieve, string | null>>(reader))!;

  const ids = (name: keyof Sieve): number[] => row[name]?.split(',').map(Number) ?? [];
  return {
    concealedIds: ids('concealedIds'),
    changedSeriesIds: ids('changedSeriesIds'),
    concealedBookmarkIds: ids('concealedBookmarkIds'),
    mutedIds: ids('mutedIds'),
    blockedTagIds: ids('blockedTagIds'),
    blockedWorkIds: ids('blockedWorkIds'),
    blockedLanguages: row.blockedLanguages?.split(',') ?? [],
    readingIds: ids('readingIds'),
  };
}

/** The same as `wantedBy`, turned about, for documents with a work's fields. `idField` holds the work's id. */
export function unwantedBy(viewer: Viewer, sieve: Sieve, idField: string): Query[] {
  const lists = {
    userIds: sieve.mutedIds,
    filterIds: sieve.blockedTagIds,
    language: sieve.blockedLanguages,
    [idField]: sieve.blockedWorkIds,
  };
  const should = Object.entries(lists).flatMap(([field, values]) =>
    values.length > 0 ? { terms: { [field]: values } } : [],
  );
  return should.length > 0
    ? [{ bool: { should, minimum_should_match: 1, must_not: { term: { userIds: asMember(viewer)!.id } } } }]
    : [];
}
