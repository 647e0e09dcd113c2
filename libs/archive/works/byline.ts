/** Other people's programs depend on this exact word. */
export const ANONYMOUS = 'Anonymous';

export interface Creator {
  userId: number;
  pseudId: number;
  username: string;
  pseud: string;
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
  const named = work.anonymous && audience === 'anyone' ? [] : (JSON.parse(work.credits ?? '[]') as Creator[]);
  return { anonymous: work.anonymous, creators: named.sort((a, b) => byName.compare(a.pseud, b.pseud)) };
}

/** Left as the JSON that the database sent, so that nothing but `bylineOf` is tempted to read it. */
export type Credits = (string & { readonly unread: unique symbol }) | null;

export function creatorName({ pseud, username }: Pick<Creator, 'pseud' | 'username'>): string {
  return pseud === username ? username : `${pseud} (${username})`;
}

export function bylineText({ anonymous, creators }: Byline): string {
  return anonymous ? ANONYMOUS : creators.map(creatorName).join(', ');
}

/** Null if the chapter is by all who are named for its work. */
export function chapterBylineOf(work: Byline, { pseudIds }: { pseudIds: number[] }): Byline | null {
  const creators = work.creators.filter(({ pseudId }) => pseudIds.includes(pseudId));
  return creators.length > 0 && creators.length < work.creators.length ? { ...work, creators } : null;
}
