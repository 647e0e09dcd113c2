import { Injectable } from '@nestjs/common';
import { In } from 'typeorm';
import { sql, type Transaction } from '#platform/database';
import { Events } from '#platform/events';
import { t } from '#platform/i18n';
import { Invalid } from '#platform/rules';
import { keyOf, MAX_TAG_LENGTH, sortNameOf } from './tag-names.js';
import { Tag, type TagName } from './tag.entity.js';
import { tagsChanged } from './tag.events.js';

@Injectable()
export class Tags {
  constructor(private readonly events: Events) {}

  /** The tags for typed names, in their order. A name that another type holds gets a suffix: `Naruto - Character`. */
  async findOrCreate(tx: Transaction, wanted: TagName[]): Promise<Tag[]> {
    const byKey = await this.insertMissing(tx, wanted);
    const found = wanted.map(({ name }) => byKey.get(keyOf(name))!);
    refuseBanned(found);
    for (const [index, tag] of found.entries())
      if (tag.type === 'unsorted') await this.sort(tx, tag, wanted[index]!.type);
    if (found.every((tag, index) => tag.type === wanted[index]?.type)) return [...new Set(found)];

    return this.findOrCreate(
      tx,
      wanted.map((tag, index) => (found[index]?.type === tag.type ? tag : withSuffix(tag))),
    );
  }

  /** For a bookmark or a collection, whose tags can be of any type. A new name is unsorted. */
  async findOrCreateAny(tx: Transaction, names: string[]): Promise<Tag[]> {
    const byKey = await this.insertMissing(
      tx,
      names.map((name) => ({ type: 'unsorted', name })),
    );
    const tags = names.map((name) => byKey.get(keyOf(name))!);
    refuseBanned(tags);
    return tags;
  }

  /** An unsorted tag takes the type that it is first given. */
  private async sort(tx: Transaction, tag: Tag, type: Tag['type']): Promise<void> {
    tag.type = type;
    await tx.update(Tag, tag.id, { type });
    await this.events.record(tx, tagsChanged, { tagIds: [tag.id] });
  }

  private async insertMissing(tx: Transaction, wanted: TagName[]): Promise<Map<string, Tag>> {
    const load = async (): Promise<Map<string, Tag>> => {
      // The lock keeps a tag from being deleted or retyped before the work has it.
      const where = { nameKey: In(wanted.map(({ name }) => keyOf(name))) };
      const tags = await tx.find(Tag, { where, lock: { mode: 'pessimistic_read' } });
      return new Map(tags.map((tag) => [tag.nameKey, tag]));
    };
    const existing = await load();
    const missing = wanted
      .map(({ type, name }) => [keyOf(name), type, name, sortNameOf(name)] as const)
      .filter(([key]) => !existing.has(key));
    if (missing.length === 0) return existing;

    // Another work may be adding the same new tags at this moment. One order for all avoids a deadlock with it.
    const rows = missing.toSorted(([a], [b]) => Number(a > b) - Number(a < b));
    await sql`INSERT INTO tags (nameKey, type, name, sortName) VALUES ${rows} ON DUPLICATE KEY UPDATE id = id`.run(tx);
    return load();
  }
}

function refuseBanned(tags: Tag[]): void {
  const banned = tags.find(({ type }) => type === 'banned');
  if (banned) throw new Invalid({ tags: t('The tag “{name}” cannot be used.', { name: banned.name }) });
}

/** A long name is shortened to make room, or the work's own form would refuse it afterwards. */
function withSuffix({ type, name }: TagName): TagName {
  const suffix = ` - ${type.charAt(0).toUpperCase()}${type.slice(1)}`;
  const fitted = Array.from(name)
    .slice(0, MAX_TAG_LENGTH - suffix.length)
    .join('')
    .trimEnd();
  // Shortening can lead back to the very name that is taken.
  return {
    type,
    name: fitted + suffix === name ? Array.from(fitted).slice(0, -1).join('').trimEnd() + suffix : fitted + suffix,
  };
}
