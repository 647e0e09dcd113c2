import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { lockAccount, type Member } from '#archive/users';
import { Site } from '#platform/config';
import { assigning, Database, ifGiven, type Reader, sql } from '#platform/database';
import { Events } from '#platform/events';
import { t } from '#platform/i18n';
import { RequestLimits } from '#platform/limits';
import { Invalid, NotFound, refuse, textLines, validate, webAddress } from '#platform/rules';
import { singleLine } from '#text';
import { keywordPattern, searchableWords } from '#text/feeds';
import { FeedFetcher, FeedProblem, type FetchedFeed } from './feed-fetcher.js';
import { matchAgain } from './followed-entries.js';
import { HostLines } from './host-lines.js';
import { IS_PUSHED } from './leases.js';
import { addressColumns, feedLeft, type OutsideFeed } from './outside-feed.js';
import { lockFeed, OutsideFeeds } from './outside-feeds.js';

const MAX_KEYWORDS = 30;
const MAX_KEYWORDS_LENGTH = 1000;
/** Of those that a page names. */
const MAX_FEEDS_TRIED = 2;
const FIRST_LOOKS_AT_A_HOST = { requests: 60, seconds: 60 };

export interface FeedFollow extends Pick<OutsideFeed, 'url' | 'title' | 'ring' | 'problem'> {
  id: number;
  keywords: string;
  failingSince: Date | null;
  isPushed: number;
}

const keywords = textLines(MAX_KEYWORDS_LENGTH).transform((typed, context) => {
  const list = [...new Set(typed.split(/[,;，；、\n]/).map(singleLine))].filter(Boolean);
  const wordless = list.find((keyword) => !searchableWords(keyword));
  if (wordless) return refuse(context, t('“{keyword}” has no letter or digit to look for.', { keyword: wordless }));
  if (list.length > MAX_KEYWORDS) return refuse(context, t('Give at most {max} keywords.', { max: MAX_KEYWORDS }));
  return { keywords: list.join(', '), pattern: keywordPattern(list) };
});

