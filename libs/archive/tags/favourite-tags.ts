import { Injectable } from '@nestjs/common';
import { type Member, lockAccount } from '#archive/users';
import { Database, sql } from '#platform/database';
import { t } from '#platform/i18n';
import { Invalid } from '#platform/rules';
import type { TagRef } from './tag.entity.js';

const MAX_FAVOURITES = 20;

@Injectable()
export class FavouriteTags {
  constructor(private readonly db: Database) {}

  of(member: Member): Promise<TagRef[]> {
    return sql`
      SELECT t.id, t.type, t.name FROM favourite_tags f JOIN tags t ON t.id = f.tagId
      WHERE f.userId = ${member.id} ORDER BY t.sortName`.rows(this.db.read);
  }

  /** Adding one twice changes nothing. */
  add(member: Member, tagId: number): Promise<void> {
    return this.db.transaction(async (tx) => {
      await lockAccount(tx, member);
      if (!(await sql`SELECT id FROM tags WHERE id = ${tagId} AND canonical LOCK IN SHARE MODE`.row(tx)))
        throw new Invalid({ tag: t('Only a canonical tag can be a favourite.') });
      const others =
        await sql`SELECT tagId AS id FROM favourite_tags WHERE userId = ${member.id} AND tagId <> ${tagId}`.ids(tx);
      if (others.length >= MAX_FAVOURITES)
        throw new Invalid({
          tag: t('You can have {max} favourite tags. Remove one to add another.', { max: MAX_FAVOURITES }),
        });
      await sql`INSERT IGNORE INTO favourite_tags (tagId, userId) VALUES (${tagId}, ${member.id})`.run(tx);
    });
  }

  async remove(member: Member, tagId: number): Promise<void> {
    await this.db.transaction((tx) =>
      sql`DELETE FROM favourite_tags WHERE tagId = ${tagId} AND userId = ${member.id}`.run(tx),
    );
  }
}
