import { may } from '#archive/admins';
import type { NewsPost } from '#archive/news';
import type { Face } from '#archive/settings';
import { type Viewer, asAdmin } from '#archive/users';
import { blurbDate, t } from '#platform/i18n';
import { plainTextOf } from '#text';
import type { Link } from '../lists/rows.view.js';
import { paths, withParameter } from '../paths.js';

/** A post in a list, for news/entries.hbs. */
export function newsEntryView(post: NewsPost): object {
  return {
    title: post.title,
    path: paths.news(post),
    language: post.language,
    date: post.publishedAt && blurbDate(post.publishedAt),
    opening: plainTextOf(post.content),
    tags: post.tags.map((name) => ({ name, path: withParameter('/news', 'tag', name) })),
  };
}

/** For the home page, each in the reader's language if it has been translated. */
export function headlinesView(headlines: Face['headlines'], preferred: string | null | undefined): object[] {
  return headlines
    .filter(({ originalId }) => !originalId)
    .map(
      (original) =>
        headlines.find(({ originalId, language }) => originalId === original.id && language === preferred) ?? original,
    )
    .map((post) => ({
      title: post.title,
      path: paths.news(post),
      language: post.language,
      date: blurbDate(post.publishedAt),
    }));
}

/** What an admin can do to it. */
export function newsTools(viewer: Viewer, { id, originalId, publishedAt }: NewsPost): Link[] {
  const mayChange = may(asAdmin(viewer), publishedAt ? 'publish news' : 'draft news');
  return [
    mayChange && { label: t('Edit'), path: `/admin/news/${id}` },
    may(asAdmin(viewer), 'draft news') && {
      label: t('Translate'),
      path: `/admin/news/new?translation_of=${originalId ?? id}`,
    },
    mayChange && { label: t('Delete…'), path: `/admin/news/${id}/confirm_delete` },
  ].filter((link) => link !== false);
}
