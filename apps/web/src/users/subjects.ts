import { Injectable } from '@nestjs/common';
import { type Member, Profiles, type Viewer, asMember } from '#archive/users';
import { type Author, WorkListings, creatorName } from '#archive/works';
import { t } from '#platform/i18n';
import { paths } from '../paths.js';

/** The account or the pseud that a page is about. */
export interface Subject {
  user: Member;
  author: Author;
  name: string;
  home: string;
  counts: { works: number; drafts: number };
  isOwn: boolean;
}

@Injectable()
export class Subjects {
  constructor(
    private readonly listings: WorkListings,
    private readonly profiles: Profiles,
  ) {}

  async find(viewer: Viewer, username: string, pseudName?: string): Promise<Subject> {
    const { user, pseud } =
      pseudName === undefined
        ? { user: await this.profiles.findUser(username), pseud: null }
        : await this.profiles.findPseud(username, pseudName);
    const author = { userId: user.id, pseudId: pseud?.id };
    return {
      user,
      author,
      name: pseud ? creatorName({ pseud: pseud.name, username: user.username }) : user.username,
      home: pseud ? paths.pseud(user, pseud.name) : paths.user(user),
      counts: await this.listings.countsOf(viewer, author),
      isOwn: asMember(viewer)?.id === user.id,
    };
  }
}

export function noWorks({ isOwn }: Subject): object {
  return isOwn
    ? { text: t('You have not posted anything yet.'), path: '/works/new', action: t('Post your first work') }
    : { text: t('There are no works to show here.'), path: '/works', action: t('See what others have posted') };
}
