import { type Tag, UNCATEGORIZED, keyOf, sortNameOf } from '#archive/tags';
import { type Transaction, sql } from '#platform/database';
import type { PlannedTag } from './planned-tags.js';

type StoredTag = Pick<Tag, 'id' | 'type' | 'nameKey' | 'canonical'>;

/** Adds the tags that the archive lacks, with their links, and returns the id for each name's key. Others are left as they are. */
export async function storeTags(tx: Transaction, tags: PlannedTag[]): Promise<Map<string, number>> {
  const planned = withAllLinked(tags);
  const stored = new Map<string, StoredTag>();
  const note = (rows: StoredTag[]): void => rows.forEach((row) => stored.set(row.nameKey, row));
  note(await sql`SELECT id, type, nameKey, canonical FROM tags WHERE nameKey IN (${[...planned.keys()]})`.rows(tx));
  const missing = [...planned].filter(([key]) => !stored.has(key));
  // On a site that had tags before, the name may be held by one that cannot take the link.
  const target = (wanted?: PlannedTag): number[] => {
    const found = wanted && stored.get(keyOf(wanted.name));
    return found?.canonical && found.type === wanted?.type && found.id !== UNCATEGORIZED.id ? [found.id] : [];
  };

  for (const areCanonical of [true, false]) {
    const rows = missing
      .filter(([, { canonical = false }]) => canonical === areCanonical)
      .map(([key, { type, name, synonymOf }]) => [
        key,
        type,
        name,
        sortNameOf(name),
        areCanonical,
        target(synonymOf)[0] ?? null,
      ]);
    if (rows.length > 0)
      note(
        await sql`
        INSERT INTO tags (nameKey, type, name, sortName, canonical, synonymOfId) VALUES ${rows} RETURNING id, type, nameKey, canonical`.rows(
          tx,
        ),
      );
  }

  const links = (linked: (tag: PlannedTag) => (PlannedTag | undefined)[]): number[][] =>
    missing.flatMap(([key, tag]) =>
      linked(tag)
        .flatMap(target)
        .map((id) => [stored.get(key)!.id, id]),
    );
  const [parents, metatags] = [
    links((tag) => tag.parents ?? tag.synonymOf?.parents ?? []),
    links((tag) => [tag.metatag]),
  ];
  if (parents.length > 0) await sql`INSERT INTO tag_parents (tagId, parentId) VALUES ${parents}`.run(tx);
  if (metatags.length > 0) await sql`INSERT INTO tag_metatags (tagId, metatagId) VALUES ${metatags}`.run(tx);
  return new Map([...stored].map(([key, { id }]) => [key, id]));
}

function withAllLinked(tags: PlannedTag[], found = new Map<string, PlannedTag>()): Map<string, PlannedTag> {
  for (const tag of tags) {
    if (found.has(keyOf(tag.name))) continue;
    found.set(keyOf(tag.name), tag);
    withAllLinked(
      [...(tag.parents ?? []), tag.metatag, tag.synonymOf].filter((linked) => linked !== undefined),
      found,
    );
  }
  return found;
}
