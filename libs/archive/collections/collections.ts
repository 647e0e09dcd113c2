import { Injectable } from '@nestjs/common';
import { Tags } from '#archive/tags';
import { iconFrom, type Member, ownPseudId } from '#archive/users';
import { collectionItemsChanged } from '#archive/works';
import { assigning, Database, isDuplicate, Sql, sql, type Transaction } from '#platform/database';
import { Events } from '#platform/events';
import { t } from '#platform/i18n';
import { enforce, Invalid, refuseIfEditedSince, validate } from '#platform/rules';
import { CLEANER_VERSION } from '#text';
import { type CollectionDetails, CollectionFields, type CollectionInput } from './collection-fields.js';
import {
  type Collection,
  collectionCalled,
  collectionChanged,
  collectionDeleted,
  collectionMoved,
  lockCollection,
} from './collection.js';
import { canOwn, isMaintainer } from './collection.policy.js';
import { type Concealment, concealmentColumn, CONCEALMENTS } from './item.js';
import { Reveals } from './reveals.js';

const MAX_SUBCOLLECTIONS = 1000;

/** Making, editing and deleting a collection. */
@Injectable()
export class Collections {
  constructor(
    private readonly db: Database,
    private readonly events: Events,
    private readonly fields: CollectionFields,
    private readonly reveals: Reveals,
    private readonly tags: Tags,
  ) {}

  async create(member: Member, input: CollectionInput): Promise<{ id: number; name: string }> {
    const details = validate(this.fields.schema, input);
    const icon = input.icon && (await iconFrom(input.icon));
    return this.withUniqueName(async (tx) => {
      const parentId = await parentCalled(tx, member, details.parent);
      const [id] = await sql`INSERT INTO collections SET ${columnsOf(details, parentId)} RETURNING id`.ids(tx);
      const owner = [id!, member.id, await ownPseudId(tx, member, details.pseudId), 'owner'];
      await sql`INSERT INTO collection_participants (collectionId, userId, pseudId, role) VALUES (${owner})`.run(tx);
      await this.saveParts(tx, id!, details, icon);
      return { id: id!, name: details.name };
    });
  }

  async update(member: Member, id: number, input: CollectionInput, basedOn?: number): Promise<{ name: string }> {
    const details = validate(this.fields.schema, input);
    const icon = input.icon && (await iconFrom(input.icon));
    return this.withUniqueName(async (tx) => {
      const before = await lockCollection(tx, member, id);
      enforce(canOwn(before));
      refuseIfEditedSince(before, basedOn);
      const parentId = await parentCalled(tx, member, details.parent, before);
      await sql`UPDATE collections SET ${columnsOf(details, parentId)}, edits = edits + 1 WHERE id = ${id}`.run(tx);
      await this.saveParts(tx, id, details, icon);
      await this.reveals.begin(
        tx,
        id,
        CONCEALMENTS.filter((flag) => before[flag] && !details[flag]),
      );
      if (parentId !== before.parentId) await this.noteMove(tx, id, before.parentId);
      return details;
    });
  }

  /** Switches `unrevealed` or `anonymous` off. */
  reveal(member: Member, id: number, flag: Concealment): Promise<void> {
    return this.db.transaction(async (tx) => {
      enforce(canOwn(await lockCollection(tx, member, id)));
      await this.switchOff(tx, id, flag);
    });
  }

  /** The caller has checked who may. */
  async switchOff(tx: Transaction, id: number, flag: Concealment): Promise<void> {
    const column = concealmentColumn(flag);
    // A second reveal would undo what has been concealed by hand since the first.
    if (
      !(await sql`UPDATE collections SET ${column} = FALSE, edits = edits + 1 WHERE id = ${id} AND ${column}`.run(tx))
    )
      return;
    await this.events.record(tx, collectionChanged, { collectionId: id });
    await this.reveals.begin(tx, id, [flag]);
  }

  /** The caller has checked who may. */
  async close(tx: Transaction, id: number): Promise<void> {
    await sql`UPDATE collections SET closed = TRUE, edits = edits + 1 WHERE id = ${id}`.run(tx);
    await this.events.record(tx, collectionChanged, { collectionId: id });
  }

  delete(member: Member, id: number): Promise<void> {
    return this.db.transaction(async (tx) => {
      enforce(canOwn(await lockCollection(tx, member, id)));
      await this.erase(tx, id);
    });
  }

