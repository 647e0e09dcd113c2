import { Injectable } from '@nestjs/common';
import { bookmarkCountFor } from '#archive/bookmarks';
import { openAssignmentCountOf } from '#archive/challenges';
import { invitationCountFor } from '#archive/cocreators';
import { collectionCountOf, invitedItemCountOf } from '#archive/collections';
import { unreadCountFor } from '#archive/comments';
import { giftCountFor } from '#archive/gifts';
import { seriesCountFor } from '#archive/series';
import { subscriptionTo } from '#archive/subscriptions';
import { asMember, avoids, Profiles, type PublicUser, type Viewer } from '#archive/users';
import { type Author, creatorName, WorkListings } from '#archive/works';
import { sql } from '#platform/database';
import { t } from '#platform/i18n';
import { paths } from '../paths.js';

/** The account or the pseud that a page is about. */
export interface Subject {
  user: PublicUser;
  author: Author;
  name: string;
  home: string;
  counts: Record<'works' | 'drafts' | 'edition' | 'series' | 'gifts' | 'invitations' | 'bookmarks' | 'unread', number> &
    Record<'collections' | 'invitedItems' | 'assignments', number> &
    Record<'subscriptionId' | 'isBlocked' | 'isMuted', number>;
  isOwn: boolean;
}

@Injectable()
export class Subjects {
  constructor(
    private readonly listings: WorkListings,
    private readonly profiles: Profiles,
  ) {}

  async find(viewer: Viewer, username: string, pseudName?: string): Promise<Subject> {
    const user = await this.profiles.findUser(username, pseudName);
    const pseud = pseudName === undefined ? null : user.pseud;
    const member = asMember(viewer);
    const isOwn = member?.id === user.id;
    const author = { userId: user.id, pseudId: pseud?.id };
    return {
      user,
      author,
      name: pseud ? creatorName({ pseud: pseud.name, username: user.username }) : user.username,
      home: pseud ? paths.pseud(user, pseud.name) : paths.user(user),
      counts: await this.listings.countsOf(
        viewer,
        author,
        sql`${seriesCountFor(viewer, author)} AS series,
        ${giftCountFor(viewer, { userId: user.id, refused: false })} AS gifts, ${isOwn ? invitationCountFor(user.id) : 0} AS invitations, ${bookmarkCountFor(viewer, author)} AS bookmarks,
          ${isOwn ? unreadCountFor(member) : 0} AS unread,
          ${collectionCountOf(author)} AS collections, ${isOwn ? invitedItemCountOf(user.id) : 0} AS invitedItems,
          ${isOwn ? openAssignmentCountOf(user.id) : 0} AS assignments, ${subscriptionTo(viewer, { type: 'User', id: user.id })} AS subscriptionId,
          ${member && avoids('block', member.id, user.id)} AS isBlocked, ${member && avoids('mute', member.id, user.id)} AS isMuted`,
      ),
      isOwn,
    };
  }
}

export function noWorks({ isOwn, counts }: Subject): object {
  if (counts.isMuted) return { text: t('You have muted this person, so their works are left out.') };
  if (counts.works > 0) return { text: t('These works are left out by your mutes or your blocklist.') };
  return isOwn
    ? { text: t('You have not posted anything yet.'), path: '/works/new', action: t('Post your first work') }
    : { text: t('There are no works to show here.'), path: '/works', action: t('See what others have posted') };
}
