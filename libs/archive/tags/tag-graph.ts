import { type Reader, sql } from '#platform/database';
import type { TagRef } from './tag.entity.js';

/** What wrangling makes of one work's tags. */
export interface Filters {
  /** Its canonical tags, and the canonicals of its synonyms. */
  direct: TagRef[];
  /** The metatags above those, at any depth. */
  inherited: TagRef[];
  crossover: boolean;
  otp: boolean;
}

type Related = TagRef & { tagId: number };

/** The canonicals and metatags of some tags, loaded at once for a batch of works. */
export class TagGraph {
  private constructor(
    private readonly canonicals: Map<number, TagRef[]>,
    private readonly metatags: Map<number, TagRef[]>,
  ) {}

  static async load(reader: Reader, tagIds: number[]): Promise<TagGraph> {
    const canonicals = await sql`
      SELECT t.id AS tagId, c.id, c.type, c.name FROM tags t JOIN tags c ON c.id = COALESCE(t.synonymOfId, t.id)
      WHERE t.id IN (${[...new Set(tagIds)]}) AND c.canonical`.rows<Related>(reader);
    const metatags = await sql`
      WITH RECURSIVE above AS (
        SELECT tagId, metatagId FROM tag_metatags WHERE tagId IN (${canonicals.map(({ id }) => id)})
        UNION SELECT a.tagId, m.metatagId FROM above a JOIN tag_metatags m ON m.tagId = a.metatagId)
      SELECT a.tagId, t.id, t.type, t.name FROM above a JOIN tags t ON t.id = a.metatagId`.rows<Related>(reader);
    return new TagGraph(byTag(canonicals), byTag(metatags));
  }

  filtersOf(tags: Pick<TagRef, 'id' | 'type'>[]): Filters {
    const direct = distinct(tags.flatMap(({ id }) => this.canonicals.get(id) ?? []));
    const merged = (type: string): number[] => [
      ...new Set(tags.filter((tag) => tag.type === type).map(({ id }) => this.canonicals.get(id)?.[0]?.id ?? id)),
    ];
    const families = merged('fandom').map((id) => [id, ...this.above(id).map((metatag) => metatag.id)]);
    const overlapsAll = (family: number[]): boolean =>
      families.every((other) => other.some((id) => family.includes(id)));
    return {
      direct,
      inherited: distinct(direct.flatMap(({ id }) => this.above(id))),
      crossover: families.length > 1 && !families.some(overlapsAll),
      otp: merged('relationship').length === 1,
    };
  }

  private above(tagId: number): TagRef[] {
    return this.metatags.get(tagId) ?? [];
  }
}

/** The tags whose works filter under these: themselves, their subtags at any depth, and the synonyms of all. */
export function withAllBelow(reader: Reader, tagIds: number[]): Promise<number[]> {
  return sql`
    WITH RECURSIVE below AS (
      SELECT id FROM tags WHERE id IN (${tagIds})
      UNION SELECT m.tagId FROM below b JOIN tag_metatags m ON m.metatagId = b.id)
    SELECT id FROM below UNION SELECT s.id FROM below b JOIN tags s ON s.synonymOfId = b.id`.ids(reader);
}

function byTag(rows: Related[]): Map<number, TagRef[]> {
  const lists = new Map<number, TagRef[]>();
  for (const { tagId, ...related } of rows) lists.set(tagId, [...(lists.get(tagId) ?? []), related]);
  return lists;
}

function distinct(tags: TagRef[]): TagRef[] {
  return [...new Map(tags.map((tag) => [tag.id, tag])).values()];
}
