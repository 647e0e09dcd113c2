import { Controller, Delete, Get, Post } from '@nestjs/common';
import { FOLLOWED_TYPES, SavedSearches, type Subscription, Subscriptions } from '#archive/subscriptions';
import type { Member } from '#archive/users';
import { bylineOf } from '#archive/works';
import { t } from '#platform/i18n';
import { NotFound } from '#platform/rules';
import { optionsFrom } from '../forms/fields.js';
import { readingLinks } from '../history/history.view.js';
import {
  Access,
  CurrentVisit,
  Id,
  OwnAccount,
  Page,
  PageNumber,
  Reply,
  type Visit,
  WhenSuspended,
  backTo,
  idFrom,
  page,
} from '../http/index.js';
import { pagerFor } from '../listings/listing.view.js';
import { paths } from '../paths.js';
import { bylineView } from '../works/work-parts.view.js';

/** By the names that addresses use. */
const KINDS = {
  works: { type: 'Work', label: () => t('Works') },
  series: { type: 'Series', label: () => t('Series') },
  users: { type: 'User', label: () => t('Creators') },
} as const;

@Controller('users/:username/subscriptions')
@WhenSuspended('allowed')
export class SubscriptionsController {
  constructor(
    private readonly searches: SavedSearches,
    private readonly subscriptions: Subscriptions,
  ) {}

  @Get()
  @Access('member')
  async index(
    @OwnAccount() member: Member,
    @CurrentVisit() { query, url }: Visit,
    @PageNumber() pageNumber: number,
  ): Promise<Page> {
    const [name, kind] = Object.entries(KINDS).find(([key]) => key === query.get('type')) ?? [];
    const found = await this.subscriptions.of(member, kind?.type ?? null, pageNumber);
    const path = paths.userPage(member, 'subscriptions');
    return page('following/subscriptions', {
      title: t('Subscriptions'),
      mainClass: 'subscriptions-index dashboard',
      dashboard: readingLinks(member, 'subscriptions'),
      total: found.total,
      kinds: optionsFrom(KINDS, t('All')).map(({ value, label }) => ({
        label,
        path: value ? `${path}?type=${value}` : path,
        current: value === (name ?? ''),
      })),
      subscriptions: found.items.map((subscription) => ({
        ...subscriptionView(subscription),
        action: `${path}/${subscription.id}`,
      })),
      searches: (await this.searches.of(member.id)).map((search) => ({
        name: search.name,
        isMailed: search.mailedUntil !== null,
        action: paths.savedSearch(member, search),
      })),
      pager: pagerFor(found, url),
    });
  }

  @Post()
  @Access('member')
  async create(@OwnAccount() member: Member, @CurrentVisit() visit: Visit): Promise<Reply> {
    const type = FOLLOWED_TYPES.find(
      (name) => name.toLowerCase() === visit.fields.get('subscription[subscribable_type]')?.toLowerCase(),
    );
    if (!type) throw new NotFound();
    const id = idFrom(visit.fields.get('subscription[subscribable_id]'));
    const name = await this.subscriptions.subscribe(member, { type, id });
    const path =
      type === 'User' ? paths.user({ username: name }) : type === 'Work' ? paths.work({ id }) : paths.series({ id });
    return backTo(
      visit,
      path,
      t('You have subscribed to {name}. Its news will come by email, and be on your Updates page.', { name }),
    );
  }

  @Delete(':subscriptionId')
  @Access('member')
  async delete(
    @OwnAccount() member: Member,
    @CurrentVisit() visit: Visit,
    @Id('subscriptionId') id: number,
  ): Promise<Reply> {
    await this.subscriptions.unsubscribe(member.id, [id]);
    return backTo(visit, paths.userPage(member, 'subscriptions'), t('You have unsubscribed.'));
  }
}

function subscriptionView(subscription: Subscription): object {
  const { name, workId, seriesId } = subscription;
  if (name === null)
    return { name: workId ? t('A work that cannot be shown just now') : t('A series that cannot be shown just now') };
  if (!workId && !seriesId) return { name, path: paths.user({ username: name }), kind: t('Creator') };
  return {
    name,
    path: workId ? paths.work({ id: workId }) : paths.series({ id: seriesId! }),
    kind: workId ? t('Work') : t('Series'),
    byline: bylineView(bylineOf({ ...subscription, anonymous: Boolean(subscription.anonymous) })),
  };
}
