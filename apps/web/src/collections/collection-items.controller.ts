import { Controller, Get, Param, Post } from '@nestjs/common';
import {
  CollectionReading,
  CREATOR_VERDICTS,
  isMaintainer,
  ItemListings,
  ItemReview,
  type ListedItem,
  MAINTAINER_VERDICTS,
} from '#archive/collections';
import type { Member } from '#archive/users';
import { creatorName } from '#archive/works';
import { t } from '#platform/i18n';
import { Access } from '../http/access.js';
import { CurrentMember, CurrentVisit, idFrom, OwnAccount, PageNumber, wordFrom } from '../http/parameters.js';
import { page, Page, Reply, thenBack } from '../http/replies.js';
import type { Visit } from '../http/visit.js';
import { pagerFor } from '../listings/listing.view.js';
import { pilesView } from '../lists/list.view.js';
import { paths, withParameter } from '../paths.js';
import { Subjects } from '../users/subjects.js';
import { collectionView, memberCollectionsView } from './collection.view.js';

/** The pages on which each side has its say about items. */
@Controller()
export class CollectionItemsController {
  constructor(
    private readonly collections: CollectionReading,
    private readonly items: ItemListings,
    private readonly review: ItemReview,
    private readonly subjects: Subjects,
  ) {}

  @Get('collections/:name/items')
  @Access('logged in')
  async inCollection(
    @CurrentVisit() { viewer, query, url }: Visit,
    @Param('name') name: string,
    @PageNumber() pageNumber: number,
  ): Promise<Page> {
    const collection = await this.collections.openToOversee(viewer, name);
    const action = paths.collection(collection, 'items');
    const labels = {
      unreviewed_by_collection: t('To review'),
      approved: t('Approved'),
      unreviewed_by_user: t('Invited'),
      rejected_by_collection: t('Rejected'),
      rejected_by_user: t('Declined by creators'),
    };
    const { pile, views } = pilesView(
      action,
      query,
      labels,
      await this.items.countsOf({ collectionId: collection.id }),
    );
    const found = await this.items.in(collection, pile, pageNumber);
    const mayAct = isMaintainer(collection) && pile !== 'rejected_by_user';
    const buttons = [
      pile !== 'approved' && pile !== 'unreviewed_by_user' && { value: 'approve', label: t('Approve') },
      pile !== 'rejected_by_collection' && { value: 'reject', label: t('Reject') },
      { value: 'remove', label: t('Remove') },
      { value: 'reveal', label: t('Reveal') },
      { value: 'conceal', label: t('Make unrevealed') },
      { value: 'name', label: t('Show the creator') },
      { value: 'unname', label: t('Make anonymous') },
    ];
    return page('lists/page', {
      ...collectionView(viewer, collection, 'items', t('Items')),
      intro: [
        pile !== 'approved' &&
          t(
            'A reveal of the collection passes over works that it has not approved. Removing a work ends its concealment.',
          ),
      ],
      views,
      rows: found.items.map((item) => ({
        ...rowOf(item),
        tick: mayAct && item.id,
        hint: t('by {names}', { names: item.creators.map(creatorName).join(', ') || t('Anonymous') }),
      })),
      bulk: mayAct && { action, buttons: buttons.filter(Boolean) },
      empty: t('Nothing is in this list. To invite a work, press Collect on its page.'),
      pager: pagerFor(found, withParameter(url, 'status', pile)),
    });
  }

  @Post('collections/:name/items')
  @Access('member')
  async judge(
    @CurrentMember() member: Member,
    @Param('name') name: string,
    @CurrentVisit() visit: Visit,
  ): Promise<Reply> {
    const collection = await this.collections.openToOversee(member, name);
    return thenBack(visit, paths.collection(collection, 'items'), async () => {
      const passedOver = await this.review.asMaintainer(
        member,
        collection,
        tickedIn(visit),
        wordFrom(MAINTAINER_VERDICTS, visit.fields.get('verdict')),
      );
      return passedOver > 0
        ? t(
            'Done, but for {passedOver}. A concealed draft cannot be removed, only rejected. A bookmark or an invitation cannot be concealed, nor a work that is anonymous through another collection be made so here.',
            { passedOver },
          )
        : t('The items have been updated.');
    });
  }

  @Get('users/:username/collection_items')
  @Access('member')
  async own(
    @OwnAccount() member: Member,
    @CurrentVisit() { query, url }: Visit,
    @PageNumber() pageNumber: number,
  ): Promise<Page> {
    const action = paths.userPage(member, 'collection_items');
    const labels = {
      unreviewed_by_user: t('Invitations'),
      unreviewed_by_collection: t('Awaiting a moderator'),
      approved: t('Approved'),
      rejected_by_collection: t('Rejected by collections'),
      rejected_by_user: t('Declined'),
    };
    const { pile, views } = pilesView(action, query, labels, await this.items.countsOf({ userId: member.id }));
    const found = await this.items.of(member.id, pile, pageNumber);
    const buttons = [
      pile.endsWith('_by_user') && { value: 'approve', label: t('Approve') },
      pile !== 'rejected_by_user' && { value: 'reject', label: t('Decline') },
      { value: 'remove', label: t('Remove') },
    ];
    return page('lists/page', {
      ...memberCollectionsView(
        member,
        await this.subjects.find(member, member.username),
        'collection_items',
        t('Your items in collections'),
      ),
      intro: [
        t(
          'What you decline cannot be invited again. A work that leaves an anonymous or unrevealed collection is shown under your name at once.',
        ),
      ],
      views,
      rows: found.items.map((item) => ({
        ...rowOf(item),
        tick: item.id,
        links: [{ label: item.collectionTitle, path: paths.collection({ name: item.collectionName }) }],
      })),
      bulk: { action, buttons: buttons.filter(Boolean) },
      empty: t('Nothing is in this list. To add a work to a collection, press Collect on its page.'),
      pager: pagerFor(found, withParameter(url, 'status', pile)),
    });
  }

  @Post('users/:username/collection_items')
  @Access('member')
  answer(@OwnAccount() member: Member, @CurrentVisit() visit: Visit): Promise<Reply> {
    return thenBack(visit, paths.userPage(member, 'collection_items'), async () => {
      await this.review.asCreator(member, tickedIn(visit), wordFrom(CREATOR_VERDICTS, visit.fields.get('verdict')));
      return t('The items have been updated.');
    });
  }
}

function tickedIn({ fields }: Visit): number[] {
  return fields.getAll('ids[]').map(idFrom);
}

function rowOf({ workId, bookmarkId, title, draft, anonymous, unrevealed }: ListedItem): object {
  return {
    title: bookmarkId ? t('A bookmark') : (title ?? t('Mystery Work')),
    path: bookmarkId ? paths.bookmark({ id: bookmarkId }) : title !== null && paths.work({ id: workId! }),
    marks: [draft && t('Draft'), unrevealed && t('Unrevealed'), anonymous && t('Anonymous')].filter(Boolean),
  };
}
