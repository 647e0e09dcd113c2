import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { keyOf, tagList } from '#archive/tags';
import type { Member } from '#archive/users';
import { Database, sql, type Transaction } from '#platform/database';
import { t } from '#platform/i18n';
import { enforce, Invalid, validate } from '#platform/rules';
import { type NominatedType, type Nomination, settleNominations } from './nomination.js';
import { canNominate, lockTagSet, type TagSet } from './tag-set.js';
import { typeClash, typesHeld } from './type-clashes.js';

/** The keys are `freeform`, and `fandom.N`, `character.N` and `relationship.N` for each group, from 0. */
export type NominationInput = Record<string, string>;

type Entry = Omit<Nomination, 'status'> & { field: string };

/** With fandoms, each is a group with its own characters and relationships. Without, there is one group. */
export function nominationFields(set: TagSet): { field: string; type: NominatedType; group: number }[] {
  const groups = Array.from({ length: Math.max(1, set.fandomLimit) }, (_, group) =>
    (['fandom', 'character', 'relationship'] as const).map((type) => ({ field: `${type}.${group}`, type, group })),
  );
  return [...groups.flat(), { field: 'freeform', type: 'freeform' as const, group: -1 }].filter(
    ({ type }) => set[`${type}Limit`] > 0,
  );
}

/** One member's nominations for a tag set. */
@Injectable()
export class Nominations {
  constructor(private readonly db: Database) {}

  of(member: Member, tagSetId: number, reader = this.db.read): Promise<Nomination[]> {
    return sql`SELECT * FROM nominations WHERE tagSetId = ${tagSetId} AND userId = ${member.id} ORDER BY id`.rows(
      reader,
    );
  }

  /** Takes the place of those that they made before. */
  submit(member: Member, tagSetId: number, input: NominationInput): Promise<void> {
    return this.db.transaction(async (tx) => {
      const set = await lockTagSet(tx, member, tagSetId);
      enforce(canNominate(set));
      const entries = entriesFrom(set, input);
      keepReviewed(set, await this.of(member, tagSetId, tx), entries);
      await sql`DELETE FROM nominations WHERE tagSetId = ${tagSetId} AND userId = ${member.id} AND status = 'unreviewed'`.run(
        tx,
      );
      if (entries.length === 0) return;
      await refuseClashes(tx, tagSetId, entries);
      const rows = entries.map(({ type, name, nameKey, fandomKey }) => [
        tagSetId,
        member.id,
        type,
        name,
        nameKey,
        fandomKey,
        'unreviewed',
      ]);
      await sql`INSERT IGNORE INTO nominations (tagSetId, userId, type, name, nameKey, fandomKey, status) VALUES ${rows}`.run(
        tx,
      );
      await settleNominations(
        tx,
        tagSetId,
        entries.map(({ nameKey }) => nameKey),
      );
    });
  }
}

function entriesFrom(set: TagSet, input: NominationInput): Entry[] {
  const fields = nominationFields(set);
  const lists = validate(z.object(Object.fromEntries(fields.map(({ field }) => [field, tagList]))), input);
  const entries = new Map<string, Entry>();
  for (const { field, type, group } of fields) {
    const names = lists[field] ?? [];
    const fandom = type === 'fandom' ? '' : (lists[`fandom.${group}`]?.[0] ?? '');
    const max = type === 'fandom' ? 1 : set[`${type}Limit`];
    if (names.length > max)
      throw new Invalid({ [field]: t('Give at most {max, plural, one {one name} other {# names}} here.', { max }) });
    if (names.length > 0 && !fandom && set.fandomLimit > 0 && (type === 'character' || type === 'relationship'))
      throw new Invalid({ [`fandom.${group}`]: t('Name the fandom that “{name}” belongs to.', { name: names[0]! }) });
    for (const name of names) {
      if (entries.has(keyOf(name))) throw new Invalid({ [field]: t('You have nominated “{name}” twice.', { name }) });
      entries.set(keyOf(name), { field, type, name, nameKey: keyOf(name), fandomKey: keyOf(fandom) });
    }
  }
  return [...entries.values()];
}

function keepReviewed(set: TagSet, earlier: Nomination[], entries: Entry[]): void {
  const dropped = earlier.find(
    ({ status, nameKey, fandomKey, type }) =>
      status !== 'unreviewed' &&
      !entries.some((entry) => entry.nameKey === nameKey && entry.fandomKey === fandomKey && entry.type === type),
  );
  if (!dropped) return;
  const { field } = nominationFields(set).find(({ type }) => type === dropped.type)!;
  throw new Invalid({ [field]: t('“{name}” has been reviewed, so it must stay as it was.', { name: dropped.name }) });
}

async function refuseClashes(tx: Transaction, tagSetId: number, entries: Entry[]): Promise<void> {
  const types = await typesHeld(
    tx,
    entries.map(({ name }) => name),
  );
  const others = await sql`
    SELECT DISTINCT n.type, n.nameKey, n.fandomKey,
      (SELECT name FROM nominations WHERE tagSetId = n.tagSetId AND nameKey = n.fandomKey LIMIT 1) AS fandom
    FROM nominations n WHERE n.tagSetId = ${tagSetId} AND n.nameKey IN (${entries.map(({ nameKey }) => nameKey)})`.rows<
    Nomination & { fandom: string }
  >(tx);
  for (const { nameKey, type } of others) if (!types.has(nameKey)) types.set(nameKey, type);
  for (const entry of entries) {
    const { name, nameKey, fandomKey, field } = entry;
    const clash = typeClash(entry, types);
    if (clash) throw new Invalid({ [field]: clash });
    const same = others.filter((other) => other.nameKey === nameKey);
    if (same[0] && !same.some((other) => other.fandomKey === fandomKey))
      throw new Invalid({
        [field]: t('“{name}” has been nominated under “{fandom}”. If you mean another, add its fandom in brackets.', {
          name,
          fandom: same[0].fandom,
        }),
      });
  }
}
