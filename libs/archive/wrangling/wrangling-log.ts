import { Injectable } from '@nestjs/common';
import type { Tag } from '#archive/tags';
import { type Member, asAdmin, asMember } from '#archive/users';
import { Database, type Reader, type Sql, type Transaction, sql } from '#platform/database';
import { t } from '#platform/i18n';
import { NotFound } from '#platform/rules';
import type { Step, TagEdit } from './tag-edit.js';
import { refusal } from './tag-guard.js';
import { type Wrangler, nameOf } from './wrangler.js';

const PAGE_SIZE = 50;
const TAGS_IN_A_REPORT = 1000;
const MAX_LINES = 60;

export interface LoggedChange {
  id: number;
  wrangler: string;
  lines: string[];
  works: number;
  undoneBy: string | null;
  createdAt: Date;
}

export interface ReportedTag extends Tag {
  touchedAt: Date;
  canonicalName: string | null;
  parents: string | null;
}

@Injectable()
export class WranglingLog {
  constructor(private readonly db: Database) {}

  async record(
    wrangler: Wrangler,
    { tx, lines, steps, subjects, forAdmins, isUndo }: TagEdit,
    works: number,
  ): Promise<void> {
    const more = lines.length - MAX_LINES;
    const summary = [...lines.slice(0, MAX_LINES), ...(more > 0 ? [t('And {more} more.', { more })] : [])].join('\n');
    const by = [asMember(wrangler)?.id ?? null, asAdmin(wrangler)?.adminId ?? null, nameOf(wrangler)];
    const [changeId] = await sql`
      INSERT INTO wrangling_changes (userId, adminId, wrangler, summary, steps, works, forAdmins, isUndo)
      VALUES (${[...by, summary, JSON.stringify(steps), works, forAdmins, isUndo]}) RETURNING id`.ids(tx);
    await sql`INSERT INTO wrangled_tags (tagId, changeId) VALUES ${[...subjects].map((id) => [id, changeId!])}`.run(tx);
  }

  async takeForUndo(
    tx: Transaction,
    changeId: number,
    wrangler: Wrangler,
  ): Promise<{ steps: Step[]; lines: string[]; subjects: number[]; forAdmins: boolean }> {
    const change = await sql`
      SELECT steps, summary, forAdmins, undoneBy FROM wrangling_changes WHERE id = ${changeId} FOR UPDATE
    `.row<{ steps: string; summary: string; forAdmins: boolean; undoneBy: string | null }>(tx);
    if (!change) throw new NotFound();
    if (change.undoneBy) throw refusal(t('{name} has undone that already.', { name: change.undoneBy }));
    await sql`UPDATE wrangling_changes SET undoneBy = ${nameOf(wrangler)} WHERE id = ${changeId}`.run(tx);
    return {
      steps: JSON.parse(change.steps) as Step[],
      lines: change.summary.split('\n'),
      subjects: await sql`SELECT tagId AS id FROM wrangled_tags WHERE changeId = ${changeId}`.ids(tx),
      forAdmins: change.forAdmins,
    };
  }

  /** Newest first. `nextBefore` asks for the page after. */
  async page(
    beforeId: number,
    { tagId, by }: { tagId?: number; by?: Wrangler },
  ): Promise<{ changes: LoggedChange[]; nextBefore: number | null }> {
    const ofTag = tagId ? sql`c.id IN (SELECT changeId FROM wrangled_tags WHERE tagId = ${tagId})` : sql`TRUE`;
    const changes = await this.newest(
      sql`c.id < ${beforeId} AND ${ofTag} AND ${by ? madeBy(by) : sql`TRUE`}`,
      PAGE_SIZE + 1,
    );
    return {
      changes: changes.slice(0, PAGE_SIZE),
      nextBefore: changes.length > PAGE_SIZE ? changes[PAGE_SIZE - 1]!.id : null,
    };
  }

  /** Their latest change that still stands, so that undoing again goes further back. */
  async justMadeBy(wrangler: Wrangler): Promise<LoggedChange | undefined> {
    const [latest] = await this.newest(sql`${madeBy(wrangler)} AND c.undoneBy IS NULL AND NOT c.isUndo`, 1);
    return latest && latest.createdAt.getTime() > Date.now() - 3_600_000 ? latest : undefined;
  }

  /** The last tags that a member has wrangled, as they are now. */
  reportOn(member: Member): Promise<ReportedTag[]> {
    return sql`
      SELECT t.*, touched.touchedAt, (SELECT name FROM tags WHERE id = t.synonymOfId) AS canonicalName,
        (SELECT GROUP_CONCAT(o.name ORDER BY o.name SEPARATOR ', ') FROM tag_parents p JOIN tags o ON o.id = p.parentId WHERE p.tagId = t.id) AS parents
      FROM (
        SELECT w.tagId, MAX(c.id) AS lastId, MAX(c.createdAt) AS touchedAt FROM wrangling_changes c JOIN wrangled_tags w ON w.changeId = c.id
        WHERE c.userId = ${member.id} GROUP BY w.tagId ORDER BY lastId DESC LIMIT ${TAGS_IN_A_REPORT}) touched
      JOIN tags t ON t.id = touched.tagId ORDER BY touched.lastId DESC, t.id`.rows(this.db.read);
  }

  async wasRename(changeId: number): Promise<boolean> {
    return Boolean(
      await sql`SELECT 1 FROM wrangling_changes WHERE id = ${changeId} AND JSON_CONTAINS_PATH(steps, 'one', '$[*].to.name')`.row(
        this.db.read,
      ),
    );
  }

  editsOf(tag: Tag): Promise<number> {
    return editsOf(this.db.read, tag);
  }

  private async newest(condition: Sql, limit: number): Promise<LoggedChange[]> {
    const rows = await sql`
      SELECT c.id, c.wrangler, c.summary, c.works, c.undoneBy, c.createdAt FROM wrangling_changes c
      WHERE ${condition} ORDER BY c.id DESC LIMIT ${limit}`.rows<Omit<LoggedChange, 'lines'> & { summary: string }>(
      this.db.read,
    );
    return rows.map(({ summary, ...change }) => ({ ...change, lines: summary.split('\n') }));
  }
}

/** It changes when a tag is wrangled or becomes canonical by use, so that a form opened before that can be refused. */
export async function editsOf(reader: Reader, { id, canonical }: Tag): Promise<number> {
  const logged = await sql`SELECT COUNT(*) AS edits FROM wrangled_tags WHERE tagId = ${id}`.row<{ edits: number }>(
    reader,
  );
  return Number(logged?.edits) * 2 + Number(canonical);
}

function madeBy(wrangler: Wrangler): Sql {
  return 'adminId' in wrangler ? sql`c.adminId = ${wrangler.adminId}` : sql`c.userId = ${wrangler.id}`;
}
