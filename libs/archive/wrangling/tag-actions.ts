import {
  IS_KNOWN_TO_WRANGLERS,
  RESERVED_IDS,
  PARENT_TYPES,
  type Tag,
  type TagType,
  isOpenType,
  keyOf,
  sortNameOf,
  stateOf,
  typeLabel,
} from '#archive/tags';
import { sql } from '#platform/database';
import { t } from '#platform/i18n';
import { folded } from '#text';
import type { TagEdit } from './tag-edit.js';
import { Guard, refusal } from './tag-guard.js';
import { TagLinks } from './tag-links.js';

/** What a wrangler can do to a tag. `Wrangling.change` hands these out. */
export class TagActions {
  readonly links: TagLinks;
  private readonly guard: Guard;

  constructor(
    readonly edit: TagEdit,
    isAdmin: boolean,
  ) {
    this.guard = new Guard(edit, isAdmin);
    this.links = new TagLinks(edit, this.guard);
  }

  async withId(id: number): Promise<Tag> {
    const tag = await this.edit.find({ id });
    if (!tag) throw refusal(t('One of those tags no longer exists.'));
    return tag;
  }

  /** For an id that a wrangler sends. Ids can be guessed, and a refusal would name a tag that only a draft has. */
  async listed(id: number): Promise<Tag> {
    const [known = 0] = await sql`SELECT t.id FROM tags t WHERE t.id = ${id} AND ${IS_KNOWN_TO_WRANGLERS}`.ids(
      this.edit.tx,
    );
    return this.withId(known);
  }

  async named(name: string): Promise<Tag> {
    const tag = await this.find(name);
    if (!tag) throw refusal(t('There is no tag “{name}”.', { name }));
    return tag;
  }

  find(name: string): Promise<Tag | null> {
    return this.edit.find({ nameKey: keyOf(name) });
  }

  async create(name: string, type: TagType, canonical: boolean): Promise<Tag> {
    this.guard.using(type);
    if (await this.find(name)) throw refusal(t('There is a tag “{name}” already.', { name }));
    await sql`INSERT INTO tags (nameKey, type, name, sortName) VALUES (${[keyOf(name), type, name, sortNameOf(name)]})`.run(
      this.edit.tx,
    );
    const tag = await this.named(name);
    this.edit.lines.push(t('Created “{name}” ({type}).', { name, type: typeLabel(type) }));
    this.edit.subjects.add(tag.id);
    if (canonical || type === 'media') await this.makeCanonical(tag);
    return tag;
  }

  async makeCanonical(tag: Tag): Promise<void> {
    this.mustBeFilterable(tag);
    const fields = { canonical: true, provisional: false, synonymOfId: null };
    await this.edit.describing([tag], t('Made “{name}” canonical.', { name: tag.name }), () =>
      this.edit.set(tag, fields),
    );
  }

  async removeCanonical(tag: Tag): Promise<void> {
    this.guard.changing(tag);
    await this.edit.describing([tag], t('Took canonical status from “{name}”.', { name: tag.name }), async () => {
      await this.links.release(tag);
      await this.edit.set(tag, { canonical: false, provisional: false, declined: true });
    });
  }

  /** A canonical that does not exist yet is made. */
  async makeSynonym(tag: Tag, canonicalName: string): Promise<void> {
    this.mustBeFilterable(tag);
    const target = (await this.find(canonicalName)) ?? (await this.create(canonicalName, tag.type, true));
    const names = { name: tag.name, target: target.name };
    if (target.id === tag.id) throw refusal(t('“{name}” cannot be a synonym of itself.', names));
    if (target.type !== tag.type) throw refusal(t('“{name}” and “{target}” are of different types.', names));
    if (!target.canonical) throw refusal(t('“{target}” is not canonical, so it cannot have synonyms.', names));
    if (RESERVED_IDS.includes(target.id) && (tag.canonical || target.type === 'media') && !tag.provisional)
      this.guard.changing(target);
    if (tag.synonymOfId === target.id) return;
    if (tag.canonical && !tag.provisional)
      this.guard.needsAdmin(t('“{name}” is canonical, and only an admin can merge it into another.', names));

    await this.edit.describing([tag, target], t('Made “{name}” a synonym of “{target}”.', names), async () => {
      const isReserved = RESERVED_IDS.includes(target.id);
      if (tag.canonical) await this.links.release(tag, isReserved ? undefined : target);
      await this.edit.set(tag, { canonical: false, provisional: false, synonymOfId: target.id });
      if (isReserved) return;
      // Choosing it over another confirms it.
      await this.edit.set(target, { provisional: false });
      await this.links.shareParents(tag, target, PARENT_TYPES[tag.type] ?? []);
      await this.links.shareParents(target, tag, ['fandom', 'media']);
    });
  }

