import { createHash } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { type Member, type Viewer, hasRole } from '#archive/users';
import { accessFor } from '#archive/works';
import { Database, type Reader, type Transaction, sql } from '#platform/database';

/** Where imported works came from. An archivist's sources are public. Anyone else's are known to their account alone. */
@Injectable()
export class ImportSources {
  constructor(private readonly db: Database) {}

  async record(tx: Transaction, member: Member, workId: number, url: string): Promise<void> {
    const row = [workId, member.id, url.slice(0, 2000), hashOf(url), await hasRole(tx, member.id, 'archivist')];
    await sql`INSERT INTO import_sources (workId, userId, url, urlHash, isPublic) VALUES (${row})`.run(tx);
  }

  async isRepeat(reader: Reader, member: Member, url: string, { isFetched }: { isFetched: boolean }): Promise<boolean> {
    const seesPublic = isFetched && (await hasRole(reader, member.id, 'archivist'));
    const earlier = await sql`
      SELECT 1 FROM import_sources s JOIN works w ON w.id = s.workId
      WHERE s.urlHash = ${hashOf(url)} AND NOT w.deleted AND (s.userId = ${member.id} OR (s.isPublic AND ${seesPublic}))`.row(
      reader,
    );
    return Boolean(earlier);
  }

  /** Its author has taken charge of the work. That outlasts the work, so that an archivist cannot bring back what they delete. */
  async settle(tx: Transaction, workId: number): Promise<void> {
    await sql`INSERT IGNORE INTO settled_sources SELECT urlHash FROM import_sources WHERE workId = ${workId} AND isPublic`.run(
      tx,
    );
  }

  async isSettled(url: string): Promise<boolean> {
    return Boolean(await sql`SELECT 1 FROM settled_sources WHERE urlHash = ${hashOf(url)}`.row(this.db.read));
  }

  /** The work that an archivist imported from this address. */
  async workFrom(viewer: Viewer, url: string): Promise<number | undefined> {
    const [id] = await sql`
      SELECT w.id FROM import_sources s JOIN works w ON w.id = s.workId
      WHERE s.urlHash = ${hashOf(url)} AND s.isPublic AND ${accessFor(viewer)} IN ('open', 'members only') ORDER BY w.id LIMIT 1`.ids(
      this.db.read,
    );
    return id;
  }
}

/** The spellings of one address give one hash. */
function hashOf(url: string): Buffer {
  const plain = url
    .trim()
    .replace(/#.*/, '')
    .replace(/^(?:https?:\/\/)?(?:www\.)?([^/]*)/i, (_, host: string) => host.toLowerCase());
  return createHash('sha256').update(plain.replace(/\/$/, '')).digest();
}
