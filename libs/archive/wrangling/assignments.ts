import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { ActivityLog, type Admin, canAdmin } from '#archive/admins';
import { UNCATEGORIZED, keyOf, tagList } from '#archive/tags';
import { type Member, noteInHistory } from '#archive/users';
import { Database, type Reader, deleteInBatches, sql } from '#platform/database';
import { t } from '#platform/i18n';
import { Invalid, enforce, validate } from '#platform/rules';
import type { Wrangler } from './wrangler.js';
import { Wrangling } from './wrangling.js';

const PAGE_SIZE = 50;
const MAX_FANDOMS_AT_ONCE = 100;
const MAX_WRANGLERS_LISTED = 2000;

export interface AssignedFandom {
  id: number;
  name: string;
  works: number;
  wranglers: string[];
}

const IS_WRANGLER = sql`EXISTS (SELECT 1 FROM user_roles WHERE userId = u.id AND role = 'tag_wrangler')`;

/** Who the wranglers are, and which fandoms each looks after. */
@Injectable()
export class Assignments {
  constructor(
    private readonly activities: ActivityLog,
    private readonly db: Database,
    private readonly wrangling: Wrangling,
  ) {}

  wranglers(): Promise<Member[]> {
    return sql`
      SELECT u.id, u.username FROM user_roles r JOIN users u ON u.id = r.userId WHERE r.role = 'tag_wrangler'
      ORDER BY u.username LIMIT ${MAX_WRANGLERS_LISTED}`.rows(this.db.read);
  }

  /** Canonical fandoms by name. Each filter may be blank. */
  async fandoms(
    filters: { prefix: string; medium: string; wrangler: string; unassigned: boolean },
    wantedPage: number,
  ): Promise<{ fandoms: AssignedFandom[]; total: number; page: number; lastPage: number }> {
    const { medium, wrangler, unassigned } = filters;
    const prefix = `${filters.prefix.trim().replace(/[\\%_]/g, '\\$&')}%`;
    const assigned = sql`SELECT 1 FROM wrangling_assignments a JOIN users u ON u.id = a.userId WHERE a.tagId = t.id`;
    const media = sql`SELECT 1 FROM tag_parents p JOIN tags m ON m.id = p.parentId WHERE p.tagId = t.id`;
    const inMedium =
      keyOf(medium.trim()) === keyOf(UNCATEGORIZED.name)
        ? sql`NOT EXISTS (${media})`
        : sql`EXISTS (${media} AND m.nameKey = ${keyOf(medium.trim())})`;
    const matching = sql`
      t.type = 'fandom' AND t.canonical = TRUE AND (t.name LIKE ${prefix} OR t.sortName LIKE ${prefix})
      AND ${medium.trim() ? inMedium : true}
      AND ${wrangler.trim() ? sql`EXISTS (${assigned} AND u.username = ${wrangler.trim()})` : true}
      AND ${unassigned ? sql`NOT EXISTS (${assigned})` : true}`;

    const total = Number(
      (await sql`SELECT COUNT(*) AS total FROM tags t WHERE ${matching}`.row<{ total: number }>(this.db.read))?.total,
    );
    const lastPage = Math.max(1, Math.ceil(total / PAGE_SIZE));
    const page = Math.min(wantedPage, lastPage);
    const rows = await sql`
      SELECT t.id, t.name, COALESCE((SELECT works FROM tag_counts WHERE tagId = t.id), 0) AS works,
        (SELECT GROUP_CONCAT(u.username ORDER BY u.username) FROM wrangling_assignments a JOIN users u ON u.id = a.userId WHERE a.tagId = t.id) AS wranglers
      FROM tags t WHERE ${matching} ORDER BY t.sortName, t.id LIMIT ${PAGE_SIZE} OFFSET ${(page - 1) * PAGE_SIZE}
    `.rows<Omit<AssignedFandom, 'wranglers'> & { wranglers: string | null }>(this.db.read);
    return {
      fandoms: rows.map((row) => ({ ...row, wranglers: row.wranglers?.split(',') ?? [] })),
      total,
      page,
      lastPage,
    };
  }

  /** Returns what it did, in words. */
  setAssigned(by: Wrangler, input: { wrangler: string; fandoms: string }, isAssigned: boolean): Promise<string[]> {
    const fandomNames = tagList.refine(({ length }) => length > 0 && length <= MAX_FANDOMS_AT_ONCE, {
      error: () => t('Name from 1 to {max} fandoms.', { max: MAX_FANDOMS_AT_ONCE }),
    });
    const { fandoms } = validate(z.object({ fandoms: fandomNames }), input);
    return this.wrangling.change(by, true, async (actions) => {
      const { edit } = actions;
      const { id, username, isWrangler } = await memberNamed(edit.tx, input.wrangler);
      if (isAssigned && !isWrangler) throw new Invalid({ wrangler: t('{username} is not a wrangler.', { username }) });
      for (const name of fandoms) {
        const fandom = await actions.find(name);
        if (fandom?.type !== 'fandom' || !fandom.canonical)
          throw new Invalid({ fandoms: t('“{name}” is not a canonical fandom.', { name }) });
        const names = { username, name: fandom.name };
        await (isAssigned
          ? edit.describing([fandom], t('Assigned {username} to “{name}”.', names), () =>
              edit.link('assignment', [[fandom.id, id]]),
            )
          : edit.describing([fandom], t('Took {username} off “{name}”.', names), () =>
              edit.unlink('assignment', [[fandom.id, id]]),
            ));
      }
    });
  }

  /** Gives or takes the role. Returns the username as it is spelled. */
  async appoint(admin: Admin, name: string, isWrangler: boolean): Promise<string> {
    enforce(canAdmin(admin, 'appoint wranglers'));
    const { id, username } = await memberNamed(this.db.read, name);
    await this.db.transaction(async (tx) => {
      const change = isWrangler
        ? sql`INSERT IGNORE INTO user_roles (userId, role) VALUES (${id}, 'tag_wrangler')`
        : sql`DELETE FROM user_roles WHERE userId = ${id} AND role = 'tag_wrangler'`;
      if (!(await change.run(tx))) return;
      const action = isWrangler ? 'give role' : 'take role';
      await this.activities.record(tx, admin, { action, target: `user ${id}`, summary: `${username}: tag_wrangler` });
      await noteInHistory(tx, id, action, { admin, detail: 'tag_wrangler' });
    });
    if (!isWrangler) await deleteInBatches(this.db, sql`DELETE FROM wrangling_assignments WHERE userId = ${id}`);
    return username;
  }
}

async function memberNamed(reader: Reader, name: string): Promise<Member> {
  const member = await sql`
    SELECT u.id, u.username, ${IS_WRANGLER} AS isWrangler FROM users u WHERE u.username = ${name.trim()} AND u.activatedAt IS NOT NULL
  `.row<Member>(reader);
  if (!member) throw new Invalid({ wrangler: t('No member has that username.') });
  return member;
}