  /** It leaves every page at once, and a job then lets its items go. Its subcollections stand alone. */
  async erase(tx: Transaction, id: number): Promise<void> {
    const { parentId } = await lockCollection(tx, null, id);
    const children = await sql`SELECT id FROM collections WHERE parentId = ${id}`.ids(tx);
    await sql`UPDATE collections SET parentId = NULL, edits = edits + 1 WHERE id IN (${children})`.run(tx);
    for (const childId of children) await this.noteMove(tx, childId, null);
    await sql`UPDATE collections SET name = NULL, parentId = NULL WHERE id = ${id}`.run(tx);
    if (parentId) await this.events.record(tx, collectionItemsChanged, { collectionId: parentId });
    await this.events.record(tx, collectionChanged, { collectionId: id });
    await this.events.record(tx, collectionDeleted, { collectionId: id });
  }

  private async withUniqueName<Result>(write: (tx: Transaction) => Promise<Result>): Promise<Result> {
    try {
      return await this.db.transaction(write);
    } catch (error) {
      throw isDuplicate(error) ? new Invalid({ name: t('Another collection has that name.') }) : error;
    }
  }

  private async saveParts(
    tx: Transaction,
    id: number,
    details: CollectionDetails,
    icon?: { image: Buffer; key: string },
  ): Promise<void> {
    await sql`REPLACE INTO collection_profiles (collectionId, intro, faq, rules) VALUES (${[id, details.intro, details.faq, details.rules]})`.run(
      tx,
    );
    await this.replaceTags(tx, id, details.tags);
    if (icon || details.removeIcon) {
      await sql`DELETE FROM collection_icons WHERE collectionId = ${id}`.run(tx);
      if (icon) await sql`INSERT INTO collection_icons (collectionId, image) VALUES (${id}, ${icon.image})`.run(tx);
      await sql`UPDATE collections SET iconKey = ${icon?.key ?? null} WHERE id = ${id}`.run(tx);
    }
    await this.events.record(tx, collectionChanged, { collectionId: id });
  }

  private async replaceTags(tx: Transaction, id: number, names: string[]): Promise<void> {
    await sql`DELETE FROM collection_taggings WHERE collectionId = ${id}`.run(tx);
    if (names.length === 0) return;
    const tags = await this.tags.findOrCreateAny(tx, names);
    await sql`INSERT INTO collection_taggings (collectionId, tagId, position) VALUES ${tags.map((tag, position) => [id, tag.id, position])}`.run(
      tx,
    );
  }

  private async noteMove(tx: Transaction, collectionId: number, formerParentId: number | null): Promise<void> {
    await this.events.record(tx, collectionMoved, { collectionId });
    for (const id of formerParentId ? [collectionId, formerParentId] : [collectionId])
      await this.events.record(tx, collectionItemsChanged, { collectionId: id });
  }
}

function columnsOf(details: CollectionDetails, parentId: number | null): Sql {
  const {
    intro: _intro,
    faq: _faq,
    rules: _rules,
    tags: _tags,
    parent: _parent,
    removeIcon: _removeIcon,
    pseudId: _pseudId,
    ...own
  } = details;
  return assigning({ ...own, parentId, cleanerVersion: CLEANER_VERSION });
}

async function parentCalled(
  tx: Transaction,
  member: Member,
  typed: string,
  child?: Collection,
): Promise<number | null> {
  if (!typed) return null;
  const refusal = (cause: string): Invalid => new Invalid({ parent: cause });
  const found = await collectionCalled(tx, member, typed);
  if (!found) throw refusal(t('There is no collection called “{name}”.', { name: typed }));
  if (found.id === child?.parentId) return found.id;

  const parent = await lockCollection(tx, member, found.id);
  if (parent.id === child?.id) throw refusal(t('A collection cannot be its own parent.'));
  if (!isMaintainer(parent))
    throw refusal(t('You must be an owner or a moderator of “{title}”.', { title: parent.title }));
  if (parent.parentId || child?.subcollections)
    throw refusal(t('A subcollection cannot have subcollections of its own.'));
  if (parent.subcollections >= MAX_SUBCOLLECTIONS)
    throw refusal(t('A collection can have at most {max, number} subcollections.', { max: MAX_SUBCOLLECTIONS }));
  return parent.id;
}
