import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { MAX_TAG_LENGTH } from '#archive/tags';
import { type Member, lockAccount } from '#archive/users';
import { hashOf } from '#platform/credentials';
import { Database, Sql, type Transaction, sql } from '#platform/database';
import { t } from '#platform/i18n';
import { defineMail } from '#platform/mail';
import { Invalid, textLine, validate } from '#platform/rules';

export const MAX_SAVED_SEARCHES = 100;

/** A followed tag is a saved search with that tag and no criteria. */
export interface SavedSearch {
  id: number;
  userId: number;
  name: string;
  tagId: number | null;
  tagName: string | null;
  /** The work search's fields that are not blank, as JSON. Their names are stored here, so they must not change. */
  criteria: string;
  /** Null unless it is mailed. */
  mailedUntil: Date | null;
}

const schema = z.object({
  name: textLine(MAX_TAG_LENGTH).refine(Boolean, { error: () => t('Give the search a name.') }),
  isMailed: z.boolean(),
});
const SAVED = sql`SELECT ss.*, t.name AS tagName FROM saved_searches ss LEFT JOIN tags t ON t.id = ss.tagId`;

/** The day's new works for a saved search, each with its concealment counter as it was when it matched. */
export const savedSearchMail = defineMail<{
  userId: number;
  searchId: number;
  works: [id: number, concealments: number][];
  total: number;
}>('saved-search', 'bulk');

/** A column: the id of the search by which a member follows a tag, or null. */
export function followOf(member: Member, tagId: number): Sql {
  return sql`(SELECT MIN(id) FROM saved_searches WHERE userId = ${member.id} AND tagId = ${tagId} AND criteria = '{}')`;
}

@Injectable()
export class SavedSearches {
  constructor(private readonly db: Database) {}

  of(userId: number): Promise<SavedSearch[]> {
    return sql`${SAVED} WHERE ss.userId = ${userId} ORDER BY ss.name`.rows(this.db.read);
  }

  find(userId: number, id: number): Promise<SavedSearch | undefined> {
    return sql`${SAVED} WHERE ss.userId = ${userId} AND ss.id = ${id}`.row(this.db.read);
  }

  nextMailed(afterId: number): Promise<SavedSearch | undefined> {
    return sql`${SAVED} WHERE ss.id > ${afterId} AND ss.mailedUntil IS NOT NULL ORDER BY ss.id LIMIT 1`.row(
      this.db.read,
    );
  }

  /** The caller has checked the criteria. Saving the same search again renames it. */
  async save(
    member: Member,
    search: { tagId: number | null; criteria: object },
    input: z.input<typeof schema>,
  ): Promise<number> {
    const { name, isMailed } = validate(schema, input);
    const criteria = JSON.stringify(
      Object.fromEntries(Object.entries(search.criteria).filter(([, value]) => value && String(value).trim())),
    );
    const fingerprint = hashOf(`${search.tagId} ${criteria}`);
    return this.db.transaction(async (tx) => {
      await lockAccount(tx, member);
      await sql`
        INSERT INTO saved_searches (userId, name, tagId, criteria, fingerprint) VALUES (${[member.id, name, search.tagId, criteria, fingerprint]})
        ON DUPLICATE KEY UPDATE name = VALUES(name)`.run(tx);
      if (
        await sql`SELECT 1 FROM saved_searches WHERE userId = ${member.id} LIMIT 1 OFFSET ${MAX_SAVED_SEARCHES}`.row(tx)
      )
        throw new Invalid({
          name: t('You can follow {max} tags and searches. Remove one to add another.', { max: MAX_SAVED_SEARCHES }),
        });
      const [id] =
        await sql`SELECT id FROM saved_searches WHERE userId = ${member.id} AND fingerprint = ${fingerprint}`.ids(tx);
      if (isMailed) await mailing(member.id, id!, true).run(tx);
      return id!;
    });
  }

  async setMailed(userId: number, id: number, isMailed: boolean): Promise<void> {
    await this.db.transaction((tx) => mailing(userId, id, isMailed).run(tx));
  }

  /** False if another run has covered this time, or the mail has been turned off. */
  async noteMailed(tx: Transaction, { id, mailedUntil }: SavedSearch, until: Date): Promise<boolean> {
    return (
      (await sql`UPDATE saved_searches SET mailedUntil = ${until} WHERE id = ${id} AND mailedUntil = ${mailedUntil}`.run(
        tx,
      )) > 0
    );
  }

  async delete(member: Member, id: number): Promise<void> {
    await this.db.transaction((tx) =>
      sql`DELETE FROM saved_searches WHERE userId = ${member.id} AND id = ${id}`.run(tx),
    );
  }
}

function mailing(userId: number, id: number, isMailed: boolean): Sql {
  return sql`UPDATE saved_searches SET mailedUntil = IF(${isMailed}, COALESCE(mailedUntil, NOW(3)), NULL) WHERE userId = ${userId} AND id = ${id}`;
}
