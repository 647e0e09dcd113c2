import { Controller, Get, Param } from '@nestjs/common';
import { type Viewer, canManageAccount, preferencesOf } from '#archive/users';
import { WorkListings, canSeeDraftsOf } from '#archive/works';
import { Flags } from '#platform/flags';
import { t } from '#platform/i18n';
import { enforce } from '#platform/rules';
import { safe } from '#platform/templates';
import { Access, CurrentViewer, CurrentVisit, type Page, PageNumber, type Visit, page } from '../http/index.js';
import { Blurbs } from '../listings/blurbs.js';
import { listingHeading, pagerFor } from '../listings/listing.view.js';
import { paths } from '../paths.js';
import { iconView, subjectView } from './dashboard.view.js';
import { Subjects, noWorks } from './subjects.js';

const RECENT_WORKS = 5;
const FANDOMS_SHOWN = 30;

@Controller('users/:username')
export class DashboardsController {
  constructor(
    private readonly blurbs: Blurbs,
    private readonly flags: Flags,
    private readonly listings: WorkListings,
    private readonly subjects: Subjects,
  ) {}

  @Get(['', 'pseuds/:pseud'])
  @Access('anyone')
  async home(
    @CurrentVisit() visit: Visit,
    @Param('username') username: string,
    @Param('pseud') pseud?: string,
  ): Promise<Page> {
    const { viewer } = visit;
    const subject = await this.subjects.find(viewer, username, pseud);
    const { user, author, name, home, counts } = subject;
    const recent = await this.listings.recentBy(viewer, author, RECENT_WORKS);
    const fandoms = this.flags.isOn('facets', visit)
      ? await this.listings.filtersOf(viewer, subject, FANDOMS_SHOWN, ['fandom'])
      : [];
    return page('users/dashboard', {
      title: name,
      mainClass: 'users-show dashboard',
      ...subjectView(viewer, subject, 'home'),
      name,
      icon: iconView(user.pseud),
      description: pseud === undefined ? null : safe(user.pseud.description),
      bulkPath: counts.works + counts.drafts > 1 && paths.userPage(user, 'works/show_multiple'),
      tips: subject.isOwn &&
        preferencesOf(viewer).helpBanner && {
          pseudsPath: paths.userPage(user, 'pseuds'),
          preferencesPath: paths.userPage(user, 'preferences'),
        },
      blurbs: await this.blurbs.of(viewer, recent),
      fandoms: fandoms.map((fandom) => ({ ...fandom, path: paths.tagWorks(fandom) })),
      allWorksPath: counts.works > RECENT_WORKS && `${home}/works`,
      isOwn: subject.isOwn,
      empty: noWorks(subject),
    });
  }

  @Get('works/drafts')
  @Access('logged in')
  async drafts(
    @CurrentViewer() viewer: Viewer,
    @PageNumber() pageNumber: number,
    @Param('username') username: string,
  ): Promise<Page> {
    const subject = await this.subjects.find(viewer, username);
    const { user, author, counts } = subject;
    if (!canSeeDraftsOf(viewer, user.id)) enforce(canManageAccount(viewer, user));
    const listing = await this.listings.draftsOf(viewer, author, counts.drafts, pageNumber);
    return page('listings/listing', {
      title: t('Drafts'),
      mainClass: 'works-drafts dashboard',
      ...subjectView(viewer, subject, 'drafts'),
      heading: listingHeading(listing, t('{total, plural, one {# Draft} other {# Drafts}}', { total: listing.total })),
      blurbs: await this.blurbs.of(viewer, listing.works),
      pager: pagerFor(listing, paths.drafts(user)),
      empty: {
        text: t('A work that you save without posting waits here, for as long as you like.'),
        path: '/works/new',
        action: t('Start one'),
      },
    });
  }
}
