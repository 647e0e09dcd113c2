import { Injectable } from '@nestjs/common';
import { type ActivityKind, ActivityLog, type Admin, demand, may } from '#archive/admins';
import { hashOf } from '#platform/credentials';
import {
  Database,
  type Sql,
  type Stretch,
  type Transaction,
  deleteInBatches,
  inBatches,
  sql,
  stretchOfRows,
} from '#platform/database';
import { t } from '#platform/i18n';
import { Denied, NotFound } from '#platform/rules';
import type { CleanHtml } from '#text';
import { type Item, subjectOf } from './item.js';

const CHAPTERS_AT_A_TIME = 10;
export const DAYS_SEALED = 90;

export interface Copy {
  id: number;
  item: Item;
  createdAt: Date;
  chapters: { position: number; title: string }[];
}

export interface Seal {
  id: number;
  subject: string;
  isHeld: boolean;
  purgedAt: Date | null;
  createdAt: Date;
  copyIds: string | null;
}

/** Items as they stood when they were reported or removed. Every copy of one that is under seal is for the legal team alone. */
@Injectable()
export class Copies {
  constructor(
    private readonly activities: ActivityLog,
    private readonly db: Database,
  ) {}

  /** An item that has not changed since its last copy gets the same one. */
  async take(item: Item, { withDrafts = false } = {}): Promise<number> {
    const [subject, facts] = [subjectOf(item), JSON.stringify(item)];
    const edition = hashOf(`${facts} ${withDrafts}`);
    const [same] = await sql`SELECT id FROM copies WHERE subject = ${subject} AND edition = ${edition}`.ids(
      this.db.read,
    );
    if (same) return same;

    const [id] = await this.db.transaction((tx) =>
      sql`INSERT INTO copies (subject, title, facts) VALUES (${[subject, item.title, facts]}) RETURNING id`.ids(tx),
    );
    const chapterIds =
      await sql`SELECT id FROM chapters WHERE workId = ${item.kind === 'work' ? item.id : 0} AND (NOT draft OR ${withDrafts})`.ids(
        this.db.read,
      );
    for (const batch of inBatches(chapterIds, CHAPTERS_AT_A_TIME)) {
      await this.db.transaction((tx) =>
        sql`
          INSERT IGNORE INTO copy_parts (copyId, position, title, content)
          SELECT ${id!}, c.position, c.title, CONCAT_WS('<hr>', NULLIF(x.summary, ''), NULLIF(x.notes, ''), x.content, NULLIF(x.endNotes, ''))
          FROM chapters c JOIN chapter_texts x ON x.chapterId = c.id WHERE c.id IN (${batch})`.run(tx),
      );
    }
    // Only a whole copy is found again.
    await this.db.transaction((tx) => sql`UPDATE copies SET edition = ${edition} WHERE id = ${id!}`.run(tx));
    return id!;
  }

  /** The caller checks who may see the case that it belongs to. */
  async open(admin: Admin | null, id: number): Promise<Copy> {
    const row = await sql`
      SELECT c.facts, c.createdAt, s.id AS sealId FROM copies c LEFT JOIN seals s ON s.subject = c.subject WHERE c.id = ${id} AND s.purgedAt IS NULL
    `.row<{ facts: string; createdAt: Date; sealId: number | null }>(this.db.read);
    if (!row) throw new NotFound();
    if (row.sealId && !may(admin, 'open sealed copies'))
      throw new Denied(t('That copy is under seal. Only the legal team can open it.'));
    const chapters = await sql`SELECT position, title FROM copy_parts WHERE copyId = ${id} ORDER BY position`.rows<
      Copy['chapters'][number]
    >(this.db.read);
    return { id, item: JSON.parse(row.facts) as Item, createdAt: row.createdAt, chapters };
  }

  async chapterOf(copy: Copy, position: number): Promise<CleanHtml | undefined> {
    return (
      await sql`SELECT content FROM copy_parts WHERE copyId = ${copy.id} AND position = ${position}`.row<{
        content: CleanHtml;
      }>(this.db.read)
    )?.content;
  }

  async seal(tx: Transaction, subject: string): Promise<void> {
    await sql`INSERT IGNORE INTO seals (subject) VALUES (${subject})`.run(tx);
    // A title can be the very thing that had to go.
    await sql`UPDATE cases SET title = '' WHERE subject = ${subject}`.run(tx);
  }

  async isSealed(subject: string): Promise<boolean> {
    return Boolean(await sql`SELECT 1 FROM seals WHERE subject = ${subject}`.row(this.db.read));
  }

  seals(page: number, id?: number): Promise<Stretch<Seal>> {
    return stretchOfRows(page, 50, (limit) =>
      sql`
        SELECT s.*, (SELECT GROUP_CONCAT(id ORDER BY id) FROM copies WHERE subject = s.subject) AS copyIds FROM seals s
        WHERE s.purgedAt IS NULL AND ${id ? sql`s.id = ${id}` : sql`TRUE`} ORDER BY s.id DESC ${limit}`.rows(
        this.db.read,
      ),
    );
  }

  /** One that is held is kept until it is released. */
  setHeld(admin: Admin, sealId: number, isHeld: boolean): Promise<void> {
    return this.changeSeal(
      admin,
      sealId,
      sql`isHeld = ${isHeld}`,
      isHeld ? 'hold sealed copies' : 'release sealed copies',
    );
  }

  async purge(admin: Admin, sealId: number): Promise<void> {
    await this.changeSeal(admin, sealId, sql`purgedAt = NOW()`, 'purge sealed copies', { unlessHeld: true });
    await removeCopies(this.db, sql`subject = (SELECT subject FROM seals WHERE id = ${sealId})`);
  }

  private changeSeal(
    admin: Admin,
    id: number,
    change: Sql,
    action: ActivityKind,
    { unlessHeld = false } = {},
  ): Promise<void> {
    demand(admin, 'open sealed copies');
    return this.db.transaction(async (tx) => {
      const seal =
        await sql`SELECT subject, isHeld FROM seals WHERE id = ${id} AND purgedAt IS NULL FOR UPDATE`.row<Seal>(tx);
      if (!seal) throw new NotFound();
      if (seal.isHeld && unlessHeld) throw new Denied(t('These copies are held. Release them first.'));
      await sql`UPDATE seals SET ${change} WHERE id = ${id}`.run(tx);
      await this.activities.record(tx, admin, { action, target: seal.subject });
    });
  }
}

export async function removeCopies(db: Database, condition: Sql): Promise<void> {
  for (let ids; (ids = await sql`SELECT id FROM copies WHERE ${condition} LIMIT 50`.ids(db.read)).length > 0;) {
    await deleteInBatches(db, sql`DELETE FROM copy_parts WHERE copyId IN (${ids})`, CHAPTERS_AT_A_TIME);
    await deleteInBatches(db, sql`DELETE FROM copies WHERE id IN (${ids})`);
  }
}
