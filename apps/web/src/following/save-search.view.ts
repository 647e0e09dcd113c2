import type { Member } from '#archive/users';
import { paths } from '../paths.js';
import type { ChipsView } from '../search/chips.view.js';
import { type Criteria, type TagsById, queryOf } from '../search/criteria.form.js';

/** For following/save-search.hbs. */
export function saveSearchView(
  member: Member,
  criteria: Criteria,
  tags: TagsById,
  chips: ChipsView | null,
  tag?: { name: string },
): object {
  const words = [
    tag?.name,
    ...(chips?.chips ?? []).map(({ text, isExclusion }) => (isExclusion ? `-${text}` : text)),
  ].filter(Boolean);
  return {
    action: paths.userPage(member, 'updates'),
    tag: tag?.name,
    query: queryOf(criteria, tags).toString(),
    suggestion: Array.from(words.join(', ')).slice(0, 60).join(''),
  };
}
