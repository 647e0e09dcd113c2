import type { ExportedReading } from '#archive/history';
import type { Member } from '#archive/users';
import { type OwnReading, bylineOf, bylineText, historyKeeper } from '#archive/works';
import { Site } from '#platform/config';
import { blurbDate, isoDate, t } from '#platform/i18n';
import { type SectionLinks, sectionLinks } from '../frame/section-links.js';
import { paths } from '../paths.js';
import { statusLabel } from '../works/reading.view.js';

/** The pages about what a member reads. */
export function readingLinks(
  member: Member,
  current: 'updates' | 'history' | 'later' | 'subscriptions' | 'feeds' | 'blocklist',
): SectionLinks {
  const own = (page: string, label: string, path = page): { page: string; label: string; path: string } => ({
    page,
    label,
    path: paths.userPage(member, path),
  });
  const history = [
    own('history', t('History'), 'readings'),
    own('later', t('Marked for Later'), 'readings?show=to-read'),
  ];
  const links = [
    own('updates', t('Updates')),
    ...(historyKeeper(member) ? history : []),
    own('bookmarks', t('Bookmarks')),
    own('subscriptions', t('Subscriptions')),
    own('feeds', t('Feeds')),
    own('blocklist', t('Blocklist')),
  ];
  return sectionLinks(t('Your reading'), links, current);
}

export function visitView(member: Member, workId: number, { visitedAt, visits, toRead, since }: OwnReading): object {
  return {
    lead: visits > 0 ? t('Last visited:') : t('Marked:'),
    date: blurbDate(visitedAt),
    eraseLabel: toRead ? t('Delete and unmark') : t('Delete from History'),
    since:
      since === 'chapter added'
        ? t('(A chapter has been added since.)')
        : since === 'edited'
          ? t('(It has been edited since.)')
          : null,
    visits: t('{visits, plural, =0 {Not opened yet} =1 {Visited once} other {Visited # times}}', { visits }),
    toRead,
    erasePath: paths.userPage(member, `readings/${workId}`),
  };
}

export async function* historyTable(
  site: Site,
  readings: AsyncIterable<ExportedReading>,
): AsyncGenerator<(string | number)[]> {
  yield [
    t('Title'),
    t('Creator'),
    t('Fandoms'),
    t('Words'),
    t('Chapters'),
    t('Address'),
    t('Last visited'),
    t('Visits'),
    t('Status'),
    t('Marked for Later'),
  ];
  for await (const { work, workId, visitedAt, visits, status, toRead } of readings) {
    const fandoms = work?.tags.filter(({ type }) => type === 'fandom').map(({ name }) => name);
    // "3/10" would be taken for a date.
    const about = work
      ? [work.title, bylineText(bylineOf(work)), fandoms!.join(', '), work.wordCount, work.postedChapters]
      : [t('(Not available)'), '', '', '', ''];
    yield [
      ...about,
      site.url + paths.work({ id: workId }),
      isoDate(visitedAt),
      visits,
      status ? statusLabel(status) : '',
      toRead ? t('Yes') : t('No'),
    ];
  }
}
