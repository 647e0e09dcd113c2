import { Injectable } from '@nestjs/common';
import {
  type FoundTag,
  IS_KNOWN_TO_WRANGLERS,
  IS_PRIVATE,
  type TagRef,
  type TagState,
  type TagType,
} from '#archive/tags';
import { asMember, type Member } from '#archive/users';
import { LISTED_FOR_MEMBERS } from '#archive/works';
import { Database, type Sql, sql } from '#platform/database';
import type { Wrangler } from './wrangler.js';

export const BIN_PAGE_SIZE = 25;
export const MAX_BIN_COUNTED = 5000;
const FANDOMS_SUGGESTED = 3;

export interface BinRow extends FoundTag {
  parents: string | null;
  /** The canonical fandoms that it is most used with, and does not belong to yet. */
  usedWith: (TagRef & { works: number })[];
}

export interface Bin {
  rows: BinRow[];
  /** Counted up to MAX_BIN_COUNTED. */
  total: number;
  page: number;
  lastPage: number;
}

const OLDEST_FIRST = sql`ORDER BY q.createdAt, q.tagId`;
const STATES: Record<TagState, Sql> = {
  canonical: sql`t.canonical`,
  synonymous: sql`t.synonymOfId IS NOT NULL`,
  unwrangleable: sql`t.unwrangleable`,
  unfilterable: sql`NOT t.canonical AND t.synonymOfId IS NULL AND NOT t.unwrangleable`,
};

/** The lists that wranglers work through. */
@Injectable()
export class Bins {
  constructor(private readonly db: Database) {}

  /** The tags that wait for a decision: those used in the wrangler's fandoms, or all if they have none or ask for all. */
  async queueOf(
    wrangler: Wrangler,
    view: 'mine' | 'all' | 'snoozed',
    page: number,
  ): Promise<Bin & { isNarrowed: boolean }> {
    const userId = asMember(wrangler)?.id ?? 0;
    const fandomIds =
      view === 'mine'
        ? await sql`SELECT tagId AS id FROM wrangling_assignments WHERE userId = ${userId}`.ids(this.db.read)
        : [];
    const isNarrowed = fandomIds.length > 0;
    const isSnoozed = sql`EXISTS (SELECT 1 FROM wrangling_snoozes WHERE userId = ${userId} AND tagId = q.tagId AND wakesAt > NOW())`;
    const among = isNarrowed
      ? sql`(${seenWith(fandomIds)} UNION SELECT id FROM tags WHERE id IN (${fandomIds})) seen JOIN tag_queue q ON q.tagId = seen.tagId`
      : sql`tag_queue q`;
    const ids = sql`SELECT q.tagId AS id FROM ${among} WHERE q.undecided = TRUE AND ${view === 'snoozed' ? isSnoozed : sql`NOT ${isSnoozed}`} ${OLDEST_FIRST}`;
    return { ...(await this.pageOf(ids, page, 'used')), isNarrowed };
  }

  /** The tags of one type that have no parent. */
  mass(type: TagType, page: number): Promise<Bin> {
    if (type === 'unsorted')
      return this.pageOf(
        sql`SELECT id FROM tags t WHERE type = 'unsorted' AND NOT ${IS_PRIVATE} ORDER BY createdAt, id`,
        page,
        'any',
      );
    return this.pageOf(
      sql`SELECT q.tagId AS id FROM tag_queue q WHERE q.unwrangled = TRUE AND q.type = ${type} ${OLDEST_FIRST}`,
      page,
      'used',
    );
  }

  /** A fandom's children in one state, or the tags that have no fandom and are used with this one. */
  ofFandom(
    fandom: { id: number },
    type: TagType | undefined,
    state: TagState | 'unwrangled',
    page: number,
  ): Promise<Bin> {
    const ofType = type ? sql`t.type = ${type}` : sql`TRUE`;
    if (state === 'unwrangled') {
      const ids = sql`
        SELECT q.tagId AS id FROM (${seenWith([fandom.id])}) seen JOIN tag_queue q ON q.tagId = seen.tagId JOIN tags t ON t.id = q.tagId
        WHERE q.lacksFandom AND ${ofType} ${OLDEST_FIRST}`;
      return this.pageOf(ids, page, 'used');
    }
    const ids = sql`
      SELECT t.id FROM tag_parents p JOIN tags t ON t.id = p.tagId
      WHERE p.parentId = ${fandom.id} AND ${ofType} AND ${STATES[state]} ORDER BY t.sortName, t.id`;
    return this.pageOf(ids, page, 'any');
  }

