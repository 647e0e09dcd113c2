import { Injectable } from '@nestjs/common';
import type { Admin } from '#archive/admins';
import { type ItemRef, Items, subjectOf } from '#archive/moderation';
import { Database, Sql, type Stretch, literally, sql, stretchOfRows } from '#platform/database';
import { NotFound, enforce } from '#platform/rules';
import { type Case, type CaseEntry, QUEUES, type Queue, canHandle } from './case.js';

const PAGE_SIZE = 50;
const ENTRIES_ON_A_PAGE = 100;

export const CASE_VIEWS = ['open', 'mine', 'unassigned', 'spam', 'closed'] as const;
export type CaseView = (typeof CASE_VIEWS)[number];

const CASE = sql`c.*, (SELECT name FROM admins WHERE id = c.adminId) AS assignee,
  (SELECT COUNT(*) FROM case_entries WHERE caseId = c.id AND kind = 'report') AS reports,
  (SELECT kind <> 'answer' FROM case_entries WHERE caseId = c.id AND email IS NOT NULL ORDER BY createdAt DESC LIMIT 1) AS awaitsAnswer`;

@Injectable()
export class CaseReading {
  constructor(
    private readonly db: Database,
    private readonly items: Items,
  ) {}

  /** Open ones come with the longest waiting first. A search looks at every state. */
  async list(admin: Admin, view: CaseView, typed: string, page: number): Promise<Stretch<Case>> {
    const condition = typed ? await this.matching(typed) : shownIn(admin, view);
    const order = !typed && view !== 'closed' && view !== 'spam' ? sql`c.changedAt` : sql`c.changedAt DESC`;
    return stretchOfRows(page, PAGE_SIZE, (limit) =>
      sql`
        SELECT ${CASE} FROM (SELECT c.id FROM cases c WHERE ${inQueuesOf(admin)} AND ${condition} ORDER BY ${order} ${limit}) page
        JOIN cases c ON c.id = page.id ORDER BY ${order}`.rows(this.db.read),
    );
  }

  async find(admin: Admin, id: number): Promise<Case> {
    const found = await sql`SELECT ${CASE} FROM cases c WHERE c.id = ${id}`.row<Case>(this.db.read);
    if (!found) throw new NotFound();
    enforce(canHandle(admin, found));
    return found;
  }

  about(admin: Admin, item: ItemRef): Promise<Case | undefined> {
    return sql`SELECT ${CASE} FROM cases c WHERE c.subject = ${subjectOf(item)} AND ${inQueuesOf(admin)}`.row(
      this.db.read,
    );
  }

  /** Newest first. */
  entriesOf({ id }: Case, page: number): Promise<Stretch<CaseEntry>> {
    return stretchOfRows(page, ENTRIES_ON_A_PAGE, (limit) =>
      sql`
        SELECT e.*, a.name AS admin, u.username FROM case_entries e LEFT JOIN admins a ON a.id = e.adminId LEFT JOIN users u ON u.id = e.userId
        WHERE e.caseId = ${id} ORDER BY e.createdAt DESC ${limit}`.rows(this.db.read),
    );
  }

  async holdsCopy({ id }: Case, copyId: number): Promise<boolean> {
    return Boolean(
      await sql`SELECT 1 FROM case_entries WHERE caseId = ${id} AND copyId = ${copyId} LIMIT 1`.row(this.db.read),
    );
  }

  /** By number, by a sender's address, by the address of what was reported, by `by:` and a member's name, or by a part of the title. */
  private async matching(typed: string): Promise<Sql> {
    const [number, path] = [/^#?(\d{1,15})$/.exec(typed)?.[1], this.items.pathIn(typed)];
    if (number) return sql`c.id = ${Number(number)}`;
    const username = /^by: ?(\w+)$/i.exec(typed)?.[1];
    if (username) return sql`c.id IN (${await casesAboutWorkOf(username).ids(this.db.read)})`;
    if (/^\S+@/.test(typed))
      return sql`c.id IN (SELECT caseId FROM case_entries WHERE email LIKE ${`${literally(typed)}%`})`;
    const item = path && (await this.items.at(path));
    return item
      ? sql`c.subject = ${subjectOf(item)}`
      : path
        ? sql`c.path = ${path}`
        : sql`c.title LIKE ${`%${literally(typed)}%`}`;
  }
}

/** About a member, or anything of theirs that is still there. */
function casesAboutWorkOf(username: string): Sql {
  const theirs = (kind: string, id: Sql, table: Sql): Sql => sql`
    SELECT c.id FROM users u STRAIGHT_JOIN ${table} STRAIGHT_JOIN cases c ON c.subject = CONVERT(CONCAT(${kind}, ' ', ${id}) USING ascii) COLLATE ascii_bin
    WHERE u.username = ${username}`;
  return [
    theirs('user', sql`x.id`, sql`users x ON x.id = u.id`),
    theirs('work', sql`x.workId`, sql`creatorships x ON x.userId = u.id`),
    theirs('series', sql`x.seriesId`, sql`series_creatorships x ON x.userId = u.id`),
    theirs('comment', sql`x.id`, sql`comments x ON x.userId = u.id`),
    theirs('bookmark', sql`x.id`, sql`bookmarks x ON x.userId = u.id AND NOT x.isPrivate`),
  ].reduce((all, one) => sql`${all} UNION ${one}`);
}

/** A statement that selects the cases of one view. */
export function casesIn(admin: Admin, view: CaseView): Sql {
  return sql`SELECT 1 FROM cases c WHERE ${inQueuesOf(admin)} AND ${shownIn(admin, view)}`;
}

function shownIn({ adminId }: Admin, view: CaseView): Sql {
  if (view === 'mine' || view === 'unassigned')
    return sql`c.state = 'open' AND c.adminId <=> ${view === 'mine' ? adminId : null}`;
  return sql`c.state = ${view}`;
}

function inQueuesOf(admin: Admin): Sql {
  return sql`c.queue IN (${(Object.keys(QUEUES) as Queue[]).filter((queue) => canHandle(admin, { queue }).allowed)})`;
}
