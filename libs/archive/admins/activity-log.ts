import { Injectable } from '@nestjs/common';
import { Database, type Transaction, sql } from '#platform/database';
import type { Admin } from './permissions.js';

const PAGE_SIZE = 50;

export interface Activity {
  id: number;
  /** Null for whoever runs the `keepsake` command. */
  admin: string | null;
  action: string;
  target: string;
  summary: string;
  createdAt: Date;
}

/** What admins have done. Nothing changes or removes an entry. */
@Injectable()
export class ActivityLog {
  constructor(private readonly db: Database) {}

  async record(
    tx: Transaction,
    admin: Admin | null,
    { action, target, summary }: Pick<Activity, 'action' | 'target' | 'summary'>,
  ): Promise<void> {
    const row = [admin?.adminId ?? null, action, target, summary];
    await sql`INSERT INTO admin_activities (adminId, action, target, summary) VALUES (${row})`.run(tx);
  }

  /** Newest first. `nextBefore` asks for the page after. */
  async page(beforeId: number): Promise<{ activities: Activity[]; nextBefore: number | null }> {
    const rows = await sql`
      SELECT l.id, a.name AS admin, l.action, l.target, l.summary, l.createdAt
      FROM admin_activities l LEFT JOIN admins a ON a.id = l.adminId
      WHERE l.id < ${beforeId} ORDER BY l.id DESC LIMIT ${PAGE_SIZE + 1}`.rows<Activity>(this.db.read);
    return {
      activities: rows.slice(0, PAGE_SIZE),
      nextBefore: rows.length > PAGE_SIZE ? rows[PAGE_SIZE - 1]!.id : null,
    };
  }
}
