import { Controller, Get } from '@nestjs/common';
import { SiteTotals } from '#archive/counts';
import type { Viewer } from '#archive/users';
import { PAGE_SIZE, WorkListings } from '#archive/works';
import { Flags } from '#platform/flags';
import { t } from '#platform/i18n';
import { Access, CurrentViewer, CurrentVisit, type Page, type Visit, page } from '../http/index.js';
import { Blurbs } from '../listings/blurbs.js';
import { paths } from '../paths.js';

const WORKS_ON_HOME_PAGE = 8;
const FANDOMS_ON_HOME_PAGE = 12;

@Controller()
export class HomeController {
  constructor(
    private readonly blurbs: Blurbs,
    private readonly flags: Flags,
    private readonly listings: WorkListings,
    private readonly totals: SiteTotals,
  ) {}

  @Get()
  @Access('anyone')
  async home(@CurrentVisit() visit: Visit): Promise<Page> {
    const { viewer } = visit;
    const works = await this.listings.latest(viewer, WORKS_ON_HOME_PAGE);
    const fandoms = this.flags.isOn('facets', visit)
      ? await this.listings.activeFandoms(viewer, FANDOMS_ON_HOME_PAGE)
      : [];
    const totals = await this.totals.for(viewer);
    return page('home/home', {
      title: t('Home'),
      mainClass: 'home-index',
      totals: totals?.works ? totals : null,
      blurbs: await this.blurbs.of(viewer, works),
      fandoms: fandoms.map((fandom) => ({ name: fandom.name, path: paths.tagWorks(fandom) })),
    });
  }

  @Get('works')
  @Access('anyone')
  async latest(@CurrentViewer() viewer: Viewer): Promise<Page> {
    const blurbs = await this.blurbs.of(viewer, await this.listings.latest(viewer, PAGE_SIZE));
    const heading = t('Latest works');
    const empty = { text: t('Nothing has been posted yet.'), path: '/works/new', action: t('Post the first work') };
    return page('listings/listing', { title: heading, mainClass: 'works-index filtered', heading, blurbs, empty });
  }

  @Get('tos')
  @Access('anyone')
  terms(): Page {
    return page('home/terms', { title: t('Terms and privacy'), mainClass: 'home-tos' });
  }
}
