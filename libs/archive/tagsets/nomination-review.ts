import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { keyOf, OPEN_TYPES, tagName } from '#archive/tags';
import type { Member } from '#archive/users';
import { Database, type Paged, pageOfRows, sql, TOTAL, type Transaction } from '#platform/database';
import { t } from '#platform/i18n';
import { Denied, enforce, Invalid, NotFound, validate } from '#platform/rules';
import { type NominatedType, type Nomination, type NominationStatus, settleNominations } from './nomination.js';
import { SetTags } from './set-tags.js';
import { canKeepTagSet, lockTagSet, type TagSet } from './tag-set.js';
import { typeClash, typesHeld } from './type-clashes.js';

const NAMES_ON_A_PAGE = 100;

export interface NominatedName {
  type: NominatedType;
  name: string;
  fandom: string | null;
  nominators: number;
  isCanonical: boolean | null;
  /** If it is a synonym. */
  canonicalName: string | null;
}

/** A verdict is on a name, and so holds for everyone who nominated it. */
@Injectable()
export class NominationReview {
  constructor(
    private readonly db: Database,
    private readonly setTags: SetTags,
  ) {}

  /** Each fandom is followed by what was nominated under it. */
  names(set: TagSet, status: NominationStatus, page: number): Promise<Paged<NominatedName>> {
    enforce(canKeepTagSet(set));
    const order = sql`n.type = 'freeform', IF(n.type = 'fandom', n.nameKey, n.fandomKey), FIELD(n.type, ${OPEN_TYPES}), n.nameKey`;
    return pageOfRows(page, NAMES_ON_A_PAGE, (limit) =>
      sql`
      SELECT n.type, n.nominators, n.total, IF(t.canonical, t.name, n.name) AS name, t.canonical AS isCanonical, c.name AS canonicalName,
        (SELECT name FROM nominations WHERE tagSetId = ${set.id} AND nameKey = n.fandomKey LIMIT 1) AS fandom
      FROM (
        SELECT n.type, n.nameKey, n.fandomKey, MIN(n.name) AS name, COUNT(*) AS nominators, ${TOTAL} FROM nominations n
        WHERE n.tagSetId = ${set.id} AND n.status = ${status} GROUP BY n.type, n.nameKey, n.fandomKey ORDER BY ${order} ${limit}
      ) n LEFT JOIN tags t ON t.nameKey = n.nameKey LEFT JOIN tags c ON c.id = t.synonymOfId ORDER BY ${order}`.rows<
        NominatedName & { total: number }
      >(this.db.read),
    );
  }

  approve(member: Member, tagSetId: number, names: string[]): Promise<void> {
    return this.review(member, tagSetId, names, async (tx, nominated) => {
      const types = await typesHeld(tx, names);
      const problem = nominated.map((tag) => typeClash(tag, types)).find(Boolean);
      if (problem) throw new Denied(problem);
      await this.setTags.insert(tx, tagSetId, nominated);
      await settleNominations(tx, tagSetId, names.map(keyOf));
    });
  }

  /** A fandom takes with it what still waits under it. A name that had been approved leaves the set. */
  reject(member: Member, tagSetId: number, names: string[]): Promise<void> {
    return this.review(member, tagSetId, names, async (tx, nominated) => {
      const keys = nominated.map(({ nameKey }) => nameKey);
      await sql`DELETE FROM tag_set_tags WHERE tagSetId = ${tagSetId} AND tagId IN (SELECT id FROM tags WHERE nameKey IN (${keys}))`.run(
        tx,
      );
      await sql`
        UPDATE nominations SET status = 'rejected'
        WHERE tagSetId = ${tagSetId} AND (nameKey IN (${keys}) OR (fandomKey IN (${keys}) AND status = 'unreviewed'))`.run(
        tx,
      );
    });
  }

  respell(member: Member, tagSetId: number, input: { name: string; spelling: string }): Promise<void> {
    const { spelling } = validate(
      z.object({ spelling: tagName.refine(Boolean, { error: () => t('Fill this in.') }) }),
      input,
    );
    const [from, to] = [keyOf(input.name), keyOf(spelling)];
    return this.review(member, tagSetId, [input.name], async (tx, [nomination]) => {
      if (!nomination) throw new NotFound();
      if (nomination.status === 'approved')
        throw new Invalid({ spelling: t('It is in the set already. Reject it first.') });
      const types = await typesHeld(tx, [spelling]);
      const other =
        await sql`SELECT type, fandomKey FROM nominations WHERE tagSetId = ${tagSetId} AND nameKey = ${to} LIMIT 1`.row<Nomination>(
          tx,
        );
      if (other && !types.has(to)) types.set(to, other.type);
      const problem = typeClash({ type: nomination.type, name: spelling }, types);
      if (problem) throw new Invalid({ spelling: problem });
      if (other && other.fandomKey !== nomination.fandomKey)
        throw new Invalid({ spelling: t('“{spelling}” has been nominated under another fandom.', { spelling }) });
      await sql`UPDATE IGNORE nominations SET name = ${spelling}, nameKey = ${to}, status = 'unreviewed' WHERE tagSetId = ${tagSetId} AND nameKey = ${from}`.run(
        tx,
      );
      // Whoever had nominated both spellings keeps one.
      if (from !== to) await sql`DELETE FROM nominations WHERE tagSetId = ${tagSetId} AND nameKey = ${from}`.run(tx);
      await sql`UPDATE nominations SET fandomKey = ${to} WHERE tagSetId = ${tagSetId} AND fandomKey = ${from}`.run(tx);
      await settleNominations(tx, tagSetId, [to]);
    });
  }

  private review(
    member: Member,
    tagSetId: number,
    names: string[],
    write: (tx: Transaction, nominated: Nomination[]) => Promise<void>,
  ): Promise<void> {
    if (names.length === 0 || names.length > NAMES_ON_A_PAGE)
      throw new Denied(t('Tick from 1 to {max} items first.', { max: NAMES_ON_A_PAGE }));
    return this.db.transaction(async (tx) => {
      enforce(canKeepTagSet(await lockTagSet(tx, member, tagSetId)));
      const nominated = await sql`
        SELECT type, nameKey, MIN(name) AS name, MIN(status) AS status, MIN(fandomKey) AS fandomKey FROM nominations
        WHERE tagSetId = ${tagSetId} AND nameKey IN (${names.map(keyOf)}) GROUP BY type, nameKey`.rows<Nomination>(tx);
      await write(tx, nominated);
    });
  }
}