const address = z
  .string()
  .transform((typed) =>
    typed
      .trim()
      .replace(/^<(.*)>$/, '$1')
      .replace(/^feed:(?=https?:)/i, '')
      .replace(/^feed:\/\//i, 'http://'),
  )
  .pipe(webAddress)
  .refine(({ username, password }) => !username && !password, {
    error: () => t('Give an address without a name and password. The archive follows only feeds that need no login.'),
  });

/** The outside feeds that members follow. */
@Injectable()
export class FeedFollows {
  constructor(
    private readonly db: Database,
    private readonly events: Events,
    private readonly feeds: OutsideFeeds,
    private readonly fetcher: FeedFetcher,
    private readonly limits: RequestLimits,
    private readonly lines: HostLines,
    private readonly site: Site,
  ) {}

  of(member: Member, { onlyBroken = false } = {}): Promise<FeedFollow[]> {
    return sql`
      SELECT o.id, o.keywords, f.url, f.title, f.ring, f.problem, f.failingSince,
        ${IS_PUSHED} AS isPushed
      FROM outside_follows o JOIN outside_feeds f ON f.id = o.feedId
      WHERE o.userId = ${member.id} AND ${ifGiven(onlyBroken, sql`f.problem IS NOT NULL`)} ORDER BY f.problem IS NULL, f.title, o.id`.rows(
      this.db.read,
    );
  }

  /** By its address or its page's. One that is new to the archive is read at once, so that a mistake is told at once. */
  async follow(
    member: Member,
    input: { url: string; keywords: string },
  ): Promise<{ title: string; wasFollowed: boolean }> {
    const wanted = validate(z.object({ url: address, keywords }), input);
    await this.checkRoom(this.db.read, member, addressColumns(wanted.url).urlHash);
    const { url, fetched } = await this.find(wanted.url).catch((error: unknown) => {
      if (!(error instanceof FeedProblem)) throw error;
      const isPlainPage = error.facts.feedUrls?.length === 0;
      throw new Invalid({
        url: isPlainPage
          ? `${error.message} ${t('Look on that site for a link called RSS, Atom or Feed.')}`
          : error.message,
      });
    });

    const { feed, wasFollowed } = await this.db.transaction(async (tx) => {
      const columns = { ...addressColumns(url), title: fetched?.document?.title ?? '' };
      await lockAccount(tx, member);
      await this.checkRoom(tx, member, columns.urlHash);
      const feed =
        (await sql`INSERT INTO outside_feeds SET ${assigning({ ...columns, ring: null })} ON DUPLICATE KEY UPDATE id = id RETURNING *`.row<OutsideFeed>(
          tx,
        ))!;
      await this.feeds.revive(tx, feed.id);
      const own = sql`userId = ${member.id} AND feedId = ${feed.id}`;
      const wasFollowed =
        (await sql`UPDATE outside_follows SET ${assigning(wanted.keywords)} WHERE ${own}`.run(tx)) > 0;
      if (!wasFollowed)
        await sql`INSERT INTO outside_follows SET ${assigning({ userId: member.id, feedId: feed.id, ...wanted.keywords })}`.run(
          tx,
        );
      await matchAgain(tx, await sql`SELECT id FROM outside_follows WHERE ${own}`.ids(tx));
      return { feed, wasFollowed };
    });
    if (fetched) await this.feeds.noteFetched(feed, { ...fetched, movedTo: null });
    return { title: feedName(feed), wasFollowed };
  }

  async setKeywords(member: Member, id: number, input: { keywords: string }): Promise<void> {
    const columns = assigning(validate(z.object({ keywords }), input).keywords);
    await this.db.transaction(async (tx) => {
      const [feedId] =
        await sql`SELECT feedId AS id FROM outside_follows WHERE id = ${id} AND userId = ${member.id}`.ids(tx);
      if (!feedId) throw new NotFound();
      await lockFeed(tx, feedId);
      await sql`UPDATE outside_follows SET ${columns} WHERE id = ${id}`.run(tx);
      await matchAgain(tx, [id]);
    });
  }

  unfollow(member: Member, id: number): Promise<void> {
    return this.db.transaction(async (tx) => {
      const [feedId] =
        await sql`DELETE FROM outside_follows WHERE id = ${id} AND userId = ${member.id} RETURNING feedId AS id`.ids(
          tx,
        );
      if (feedId) await this.events.record(tx, feedLeft, { feedId });
    });
  }

  private async find(url: URL, isFromPage = false): Promise<{ url: URL; fetched?: FetchedFeed }> {
    const { urlHash, host } = addressColumns(url);
    if (await sql`SELECT 1 FROM outside_feeds WHERE urlHash = ${urlHash} AND ring IS NOT NULL`.row(this.db.read))
      return { url };
    if (await this.lines.isResting(host))
      throw new FeedProblem(t('That site has asked us to wait. Try again in an hour.'));
    await this.limits.consume(`first look at ${host}`, FIRST_LOOKS_AT_A_HOST);
    try {
      const fetched = await this.fetcher.fetch(url);
      return { url: fetched.movedTo && fetched.movedTo.href.length <= 2000 ? fetched.movedTo : url, fetched };
    } catch (error) {
      if (error instanceof FeedProblem && error.facts.isHostBusy)
        await this.lines.rest(host, error.facts.restMilliseconds!);
      const named =
        error instanceof FeedProblem && !isFromPage ? (error.facts.feedUrls ?? []).slice(0, MAX_FEEDS_TRIED) : [];
      if (named.length === 0) throw error;
      return this.firstOf(named);
    }
  }

  private firstOf([first, ...others]: string[]): ReturnType<FeedFollows['find']> {
    return this.find(new URL(first!), true).catch((error: unknown) => {
      if (error instanceof FeedProblem && others.length > 0) return this.firstOf(others);
      throw error;
    });
  }

  private async checkRoom(reader: Reader, member: Member, urlHash: Buffer): Promise<void> {
    const max = this.site.settings.feeds.perMember;
    const isFull = sql`
      SELECT 1 FROM outside_follows o JOIN outside_feeds f ON f.id = o.feedId WHERE o.userId = ${member.id} AND f.urlHash <> ${urlHash} LIMIT 1 OFFSET ${max - 1}`;
    if (await isFull.row(reader))
      throw new Invalid({ url: t('You can follow {max, number} feeds. Remove one to add another.', { max }) });
  }
}

export function feedName({ title, url }: Pick<OutsideFeed, 'title' | 'url'>): string {
  return title || new URL(url).hostname;
}
