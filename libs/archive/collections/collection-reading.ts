import { Injectable } from '@nestjs/common';
import type { Viewer } from '#archive/users';
import { type Author, IS_COLLECTED, PAGE_SIZE } from '#archive/works';
import { Database, ifGiven, jsonList, type Paged, pageOfRows, Sql, sql, TOTAL } from '#platform/database';
import { enforce, NotFound } from '#platform/rules';
import type { CleanHtml } from '#text';
import { type ChallengeKind, type Collection, collectionsFor } from './collection.js';
import { canOversee } from './collection.policy.js';

/** What a blurb in a list of collections needs. */
export type CollectionCard = Collection &
  Record<'tags' | 'maintainers', string | null> & { isOpen: boolean; closesAt: Date | null };

export type CollectionProfile = Record<'intro' | 'faq' | 'rules', CleanHtml>;

/** With the collections table as `co`. */
export const COLLECTION_TAGS = sql`(SELECT ${jsonList(sql`'id', t.id, 'type', t.type, 'name', t.name`, sql`ct.position`)}
  FROM collection_taggings ct JOIN tags t ON t.id = ct.tagId WHERE ct.collectionId = co.id AND t.type <> 'banned')`;

const CARD = sql`${COLLECTION_TAGS} AS tags, ch.isOpen,
  (SELECT moment FROM challenge_dates WHERE collectionId = co.id AND step = 'close') AS closesAt,
  (SELECT ${jsonList(sql`'pseud', p.name, 'username', u.username`, sql`cp.role DESC, p.name`)}
    FROM collection_participants cp JOIN pseuds p ON p.id = cp.pseudId JOIN users u ON u.id = cp.userId
    WHERE cp.collectionId = co.id AND cp.role IN ('owner', 'moderator')) AS maintainers`;

function maintainedBy({ userId, pseudId }: Author): Sql {
  return sql`co.id IN (SELECT collectionId FROM collection_participants
    WHERE userId = ${userId} AND role IN ('owner', 'moderator') AND ${ifGiven(pseudId, sql`pseudId = ${pseudId ?? 0}`)})`;
}

/** A column. */
export function collectionCountOf(author: Author): Sql {
  return sql`(SELECT COUNT(*) FROM collections co WHERE co.name IS NOT NULL AND ${maintainedBy(author)})`;
}

/** The lists of collections that never need the search server. */
@Injectable()
export class CollectionReading {
  constructor(private readonly db: Database) {}

  async open(viewer: Viewer, name: string): Promise<CollectionCard> {
    const collection = await collectionsFor(viewer, sql`co.name = ${name}`, CARD).row<CollectionCard>(this.db.read);
    if (!collection) throw new NotFound();
    return collection;
  }

  /** For the pages of those who run it. */
  async openToOversee(viewer: Viewer, name: string): Promise<CollectionCard> {
    const collection = await this.open(viewer, name);
    enforce(canOversee(viewer, collection));
    return collection;
  }

  async profileOf({ id }: Collection): Promise<CollectionProfile> {
    return (await sql`SELECT intro, faq, rules FROM collection_profiles WHERE collectionId = ${id}`.row<CollectionProfile>(
      this.db.read,
    ))!;
  }

  async iconOf(id: number, key: string): Promise<Buffer> {
    const icon = await sql`
      SELECT image FROM collection_icons i JOIN collections co ON co.id = i.collectionId WHERE co.id = ${id} AND co.iconKey = ${key} AND co.name IS NOT NULL
    `.row<{ image: Buffer }>(this.db.read);
    if (!icon) throw new NotFound();
    return icon.image;
  }

  /** In the order given. */
  among(viewer: Viewer, ids: number[]): Promise<CollectionCard[]> {
    return collectionsFor(viewer, sql`co.id IN (${ids}) ORDER BY FIELD(co.id, ${ids})`, CARD).rows(this.db.read);
  }

  maintainedBy(viewer: Viewer, author: Author, page: number): Promise<Paged<CollectionCard>> {
    return this.byTitle(viewer, maintainedBy(author), page);
  }

  under(viewer: Viewer, parent: Collection, page: number): Promise<Paged<CollectionCard>> {
    return this.byTitle(viewer, sql`co.parentId = ${parent.id}`, page);
  }

  /** The caller has checked that the viewer may open the work's side pages. */
  holding(viewer: Viewer, workId: number, page: number): Promise<Paged<CollectionCard>> {
    return this.byTitle(
      viewer,
      sql`co.id IN (SELECT collectionId FROM collection_items ci WHERE ci.workId = ${workId} AND ${IS_COLLECTED})`,
      page,
    );
  }

  /** Those that close soonest come first. */
  takingSignUps(viewer: Viewer, kind: ChallengeKind, page: number): Promise<Paged<CollectionCard>> {
    const open = sql`co.id IN (SELECT collectionId FROM challenges WHERE kind = ${kind} AND isOpen)`;
    const closing = sql`(SELECT moment FROM challenge_dates WHERE collectionId = co.id AND step = 'close')`;
    return this.pageOf(viewer, sql`${open} AND ${closing} > NOW()`, sql`${closing}, co.id`, page);
  }

  private byTitle(viewer: Viewer, condition: Sql, page: number): Promise<Paged<CollectionCard>> {
    return this.pageOf(viewer, condition, sql`co.title, co.id`, page);
  }

  private async pageOf(viewer: Viewer, condition: Sql, order: Sql, page: number): Promise<Paged<CollectionCard>> {
    const found = await pageOfRows(page, PAGE_SIZE, (limit) =>
      sql`SELECT co.id, ${TOTAL} FROM collections co WHERE co.name IS NOT NULL AND ${condition} ORDER BY ${order} ${limit}`.rows<{
        id: number;
        total: number;
      }>(this.db.read),
    );
    return {
      ...found,
      items: await this.among(
        viewer,
        found.items.map(({ id }) => id),
      ),
    };
  }
}
