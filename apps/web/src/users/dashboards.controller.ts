import { Controller, Get, Param } from '@nestjs/common';
import { type Member, Profiles, type Viewer, canManageAccount } from '#archive/users';
import { type Author, WorkListings, creatorName } from '#archive/works';
import { Flags } from '#platform/flags';
import { t } from '#platform/i18n';
import { enforce } from '#platform/rules';
import {
  Access,
  CurrentMember,
  CurrentViewer,
  CurrentVisit,
  type Page,
  PageNumber,
  type Visit,
  page,
} from '../http/index.js';
import { Blurbs } from '../listings/blurbs.js';
import { listingHeading, pagerFor } from '../listings/listing.view.js';
import { paths } from '../paths.js';
import { dashboardLinks } from './dashboard.view.js';

const RECENT_WORKS = 5;
const FANDOMS_SHOWN = 30;

/** The account or the pseud that a page is about. */
interface Subject {
  user: Member;
  author: Author;
  name: string;
  home: string;
  counts: { works: number; drafts: number };
}

@Controller('users/:username')
export class DashboardsController {
  constructor(
    private readonly blurbs: Blurbs,
    private readonly flags: Flags,
    private readonly listings: WorkListings,
    private readonly profiles: Profiles,
  ) {}

  @Get(['', 'pseuds/:pseud'])
  @Access('anyone')
  async home(
    @CurrentVisit() visit: Visit,
    @Param('username') username: string,
    @Param('pseud') pseud?: string,
  ): Promise<Page> {
    const { viewer } = visit;
    const subject = await this.find(viewer, username, pseud);
    const { user, author, name, home, counts } = subject;
    const recent = await this.listings.recentBy(viewer, author, RECENT_WORKS);
    const fandoms = this.flags.isOn('facets', visit)
      ? await this.listings.fandomsOf(viewer, author, FANDOMS_SHOWN)
      : [];
    return page('users/dashboard', {
      title: name,
      mainClass: 'users-show dashboard',
      dashboard: dashboardLinks(viewer, user, counts, 'home', home),
      name,
      blurbs: await this.blurbs.of(viewer, recent),
      fandoms: fandoms.map((fandom) => ({ ...fandom, path: paths.tagWorks(fandom) })),
      allWorksPath: counts.works > RECENT_WORKS && `${home}/works`,
      isOwn: viewer?.id === user.id,
      empty: noWorks(viewer, subject),
    });
  }

  @Get(['works', 'pseuds/:pseud/works'])
  @Access('anyone')
  async works(
    @CurrentViewer() viewer: Viewer,
    @PageNumber() pageNumber: number,
    @Param('username') username: string,
    @Param('pseud') pseud?: string,
  ): Promise<Page> {
    const subject = await this.find(viewer, username, pseud);
    const { user, author, name, home, counts } = subject;
    const listing = await this.listings.by(viewer, author, counts.works, pageNumber);
    return page('listings/listing', {
      title: t('Works by {name}', { name }),
      mainClass: 'works-index dashboard filtered',
      dashboard: dashboardLinks(viewer, user, counts, 'works', home),
      heading: listingHeading(listing, t('{total, plural, one {# Work} other {# Works}} by', { total: listing.total })),
      subject: name,
      blurbs: await this.blurbs.of(viewer, listing.works),
      pager: pagerFor(listing, `${home}/works`),
      empty: noWorks(viewer, subject),
    });
  }

  @Get('works/drafts')
  @Access('member')
  async drafts(
    @CurrentMember() member: Member,
    @PageNumber() pageNumber: number,
    @Param('username') username: string,
  ): Promise<Page> {
    const { user, counts } = await this.find(member, username);
    enforce(canManageAccount(member, user));
    const listing = await this.listings.draftsOf(member, counts.drafts, pageNumber);
    return page('listings/listing', {
      title: t('Drafts'),
      mainClass: 'works-drafts dashboard',
      dashboard: dashboardLinks(member, user, counts, 'drafts'),
      heading: listingHeading(listing, t('{total, plural, one {# Draft} other {# Drafts}}', { total: listing.total })),
      blurbs: await this.blurbs.of(member, listing.works),
      pager: pagerFor(listing, paths.drafts(user)),
      empty: {
        text: t('A work that you save without posting waits here, for as long as you like.'),
        path: '/works/new',
        action: t('Start one'),
      },
    });
  }

  private async find(viewer: Viewer, username: string, pseudName?: string): Promise<Subject> {
    const user = await this.profiles.findUser(username);
    const pseud = pseudName === undefined ? null : await this.profiles.findPseud(user, pseudName);
    const author = { userId: user.id, pseudId: pseud?.id };
    return {
      user,
      author,
      name: pseud ? creatorName({ pseud: pseud.name, username: user.username }) : user.username,
      home: pseud ? paths.pseud(user, pseud.name) : paths.user(user),
      counts: await this.listings.countsOf(viewer, author),
    };
  }
}

function noWorks(viewer: Viewer, { user }: Subject): object {
  return viewer?.id === user.id
    ? { text: t('You have not posted anything yet.'), path: '/works/new', action: t('Post your first work') }
    : { text: t('There are no works to show here.'), path: '/works', action: t('See what others have posted') };
}
