import { z } from 'zod';
import { MAX_TAG_LENGTH, type Tag, sortNameOf, tagList, tagName, tagTypeFrom } from '#archive/tags';
import { t } from '#platform/i18n';
import { Invalid, refuse, refuseIfEditedSince, textLine, validate } from '#platform/rules';
import type { TagActions } from './tag-actions.js';
import { editsOf } from './wrangling-log.js';

const MAX_NAMES = 200;

const names = tagList.refine((list) => list.length <= MAX_NAMES, {
  error: () => t('Add up to {max} at a time.', { max: MAX_NAMES }),
});

const schema = z.object({
  name: tagName.refine(Boolean, { error: () => t('Give the tag a name.') }),
  sortName: textLine(MAX_TAG_LENGTH),
  type: z.string().transform((typed, context) => tagTypeFrom(typed) ?? refuse(context, t('Choose a type.'))),
  canonical: z.boolean(),
  unwrangleable: z.boolean(),
  synonymOf: tagName,
  /** These add links, and `removed` takes them away, so that two wranglers do not undo each other's. */
  synonyms: names,
  metatags: names,
  subtags: names,
  media: names,
  fandoms: names,
  characters: names,
  /** Such as `parents 123`. */
  removed: z.array(z.string()).max(2000),
});
export type TagFormInput = z.input<typeof schema>;

/** Does all that a tag's form asks, in an order in which each part can succeed. With no id, the tag is made first. */
export async function editTag(
  actions: TagActions,
  tagId: number | null,
  input: TagFormInput,
  basedOn?: number,
): Promise<Tag> {
  const form = validate(schema, input);
  const tag = await (tagId ? actions.withId(tagId) : on('name', () => actions.create(form.name, form.type, false)));
  refuseIfEditedSince({ edits: await editsOf(actions.edit.tx, tag) }, basedOn);
  const before = {
    sortName: tag.sortName,
    canonical: tag.canonical,
    synonymOf: tag.synonymOfId ? (await actions.withId(tag.synonymOfId)).name : '',
  };
  const becomesSynonym = form.synonymOf !== '' && form.synonymOf !== before.synonymOf;

  await on('removed', () => removeLinks(actions, tag, form.removed));
  await on('name', () => actions.rename(tag, form.name));
  if (form.sortName !== before.sortName && tagId)
    await on('sortName', () => actions.setSortName(tag, form.sortName || sortNameOf(tag.name)));
  if (tag.unwrangleable && !form.unwrangleable) await on('unwrangleable', () => actions.setUnwrangleable(tag, false));
  if (tag.synonymOfId && !form.synonymOf) await on('synonymOf', () => actions.removeSynonym(tag));
  if (tagId && before.canonical && !form.canonical && !becomesSynonym)
    await on('canonical', () => actions.removeCanonical(tag));
  await on('type', () => actions.changeType(tag, form.type));

  if (becomesSynonym && form.canonical && !before.canonical)
    throw new Invalid({ synonymOf: t('A tag cannot be both canonical and a synonym.') });
  if (becomesSynonym) await on('synonymOf', () => actions.makeSynonym(tag, form.synonymOf));
  else if (form.unwrangleable && (tag.provisional || !form.canonical))
    await on('unwrangleable', () => actions.setUnwrangleable(tag, true));
  else if (form.canonical && (!tag.canonical || tag.provisional))
    await on('canonical', () => actions.makeCanonical(tag));
  if (form.unwrangleable && !tag.unwrangleable) await on('unwrangleable', () => actions.setUnwrangleable(tag, true));

  await addLinks(actions, tag, form);
  return tag;
}

async function addLinks(actions: TagActions, tag: Tag, form: z.output<typeof schema>): Promise<void> {
  const { links } = actions;
  for (const field of ['media', 'fandoms', 'characters'] as const) {
    for (const name of form[field]) await on(field, async () => links.addParent(tag, await actions.named(name)));
  }
  for (const name of form.metatags) await on('metatags', async () => links.addMetatag(tag, await actions.named(name)));
  for (const name of form.subtags) await on('subtags', async () => links.addMetatag(await actions.named(name), tag));
  for (const name of form.synonyms) {
    await on('synonyms', async () =>
      actions.makeSynonym((await actions.find(name)) ?? (await actions.create(name, tag.type, false)), tag.name),
    );
  }
}

async function removeLinks(actions: TagActions, tag: Tag, removed: string[]): Promise<void> {
  for (const [, relation, id] of removed.map((entry) => /^(\w+) (\d{1,15})$/.exec(entry) ?? [])) {
    const other = await actions.withId(Number(id ?? 0));
    if (relation === 'parents') await actions.links.removeParent(tag, other);
    if (relation === 'children') await actions.links.removeParent(other, tag);
    if (relation === 'metatags') await actions.links.removeMetatag(tag, other);
    if (relation === 'subtags') await actions.links.removeMetatag(other, tag);
    if (relation === 'synonyms' && other.synonymOfId === tag.id) await actions.removeSynonym(other);
  }
}

/** Puts a refusal on the field that asked for the change. */
async function on<Result>(field: keyof TagFormInput, work: () => Promise<Result>): Promise<Result> {
  try {
    return await work();
  } catch (error) {
    throw error instanceof Invalid ? new Invalid({ [field]: error.message }) : error;
  }
}
