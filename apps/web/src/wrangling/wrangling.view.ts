import { type FoundTag, OPEN_TYPES, TAG_TYPES, type TagType, isFixedType, stateOf, typeLabel } from '#archive/tags';
import { type Viewer, asAdmin } from '#archive/users';
import type { LoggedChange } from '#archive/wrangling';
import { t, utcMinute } from '#platform/i18n';
import type { Option } from '../forms/fields.js';
import { type SectionLinks, sectionLinks } from '../frame/section-links.js';
import { Redirect } from '../http/index.js';
import { localPath, paths } from '../paths.js';

/** What the wrangling pages share. */

export const QUEUE_PATH = '/tag_wranglings/queue';

export function wranglingLinks(current?: 'queue' | 'bins' | 'assignments' | 'log' | 'new'): SectionLinks {
  const links = [
    { page: 'queue', label: t('Queue'), path: QUEUE_PATH },
    { page: 'bins', label: t('Bins'), path: '/tag_wranglings' },
    { page: 'assignments', label: t('Assignments'), path: '/tag_wranglers' },
    { page: 'log', label: t('Log'), path: '/tag_wranglings/log' },
    { page: 'new', label: t('New tag'), path: '/tags/new' },
    { page: 'search', label: t('Search tags'), path: '/tags/search' },
  ];
  return sectionLinks(t('Wrangling'), links, current);
}

export function tagPageLinks(tag: FoundTag, current: 'edit' | 'bins' | 'comments'): SectionLinks {
  const hasChildren = tag.canonical && ['media', 'fandom', 'character'].includes(tag.type);
  const links = [
    { page: 'edit', label: t('Edit'), path: paths.editTag(tag) },
    ...(hasChildren ? [{ page: 'bins', label: t('Its bins'), path: paths.tagBins(tag) }] : []),
    { page: 'comments', label: t('Comments'), path: paths.tagComments(tag) },
    { page: 'log', label: t('History'), path: paths.tagLog(tag) },
    { page: 'public', label: t('Public page'), path: paths.tag(tag) },
  ];
  return sectionLinks(t('This tag’s pages'), links, current);
}

export function stateLabel(tag: FoundTag): string {
  const labels = {
    canonical: () => (tag.provisional ? t('Canonical by use') : t('Canonical')),
    synonymous: () => t('Synonym of {name}', { name: tag.canonicalName ?? '' }),
    unwrangleable: () => t('Unwrangleable'),
    unfilterable: () => t('Unfilterable'),
  };
  return labels[stateOf(tag)]();
}

/** The types that this viewer can give a tag, and the one that it has. */
export function typeOptions(viewer: Viewer, current?: TagType): Option[] {
  const allowed: TagType[] = asAdmin(viewer)
    ? TAG_TYPES.filter((type) => !isFixedType(type))
    : [...OPEN_TYPES, 'unsorted'];
  return TAG_TYPES.filter((type) => type === current || allowed.includes(type)).map((type) => ({
    value: type,
    label: typeLabel(type),
  }));
}

export function changeView(change: LoggedChange, back: string): object {
  return {
    ...change,
    lastLine: change.lines.at(-1),
    time: utcMinute(change.createdAt),
    undoPath: !change.undoneBy && paths.undo(change),
    back,
  };
}

/** The page that a form names in `back`, which shows the change itself. */
export function backAfter(fields: URLSearchParams, lines: string[], remark = ''): Redirect {
  const outcome = lines.length > 0 ? t('Done.') : t('Nothing needed changing.');
  return new Redirect(localPath(fields.get('back')) ?? QUEUE_PATH, {
    kind: remark ? 'error' : 'notice',
    text: `${outcome} ${remark}`.trim(),
  });
}
