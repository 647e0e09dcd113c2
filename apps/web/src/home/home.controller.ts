import { Controller, Get } from '@nestjs/common';
import { Inbox } from '#archive/comments';
import { SiteTotals } from '#archive/counts';
import { SiteFace } from '#archive/settings';
import { FavouriteTags } from '#archive/tags';
import { WorkListings } from '#archive/works';
import { Flags } from '#platform/flags';
import { currentLanguage, languageCode, t } from '#platform/i18n';
import { Access, CurrentVisit, type Page, type Visit, page } from '../http/index.js';
import { Blurbs } from '../listings/blurbs.js';
import { headlinesView } from '../news/news.view.js';
import { paths } from '../paths.js';
import { inboxLabel } from '../users/dashboard.view.js';
import { tagLink } from '../works/work-parts.view.js';

const WORKS_ON_HOME_PAGE = 8;
const FANDOMS_ON_HOME_PAGE = 12;

@Controller()
export class HomeController {
  constructor(
    private readonly blurbs: Blurbs,
    private readonly face: SiteFace,
    private readonly favourites: FavouriteTags,
    private readonly flags: Flags,
    private readonly inbox: Inbox,
    private readonly listings: WorkListings,
    private readonly totals: SiteTotals,
  ) {}

  @Get()
  @Access('anyone')
  async home(@CurrentVisit() visit: Visit): Promise<Page> {
    const { viewer, member } = visit;
    const works = await this.listings.latest(viewer, WORKS_ON_HOME_PAGE);
    const fandoms = this.flags.isOn('facets', visit)
      ? await this.listings.activeFandoms(viewer, works, FANDOMS_ON_HOME_PAGE)
      : [];
    const totals = await this.totals.for(viewer);
    const { headline, welcome } = this.face.now.settings;
    const news = headlinesView(this.face.now.headlines, languageCode(currentLanguage()));
    return page('home/home', {
      headline,
      welcome,
      news,
      hasSide: fandoms.length + news.length > 0,
      title: t('Home'),
      mainClass: 'home-index',
      totals: totals?.works ? totals : null,
      blurbs: await this.blurbs.of(viewer, works),
      fandoms: fandoms.map(tagLink),
      own: member && {
        updatesPath: paths.userPage(member, 'updates'),
        inbox: { label: inboxLabel(await this.inbox.unreadCount(member)), path: paths.userPage(member, 'inbox') },
      },
      favourites: member && (await this.favourites.of(member)).map(tagLink),
    });
  }
}
