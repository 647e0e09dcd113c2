import { Injectable } from '@nestjs/common';
import { SiteSettings } from '#archive/settings';
import { withAllBelow } from '#archive/tags';
import { asAdmin } from '#archive/users';
import { Database, type Transaction, sql } from '#platform/database';
import { t } from '#platform/i18n';
import { type Verdict, enforce } from '#platform/rules';
import { TagActions } from './tag-actions.js';
import { TagChanges } from './tag-changes.js';
import { TagEdit } from './tag-edit.js';
import { refusal } from './tag-guard.js';
import { undoSteps } from './undo.js';
import { type Wrangler, canWrangle, nameOf } from './wrangler.js';
import { WranglingLog } from './wrangling-log.js';

const MAX_WORKS_COUNTED = 1_000_000;

/** Nothing was saved. The same change goes through when it is sent again as confirmed. */
export class LargeChange extends Error {
  constructor(
    readonly works: number,
    readonly lines: string[],
  ) {
    super();
  }
}

@Injectable()
export class Wrangling {
  constructor(
    private readonly changes: TagChanges,
    private readonly db: Database,
    private readonly log: WranglingLog,
    private readonly settings: SiteSettings,
  ) {}

  async isOpenTo(wrangler: Wrangler): Promise<Verdict> {
    return canWrangle(wrangler, await this.settings.read());
  }

  /**
   * Makes one change, which is logged and undone as a whole, and returns what it did in words. Its works follow in the
   * background.
   *
   *     await wrangling.change(wrangler, confirmed, async (actions) => actions.makeCanonical(await actions.named('Fluff')));
   */
  change(wrangler: Wrangler, isConfirmed: boolean, work: (actions: TagActions) => Promise<unknown>): Promise<string[]> {
    return this.db.transaction(async (tx) => {
      const settings = await this.settings.read(tx);
      enforce(canWrangle(wrangler, settings));
      await this.changes.takeTurn(tx);
      const edit = new TagEdit(tx);
      await work(new TagActions(edit, Boolean(asAdmin(wrangler))));
      if (edit.lines.length === 0) return [];

      const affected = await withAllBelow(tx, edit.refiltered);
      const works = await worksWith(tx, affected);
      if (works >= settings.largeChangeWorks && !isConfirmed) throw new LargeChange(works, edit.lines);

      await sql`UPDATE tags SET wrangledBy = ${nameOf(wrangler)}, wrangledAt = NOW() WHERE id IN (${[...edit.subjects, ...edit.rewritten]})`.run(
        tx,
      );
      await this.log.record(wrangler, edit, works);
      await this.changes.announce(tx, [...new Set([...edit.subjects, ...edit.touched, ...affected])]);
      // Even with no works, since one may be posted before this commits.
      await this.changes.refilter(tx, affected);
      return edit.lines;
    });
  }

  /** An undo is a change too, and can itself be undone. */
  undo(wrangler: Wrangler, isConfirmed: boolean, changeId: number): Promise<string[]> {
    return this.change(wrangler, isConfirmed, async (actions) => {
      const { edit } = actions;
      const { steps, lines, subjects, forAdmins } = await this.log.takeForUndo(edit.tx, changeId, wrangler);
      if (forAdmins && !asAdmin(wrangler)) throw refusal(t('That change took an admin, and so does undoing it.'));
      Object.assign(edit, { forAdmins, isUndo: true });
      await undoSteps(actions, steps);
      edit.lines.push(...lines.map((line) => t('Undid: {line}', { line })));
      for (const id of subjects) edit.subjects.add(id);
    });
  }
}

async function worksWith(tx: Transaction, tagIds: number[]): Promise<number> {
  const row = await sql`
    SELECT COUNT(*) AS works FROM (SELECT DISTINCT workId FROM taggings WHERE tagId IN (${tagIds}) LIMIT ${MAX_WORKS_COUNTED}) touched
  `.row<{ works: number }>(tx);
  return Number(row?.works);
}
