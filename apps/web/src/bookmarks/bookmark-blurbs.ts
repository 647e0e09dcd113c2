import { Injectable } from '@nestjs/common';
import { canChangeBookmark, canModerateBookmark, type ExternalWork, type ListedBookmark } from '#archive/bookmarks';
import type { TagType } from '#archive/tags';
import { asMember, type Viewer } from '#archive/users';
import { creatorName } from '#archive/works';
import { blurbDate, languageName, t } from '#platform/i18n';
import { safe } from '#platform/templates';
import { withoutImages } from '#text';
import { Blurbs } from '../listings/blurbs.js';
import { paths, withParameter } from '../paths.js';
import { seriesBlurbView } from '../series/series.view.js';
import { collectionLinks, type TagLink } from '../works/work-parts.view.js';

/** The rows of a list of bookmarks, for bookmarks/rows.hbs. Each is an item, with one or more bookmarks under it. */
@Injectable()
export class BookmarkBlurbs {
  constructor(private readonly blurbs: Blurbs) {}

  async of(viewer: Viewer, rows: ListedBookmark[][]): Promise<object[]> {
    const blurbs = await this.blurbs.of(
      viewer,
      rows.flatMap(([first]) => first!.work ?? []),
    );
    return rows.flatMap((bookmarks) => {
      const { id, item, work, series, external, viewersId } = bookmarks[0]!;
      const blurb = work && blurbs.find((one) => one.id === work.id);
      if (work && !blurb) return [];
      const seriesView = series && seriesBlurbView(viewer, series, series.tags, false);
      const isOpen = Boolean(blurb?.fragment ?? series ?? external);
      const isOthers = asMember(viewer) && isOpen && bookmarks.every((bookmark) => bookmark.id !== viewersId);
      return {
        id,
        classes: blurb?.classes ?? seriesView?.classes ?? (external && `external-work-${external.id}`),
        work: blurb?.fragment && blurb,
        isMystery: work?.isMystery,
        unrevealedIn: blurb?.unrevealedIn,
        series: seriesView,
        external: external && externalView(external),
        saveLink:
          isOthers &&
          (viewersId
            ? { label: t('Your bookmark'), path: paths.bookmark({ id: viewersId }) }
            : { label: t('Bookmark it too'), path: `${paths.bookmarksOf(item)}/new` }),
        bookmarks: bookmarks.map((bookmark) => bookmarkView(viewer, bookmark)),
      };
    });
  }
}

export function bookmarkView(viewer: Viewer, bookmark: ListedBookmark): object {
  const { id, isPrivate, isRec, hidden } = bookmark;
  const [isOwn, isModerator] = [
    canChangeBookmark(viewer, bookmark).allowed,
    canModerateBookmark(viewer, bookmark).allowed,
  ];
  const list = paths.userPage(bookmark, 'bookmarks');
  return {
    id,
    name: creatorName(bookmark),
    listPath: `${paths.pseud(bookmark, bookmark.pseud)}/bookmarks`,
    date: blurbDate(bookmark.createdAt),
    marks: [isRec && t('Rec'), isPrivate && t('Private'), hidden && t('Hidden')].filter(Boolean),
    tags: bookmark.tags.map(({ name }) => ({
      name,
      path: withParameter(list, 'bookmark_search[other_bookmark_tag_names]', name),
    })),
    notes: safe(withoutImages(bookmark.notes)),
    collections: collectionLinks(bookmark.collections),
    collectPath: !isOwn && asMember(viewer) && paths.bookmark(bookmark, 'collections'),
    reportedPath: !isOwn && paths.bookmark(bookmark),
    editPath: isOwn && paths.bookmark(bookmark, 'edit'),
    deletePath: (isOwn || isModerator) && paths.bookmark(bookmark, 'confirm_delete'),
    hiding: isModerator && {
      action: paths.bookmark(bookmark, 'hiding'),
      method: hidden && 'delete',
      label: hidden ? t('Unhide') : t('Hide'),
    },
  };
}

export function externalView({ id, url, title, author, summary, language, createdAt, tags }: ExternalWork): object {
  const links = (type: TagType): TagLink[] =>
    tags.filter((tag) => tag.type === type).map((tag) => ({ name: tag.name, path: paths.tagBookmarks(tag) }));
  return {
    url,
    title,
    author,
    host: new URL(url).host,
    bookmarksPath: paths.bookmarksOf({ type: 'ExternalWork', id }),
    fandoms: links('fandom'),
    labels: [...links('rating'), ...links('category')].map(({ name }) => name),
    tagGroups: (['relationship', 'character'] as const).map((type) => ({ group: `${type}s`, tags: links(type) })),
    summary: safe(withoutImages(summary)),
    language: language && languageName(language),
    date: blurbDate(createdAt),
  };
}
