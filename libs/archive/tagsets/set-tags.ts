import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import {
  keyOf,
  named,
  tagList,
  type TagName,
  Tags,
  type TagType,
  WORK_TAG_TYPES,
  type WorkTagType,
} from '#archive/tags';
import type { Member } from '#archive/users';
import { Database, inBatches, sql, type Transaction } from '#platform/database';
import { t } from '#platform/i18n';
import { Denied, enforce, Invalid, validate } from '#platform/rules';
import { type AssociationLine, associationLines } from './association-lines.js';
import { canKeepTagSet, lockTagSet } from './tag-set.js';
import { typeClash, typesHeld } from './type-clashes.js';

export const MAX_TAGS_IN_A_SET = 50_000;
export const MAX_ASSOCIATION_TEXT = 500_000;
const LINES_IN_A_BATCH = 100;

const tagsSchema = z.object(Object.fromEntries(WORK_TAG_TYPES.map((type) => [type, tagList])));
const linesSchema = z.object({
  lines: z.string().max(MAX_ASSOCIATION_TEXT, {
    error: () => t('Load at most {max, number} characters at a time.', { max: MAX_ASSOCIATION_TEXT }),
  }),
  type: z.enum(['character', 'relationship']).catch('character'),
});

/** What a tag set holds. */
@Injectable()
export class SetTags {
  constructor(
    private readonly db: Database,
    private readonly tags: Tags,
  ) {}

  /** `input` has a list of names for each type. */
  add(member: Member, id: number, input: Partial<Record<WorkTagType, string>>): Promise<void> {
    const lists = validate(tagsSchema, input);
    const wanted = WORK_TAG_TYPES.flatMap((type) => named(type, lists[type] ?? []));
    if (wanted.length === 0) throw new Invalid({ fandom: t('Name at least one tag.') });
    return this.asKeeper(member, id, async (tx) => {
      const types = await typesHeld(
        tx,
        wanted.map(({ name }) => name),
      );
      for (const tag of wanted) {
        const problem = typeClash(tag, types);
        if (problem) throw new Invalid({ [tag.type]: problem });
        types.set(keyOf(tag.name), tag.type);
      }
      await this.insert(tx, id, wanted);
    });
  }

  remove(member: Member, id: number, tagIds: number[]): Promise<void> {
    return this.asKeeper(member, id, (tx) =>
      sql`DELETE FROM tag_set_tags WHERE tagSetId = ${id} AND tagId IN (${tagIds})`.run(tx),
    );
  }

  dissociate(member: Member, id: number, tagIds: number[]): Promise<void> {
    return this.asKeeper(member, id, (tx) =>
      sql`DELETE FROM tag_set_associations WHERE tagSetId = ${id} AND tagId IN (${tagIds})`.run(tx),
    );
  }

  /** Adds each line's tags and ties them to its fandom. A new name gets `type`. Returns the lines that failed. */
  async associate(member: Member, id: number, input: { lines: string; type: string }): Promise<AssociationLine[]> {
    const { lines, type } = validate(linesSchema, input);
    const all = associationLines(lines);
    if (all.length === 0) throw new Invalid({ lines: t('Give at least one line.') });
    for (const batch of inBatches(
      all.filter(({ problem }) => !problem),
      LINES_IN_A_BATCH,
    ))
      await this.asKeeper(member, id, (tx) => this.associateSome(tx, id, batch, type));
    return all.filter(({ problem }) => problem);
  }

  /** The caller holds the set's lock, and has checked the types. Gives each tag's id by its key. */
  async insert(tx: Transaction, id: number, wanted: TagName[]): Promise<Map<string, number>> {
    if (wanted.length === 0) return new Map();
    const tags = await this.tags.findOrCreate(tx, wanted);
    await sql`INSERT IGNORE INTO tag_set_tags (tagSetId, tagId) VALUES ${tags.map((tag) => [id, tag.id])}`.run(tx);
    if (await sql`SELECT 1 FROM tag_set_tags WHERE tagSetId = ${id} LIMIT 1 OFFSET ${MAX_TAGS_IN_A_SET}`.row(tx))
      throw new Denied(t('A tag set can hold at most {max, number} tags.', { max: MAX_TAGS_IN_A_SET }));
    return new Map(tags.map((tag) => [tag.nameKey, tag.id]));
  }

  private async associateSome(tx: Transaction, id: number, lines: AssociationLine[], newType: TagType): Promise<void> {
    const types = await typesHeld(
      tx,
      lines.flatMap(({ fandom, names }) => [fandom, ...names]),
    );
    const typeOf = (name: string): TagType =>
      (['character', 'relationship'] as const).find((type) => type === types.get(keyOf(name))) ?? newType;
    const wanted: TagName[] = [];
    for (const line of lines) {
      const tags = [
        { type: 'fandom' as const, name: line.fandom },
        ...line.names.map((name) => ({ type: typeOf(name), name })),
      ];
      line.problem = tags.map((tag) => typeClash(tag, types)).find(Boolean);
      if (line.problem) continue;
      for (const tag of tags) types.set(keyOf(tag.name), tag.type);
      wanted.push(...tags);
    }
    const ids = await this.insert(tx, id, wanted);
    const rows = lines
      .filter(({ problem }) => !problem)
      .flatMap(({ fandom, names }) => names.map((name) => [id, ids.get(keyOf(name))!, ids.get(keyOf(fandom))!]));
    if (rows.length > 0)
      await sql`INSERT IGNORE INTO tag_set_associations (tagSetId, tagId, fandomId) VALUES ${rows}`.run(tx);
  }

  private async asKeeper(member: Member, id: number, write: (tx: Transaction) => Promise<unknown>): Promise<void> {
    await this.db.transaction(async (tx) => {
      enforce(canKeepTagSet(await lockTagSet(tx, member, id)));
      await write(tx);
    });
  }
}
