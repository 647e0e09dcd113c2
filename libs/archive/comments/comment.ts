import type { NewsPost } from '#archive/news';
import { isSwitchedOn } from '#archive/settings';
import { Pseud, type Viewer } from '#archive/users';
import { Work, creatorName, isBlockedByACreator } from '#archive/works';
import { Sql, sql } from '#platform/database';
import { t } from '#platform/i18n';
import type { CleanHtml } from '#text';

/** `held` is unreviewed because it may be spam. */
export type Review = 'approved' | 'unreviewed' | 'held' | 'spam';

/** The work, tag or news post that comments are on, as it is for one viewer. */
export interface Venue extends Pick<Work, 'commenting' | 'commentsModerated' | 'draft' | 'hidden' | 'unrevealed'> {
  workId: number | null;
  tagId: number | null;
  newsId?: number;
  /** A news post takes comments for two weeks. */
  isClosed?: number;
  viewerIsCreator: boolean;
  viewerIsBlocked: number;
  guestsAreOff: number;
}

/** Who a comment is shown to be by. There is no other way to its writer. */
export type Commenter =
  | {
      kind: 'member';
      userId: number;
      username: string;
      pseud: Pick<Pseud, 'id' | 'name' | 'iconKey' | 'iconAlt'>;
      isOfficial: boolean;
    }
  | { kind: 'guest'; name: string; email: string | null }
  | { kind: 'anonymous creator' }
  | { kind: 'account deleted' };

/** A comment as it is for one viewer. */
export interface Comment {
  id: number;
  chapterId: number | null;
  /** Null in a one-shot. */
  chapterNumber: number | null;
  parentId: number | null;
  threadId: number | null;
  depth: number;
  review: Review;
  hidden: boolean;
  frozen: boolean;
  deleted: boolean;
  edits: number;
  editedAt: Date | null;
  createdAt: Date;
  /** The title of the work or post, or the tag's name. */
  subject: string;
  venue: Venue;
  /** Why a placeholder stands in for it. It then has no `by` and no `content`. */
  withheld: 'deleted' | 'hidden' | 'muted' | null;
  by: Commenter | null;
  content: CleanHtml;
  viewerWrote: boolean;
  /** Its writer has blocked the viewer, or takes no replies from guests. */
  refusesViewer: boolean;
  parentRefusesViewer: boolean;
  isAnswered: boolean;
  /** The direct replies that this viewer gets. */
  replyCount: number;
}

export interface Thread extends Comment {
  replies: Thread[];
}

export function isAwaitingReview({ review }: Pick<Comment, 'review'>): boolean {
  return review === 'unreviewed' || review === 'held';
}

export function commenterName(by: Commenter): string {
  if (by.kind === 'member') return creatorName({ pseud: by.pseud.name, username: by.username });
  if (by.kind === 'guest') return t('{name} (Guest)', { name: by.name });
  return by.kind === 'anonymous creator' ? t('Anonymous Creator') : t('Account Deleted');
}

/** Columns that make a work into its venue. */
export function venueColumns(viewer: Viewer, isBlocked = isBlockedByACreator(viewer)): Sql {
  return sql`w.id AS workId, NULL AS tagId, ${isBlocked} AS viewerIsBlocked,
    ${viewer ? sql`0` : isSwitchedOn('guestCommentsOff')} AS guestsAreOff`;
}

export function venueOfNews(
  {
    id,
    commenting,
    commentsModerated,
    isClosed,
  }: Pick<NewsPost, 'id' | 'commenting' | 'commentsModerated' | 'isClosed'>,
  guestsAreOff: boolean,
): Venue {
  return {
    ...venueOfTag(0),
    tagId: null,
    newsId: id,
    commenting,
    commentsModerated,
    isClosed,
    guestsAreOff: Number(guestsAreOff),
  };
}

export function venueOfTag(tagId: number): Venue {
  const open = {
    commenting: 'disable_anon',
    commentsModerated: false,
    draft: false,
    hidden: false,
    unrevealed: false,
  } as const;
  return { ...open, workId: null, tagId, viewerIsCreator: false, viewerIsBlocked: 0, guestsAreOff: 1 };
}
