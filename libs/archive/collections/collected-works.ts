import { Injectable } from '@nestjs/common';
import type { TagType } from '#archive/tags';
import type { Viewer } from '#archive/users';
import {
  canSeeDraftsOf,
  type Creator,
  type FilterCount,
  IS_COLLECTED,
  listedFor,
  listedOrMysteryFor,
  listedUnderCreatorFor,
  type ListedWork,
  type Listing,
  PAGE_SIZE,
  wantedBy,
  WorkListings,
} from '#archive/works';
import { FragmentCache } from '#platform/cache';
import { Site } from '#platform/config';
import { Database, ifGiven, type Paged, pageOfRows, Sql, sql, TOTAL } from '#platform/database';
import { type Collection, familyOf } from './collection.js';

/** Past this, a collection's fandoms, tags and people are those of its latest additions. */
const MAX_SURVEYED = 5000;
const MAX_LISTED_WITHOUT_SEARCH = 1000;
const PEOPLE_ON_A_PAGE = 100;

export interface CollectionPerson extends Pick<Creator, 'pseud' | 'username'> {
  works: number;
}

/** With the items table as `ci`. The items of one collection can be read in order, where a family's must all be sorted. */
export function isCollectedBy({ id, subcollections }: Collection): Sql {
  return sql`ci.collectionId ${subcollections > 0 ? sql`IN ${familyOf(id)}` : sql`= ${id}`} AND ${IS_COLLECTED}`;
}

function heldBy(collection: Collection): Sql {
  return sql`w.id IN (SELECT ci.workId FROM collection_items ci WHERE ${isCollectedBy(collection)})`;
}

function latestIn(collection: Collection, rule: Sql, limit = MAX_SURVEYED): Sql {
  return sql`SELECT DISTINCT w.id FROM (
      SELECT ci.workId FROM collection_items ci WHERE ${isCollectedBy(collection)} AND ci.workId IS NOT NULL
      ORDER BY ci.id DESC LIMIT ${limit}) latest STRAIGHT_JOIN works w ON w.id = latest.workId WHERE ${rule}`;
}

/** The lists of a collection's works that never need the search server. An unrevealed one stands in them as a mystery. */
@Injectable()
export class CollectedWorks {
  constructor(
    private readonly cache: FragmentCache,
    private readonly db: Database,
    private readonly listings: WorkListings,
    private readonly site: Site,
  ) {}

  /** Search is quicker for a large one, but knows nothing of unrevealed works. */
  needsSearch(collection: Collection): boolean {
    return collection.works > MAX_LISTED_WITHOUT_SEARCH && !collection.unrevealed;
  }

  async in(viewer: Viewer, collection: Collection, page: number): Promise<Listing> {
    return this.pageOf(viewer, sql`${heldBy(collection)} AND ${listedOrMysteryFor(viewer)}`, page);
  }

  /** For paging by id, the highest first. */
  before(
    viewer: Viewer,
    collection: Collection,
    { after = Number.MAX_SAFE_INTEGER, limit }: { after?: number; limit: number },
  ): Promise<Pick<ListedWork, 'id' | 'concealments'>[]> {
    return sql`
      SELECT w.id, w.concealments FROM collection_items ci FORCE INDEX (collectionId) STRAIGHT_JOIN works w ON w.id = ci.workId
      WHERE ${isCollectedBy(collection)} AND ci.workId < ${after} AND ${listedFor(viewer)} AND ${wantedBy(viewer)}
      GROUP BY ci.workId ORDER BY ci.workId DESC LIMIT ${limit}`.rows(this.db.read);
  }

  /** A few for its home page. */
  sampleOf(viewer: Viewer, collection: Collection, limit: number): Promise<ListedWork[]> {
    const from = sql`(${latestIn(collection, listedOrMysteryFor(viewer), MAX_LISTED_WITHOUT_SEARCH)}) chosen STRAIGHT_JOIN works w ON w.id = chosen.id`;
    return this.listings.inOrder(viewer, sql`TRUE`, sql`LIMIT ${limit}`, {
      from,
      ...(collection.showsRandom && { order: sql`RAND()` }),
    });
  }

