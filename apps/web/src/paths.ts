import type { Item } from '#archive/bookmarks';
import type { ItemRef } from '#archive/moderation';
import { escapeTagName } from '#text';

const MAX_RETURN_LENGTH = 4000;

type WithId = { id: number };
type Named = { username: string };
type Tag = { name: string };

/** Every address that holds an id or a name is made here. */
export const paths = {
  work: (work: WithId) => `/works/${work.id}`,
  entireWork: (work: WithId) => `/works/${work.id}?view_full_work=true`,
  chapterIndex: (work: WithId) => `/works/${work.id}/navigate`,
  hitBeacon: (work: WithId) => `/works/${work.id}/hit_count`,
  editWork: (work: WithId) => `/works/${work.id}/edit`,
  postWork: (work: WithId) => `/works/${work.id}/post_draft`,
  deleteWork: (work: WithId) => `/works/${work.id}/confirm_delete`,

  collection: ({ name }: { name: string }, page = '') => `/collections/${name}${page && `/${page}`}`,
  tagSet: (set: WithId, page = '') => `/tag_sets/${set.id}${page && `/${page}`}`,

  leaveWork: (work: WithId) => `/works/${work.id}/leave`,
  shareWork: (work: WithId) => `/works/${work.id}/share`,
  gift: (work: WithId) => `/works/${work.id}/gift`,
  schedule: (work: WithId, chapter?: WithId) => `/works/${work.id}${chapter ? `/chapters/${chapter.id}` : ''}/schedule`,
  orphan: (kind: 'work' | 'series' | 'pseud' | 'user', { id }: WithId) => `/orphans/new?${kind}_id=${id}`,
  download: (work: WithId, file: string, version: Date) =>
    `/downloads/${work.id}/${encodeURIComponent(file)}?updated_at=${Math.floor(version.getTime() / 1000)}`,

  comments: (work: WithId, page = '') => `/works/${work.id}/comments${page && `/${page}`}`,
  comment: (comment: WithId, page = '') => `/comments/${comment.id}${page && `/${page}`}`,
  kudos: (work: WithId) => `/works/${work.id}/kudos`,
  reading: (work: WithId, action: 'mark_for_later' | 'mark_as_read' | 'reading_status' | 'place') =>
    `/works/${work.id}/${action}`,
  bookmark: (bookmark: WithId, page = '') => `/bookmarks/${bookmark.id}${page && `/${page}`}`,
  bookmarksOf: ({ type, id }: Item) =>
    `/${{ Work: 'works', Series: 'series', ExternalWork: 'external_works' }[type]}/${id}/bookmarks`,
  savedSearch: (user: Named, search: WithId) => `/users/${user.username}/updates/${search.id}`,

  series: (series: WithId, page = '') => `/series/${series.id}${page && `/${page}`}`,
  seriesDownload: (series: WithId, file: string) => `/downloads/series/${series.id}/${encodeURIComponent(file)}`,
  skin: (skin: WithId, page = '') => `/skins/${skin.id}${page && `/${page}`}`,
  siteSkinSheet: (skin: WithId & { edits: number }) => `/skins/${skin.id}/style.css?version=${skin.edits}`,
  invitation: (invitation: WithId) => `/creatorships/${invitation.id}`,
  citation: (id: number) => `/related_works/${id}`,
  stagedChapter: (chapter: WithId) => `/works/import/chapters/${chapter.id}`,

  revisions: (work: WithId, chapter: WithId, revision?: WithId) =>
    `/works/${work.id}/chapters/${chapter.id}/revisions${revision ? `/${revision.id}` : ''}`,
  chapters: (work: WithId) => `/works/${work.id}/chapters`,
  newChapter: (work: WithId) => `/works/${work.id}/chapters/new`,
  manageChapters: (work: WithId) => `/works/${work.id}/chapters/manage`,
  chapterOrder: (work: WithId) => `/works/${work.id}/chapters/update_positions`,
  chapter: (work: WithId, chapter: WithId) => `/works/${work.id}/chapters/${chapter.id}`,
  editChapter: (work: WithId, chapter: WithId) => `/works/${work.id}/chapters/${chapter.id}/edit`,
  postChapter: (work: WithId, chapter: WithId) => `/works/${work.id}/chapters/${chapter.id}/post`,
  deleteChapter: (work: WithId, chapter: WithId) => `/works/${work.id}/chapters/${chapter.id}/confirm_delete`,

  user: (user: Named) => `/users/${user.username}`,
  userPage: (user: Named, page: string) => `/users/${user.username}/${page}`,
  giftsTo: ({ name, username }: { name: string; username: string | null }) =>
    username ? `/users/${username}/gifts` : `/gifts?recipient=${encodeURIComponent(name)}`,
  icon: (pseud: WithId & { iconKey: string | null }) => pseud.iconKey && `/icons/${pseud.id}/${pseud.iconKey}.webp`,
  userWorks: (user: Named) => `/users/${user.username}/works`,
  drafts: (user: Named) => `/users/${user.username}/works/drafts`,
  profile: (user: Named) => `/users/${user.username}/profile`,
  editProfile: (user: Named) => `/users/${user.username}/profile/edit`,
  pseud: (user: Named, pseud: string) => `/users/${user.username}/pseuds/${encodeURIComponent(pseud)}`,

  // Names are found in any case, which keeps the tags `new` and `search` apart from the pages of those names.
  tag: ({ name }: Tag) => `/tags/${/^(?:new|search)$/.test(name) ? name.toUpperCase() : tagSegment(name)}`,
  tagWorks: (tag: Tag) => `/tags/${tagSegment(tag.name)}/works`,
  tagBookmarks: (tag: Tag) => `/tags/${tagSegment(tag.name)}/bookmarks`,
  tagFeed: (tag: WithId) => `/tags/${tag.id}/feed.atom`,
  /** The feed of a page that has one at its own address. */
  feedOf: (page: string) => `${page}/feed.atom`,
  favourite: (tag: Tag) => `/tags/${tagSegment(tag.name)}/favourite`,
  medium: (tag: Tag) => `/media/${tagSegment(tag.name)}/fandoms`,
  languageWorks: (code: string) => `/languages/${code}/works`,

  editTag: (tag: Tag) => `/tags/${tagSegment(tag.name)}/edit`,
  tagBins: (tag: Tag) => `/tags/${tagSegment(tag.name)}/wrangle`,
  tagComments: (tag: Tag) => `/tags/${tagSegment(tag.name)}/comments`,
  tagLog: (tag: Tag) => `/tag_wranglings/log?tag=${encodeURIComponent(tag.name)}`,
  undo: (change: WithId) => `/tag_wranglings/log/${change.id}/undo`,
  wranglerReport: (user: Named) => `/tag_wranglers/${user.username}/report_csv`,

  news: (post: WithId, page = '') => `/news/${post.id}${page && `/${page}`}`,
  case: (found: WithId, page = '') => `/admin/cases/${found.id}${page && `/${page}`}`,
  /** With `caseId`, what is done there is done for that case. */
  adminItem: ({ kind, id }: ItemRef, page = '', caseId?: number) =>
    `/admin/${kind === 'user' ? 'users' : `items/${kind}`}/${id}${page && `/${page}`}${caseId ? `?case=${caseId}` : ''}`,
  adminUser: ({ id }: WithId, page = '', caseId?: number): string =>
    paths.adminItem({ kind: 'user', id }, page, caseId),

  logIn: (returnTo: string, restricted = false) =>
    `/users/login?${restricted ? 'restricted=true&' : ''}return_to=${encodeURIComponent(wayBackTo(returnTo))}`,
  /** For a members-only class. nginx sends guests here too and cannot encode, so the address is taken as it stands. */
  logInForNow: (returnTo: string) => `/users/login?members_only=${returnTo}`,
};

function tagSegment(name: string): string {
  return encodeURIComponent(escapeTagName(name));
}

/** A long query is left out, since an address that carried it would be too long for nginx. */
export function wayBackTo(url: string): string {
  return encodeURIComponent(url).length < MAX_RETURN_LENGTH ? url : url.split('?')[0]!;
}

/** A path on this site, or null. Anything else would let a link send someone elsewhere after they log in. */
export function localPath(typed: string | null): string | null {
  return typed && typed.length < MAX_RETURN_LENGTH && /^\/(?![/\\])[!-[\]-~]*$/.test(typed) ? typed : null;
}

export function withParameter(url: string, name: string, value: string): string {
  const [path, query] = url.split(/\?(.*)/s);
  const parameters = new URLSearchParams(query);
  parameters.set(name, value);
  return `${path}?${parameters.toString()}`;
}

export function withoutParameters(url: string, ...names: string[]): string {
  const [path, query] = url.split(/\?(.*)/s);
  return withQuery(
    path!,
    new URLSearchParams([...new URLSearchParams(query)].filter(([name]) => !names.includes(name))),
  );
}

export function withQuery(path: string, query: URLSearchParams): string {
  return query.size > 0 ? `${path}?${query.toString()}` : path;
}
