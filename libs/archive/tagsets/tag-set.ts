import { asMember, type Viewer } from '#archive/users';
import type { Creator } from '#archive/works';
import { jsonList, sql, Sql, type Transaction } from '#platform/database';
import { t } from '#platform/i18n';
import { allow, deny, NotFound, type Verdict } from '#platform/rules';
import type { CleanHtml } from '#text';

export const NOMINATION_LIMITS = ['fandomLimit', 'characterLimit', 'relationshipLimit', 'freeformLimit'] as const;

/** A tag set as one viewer finds it. */
export interface TagSet extends Record<(typeof NOMINATION_LIMITS)[number], number> {
  id: number;
  title: string;
  description: CleanHtml;
  isVisible: boolean;
  /** By the challenges of people who do not keep it. */
  isUsable: boolean;
  isNominating: boolean;
  edits: number;
  /** The viewer's. */
  role: 'owner' | 'moderator' | null;
  /** A list of `Keeper`s. */
  keepers: string | null;
}

export type Keeper = Pick<Creator, 'pseud' | 'username'> & { isOwner: number };

/** With the tag_sets table as `ts`. One that is being deleted has no title. */
export function tagSetsFor(viewer: Viewer, condition: Sql, more = sql`0`): Sql {
  return sql`
    SELECT ts.*, ${more},
      (SELECT IF(isOwner, 'owner', 'moderator') FROM tag_set_keepers WHERE tagSetId = ts.id AND userId = ${asMember(viewer)?.id ?? 0}) AS role,
      (SELECT ${jsonList(sql`'pseud', p.name, 'username', u.username, 'isOwner', k.isOwner`, sql`k.isOwner DESC, p.name`)}
        FROM tag_set_keepers k JOIN pseuds p ON p.id = k.pseudId JOIN users u ON u.id = k.userId WHERE k.tagSetId = ts.id) AS keepers
    FROM tag_sets ts WHERE ts.title IS NOT NULL AND ${condition}`;
}

export async function lockTagSet(tx: Transaction, viewer: Viewer, id: number): Promise<TagSet> {
  await sql`SELECT id FROM tag_sets WHERE id = ${id} FOR UPDATE`.row(tx);
  const set = await tagSetsFor(viewer, sql`ts.id = ${id}`).row<TagSet>(tx);
  if (!set) throw new NotFound();
  return set;
}

export function canKeepTagSet({ role }: TagSet): Verdict {
  return role ? allow : deny(t('Only the owners and moderators of a tag set can do that.'));
}

export function canOwnTagSet({ role }: TagSet): Verdict {
  return role === 'owner' ? allow : deny(t('Only an owner of the tag set can do that.'));
}

export function canSeeTagsOf(set: TagSet): boolean {
  return set.isVisible || set.role !== null;
}

export function canNominate(set: TagSet): Verdict {
  return set.isNominating ? allow : deny(t('This tag set is not taking nominations.'));
}
