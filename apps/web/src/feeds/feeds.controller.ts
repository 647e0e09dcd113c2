import { Controller, Get, Headers, Post } from '@nestjs/common';
import { Feeds, Hub, HUB_PATH } from '#archive/feeds';
import { AccessTokens } from '#archive/users';
import { Site } from '#platform/config';
import { Flags } from '#platform/flags';
import { t } from '#platform/i18n';
import { Denied, Invalid, NotFound, TooManyAttempts } from '#platform/rules';
import { Access } from '../http/access.js';
import { Feature } from '../http/admission.js';
import { CurrentVisit } from '../http/parameters.js';
import { plainText, Reply } from '../http/replies.js';
import type { Visit } from '../http/visit.js';
import { FeedReplies } from './feed-replies.js';
import { topicAt } from './topic-addresses.js';

const MAX_TOPIC_LENGTH = 4000;
const PAGES = [
  'tags/:tagId',
  'works/search',
  'works/:workId',
  'series/:seriesId',
  'users/:username',
  'users/:username/pseuds/:pseud',
  'collections/:name',
  'news',
];

@Controller()
export class FeedsController {
  constructor(
    private readonly feeds: Feeds,
    private readonly flags: Flags,
    private readonly hub: Hub,
    private readonly replies: FeedReplies,
    private readonly site: Site,
    private readonly tokens: AccessTokens,
  ) {}

  @Get(PAGES.map((path) => `${path}/feed.atom`))
  @Access('anyone')
  @Feature('feeds')
  async show(@CurrentVisit() visit: Visit, @Headers('if-modified-since') since?: string): Promise<Reply> {
    const topic = topicAt(new URL(visit.url, this.site.url));
    if (!topic) throw new NotFound();
    return this.replies.to(visit, await this.feeds.of(topic), since);
  }

  /** Its secret is in the query, which keeps it out of nginx's cache. */
  @Get('updates/feed.atom')
  @Access('anyone')
  @Feature('feeds')
  async updates(@CurrentVisit() visit: Visit, @Headers('if-modified-since') since?: string): Promise<Reply> {
    const member = await this.tokens.holderOfFeedKey(visit.query.get('key') ?? '');
    if (!member) throw new NotFound();
    return this.replies.to(visit, await this.feeds.updatesOf(member), since);
  }

  @Get(HUB_PATH)
  @Access('anyone')
  aboutHub(): Reply {
    return plainText(
      t('This is a WebSub hub for the public feeds of {site}. Send it a POST, as the W3C recommendation describes.', {
        site: this.site.name,
      }),
    );
  }

  @Post(HUB_PATH)
  @Access('guest')
  @Feature('hub')
  async subscribe(@CurrentVisit() visit: Visit): Promise<Reply> {
    this.flags.require('feeds', visit);
    const [mode, topicUrl, callback, secret, leaseSeconds] = [
      'mode',
      'topic',
      'callback',
      'secret',
      'lease_seconds',
    ].map((name) => visit.fields.get(`hub.${name}`) ?? '') as [string, string, string, string, string];
    const url = topicUrl.length <= MAX_TOPIC_LENGTH && URL.canParse(topicUrl) ? new URL(topicUrl) : null;
    const topic = url?.origin === this.site.url && topicAt(url);
    if (!topic) return plainText(t('hub.topic must be the address of one of this archive’s public feeds.'), 400);

    try {
      await this.hub.request(topic, { mode, topicUrl, callback, secret, leaseSeconds });
      return plainText(t('Your callback will be asked to confirm this.'), 202);
    } catch (error) {
      if (error instanceof NotFound) return plainText(t('There is no public feed at hub.topic.'), 404);
      if (error instanceof Invalid || error instanceof Denied)
        return plainText(error.message, error instanceof Invalid ? 400 : 403);
      if (!(error instanceof TooManyAttempts)) throw error;
      return plainText(t('Too many of this subscriber’s requests are waiting to be verified.'), 429).refusedFor(
        'rate-limit',
        error.retryAfterSeconds,
      );
    }
  }
}
