import { isFixedType, keyOf, Tag, type TagName, type TagType, typeLabel } from '#archive/tags';
import { type Reader, sql } from '#platform/database';
import { t } from '#platform/i18n';

/** The type that each of these names has already, by its key. */
export async function typesHeld(reader: Reader, names: string[]): Promise<Map<string, TagType>> {
  const tags =
    await sql`SELECT nameKey, type FROM tags WHERE nameKey IN (${names.map(keyOf)}) AND type <> 'unsorted'`.rows<
      Pick<Tag, 'nameKey' | 'type'>
    >(reader);
  return new Map(tags.map(({ nameKey, type }) => [nameKey, type]));
}

export function typeClash({ type, name }: TagName, held: Map<string, TagType>): string | undefined {
  const other = held.get(keyOf(name));
  if (other === type) return undefined;
  if (other === 'banned') return t('The tag “{name}” cannot be used.', { name });
  if (other) return t('“{name}” is already a tag of another type: {type}.', { name, type: typeLabel(other) });
  return isFixedType(type) ? t('“{name}” is not one of the archive’s own tags of that type.', { name }) : undefined;
}
