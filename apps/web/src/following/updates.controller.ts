import { Controller, Delete, Get, Put } from '@nestjs/common';
import { FeedFollows, feedName } from '#archive/outside';
import { SavedSearches, Updates } from '#archive/subscriptions';
import type { Member } from '#archive/users';
import { Flags } from '#platform/flags';
import { t } from '#platform/i18n';
import {
  Access,
  backTo,
  CurrentVisit,
  Fields,
  Id,
  OwnAccount,
  Page,
  PageNumber,
  redirect,
  Reply,
  type Visit,
  WhenSuspended,
} from '../http/index.js';
import { Blurbs } from '../listings/blurbs.js';
import { earlierLater } from '../listings/listing.view.js';
import { paths } from '../paths.js';
import { saveForm } from './saved-search.form.js';
import { newsOf, outsideEntryView, updatesPage } from './updates.view.js';

@Controller('users/:username/updates')
@WhenSuspended('allowed')
export class UpdatesController {
  constructor(
    private readonly blurbs: Blurbs,
    private readonly flags: Flags,
    private readonly follows: FeedFollows,
    private readonly searches: SavedSearches,
    private readonly updates: Updates,
  ) {}

  @Get()
  @Access('member')
  async index(@OwnAccount() member: Member, @PageNumber() pageNumber: number): Promise<Page> {
    const { items, works, hasMore } = await this.updates.for(member, pageNumber);
    const blurbs = await this.blurbs.of(member, works);
    const broken = this.flags.isOn('outside-feeds') ? await this.follows.of(member, { onlyBroken: true }) : [];
    return updatesPage(member, await this.searches.of(member.id), null, {
      blurbs: items.flatMap((item): object[] =>
        'entry' in item
          ? [{ outside: outsideEntryView(item.entry) }]
          : blurbs.filter(({ id }) => id === item.work.id).map((blurb) => ({ ...blurb, news: newsOf(item.work) })),
      ),
      brokenFeeds: broken.length > 0 && {
        count: broken.length,
        feeds: broken.map((follow) => ({ name: feedName(follow), problem: follow.problem })),
        path: paths.userPage(member, 'feeds'),
      },
      pages: earlierLater(pageNumber, hasMore, paths.userPage(member, 'updates')),
      empty: {
        text: t(
          'Subscribe to a work, a series or a creator, or follow another site’s feed, and what they post is listed here, newest first.',
        ),
        path: '/works',
        action: t('Find something to read'),
      },
    });
  }

  @Put(':searchId')
  @Access('member')
  async update(
    @OwnAccount() member: Member,
    @Id('searchId') id: number,
    @Fields() fields: URLSearchParams,
  ): Promise<Reply> {
    const { isMailed } = saveForm.read(fields).values;
    await this.searches.setMailed(member.id, id, isMailed);
    return redirect(
      paths.savedSearch(member, { id }),
      isMailed ? t('Its new works will be emailed to you once a day.') : t('It will not be emailed.'),
    );
  }

  @Delete(':searchId')
  @Access('member')
  async delete(@OwnAccount() member: Member, @CurrentVisit() visit: Visit, @Id('searchId') id: number): Promise<Reply> {
    await this.searches.delete(member, id);
    return backTo(visit, paths.userPage(member, 'updates'), t('You no longer follow it.'));
  }
}
