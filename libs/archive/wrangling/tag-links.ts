import { PARENT_TYPES, type Tag, type TagType, UNCATEGORIZED, typeLabel, withAllBelow } from '#archive/tags';
import { sql } from '#platform/database';
import { t } from '#platform/i18n';
import type { Pair, TagEdit } from './tag-edit.js';
import { type Guard, refusal } from './tag-guard.js';

/** Parents and metatags. */
export class TagLinks {
  constructor(
    private readonly edit: TagEdit,
    private readonly guard: Guard,
  ) {}

  async addParent(tag: Tag, parent: Tag): Promise<void> {
    this.guard.changing(tag);
    if (!parent.canonical)
      throw refusal(t('“{name}” is not canonical, so nothing can belong to it.', { name: parent.name }));
    if (!PARENT_TYPES[tag.type]?.includes(parent.type))
      throw refusal(
        t('“{name}” ({type}) cannot belong to “{parent}” ({parentType}).', {
          name: tag.name,
          type: typeLabel(tag.type),
          parent: parent.name,
          parentType: typeLabel(parent.type),
        }),
      );
    if (parent.id === UNCATEGORIZED.id) return;
    await this.edit.describing(
      [tag],
      t('Added “{name}” to “{parent}”.', { name: tag.name, parent: parent.name }),
      async () => {
        await this.edit.link('parent', [[tag.id, parent.id]]);
        if (parent.type === 'character') await this.shareParents(parent, tag, ['fandom']);
      },
    );
  }

  removeParent(tag: Tag, parent: Tag): Promise<void> {
    this.guard.changing(tag);
    const line = t('Removed “{name}” from “{parent}”.', { name: tag.name, parent: parent.name });
    return this.edit.describing([tag], line, () => this.edit.unlink('parent', [[tag.id, parent.id]]));
  }

  async addMetatag(subtag: Tag, metatag: Tag): Promise<void> {
    const names = { subtag: subtag.name, metatag: metatag.name };
    for (const tag of [subtag, metatag]) {
      this.guard.changing(tag);
      if (!tag.canonical)
        throw refusal(t('“{name}” is not canonical, as a metatag and its subtags must be.', { name: tag.name }));
    }
    if (subtag.type !== metatag.type) throw refusal(t('“{subtag}” and “{metatag}” are of different types.', names));
    if (await this.wouldLoop([subtag.id, metatag.id]))
      throw refusal(t('“{metatag}” cannot be above “{subtag}”, since that would make a loop.', names));
    const line = t('Made “{metatag}” a metatag of “{subtag}”.', names);
    await this.edit.describing([subtag, metatag], line, () => this.edit.link('metatag', [[subtag.id, metatag.id]]));
  }

  removeMetatag(subtag: Tag, metatag: Tag): Promise<void> {
    this.guard.changing(subtag);
    const line = t('Removed the metatag “{metatag}” from “{subtag}”.', { subtag: subtag.name, metatag: metatag.name });
    return this.edit.describing([subtag, metatag], line, () => this.edit.unlink('metatag', [[subtag.id, metatag.id]]));
  }

  async shareParents(giver: Tag, taker: Tag, types: TagType[]): Promise<void> {
    const parentIds = await this.parentIdsOf(giver, types);
    await this.edit.link(
      'parent',
      parentIds.map((id) => [taker.id, id]),
    );
  }

  /** Drops the parents that a tag of its type cannot have. */
  async dropUnfitParents(tag: Tag): Promise<void> {
    const fit = await this.parentIdsOf(tag, PARENT_TYPES[tag.type] ?? []);
    await this.edit.unlink(
      'parent',
      (await this.edit.linksFrom('parent', tag)).filter(([, id]) => !fit.includes(id)),
    );
  }

  /** Takes from a canonical all that only a canonical may have, and gives it to `heir` if there is one. */
  async release(tag: Tag, heir?: Tag): Promise<void> {
    const synonymIds = await sql`SELECT id FROM tags WHERE synonymOfId = ${tag.id}`.ids(this.edit.tx);
    await this.edit.setAll(synonymIds, { synonymOfId: tag.id }, { synonymOfId: heir?.id ?? null });

    const children = await this.edit.linksTo('parent', tag);
    await this.edit.unlink('parent', children);
    if (heir)
      await this.edit.link(
        'parent',
        children.map(([childId]) => [childId, heir.id]),
      );

    for (const kind of ['favourite', 'assignment'] as const) {
      const members = await this.edit.linksFrom(kind, tag);
      await this.edit.unlink(kind, members);
      if (heir)
        await this.edit.link(
          kind,
          members.map(([, userId]) => [heir.id, userId]),
        );
    }

    const hierarchy = [...(await this.edit.linksFrom('metatag', tag)), ...(await this.edit.linksTo('metatag', tag))];
    await this.edit.unlink('metatag', hierarchy);
    if (!heir) return;
    for (const pair of hierarchy) {
      const moved = pair.map((id) => (id === tag.id ? heir.id : id)) as Pair;
      if (!(await this.wouldLoop(moved))) await this.edit.link('metatag', [moved]);
    }
  }

  async wouldLoop([subtagId, metatagId]: Pair): Promise<boolean> {
    return (await withAllBelow(this.edit.tx, [subtagId])).includes(metatagId);
  }

  private parentIdsOf(tag: Tag, types: TagType[]): Promise<number[]> {
    return sql`
      SELECT t.id FROM tag_parents p JOIN tags t ON t.id = p.parentId WHERE p.tagId = ${tag.id} AND t.type IN (${types})
    `.ids(this.edit.tx);
  }
}
