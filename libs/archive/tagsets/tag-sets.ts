import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { type Member, nameList, ownPseudId, Pseuds } from '#archive/users';
import { assigning, Database, deleteInBatches, isDuplicate, Sql, sql, type Transaction } from '#platform/database';
import { type BackgroundWork, defineEvent, Events, listen } from '#platform/events';
import { t } from '#platform/i18n';
import {
  enforce,
  HtmlFields,
  Invalid,
  refuseIfEditedSince,
  required,
  textLine,
  validate,
  wholeNumber,
} from '#platform/rules';
import { CLEANER_VERSION } from '#text';
import { canOwnTagSet, lockTagSet, NOMINATION_LIMITS } from './tag-set.js';

export const MAX_NOMINATIONS = 20;

const tagSetDeleted = defineEvent<{ tagSetId: number }>('tagSet.deleted');
const flag = z.boolean().default(false);
const limit = wholeNumber(0, MAX_NOMINATIONS, 0);

export type TagSetInput = z.input<TagSets['schema']>;
type Details = z.output<TagSets['schema']>;

/** Making, editing and deleting a tag set. */
@Injectable()
export class TagSets implements BackgroundWork {
  readonly listeners = [listen(tagSetDeleted, 'collections', ({ tagSetId }) => this.purge(tagSetId))];
  readonly schema = z
    .object({
      title: required(textLine(255)).refine((title) => !/[,，、]/.test(title), {
        error: () => t('A title cannot contain a comma.'),
      }),
      description: this.html.basic(1250),
      owners: nameList,
      moderators: nameList,
      isVisible: flag,
      isUsable: flag,
      isNominating: flag,
      fandomLimit: limit,
      characterLimit: limit,
      relationshipLimit: limit,
      freeformLimit: limit,
    })
    .refine((set) => !set.isNominating || NOMINATION_LIMITS.some((name) => set[name] > 0), {
      path: ['isNominating'],
      error: () => t('To take nominations, allow at least one tag of some type.'),
    });

  constructor(
    private readonly db: Database,
    private readonly events: Events,
    private readonly html: HtmlFields,
    private readonly pseuds: Pseuds,
  ) {}

  create(member: Member, input: TagSetInput): Promise<number> {
    const details = validate(this.schema, input);
    return this.withUniqueTitle(async (tx) => {
      const [id] = await sql`INSERT INTO tag_sets SET ${columnsOf(details)} RETURNING id`.ids(tx);
      await sql`INSERT INTO tag_set_keepers (tagSetId, userId, pseudId, isOwner) VALUES (${[id!, member.id, await ownPseudId(tx, member, null), true]})`.run(
        tx,
      );
      await this.appoint(tx, id!, details);
      return id!;
    });
  }

  update(member: Member, id: number, input: TagSetInput, basedOn?: number): Promise<void> {
    const details = validate(this.schema, input);
    if (details.owners.length === 0) throw new Invalid({ owners: t('A tag set needs an owner.') });
    return this.withUniqueTitle(async (tx) => {
      const before = await lockTagSet(tx, member, id);
      enforce(canOwnTagSet(before));
      refuseIfEditedSince(before, basedOn);
      const changed = NOMINATION_LIMITS.find((name) => before[name] !== details[name]);
      if (changed && (await sql`SELECT 1 FROM nominations WHERE tagSetId = ${id} LIMIT 1`.row(tx)))
        throw new Invalid({
          [changed]: t('The limits cannot change once there are nominations. This one is {limit}.', {
            limit: before[changed],
          }),
        });
      await sql`UPDATE tag_sets SET ${columnsOf(details)}, edits = edits + 1 WHERE id = ${id}`.run(tx);
      await sql`DELETE FROM tag_set_keepers WHERE tagSetId = ${id}`.run(tx);
      await this.appoint(tx, id, details);
    });
  }

  delete(member: Member, id: number): Promise<void> {
    return this.db.transaction(async (tx) => {
      enforce(canOwnTagSet(await lockTagSet(tx, member, id)));
      await this.erase(tx, id);
    });
  }

  /** The caller has checked who may. */
  async erase(tx: Transaction, id: number): Promise<void> {
    await sql`UPDATE tag_sets SET title = NULL WHERE id = ${id}`.run(tx);
    await sql`DELETE FROM tag_set_keepers WHERE tagSetId = ${id}`.run(tx);
    await this.events.record(tx, tagSetDeleted, { tagSetId: id });
  }

  private async appoint(tx: Transaction, id: number, details: Details): Promise<void> {
    for (const field of ['owners', 'moderators'] as const) {
      for (const name of details[field]) {
        const pseud = await this.pseuds.findByByline(tx, name);
        if (!pseud) throw new Invalid({ [field]: t('There is no account called “{name}”.', { name }) });
        await sql`INSERT IGNORE INTO tag_set_keepers (tagSetId, userId, pseudId, isOwner) VALUES (${[id, pseud.userId, pseud.id, field === 'owners']})`.run(
          tx,
        );
      }
    }
  }

  private async withUniqueTitle<Result>(write: (tx: Transaction) => Promise<Result>): Promise<Result> {
    try {
      return await this.db.transaction(write);
    } catch (error) {
      throw isDuplicate(error) ? new Invalid({ title: t('Another tag set has that title.') }) : error;
    }
  }

  private async purge(id: number): Promise<void> {
    for (const table of [sql`nominations`, sql`tag_set_associations`, sql`tag_set_tags`])
      await deleteInBatches(this.db, sql`DELETE FROM ${table} WHERE tagSetId = ${id}`, 1000);
    await this.db.transaction((tx) => sql`DELETE FROM tag_sets WHERE id = ${id}`.run(tx));
  }
}

export function soleTagSetsOf(userId: number): Sql {
  return sql`
    SELECT k.tagSetId AS id FROM tag_set_keepers k WHERE k.userId = ${userId} AND k.isOwner
      AND NOT EXISTS (SELECT 1 FROM tag_set_keepers WHERE tagSetId = k.tagSetId AND isOwner AND userId <> ${userId})`;
}

function columnsOf({ owners: _owners, moderators: _moderators, ...own }: Details): Sql {
  return assigning({ ...own, cleanerVersion: CLEANER_VERSION });
}