  /** For showing a refused action again. */
  chosen(tagIds: number[]): Promise<BinRow[]> {
    return this.rowsOf(tagIds, IS_KNOWN_TO_WRANGLERS);
  }

  /** No days wakes them. */
  async snooze(member: Member, tagIds: number[], days: number): Promise<void> {
    await this.db.transaction((tx) =>
      sql`
        REPLACE INTO wrangling_snoozes (userId, tagId, wakesAt)
        SELECT ${member.id}, id, NOW() + INTERVAL ${days} DAY FROM tags WHERE id IN (${tagIds})`.run(tx),
    );
  }

  private async pageOf(ordered: Sql, wanted: number, tags: 'used' | 'any'): Promise<Bin> {
    const ids = await sql`${ordered} LIMIT ${MAX_BIN_COUNTED}`.ids(this.db.read);
    const lastPage = Math.max(1, Math.ceil(ids.length / BIN_PAGE_SIZE));
    const page = Math.min(wanted, lastPage);
    // The queue follows a work's concealment by a moment, and the page must not.
    const isUsed = sql`(SELECT 1 FROM taggings tg JOIN works w ON w.id = tg.workId WHERE tg.tagId = t.id AND ${LISTED_FOR_MEMBERS} LIMIT 1)`;
    const rows = await this.rowsOf(
      ids.slice((page - 1) * BIN_PAGE_SIZE, page * BIN_PAGE_SIZE),
      tags === 'used' ? isUsed : IS_KNOWN_TO_WRANGLERS,
    );
    return { rows, total: ids.length, page, lastPage };
  }

  private async rowsOf(ids: number[], condition: Sql): Promise<BinRow[]> {
    const tags = await sql`
      SELECT t.*, (SELECT name FROM tags WHERE id = t.synonymOfId) AS canonicalName, COALESCE(n.uses, 0) AS uses,
        (SELECT GROUP_CONCAT(o.name ORDER BY o.name SEPARATOR ', ' LIMIT 10) FROM tag_parents p JOIN tags o ON o.id = p.parentId WHERE p.tagId = t.id) AS parents
      FROM tags t LEFT JOIN tag_counts n ON n.tagId = t.id WHERE t.id IN (${ids}) AND ${condition}`.rows<BinRow>(
      this.db.read,
    );
    const fandoms = await sql`
      SELECT * FROM (
        SELECT s.tagId, f.id, f.type, f.name, CAST(SUM(s.works) AS SIGNED) AS works,
          ROW_NUMBER() OVER (PARTITION BY s.tagId ORDER BY SUM(s.works) DESC, f.id) AS place
        FROM tag_sightings s JOIN tags typed ON typed.id = s.fandomId JOIN tags f ON f.id = COALESCE(typed.synonymOfId, typed.id)
        WHERE s.tagId IN (${ids}) AND f.canonical AND f.type = 'fandom'
          AND NOT EXISTS (SELECT 1 FROM tag_parents WHERE tagId = s.tagId AND parentId = f.id)
        GROUP BY s.tagId, f.id) ranked
      WHERE place <= ${FANDOMS_SUGGESTED} ORDER BY place`.rows<BinRow['usedWith'][number] & { tagId: number }>(
      this.db.read,
    );
    return ids.flatMap((id) =>
      tags
        .filter((tag) => tag.id === id)
        .map((tag) => ({ ...tag, usedWith: fandoms.filter(({ tagId }) => tagId === id) })),
    );
  }
}

/** The tags on works that have one of these fandoms, or a synonym of one. */
function seenWith(fandomIds: number[]): Sql {
  return sql`
    SELECT DISTINCT s.tagId FROM tags f JOIN tag_sightings s ON s.fandomId = f.id
    WHERE f.id IN (${fandomIds}) OR f.synonymOfId IN (${fandomIds})`;
}
