import { Controller, Get, Param } from '@nestjs/common';
import { type OwnBookmark, ownBookmarkOf } from '#archive/bookmarks';
import { SeriesReading } from '#archive/series';
import { subscriptionTo } from '#archive/subscriptions';
import { type Viewer, asMember } from '#archive/users';
import { bylineOf, bylineText } from '#archive/works';
import { sql } from '#platform/database';
import { t } from '#platform/i18n';
import { DownloadLinks } from '../downloads/download-links.js';
import { subscriptionButton } from '../following/subscription.view.js';
import { Access, CurrentViewer, Id, type Page, PageNumber, page } from '../http/index.js';
import { Blurbs } from '../listings/blurbs.js';
import { listingHeading, pagerFor } from '../listings/listing.view.js';
import { paths } from '../paths.js';
import { subjectView } from '../users/dashboard.view.js';
import { Subjects } from '../users/subjects.js';
import { seriesBlurbView, seriesView } from './series.view.js';

@Controller()
export class SeriesController {
  constructor(
    private readonly blurbs: Blurbs,
    private readonly downloadLinks: DownloadLinks,
    private readonly series: SeriesReading,
    private readonly subjects: Subjects,
  ) {}

  @Get('series/:seriesId')
  @Access('anyone')
  async show(
    @CurrentViewer() viewer: Viewer,
    @Id('seriesId') id: number,
    @PageNumber() pageNumber: number,
  ): Promise<Page> {
    const [member, item] = [asMember(viewer), { type: 'Series', id } as const];
    const own = sql`${subscriptionTo(viewer, item)} AS subscriptionId, ${member && ownBookmarkOf(member, item)} AS bookmark`;
    const series = await this.series.open<{ subscriptionId: number | null; bookmark: string | null }>(viewer, id, own);
    const bookmark = JSON.parse(series.bookmark ?? 'null') as OwnBookmark | null;
    const listing = await this.series.worksOf(viewer, series, pageNumber);
    return page('series/series', {
      ...seriesView(viewer, series),
      subscription: member && subscriptionButton(member, item, series.subscriptionId),
      bookmarkLink:
        member &&
        (bookmark
          ? { label: t('Edit Bookmark'), path: paths.bookmark(bookmark, 'edit') }
          : { label: t('Bookmark Series'), path: `${paths.bookmarksOf(item)}/new` }),
      title: series.hasMystery ? t('Mystery Series') : `${series.title} - ${bylineText(bylineOf(series))}`,
      mainClass: 'series-show',
      noIndex: Boolean(series.noIndex),
      feedPath: series.begunAt && !series.hidden && !series.restricted && paths.feedOf(paths.series(series)),
      blurbs: await this.blurbs.of(viewer, listing.works),
      pager: pagerFor(listing, paths.series(series)),
      downloads:
        series.begunAt &&
        !series.hidden &&
        this.downloadLinks.to(series.title, (file) => paths.seriesDownload(series, file)),
    });
  }

  @Get(['users/:username/series', 'users/:username/pseuds/:pseud/series'])
  @Access('anyone')
  async byUser(
    @CurrentViewer() viewer: Viewer,
    @PageNumber() wanted: number,
    @Param('username') username: string,
    @Param('pseud') pseud?: string,
  ): Promise<Page> {
    const subject = await this.subjects.find(viewer, username, pseud);
    const { name, isOwn } = subject;
    const { items: all, ...listing } = await this.series.by(viewer, subject.author, wanted);
    const tags = await this.series.tagsOf(
      viewer,
      all.map(({ id }) => id),
    );
    return page('series/list', {
      ...subjectView(viewer, subject, 'series'),
      title: t('Series by {name}', { name }),
      mainClass: 'series-index dashboard',
      heading: listingHeading(listing, t('{total, number} Series by {name}', { total: listing.total, name })),
      series: all.map((series) =>
        seriesBlurbView(
          viewer,
          series,
          tags.filter(({ seriesId }) => seriesId === series.id),
          isOwn,
        ),
      ),
      pager: pagerFor(listing, `${subject.home}/series`),
      empty: isOwn
        ? t('To start a series, edit a work and give the series a name there.')
        : t('There are no series to show here.'),
    });
  }
}
