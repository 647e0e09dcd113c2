import { listFrom } from '#platform/database';
import { t } from '#platform/i18n';

/** Other people's programs depend on this exact word. */
export const ANONYMOUS = 'Anonymous';

export interface Creator {
  userId: number;
  pseudId: number;
  username: string;
  pseud: string;
  /** The authors for whom this archivist has imported the work, until they claim it. */
  archivedFor?: string;
}

export interface Byline {
  anonymous: boolean;
  /** Those who may be named, in order. */
  creators: Creator[];
}

const byName = new Intl.Collator('en');

/**
 * The only way to a work's creators, for pages, search, mail and all else. An anonymous work names nobody, except on its
 * own page to its own creators.
 */
export function bylineOf(
  work: { anonymous: boolean; credits: Credits },
  audience: 'anyone' | 'creator' = 'anyone',
): Byline {
  const named =
    work.anonymous && audience === 'anyone' ? [] : listFrom<Creator & { originals?: string | null }>(work.credits);
  const creators = named
    .map(({ originals: _originals, ...creator }): Creator => creator)
    .sort((a, b) => byName.compare(a.pseud, b.pseud));
  for (const { name, by } of listFrom<{ name: string; by: number | null }>(named[0]?.originals)) {
    // If the archivist has left, the name must still stand somewhere.
    const holder = creators.find(({ userId }) => userId === by) ?? creators[0]!;
    holder.archivedFor = holder.archivedFor ? `${holder.archivedFor}, ${name}` : name;
  }
  return { anonymous: work.anonymous, creators };
}

/** Left as the JSON that the database sent, so that nothing but `bylineOf` is tempted to read it. */
export type Credits = (string & { readonly unread: unique symbol }) | null;

export function creatorName({ pseud, username }: Pick<Creator, 'pseud' | 'username'>): string {
  return pseud === username ? username : `${pseud} (${username})`;
}

/** One creator's part of a byline. */
export function creditText(creator: Creator): string {
  const name = creatorName(creator);
  return creator.archivedFor ? t('{authors} [archived by {name}]', { authors: creator.archivedFor, name }) : name;
}

/** `nobody` stands for an anonymous creator. Programs, files and search are given `ANONYMOUS`. */
export function bylineText({ anonymous, creators }: Byline, nobody = t('Anonymous')): string {
  return anonymous ? nobody : creators.map(creditText).join(', ');
}

/** Null if the chapter is by all who are named for its work. */
export function chapterBylineOf(work: Byline, { pseudIds }: { pseudIds: number[] }): Byline | null {
  const creators = work.creators.filter(({ pseudId }) => pseudIds.includes(pseudId));
  return creators.length > 0 && creators.length < work.creators.length ? { ...work, creators } : null;
}
