import { type FoundTag, PARENT_TYPES, type Relations, type TagRef, tagTypeFrom } from '#archive/tags';
import { t } from '#platform/i18n';
import { checkbox, choices, text } from '../forms/fields.js';
import { FormDefinition, type FormOf } from '../forms/form.js';

export const tagForm = new FormDefinition({
  name: text('tag[name]', () => t('Name')),
  sortName: text('tag[sortable_name]', () => t('Sorts as')),
  type: text('tag[type]', () => t('Type')),
  canonical: checkbox('tag[canonical]', () => t('Canonical')),
  unwrangleable: checkbox('tag[unwrangleable]', () => t('Unwrangleable')),
  synonymOf: text('tag[syn_string]', () => t('Synonym of')),
  synonyms: text('tag[merger_string]', () => t('Add synonyms')),
  metatags: text('tag[meta_tag_string]', () => t('Add metatags')),
  subtags: text('tag[sub_tag_string]', () => t('Add subtags')),
  media: text('tag[media_string]', () => t('Add to media')),
  fandoms: text('tag[fandom_string]', () => t('Add to fandoms')),
  characters: text('tag[character_string]', () => t('Add characters')),
  removed: choices('tag[associations_to_remove][]', () => t('Remove')),
  edits: text('tag[lock_version]'),
});
export type TagForm = FormOf<typeof tagForm>;

export function savedForm(tag: FoundTag, edits: number): TagForm {
  const { name, sortName, type, canonical, unwrangleable } = tag;
  return tagForm.with({
    name,
    sortName,
    type,
    canonical,
    unwrangleable,
    synonymOf: tag.canonicalName ?? '',
    edits: String(edits),
  });
}

/** The links that a tag of this type can have, each with those that it has. */
export function linksView({ values }: TagForm, relations: Relations): object {
  const type = tagTypeFrom(values.type) ?? 'freeform';
  const removable = (relation: keyof Relations, tags: TagRef[] = relations[relation]): object[] =>
    tags.map(({ id, name }) => ({
      name,
      value: `${relation} ${id}`,
      ticked: values.removed.includes(`${relation} ${id}`),
    }));
  const parents = (PARENT_TYPES[type] ?? []).map((parentType) => [
    parentType,
    {
      tags: removable(
        'parents',
        relations.parents.filter((parent) => parent.type === parentType),
      ),
    },
  ]);
  return {
    type,
    parents: Object.fromEntries(parents) as object,
    synonyms: removable('synonyms'),
    metatags: removable('metatags'),
    subtags: removable('subtags'),
  };
}
