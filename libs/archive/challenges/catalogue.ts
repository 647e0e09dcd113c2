import { keyOf, Tag, type TagRef, type TagType, WORK_TAG_TYPES } from '#archive/tags';
import { type Reader, sql, Sql } from '#platform/database';
import type { Challenge } from './challenge.js';

interface Entry extends TagRef {
  nameKey: string;
  canonical: boolean;
  synonymOfId: number | null;
  isInASet: number;
  /** Ids with commas between: the fandoms above it by wrangling, and those that a tag set ties it to. */
  parents: string | null;
  associations: string | null;
}

/** With the tag_set_tags or tag_set_associations table as `st`. */
export function inSetsOf({ tagSets }: Challenge): Sql {
  return sql`st.tagSetId IN (${tagSets.map(({ id }) => id)})`;
}

/** What a challenge makes of some tags: which may be chosen, and what fandoms they are in. */
export class Catalogue {
  private readonly byId: Map<number, Entry>;
  private readonly byKey: Map<string, Entry>;

  /** @param setTypes The types of which the challenge's tag sets hold any. */
  constructor(
    entries: Entry[],
    readonly setTypes: TagType[],
  ) {
    this.byId = new Map(entries.map((entry) => [entry.id, entry]));
    this.byKey = new Map(entries.map((entry) => [entry.nameKey, entry]));
  }

  static async load(
    reader: Reader,
    challenge: Challenge,
    { names = [], ids = [] }: { names?: string[]; ids?: number[] },
  ): Promise<Catalogue> {
    const inSets = inSetsOf(challenge);
    const keys = [...new Set(names.map(keyOf))];
    const entries = await sql`
      SELECT t.id, t.type, t.name, t.nameKey, t.canonical, t.synonymOfId,
        EXISTS (SELECT 1 FROM tag_set_tags st WHERE ${inSets} AND st.tagId = t.id) AS isInASet,
        (SELECT GROUP_CONCAT(parentId) FROM tag_parents WHERE tagId = COALESCE(t.synonymOfId, t.id)) AS parents,
        (SELECT GROUP_CONCAT(st.fandomId) FROM tag_set_associations st WHERE ${inSets} AND st.tagId = t.id) AS associations
      FROM tags t JOIN (
        SELECT id FROM tags WHERE id IN (${[...new Set(ids)]}) UNION SELECT id FROM tags WHERE nameKey IN (${keys})
        UNION SELECT synonymOfId FROM tags WHERE nameKey IN (${keys})
      ) wanted ON wanted.id = t.id`.rows<Entry>(reader);
    const held =
      challenge.tagSets.length === 0
        ? []
        : await sql`
      SELECT DISTINCT t.type FROM tag_set_tags st JOIN tags t ON t.id = st.tagId WHERE ${inSets}`.rows<
            Pick<Tag, 'type'>
          >(reader);
    return new Catalogue(
      entries,
      held.map(({ type }) => type),
    );
  }

  /** The tag that a typed name means, if it may be chosen. A synonym stands for its canonical. */
  called(name: string): TagRef | undefined {
    const typed = this.byKey.get(keyOf(name));
    const meant = typed?.synonymOfId && !typed.isInASet ? this.byId.get(typed.synonymOfId) : typed;
    return meant && this.allows(meant.id) ? { id: meant.id, type: meant.type, name: meant.name } : undefined;
  }

  /** A canonical that has been merged into another since it was chosen still passes. */
  allows(tagId: number): boolean {
    const tag = this.byId.get(tagId);
    if (!tag || !WORK_TAG_TYPES.some((type) => type === tag.type)) return false;
    return this.setTypes.includes(tag.type) ? Boolean(tag.isInASet) : tag.canonical || tag.synonymOfId !== null;
  }

  /** For matching. Two synonyms that a tag set holds side by side are meant to differ. */
  identityOf(tagId: number): number {
    const tag = this.byId.get(tagId);
    return tag && !tag.isInASet ? (tag.synonymOfId ?? tagId) : tagId;
  }

  isIn(tagId: number, fandomIds: number[]): boolean {
    const { parents, associations } = this.byId.get(tagId) ?? {};
    const above = `${parents ?? ''},${associations ?? ''}`.split(',').map(Number);
    return fandomIds.some((id) => above.includes(id) || above.includes(this.byId.get(id)?.synonymOfId ?? id));
  }
}
