import { Injectable } from '@nestjs/common';
import type { TagRef } from '#archive/tags';
import type { Viewer } from '#archive/users';
import { Database, sql } from '#platform/database';
import type { Credits } from './byline.js';
import {
  type Access,
  LISTED_FOR_MEMBERS,
  accessFor,
  enforceAccess,
  enforceSidePageAccess,
  isCreator,
  seesAsCreator,
} from './visibility.js';
import type { Work } from './work.entity.js';

/** A work with its tags and credits, read in one statement so that they all belong to the same version. */
export interface WorkFacts extends Pick<Work, keyof Work> {
  tags: TagRef[];
  credits: Credits;
  creatorsVersion: number;
  hits: number;
}

/** A work that one viewer has been let into. */
export interface OpenWork extends WorkFacts {
  viewerIsCreator: boolean;
  viewerSeesAsCreator: boolean;
}

export const CREATORS_VERSION = sql`(
  SELECT CAST(SUM(p.version) AS SIGNED) FROM creatorships cr JOIN pseuds p ON p.id = cr.pseudId WHERE cr.workId = w.id)`;

export const HITS = sql`COALESCE((SELECT hits FROM work_counters WHERE workId = w.id), 0)`;

// CONCAT makes plain text of the JSON, which some versions of the driver would otherwise parse and others not.
const FACTS = sql`w.*, ${CREATORS_VERSION} AS creatorsVersion, ${HITS} AS hits,
  (SELECT CONCAT('[', GROUP_CONCAT(JSON_OBJECT('id', t.id, 'type', t.type, 'name', t.name) ORDER BY tg.position), ']')
   FROM taggings tg JOIN tags t ON t.id = tg.tagId WHERE tg.workId = w.id) AS tags,
  (SELECT CONCAT('[', GROUP_CONCAT(JSON_OBJECT('userId', u.id, 'pseudId', p.id, 'username', u.username, 'pseud', p.name)), ']')
   FROM creatorships cr JOIN pseuds p ON p.id = cr.pseudId JOIN users u ON u.id = cr.userId WHERE cr.workId = w.id) AS credits`;

type FactsRow = Omit<WorkFacts, 'tags'> & { tags: string | null };

@Injectable()
export class WorkReading {
  constructor(private readonly db: Database) {}

  /** The work, or the refusal that the visibility rule gives this viewer. */
  async open(viewer: Viewer, workId: number): Promise<OpenWork> {
    const row = await sql`
      SELECT ${FACTS}, ${accessFor(viewer)} AS access, ${isCreator(viewer)} AS isCreator, ${seesAsCreator(viewer)} AS seesAsCreator
      FROM works w WHERE w.id = ${workId}
    `.row<FactsRow & { access: Access; isCreator: number; seesAsCreator: number }>(this.db.read);
    enforceAccess(viewer, row?.access ?? 'missing');
    return {
      ...factsFrom(row!),
      viewerIsCreator: Boolean(row?.isCreator),
      viewerSeesAsCreator: Boolean(row?.seesAsCreator),
    };
  }

  /** For a page that belongs to the work but is not its text. */
  async openForSidePage(viewer: Viewer, workId: number): Promise<OpenWork> {
    const work = await this.open(viewer, workId);
    enforceSidePageAccess(work);
    return work;
  }

  /** Those of the works that the viewer may open. */
  async factsFor(viewer: Viewer, workIds: number[]): Promise<WorkFacts[]> {
    const query = sql`SELECT ${FACTS} FROM works w WHERE w.id IN (${workIds}) AND ${accessFor(viewer)} = 'open'`;
    return (await query.rows<FactsRow>(this.db.read)).map(factsFrom);
  }

  /** For the search index: each work's version, and its facts if any member may find it. */
  async searchable(workIds: number[]): Promise<{ id: number; version: number; facts: WorkFacts | null }[]> {
    const rows = await sql`
      SELECT ${FACTS}, ${LISTED_FOR_MEMBERS} AS listed FROM works w WHERE w.id IN (${workIds})
    `.rows<FactsRow & { listed: number }>(this.db.read);
    return rows.map((row) => ({ id: row.id, version: row.version, facts: row.listed ? factsFrom(row) : null }));
  }

  searchableIdsAfter(workId: number, limit: number): Promise<number[]> {
    return sql`
      SELECT w.id FROM works w FORCE INDEX (PRIMARY) WHERE w.id > ${workId} AND ${LISTED_FOR_MEMBERS} ORDER BY w.id LIMIT ${limit}
    `.ids(this.db.read);
  }
}

function factsFrom(row: FactsRow): WorkFacts {
  return { ...row, tags: JSON.parse(row.tags ?? '[]') as TagRef[] };
}