  removeSynonym(tag: Tag): Promise<void> {
    this.guard.changing(tag);
    const line = t('“{name}” is no longer a synonym.', { name: tag.name });
    return this.edit.describing([tag], line, () => this.edit.set(tag, { synonymOfId: null }));
  }

  async setUnwrangleable(tag: Tag, unwrangleable: boolean): Promise<void> {
    this.guard.changing(tag);
    if (unwrangleable && tag.provisional) await this.removeCanonical(tag);
    if (unwrangleable && (tag.canonical || tag.synonymOfId || tag.type === 'unsorted'))
      throw refusal(
        t('“{name}” cannot be unwrangleable while it is canonical, a synonym or unsorted.', { name: tag.name }),
      );
    const line = unwrangleable
      ? t('Marked “{name}” unwrangleable.', { name: tag.name })
      : t('“{name}” is no longer unwrangleable.', { name: tag.name });
    await this.edit.describing([tag], line, () => this.edit.set(tag, { unwrangleable }));
  }

  async changeType(tag: Tag, type: TagType): Promise<void> {
    if (type === tag.type) return;
    this.guard.changing(tag);
    this.guard.using(type);
    if (!(tag.provisional && isOpenType(type)) && (stateOf(tag) !== 'unfilterable' || (await this.isOnAWork(tag))))
      throw refusal(
        t('“{name}” can change its type only while it is unfilterable and on no work.', { name: tag.name }),
      );
    if (await sql`SELECT 1 FROM tag_set_tags WHERE tagId = ${tag.id} LIMIT 1`.row(this.edit.tx))
      throw refusal(t('“{name}” cannot change its type while it is in a tag set.', { name: tag.name }));
    await this.edit.describing(
      [tag],
      t('Changed the type of “{name}” to {type}.', { name: tag.name, type: typeLabel(type) }),
      async () => {
        const favourites = await this.edit.linksFrom('favourite', tag);
        await this.links.release(tag);
        await this.edit.link('favourite', favourites);
        await this.edit.set(tag, { type, canonical: tag.canonical || type === 'media' });
        await this.links.dropUnfitParents(tag);
      },
    );
  }

  async rename(tag: Tag, name: string): Promise<void> {
    if (name === tag.name) return;
    this.guard.changing(tag);
    const bare = (text: string): string => folded(text).normalize('NFD').replace(/\p{M}/gu, '');
    if (!tag.provisional && bare(name) !== bare(tag.name))
      this.guard.needsAdmin(t('A wrangler can change only the case and accents of a name. An admin can do more.'));
    const holder = await this.find(name);
    if (holder && holder.id !== tag.id)
      throw refusal(t('There is a tag “{name}” already. Make this one its synonym instead.', { name: holder.name }));

    const sortName = tag.sortName === sortNameOf(tag.name) ? sortNameOf(name) : tag.sortName;
    await this.edit.describing([tag], t('Renamed “{old}” to “{name}”.', { old: tag.name, name }), () =>
      this.edit.set(tag, { name, sortName }),
    );
  }

  setSortName(tag: Tag, sortName: string): Promise<void> {
    this.guard.changing(tag);
    const line = t('“{name}” now sorts as “{sortName}”.', { name: tag.name, sortName });
    return this.edit.describing([tag], line, () => this.edit.set(tag, { sortName }));
  }

  async isOnAWork({ id }: Tag): Promise<boolean> {
    return Boolean(
      await sql`SELECT 1 FROM taggings WHERE tagId = ${id} UNION ALL SELECT 1 FROM external_taggings WHERE tagId = ${id} LIMIT 1`.row(
        this.edit.tx,
      ),
    );
  }

  private mustBeFilterable(tag: Tag): void {
    this.guard.changing(tag);
    if (tag.unwrangleable)
      throw refusal(t('“{name}” is marked unwrangleable. Take that off first.', { name: tag.name }));
    if (!isOpenType(tag.type) && tag.type !== 'media')
      throw refusal(t('Give “{name}” another type first.', { name: tag.name }));
  }
}
