import { feedName, type OutsideEntry } from '#archive/outside';
import type { SavedSearch, Update } from '#archive/subscriptions';
import type { Member } from '#archive/users';
import { blurbDate, t } from '#platform/i18n';
import { readingLinks } from '../history/history.view.js';
import { Page, page } from '../http/index.js';
import { paths } from '../paths.js';

export function updatesPage(member: Member, searches: SavedSearch[], current: SavedSearch | null, view: object): Page {
  const links = searches.map((search) => ({
    label: search.name,
    path: paths.savedSearch(member, search),
    current: search === current,
  }));
  return page('following/updates', {
    ...view,
    title: current?.name ?? t('Updates'),
    mainClass: 'updates-index dashboard',
    dashboard: readingLinks(member, 'updates'),
    searches: links.length > 0 && [
      { label: t('Subscriptions'), path: paths.userPage(member, 'updates'), current: !current },
      ...links,
    ],
  });
}

export function newsOf({ id, postedChapters, latestId, latestTitle }: Update): object {
  if (postedChapters === 1) return { label: t('New work'), path: paths.work({ id }) };
  return {
    label: latestTitle ? t('New chapter: {title}', { title: latestTitle }) : t('New chapter'),
    path: paths.chapter({ id }, { id: latestId }),
  };
}

/** For feeds/outside-entry.hbs. */
export function outsideEntryView({
  title,
  author,
  excerpt,
  url,
  publishedAt,
  feedTitle,
  feedUrl,
}: OutsideEntry): object {
  const source = feedName({ title: feedTitle, url: feedUrl });
  return {
    source,
    title: title || t('Untitled'),
    author,
    excerpt,
    url,
    host: url && new URL(url).host,
    date: blurbDate(publishedAt),
  };
}
