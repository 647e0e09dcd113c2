import { Injectable } from '@nestjs/common';
import { invitationCountFor } from '#archive/cocreators';
import { giftCountFor } from '#archive/gifts';
import { seriesCountFor } from '#archive/series';
import { Profiles, type PublicUser, type Viewer, asMember } from '#archive/users';
import { type Author, WorkListings, creatorName } from '#archive/works';
import { sql } from '#platform/database';
import { t } from '#platform/i18n';
import { paths } from '../paths.js';

/** The account or the pseud that a page is about. */
export interface Subject {
  user: PublicUser;
  author: Author;
  name: string;
  home: string;
  counts: Record<'works' | 'drafts' | 'series' | 'gifts' | 'invitations', number>;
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
    const isOwn = asMember(viewer)?.id === user.id;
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
        ${giftCountFor(viewer, { userId: user.id, refused: false })} AS gifts, ${isOwn ? invitationCountFor(user.id) : 0} AS invitations`,
      ),
      isOwn,
    };
  }
}

export function noWorks({ isOwn }: Subject): object {
  return isOwn
    ? { text: t('You have not posted anything yet.'), path: '/works/new', action: t('Post your first work') }
    : { text: t('There are no works to show here.'), path: '/works', action: t('See what others have posted') };
}
