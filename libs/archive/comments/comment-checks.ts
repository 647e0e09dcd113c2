import { Injectable } from '@nestjs/common';
import { SiteSettings } from '#archive/settings';
import { type Member, Traces, barOn, isBlockedEmail } from '#archive/users';
import { hashOf } from '#platform/credentials';
import { Database, sql } from '#platform/database';
import { t } from '#platform/i18n';
import { RequestLimits } from '#platform/limits';
import { Invalid } from '#platform/rules';
import { type CleanHtml, folded, listedPhraseIn, looksLikeSpam, plainTextOf } from '#text';
import type { StoredComment } from './comment-states.js';
import type { Review, Venue } from './comment.js';

const NEW_ACCOUNT_RATE = { requests: 3, seconds: 900 };
/** Anything shorter, such as "Loved this!", is rightly said again and again. */
const MIN_REPEATED_LENGTH = 80;
const WORKS_FOR_A_REPEAT = 3;
/** More guests' comments than this from one network are held. Someone commenting as they read stays under it. */
const GUEST_RATE = { comments: 10, minutes: 10 };

export function textHashOf(content: CleanHtml): Buffer | null {
  const text = folded(plainTextOf(content));
  return text.length < MIN_REPEATED_LENGTH ? null : hashOf(text).subarray(0, 16);
}

/** What stands between a comment and its readers. No text leaves the site to be checked. */
@Injectable()
export class CommentChecks {
  constructor(
    private readonly db: Database,
    private readonly limits: RequestLimits,
    private readonly settings: SiteSettings,
    private readonly traces: Traces,
  ) {}

  async checkGuest(email: string): Promise<void> {
    if ((await isBlockedEmail(this.db.read, email)) || (await barOn(this.db.read, email)))
      throw new Invalid({ guestEmail: t('That address cannot be used here.') });
  }

  /** Counts towards a new account's limit. Tags, and one's own works, are exempt. */
  async reviewFor(member: Member | null, venue: Venue, content: CleanHtml, address?: string): Promise<Review> {
    if (venue.tagId || venue.viewerIsCreator) return 'approved';
    const { isYoung, hasFewComments } = member
      ? await this.standingOf(member)
      : { isYoung: true, hasFewComments: false };
    if (member && (isYoung || hasFewComments))
      await this.limits.consume(
        `comments of ${member.id}`,
        NEW_ACCOUNT_RATE,
        t('A new account can post or edit only a few comments at a time.'),
      );
    if (isYoung && (await this.isSuspect(content, venue, member ? undefined : address))) return 'held';
    return venue.commentsModerated ? 'unreviewed' : 'approved';
  }

  private async isSuspect(content: CleanHtml, venue: Venue, guestAddress?: string): Promise<boolean> {
    if (looksLikeSpam(content) || listedPhraseIn(content, (await this.settings.read()).spamWords)) return true;
    const { comments, minutes } = GUEST_RATE;
    if (guestAddress && (await this.traces.commentsFrom(guestAddress, minutes, comments)) >= comments) return true;
    return this.isRepeated(content, venue);
  }

  private async standingOf(member: Member): Promise<Record<'isYoung' | 'hasFewComments', boolean>> {
    const { newAccountDays, newAccountComments } = await this.settings.read();
    const row = await sql`
      SELECT createdAt > NOW() - INTERVAL ${newAccountDays} DAY AS isYoung,
        (SELECT COUNT(*) FROM (SELECT 1 FROM comments WHERE userId = ${member.id} AND review = 'approved' LIMIT ${newAccountComments}) some_) AS comments
      FROM users WHERE id = ${member.id}`.row<{ isYoung: number; comments: number }>(this.db.read);
    return {
      isYoung: newAccountDays > 0 && Boolean(row?.isYoung),
      hasFewComments: Number(row?.comments) < newAccountComments,
    };
  }

  private async isRepeated(content: CleanHtml, { workId }: Venue): Promise<boolean> {
    const copies = await sql`
      SELECT DISTINCT workId, review FROM comments
      WHERE textHash = ${textHashOf(content)} AND (review = 'spam' OR createdAt > NOW() - INTERVAL 1 DAY) LIMIT 20
    `.rows<Pick<StoredComment, 'workId' | 'review'>>(this.db.read);
    return (
      copies.some(({ review }) => review === 'spam') ||
      new Set([workId, ...copies.map((copy) => copy.workId)]).size >= WORKS_FOR_A_REPEAT
    );
  }
}
