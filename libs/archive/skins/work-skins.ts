import { Injectable } from '@nestjs/common';
import { type Work, creditsOf } from '#archive/works';
import { Database, type Sql, type Transaction, sql } from '#platform/database';
import { t } from '#platform/i18n';
import { Invalid } from '#platform/rules';
import { skinFrom } from './skin-fields.js';
import { Skin } from './skin.entity.js';

/** A column for a query of works. */
export const SKIN_CSS = sql`(SELECT css FROM skins WHERE id = w.skinId)`;

/** Which skin a work has. Call the changes inside `Works.change`. */
@Injectable()
export class WorkSkins {
  constructor(private readonly db: Database) {}

  choicesFor(userIds: number[]): Promise<Pick<Skin, 'id' | 'title' | 'sharing'>[]> {
    return sql`SELECT id, title, sharing FROM skins WHERE ${usableBy(userIds)} ORDER BY sharing = 'approved', title`.rows(
      this.db.read,
    );
  }

  async choose(tx: Transaction, work: Work, skinId: number | null): Promise<void> {
    if (skinId !== null && !(await this.isUsable(tx, work, skinId)))
      throw new Invalid({ skinId: t('Choose a public work skin, or one that belongs to a creator of the work.') });
    work.skinId = skinId;
  }

  /** When the skin's owner has left the work, it keeps its look through a copy that they can no longer change. */
  async followCredits(tx: Transaction, work: Work): Promise<void> {
    const skin = work.skinId && (await tx.findOneBy(Skin, { id: work.skinId }));
    if (!skin || (await this.isUsable(tx, work, skin.id))) return;
    // The title and the comments might name the one who left.
    await this.adopt(tx, work, { title: t('Inherited skin'), source: skin.css }, skin.css);
  }

  /** Gives the work a skin of its first creator's with this source, which is made if they have none. */
  async adopt(
    tx: Transaction,
    work: Work,
    { title, source }: Pick<Skin, 'title' | 'source'>,
    css = skinFrom({ title, source }, 'work').css,
  ): Promise<void> {
    const { userId } = (await creditsOf(tx, work))[0]!;
    const [same] =
      await sql`SELECT id FROM skins WHERE userId = ${userId} AND kind = 'work' AND css = BINARY ${css}`.ids(tx);
    const skin = { userId, kind: 'work', title, source, css, sharing: 'private', edits: 0 } as const;
    work.skinId = same ?? (await tx.save(tx.create(Skin, skin))).id;
  }

  private async isUsable(tx: Transaction, work: Work, skinId: number): Promise<boolean> {
    const userIds = (await creditsOf(tx, work)).map(({ userId }) => userId);
    return Boolean(await sql`SELECT 1 FROM skins WHERE id = ${skinId} AND ${usableBy(userIds)}`.row(tx));
  }
}

function usableBy(userIds: number[]): Sql {
  return sql`kind = 'work' AND (sharing = 'approved' OR userId IN (${userIds}))`;
}
