import { PARENT_TYPES, type Tag } from '#archive/tags';
import { sql } from '#platform/database';
import { t } from '#platform/i18n';
import type { TagActions } from './tag-actions.js';
import type { Step, TagFields } from './tag-edit.js';
import { refusal } from './tag-guard.js';

const PARENT_PAIRS = Object.entries(PARENT_TYPES).flatMap(([type, parents]) =>
  parents.map((parent) => `${type} ${parent}`),
);

/** Takes a change's steps back, last first. It is refused if later changes rest on it, and then nothing is undone. */
export async function undoSteps(actions: TagActions, steps: Step[]): Promise<void> {
  const { edit } = actions;
  for (const step of steps.toReversed()) {
    if (!('link' in step)) {
      // A synonym that was let go as a side effect may have been deleted since, for being unused.
      const mayBeGone = steps.length > 1 && Object.keys(step.to).join() === 'synonymOfId';
      const ids = mayBeGone ? await sql`SELECT id FROM tags WHERE id IN (${step.tagIds})`.ids(edit.tx) : step.tagIds;
      for (const id of ids) await restore(actions, await actions.withId(id), step);
    } else if (step.added) {
      await edit.unlink(step.link, step.pairs);
    } else {
      for (const pair of step.link === 'metatag' ? step.pairs : []) {
        if (await actions.links.wouldLoop(pair)) throw changedSince(await actions.withId(pair[0]));
        await edit.link('metatag', [pair]);
      }
      await edit.link(step.link, step.pairs);
    }
  }

  const [broken] = await brokenAmong(actions, edit.touched);
  if (broken) throw changedSince(await actions.withId(broken));
  // Members may have taken the tag up while it was canonical. That should not stand in the way.
  const held = sql`
    SELECT t.id FROM tags t WHERE t.id IN (${edit.touched}) AND NOT t.canonical
      AND (EXISTS (SELECT 1 FROM favourite_tags WHERE tagId = t.id) OR EXISTS (SELECT 1 FROM wrangling_assignments WHERE tagId = t.id))`;
  for (const id of await held.ids(edit.tx)) {
    for (const kind of ['favourite', 'assignment'] as const)
      await edit.unlink(kind, await edit.linksFrom(kind, { id }));
  }
}

async function restore(actions: TagActions, tag: Tag, { from, to }: { from: TagFields; to: TagFields }): Promise<void> {
  const fields = Object.keys(to) as (keyof TagFields)[];
  const isAsLeft = fields.every((field) => field === 'provisional' || tag[field] === to[field]);
  const holder = from.name ? await actions.find(from.name) : null;
  const keepsType = from.type && !tag.provisional && (await actions.isOnAWork(tag));
  if (!isAsLeft || keepsType || (holder && holder.id !== tag.id)) throw changedSince(tag);

  const canonical = from.canonical ?? tag.canonical;
  await actions.edit.set(tag, { ...from, provisional: canonical && (from.provisional ?? tag.provisional) });
}

/** The tags, among these and those linked to them, that break a rule between tags. */
function brokenAmong({ edit }: TagActions, ids: number[]): Promise<number[]> {
  const badSynonym = sql`SELECT t.id FROM tags t LEFT JOIN tags o ON o.id = t.synonymOfId
    WHERE t.synonymOfId IS NOT NULL AND (o.id IS NULL OR t.canonical OR t.unwrangleable OR NOT o.canonical OR o.type <> t.type)`;
  const badChild = sql`SELECT t.id FROM tag_parents p JOIN tags t ON t.id = p.tagId JOIN tags o ON o.id = p.parentId
    WHERE (NOT o.canonical OR CONCAT(t.type, ' ', o.type) NOT IN (${PARENT_PAIRS}))`;
  const badSubtag = sql`SELECT t.id FROM tag_metatags m JOIN tags t ON t.id = m.tagId JOIN tags o ON o.id = m.metatagId
    WHERE (NOT t.canonical OR NOT o.canonical OR o.type <> t.type)`;
  return sql`
    SELECT id FROM tags WHERE id IN (${ids}) AND (canonical AND type IN ('unsorted', 'banned') OR unwrangleable AND (canonical OR type = 'unsorted'))
    UNION ${badSynonym} AND t.id IN (${ids}) UNION ${badSynonym} AND o.id IN (${ids})
    UNION ${badChild} AND t.id IN (${ids}) UNION ${badChild} AND o.id IN (${ids})
    UNION ${badSubtag} AND t.id IN (${ids}) UNION ${badSubtag} AND o.id IN (${ids})
    LIMIT 1`.ids(edit.tx);
}

function changedSince({ name }: Tag): Error {
  return refusal(
    t('That cannot be undone, because of what has happened to “{name}” since. Undo the later change first.', { name }),
  );
}