  filtersOf(viewer: Viewer, collection: Collection, types: readonly TagType[], limit: number): Promise<FilterCount[]> {
    const count = (): Promise<FilterCount[]> =>
      this.listings.filtersAmong(latestIn(collection, listedFor(viewer)), types, limit);
    const { facetsCachedFrom, facetsFreshFor } = this.site.settings.search;
    if (collection.works < facetsCachedFrom) return count();
    const key = `filters in ${JSON.stringify([collection.id, viewer === null, types, limit])}`;
    return this.cache.remember(key, Math.ceil(facetsFreshFor / 1000), count);
  }

  /** Its members, and the creators of those of its works that name them. */
  peopleOf(viewer: Viewer, collection: Collection, page: number): Promise<Paged<CollectionPerson>> {
    return pageOfRows(page, PEOPLE_ON_A_PAGE, (limit) =>
      sql`
        SELECT p.name AS pseud, u.username, CAST(SUM(works) AS SIGNED) AS works, ${TOTAL} FROM (
          SELECT cr.pseudId, 1 AS works FROM (${latestIn(collection, listedUnderCreatorFor(viewer))}) named STRAIGHT_JOIN creatorships cr ON cr.workId = named.id
          UNION ALL SELECT pseudId, 0 FROM collection_participants WHERE collectionId = ${collection.id} AND role IN ('member', 'moderator', 'owner')
        ) people STRAIGHT_JOIN pseuds p ON p.id = people.pseudId STRAIGHT_JOIN users u ON u.id = p.userId
        GROUP BY p.id ORDER BY p.name, p.id ${limit}`.rows<CollectionPerson & { total: number }>(this.db.read),
    );
  }

  /** A member's works that are in collections. Only they and admins find the anonymous and unrevealed ones here. */
  by(viewer: Viewer, userId: number, collectionIds: number[], page: number): Promise<Listing> {
    const isHeld = sql`EXISTS (SELECT 1 FROM collection_items ci WHERE ci.workId = w.id AND ${shownUnder(viewer, userId)}
      AND ${ifGiven(collectionIds.length, sql`ci.collectionId IN (${collectionIds})`)})`;
    return this.pageOf(
      viewer,
      sql`w.id IN (SELECT workId FROM creatorships WHERE userId = ${userId}) AND ${isHeld}`,
      page,
    );
  }

  /** The collections that hold most of those. */
  collectionsBehind(
    viewer: Viewer,
    userId: number,
    limit: number,
  ): Promise<{ id: number; title: string; works: number }[]> {
    return sql`
      SELECT co.id, co.title, COUNT(DISTINCT w.id) AS works FROM creatorships cr STRAIGHT_JOIN works w ON w.id = cr.workId
      STRAIGHT_JOIN collection_items ci ON ci.workId = w.id STRAIGHT_JOIN collections co ON co.id = ci.collectionId
      WHERE cr.userId = ${userId} AND co.name IS NOT NULL AND ${shownUnder(viewer, userId)} GROUP BY co.id ORDER BY works DESC, co.title LIMIT ${limit}`.rows(
      this.db.read,
    );
  }

  private async pageOf(viewer: Viewer, condition: Sql, wanted: number): Promise<Listing> {
    const { items, ...found } = await pageOfRows(wanted, PAGE_SIZE, (limit) =>
      this.listings.inOrder(viewer, condition, limit, { total: TOTAL }),
    );
    return { ...found, works: items };
  }
}

/** A creator's own list has what awaits review too, since a work that this conceals is in no other. */
function shownUnder(viewer: Viewer, userId: number): Sql {
  return canSeeDraftsOf(viewer, userId)
    ? sql`ci.creatorStatus = 'approved' AND ${listedOrMysteryFor(viewer)}`
    : sql`${IS_COLLECTED} AND ${listedUnderCreatorFor(viewer)}`;
}
