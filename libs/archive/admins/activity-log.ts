import { Injectable } from '@nestjs/common';
import { Database, type Sql, type Transaction, ifGiven, literally, sql } from '#platform/database';
import type { ActivityKind } from './activity-kinds.js';
import { type Admin, may } from './permissions.js';

const PAGE_SIZE = 50;
/** What a TEXT column holds, at four bytes a character. */
const MAX_SUMMARY_LENGTH = 16_000;

export interface Activity {
  id: number;
  /** Null for whoever runs the `keepsake` command, and for what the site does by itself. */
  admin: string | null;
  action: ActivityKind;
  /** Such as `work 12`, or a name. */
  target: string;
  summary: string;
  caseId: number | null;
  createdAt: Date;
}

/** What admins have done. No admin can change or remove an entry. */
@Injectable()
export class ActivityLog {
  constructor(private readonly db: Database) {}

  async record(
    tx: Transaction,
    admin: Admin | null,
    { action, target, summary = '' }: Pick<Activity, 'action' | 'target'> & { summary?: string },
  ): Promise<void> {
    await sql`
      INSERT INTO admin_activities (adminId, caseId, action, target, summary)
      VALUES (${[admin?.adminId ?? null, admin?.caseId ?? null, action]}, LEFT(${target}, 255), LEFT(${summary}, ${MAX_SUMMARY_LENGTH}))`.run(
      tx,
    );
  }

  /** Newest first. `nextBefore` asks for the page after. */
  async page(
    reader: Admin,
    beforeId: number,
    { admin = '', action = '', target = '' } = {},
  ): Promise<{ activities: Activity[]; nextBefore: number | null }> {
    // `work 1` must not find `work 12`.
    const pattern = /^\D+ \d+$/.test(target) ? literally(target) : `${literally(target)}%`;
    const rows = await this.where(
      reader,
      sql`l.id < ${beforeId} AND ${ifGiven(admin, sql`l.adminId = (SELECT id FROM admins WHERE name = ${admin})`)}
        AND ${ifGiven(action, sql`l.action = CONVERT(${action} USING ascii)`)} AND ${ifGiven(target, sql`l.target LIKE ${pattern}`)}`,
    );
    return {
      activities: rows.slice(0, PAGE_SIZE),
      nextBefore: rows.length > PAGE_SIZE ? rows[PAGE_SIZE - 1]!.id : null,
    };
  }

  /** The newest that were done for a case, or to its subject. Whoever may not read the log learns only what was done for the case. */
  async ofCase(reader: Admin, caseId: number | null, subject: string | null): Promise<Activity[]> {
    if (may(reader, 'read the activity log'))
      return this.where(reader, sql`(l.caseId = ${caseId} OR l.target = ${subject})`);
    return (await this.where(reader, sql`l.caseId = ${caseId}`)).map((activity) => ({ ...activity, summary: '' }));
  }

  async actions(): Promise<string[]> {
    const rows = await sql`SELECT DISTINCT action FROM admin_activities ORDER BY action`.rows<Activity>(this.db.read);
    return rows.map(({ action }) => action);
  }

  /** A summary can quote what was later put under seal. */
  private where(reader: Admin, condition: Sql): Promise<Activity[]> {
    const isSealed = sql`EXISTS (SELECT 1 FROM seals WHERE subject = CONVERT(l.target USING ascii) COLLATE ascii_bin
      AND (purgedAt IS NOT NULL OR ${!may(reader, 'open sealed copies')}))`;
    return sql`
      SELECT l.id, a.name AS admin, l.action, l.target, IF(${isSealed}, '', l.summary) AS summary, l.caseId, l.createdAt
      FROM admin_activities l LEFT JOIN admins a ON a.id = l.adminId
      WHERE ${condition} ORDER BY l.id DESC LIMIT ${PAGE_SIZE + 1}`.rows(this.db.read);
  }
}
