import { Feed } from 'feed';
import { ANONYMOUS, type WorkFacts, bylineOf } from '#archive/works';
import { safe } from '#platform/templates';
import { escapeText, withoutImages } from '#text';
import { templates } from '../frame/templates.js';
import { paths } from '../paths.js';
import { seriesPartView } from '../works/work-links.js';
import { bylineView, statsView, tagGroups } from '../works/work-parts.view.js';

const NOT_ALLOWED_IN_XML = /[^\t\n\r -\uD7FF\uE000-\uFFFD\u{10000}-\u{10FFFF}]/gu;

interface About {
  title: string;
  path: string;
  feedPath: string;
  /** The date of a feed with no works. */
  since: Date;
}

export function atomFeed(siteUrl: string, { title, path, feedPath, since }: About, works: WorkFacts[]): string {
  const feed = new Feed({
    id: siteUrl + feedPath,
    title,
    link: siteUrl + path,
    feed: siteUrl + feedPath,
    updated: works.length > 0 ? new Date(Math.max(...works.map(({ revisedAt }) => revisedAt.getTime()))) : since,
    generator: false,
  });
  for (const work of works) {
    const { anonymous, creators } = bylineView(bylineOf(work));
    feed.addItem({
      link: siteUrl + paths.work(work),
      // The library sends a title as HTML.
      title: escapeText(work.title),
      author: anonymous
        ? [{ name: ANONYMOUS }]
        : creators.map((creator) => ({ name: creator.name, link: siteUrl + creator.path })),
      published: work.publishedAt,
      date: work.revisedAt,
      description: summaryOf(work, siteUrl),
    });
  }
  return feed.atom1().replace(NOT_ALLOWED_IN_XML, '');
}

function summaryOf(work: WorkFacts, siteUrl: string): string {
  const view = {
    byline: bylineView(bylineOf(work)),
    summary: safe(withoutImages(work.summary)),
    stats: statsView(null, work),
    tagGroups: tagGroups(work.tags),
    series: work.series.map(seriesPartView),
  };
  return templates
    .render('tags/feed-entry', view)
    .toHTML()
    .replace(/(?<=<a [^<>]{0,300}href=")\/(?!\/)/g, () => `${siteUrl}/`)
    .replace(NOT_ALLOWED_IN_XML, '')
    .replaceAll(']]>', ']]&gt;');
}
