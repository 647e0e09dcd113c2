import { createHash } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import LinkHeader from 'http-link-header';
import { Site } from '#platform/config';
import { t } from '#platform/i18n';
import { type Answer, failureWith, FetchFailed, Outbound, retryAfterOf } from '#platform/outbound';
import { Workshop, WorkshopOverrun } from '#platform/workshop';
import { type FeedDocument, webAddressFrom } from '#text/feeds';
import { MAX_FEED_BYTES, type OutsideFeed } from './outside-feed.js';
import type { default as readFeedSource, FeedSource } from './read-feed.task.js';

const ACCEPT = 'application/atom+xml, application/rss+xml, application/feed+json, application/xml;q=0.9, */*;q=0.5';
const USUAL_REST = 3_600_000;
const MAX_REST = 7 * 86_400_000;
const MAX_VALIDATOR_LENGTH = 1000;

/** The message is for the feed's followers. */
export class FeedProblem extends Error {
  constructor(
    message: string,
    readonly facts: {
      isOurFault?: boolean;
      isGone?: boolean;
      restMilliseconds?: number;
      isHostBusy?: boolean;
      feedUrls?: string[];
    } = {},
  ) {
    super(message);
  }
}

type Validators = Pick<OutsideFeed, 'etag' | 'lastModified' | 'bodyHash'>;

export interface FetchedFeed {
  /** Null if it is as it was. */
  document: FeedDocument | null;
  validators: Validators;
  movedTo: URL | null;
}

@Injectable()
export class FeedFetcher {
  constructor(
    private readonly outbound: Outbound,
    private readonly site: Site,
    private readonly workshop: Workshop,
  ) {}

  /** Throws `FeedProblem`. `known` is from the last time that it was read. */
  async fetch(url: URL, known?: Validators): Promise<FetchedFeed> {
    const answer = await this.ask(url, known);
    const { status, headers, body, contentType, movedTo } = answer;
    if (status === 304 && known)
      return {
        document: null,
        validators: { etag: known.etag, lastModified: known.lastModified, bodyHash: known.bodyHash },
        movedTo,
      };
    if (status !== 200) throw problemWith(answer);

    const kept = (header = ''): string | null => (header.length <= MAX_VALIDATOR_LENGTH && header) || null;
    const bodyHash = createHash('sha256').update(body).digest();
    const validators = { etag: kept(headers.etag), lastModified: kept(headers['last-modified']), bodyHash };
    if (known?.bodyHash?.equals(bodyHash)) return { document: null, validators, movedTo };
    const document = await this.read({ bytes: body, contentType, url: answer.url.href });
    return { document: { ...document, ...hubNamedBy(answer, document) }, validators, movedTo };
  }

  /** In the workshop, since nobody can say how long a stranger's XML takes. */
  async read(source: FeedSource): Promise<FeedDocument> {
    const task = new URL('./read-feed.task.js', import.meta.url);
    const read = await this.workshop
      .run<typeof readFeedSource>(task, source, { milliseconds: this.site.settings.feeds.timeout })
      .catch((error: unknown) => {
        if (!(error instanceof WorkshopOverrun)) throw error;
        throw error.limit === 'patience'
          ? new FeedProblem(t('This part of the archive is too busy to answer. Try again in a moment.'), {
              isOurFault: true,
            })
          : new FeedProblem(t('That feed takes too long to read.'));
      });
    if ('entries' in read) return read;
    throw new FeedProblem(
      read.isDamaged
        ? t('That feed is damaged or cut short, and cannot be read.')
        : t('What is at that address is not an RSS, Atom or JSON feed.'),
      read.isDamaged && read.feedUrls.length === 0 ? {} : { feedUrls: read.feedUrls },
    );
  }

  private async ask(url: URL, known?: Validators): Promise<Answer> {
    const headers = {
      Accept: ACCEPT,
      ...(known?.etag && { 'If-None-Match': known.etag }),
      ...(known?.lastModified && { 'If-Modified-Since': known.lastModified }),
    };
    try {
      return await this.outbound.ask(url, {
        headers,
        maxBytes: MAX_FEED_BYTES,
        signal: AbortSignal.timeout(this.site.settings.feeds.timeout),
      });
    } catch (error) {
      throw error instanceof FetchFailed ? new FeedProblem(error.message) : error;
    }
  }
}

function problemWith(answer: Answer): FeedProblem {
  const { status } = answer;
  const asked = retryAfterOf(answer);
  if (status === 410) return new FeedProblem(t('Its site says that this feed is gone for good.'), { isGone: true });
  if (status === 429 || asked) {
    const facts = { restMilliseconds: Math.min(asked ?? USUAL_REST, MAX_REST), isHostBusy: status === 429 };
    return new FeedProblem(
      t('That site is busy (error {status}), and has asked us to wait.', { status: String(status) }),
      facts,
    );
  }
  if (status === 404) return new FeedProblem(t('There is nothing at that address (error 404).'));
  if (status === 401 || status === 403)
    return new FeedProblem(
      t('That site does not let us in (error {status}). The feed may be private.', { status: String(status) }),
    );
  return new FeedProblem(failureWith(answer).message);
}

/** WebSub puts a Link header before the document's own links. */
function hubNamedBy({ headers, url }: Answer, document: FeedDocument): Pick<FeedDocument, 'hubUrl' | 'selfUrl'> {
  try {
    const links = LinkHeader.parse(String(headers.link ?? ''));
    const [hubUrl, selfUrl] = ['hub', 'self'].map((relation) => webAddressFrom(links.rel(relation)[0]?.uri, url.href));
    return { hubUrl: hubUrl ?? document.hubUrl, selfUrl: selfUrl ?? document.selfUrl };
  } catch {
    return { hubUrl: document.hubUrl, selfUrl: document.selfUrl };
  }
}
