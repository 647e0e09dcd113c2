import { z } from 'zod';
import { PARENT_TYPES, type Tag, isOpenType, stateOf, tagList, tagName, tagTypeFrom } from '#archive/tags';
import { t } from '#platform/i18n';
import { Invalid, validate } from '#platform/rules';
import type { TagActions } from './tag-actions.js';

export const MAX_TAGS_AT_ONCE = 200;
const MAX_PARENTS = 20;

export const LIST_ACTIONS = ['canonical', 'synonym', 'add', 'remove', 'unwrangleable', 'retype'] as const;
export type ListAction = (typeof LIST_ACTIONS)[number];

const schema = z.object({
  tags: z
    .array(z.number())
    .min(1, { error: () => t('Tick at least one tag.') })
    .max(MAX_TAGS_AT_ONCE, { error: () => t('Tick up to {max} tags.', { max: MAX_TAGS_AT_ONCE }) }),
  /** Those that were waiting for a decision when the list was shown. */
  undecided: z.array(z.number()).default([]),
  synonymOf: tagName,
  /** False to refuse a canonical that does not exist yet, which may be a name half typed. */
  mayCreate: z.boolean().default(true),
  parents: tagList.refine((names) => names.length <= MAX_PARENTS, {
    error: () => t('Name up to {max}.', { max: MAX_PARENTS }),
  }),
  type: z.string().default(''),
});
export type ListActionInput = z.input<typeof schema>;

export function isUndecided(tag: Tag): boolean {
  return isOpenType(tag.type) && (tag.provisional || stateOf(tag) === 'unfilterable');
}

/** Does one thing to many tags. Returns what it skipped: names that are not canonical, and tags that no parent suited. */
export async function actOnList(
  actions: TagActions,
  action: ListAction,
  input: ListActionInput,
): Promise<{ parents: string[]; tags: string[] }> {
  const form = validate(schema, input);
  const named = new Map<string, Tag | null>();
  for (const name of form.parents) named.set(name, await actions.find(name));
  const parents = [...named.values()].filter((parent) => parent?.canonical) as Tag[];
  const skipped = form.parents.filter((name) => !named.get(name)?.canonical);
  const type = tagTypeFrom(form.type);

  if (action === 'synonym' && !form.synonymOf) throw new Invalid({ synonymOf: t('Name the canonical tag.') });
  if (action === 'synonym' && !form.mayCreate && !(await actions.find(form.synonymOf)))
    throw new Invalid({
      synonymOf: t('There is no tag “{name}” yet. Merge again to make it, or correct the name.', {
        name: form.synonymOf,
      }),
    });
  if (action === 'retype' && !type) throw new Invalid({ type: t('Choose a type.') });
  if ((action === 'add' || action === 'remove') && parents.length === 0) {
    const parentsProblem =
      skipped.length > 0
        ? t('Not canonical: {names}.', { names: skipped.join(', ') })
        : t('Name a canonical fandom or medium.');
    throw new Invalid({ parents: parentsProblem });
  }

  const used = new Set<Tag>();
  const unsuited: string[] = [];
  for (const id of new Set(form.tags)) {
    const tag = await actions.listed(id);
    const decides = action === 'synonym' || action === 'unwrangleable' || (action === 'canonical' && !tag.canonical);
    if (decides && form.undecided.includes(id) && !isUndecided(tag))
      throw new Invalid({
        tags: t(
          '“{name}” has been wrangled since the list was shown. Look at it as it is now, and send this again if you still want to.',
          { name: tag.name },
        ),
      });
    if (action === 'canonical') await actions.makeCanonical(tag);
    if (action === 'synonym') await actions.makeSynonym(tag, form.synonymOf);
    if (action === 'unwrangleable') await actions.setUnwrangleable(tag, true);
    if (action === 'retype') await actions.changeType(tag, type!);
    // A list can mix fandoms with other tags, and each takes the parents that suit it.
    const suitable = parents.filter((one) => PARENT_TYPES[tag.type]?.includes(one.type));
    if (parents.length > 0 && suitable.length === 0) unsuited.push(tag.name);
    for (const parent of suitable) {
      await (action === 'remove' ? actions.links.removeParent(tag, parent) : actions.links.addParent(tag, parent));
      used.add(parent);
    }
  }
  const unused = parents.find((parent) => !used.has(parent));
  if (unused) throw new Invalid({ parents: t('None of those tags can belong to “{name}”.', { name: unused.name }) });
  return { parents: skipped, tags: unsuited };
}
