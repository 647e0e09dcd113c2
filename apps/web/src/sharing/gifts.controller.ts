import { Controller, Get, Param, Put } from '@nestjs/common';
import { canAdmin } from '#archive/admins';
import { GiftListings, Gifts } from '#archive/gifts';
import { type Member, type Viewer, asAdmin, canManageAccount } from '#archive/users';
import { t } from '#platform/i18n';
import { enforce } from '#platform/rules';
import { singleLine } from '#text';
import {
  Access,
  CurrentMember,
  CurrentViewer,
  Fields,
  Id,
  type Page,
  PageNumber,
  QueryText,
  type Reply,
  WhenSuspended,
  page,
  redirect,
} from '../http/index.js';
import { Blurbs } from '../listings/blurbs.js';
import { listingHeading, pagerFor } from '../listings/listing.view.js';
import { paths } from '../paths.js';
import { subjectView } from '../users/dashboard.view.js';
import { Subjects } from '../users/subjects.js';

@Controller()
@WhenSuspended('allowed')
export class GiftsController {
  constructor(
    private readonly blurbs: Blurbs,
    private readonly gifts: Gifts,
    private readonly listings: GiftListings,
    private readonly subjects: Subjects,
  ) {}

  @Get('users/:username/gifts')
  @Access('anyone')
  async toMember(
    @CurrentViewer() viewer: Viewer,
    @Param('username') username: string,
    @QueryText('refused') asked: string,
    @PageNumber() pageNumber: number,
  ): Promise<Page> {
    const subject = await this.subjects.find(viewer, username);
    const { user, name, isOwn } = subject;
    const admin = asAdmin(viewer);
    const seesRefused = admin ? canAdmin(admin, 'see refused gifts') : canManageAccount(viewer, user);
    const refused = asked === 'true';
    if (refused) enforce(seesRefused);

    const listing = await this.listings.to(viewer, { userId: user.id, refused }, pageNumber);
    const lists = [
      { label: t('Accepted gifts'), path: paths.userPage(user, 'gifts') },
      { label: t('Refused gifts'), path: paths.userPage(user, 'gifts?refused=true') },
    ];
    const button = {
      method: 'put',
      field: 'refused',
      value: refused ? '0' : '1',
      label: refused ? t('Accept this gift') : t('Refuse this gift'),
    };
    const title = refused ? t('Gifts that {name} has refused', { name }) : t('Gifts for {name}', { name });
    return page('sharing/gifts', {
      ...subjectView(viewer, subject, 'gifts'),
      title,
      mainClass: 'gifts-index dashboard',
      heading: listingHeading(listing, refused ? title : giftsFor(listing.total, name)),
      otherList: seesRefused.allowed && lists[Number(!refused)],
      blurbs: (await this.blurbs.of(viewer, listing.works)).map((blurb) => ({
        ...blurb,
        button: isOwn && { ...button, action: paths.gift(blurb) },
      })),
      pager: pagerFor(listing, lists[Number(refused)]!.path),
      empty:
        isOwn && !refused
          ? {
              text: t('Works that others give you are listed here.'),
              path: paths.userPage(user, 'preferences'),
              action: t('Choose whether they may'),
            }
          : { text: t('There are no gifts to show here.') },
    });
  }

  /** For a recipient who has no account. */
  @Get('gifts')
  @Access('anyone')
  async toName(
    @CurrentViewer() viewer: Viewer,
    @QueryText('recipient') typed: string,
    @PageNumber() pageNumber: number,
  ): Promise<Page> {
    const name = singleLine(typed).slice(0, 200);
    const listing = await this.listings.to(viewer, { name }, pageNumber);
    return page('sharing/gifts', {
      title: t('Gifts for {name}', { name }),
      mainClass: 'gifts-index',
      heading: listingHeading(listing, giftsFor(listing.total, name)),
      blurbs: await this.blurbs.of(viewer, listing.works),
      pager: pagerFor(listing, paths.giftsTo({ name, username: null })),
      empty: { text: t('There are no gifts to show here.') },
    });
  }

  @Put('works/:workId/gift')
  @Access('member')
  async setRefused(
    @CurrentMember() member: Member,
    @Id('workId') workId: number,
    @Fields() fields: URLSearchParams,
  ): Promise<Reply> {
    const refused = fields.get('refused') !== '0';
    await this.gifts.setRefused(member, workId, refused);
    const notice = refused
      ? t('Your name is off that work. You can take it back under Refused gifts.')
      : t('You have accepted the gift.');
    return redirect(paths.userPage(member, 'gifts'), notice);
  }
}

function giftsFor(total: number, name: string): string {
  return t('{total, plural, one {# Gift} other {# Gifts}} for {name}', { total, name });
}
