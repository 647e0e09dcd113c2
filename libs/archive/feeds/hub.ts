import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { Site } from '#platform/config';
import { hashOf } from '#platform/credentials';
import { assigning, Database, type Reader, Sql, sql } from '#platform/database';
import { Flags } from '#platform/flags';
import { t } from '#platform/i18n';
import { type ErrandRow, Outbound, subscriberAt, unlessFetchFailed } from '#platform/outbound';
import { Denied, Invalid, TooManyAttempts, validate } from '#platform/rules';
import { Feeds } from './feeds.js';
import type { FeedSubject, Topic } from './topics.js';

const USUAL_LEASE_SECONDS = 10 * 86_400;
const MAX_LEASE_SECONDS = 30 * 86_400;
const MAX_SECRET_BYTES = 199;
const MAX_UNVERIFIED = 200;
/** No two subscribers are likely to share one, so each is dear. */
const MAX_SEARCHES = 100;
const MAX_IN_ALL = 200_000;

/** What a request and a subscription both hold. */
export interface Subscriber extends ErrandRow {
  topicUrl: string;
  /** A `Topic`, as JSON. */
  topic: string;
  subject: FeedSubject;
  callback: string;
  fingerprint: Buffer;
  secret: Buffer | null;
  /** Of the feed as the subscriber has it. */
  digest: Buffer | null;
}

const schema = z.object({
  mode: z.enum(['subscribe', 'unsubscribe'], { error: () => t('hub.mode must be subscribe or unsubscribe.') }),
  callback: z
    .url({
      protocol: /^https?$/,
      error: () => t('hub.callback must be a whole http or https address, of up to 2,000 characters.'),
    })
    .max(2000),
  secret: z.string().refine((secret) => Buffer.byteLength(secret) <= MAX_SECRET_BYTES, {
    error: () => t('hub.secret must be under 200 bytes long.'),
  }),
  leaseSeconds: z
    .string()
    .trim()
    .regex(/^(?:0*[1-9]\d*)?$/, { error: () => t('hub.lease_seconds must be a whole number above zero.') })
    .transform((digits) => Math.min(Number(digits) || USUAL_LEASE_SECONDS, MAX_LEASE_SECONDS)),
});

/** Takes requests for the WebSub hub. Nothing changes until the worker has asked the subscriber whether it meant it. */
@Injectable()
export class Hub {
  constructor(
    private readonly db: Database,
    private readonly feeds: Feeds,
    private readonly outbound: Outbound,
    private readonly site: Site,
  ) {}

  async request(topic: Topic, input: Record<keyof z.input<typeof schema> | 'topicUrl', string>): Promise<void> {
    const isLeaving = input.mode === 'unsubscribe';
    const { mode, callback, secret, leaseSeconds } = validate(
      schema,
      isLeaving ? { ...input, leaseSeconds: '', secret: '' } : input,
    );
    const url = new URL(callback);
    const objection = this.outbound.objectionTo(url);
    if (objection) throw new Invalid({ callback: `hub.callback: ${objection}` });

    const [host, fingerprint] = [subscriberAt(url), hashOf(`${input.topicUrl} ${url.href}`)];
    if (await hasAtLeast(this.db.read, MAX_UNVERIFIED, sql`hub_requests WHERE host = ${host}`))
      throw new TooManyAttempts(60);
    const { subject, digest } = isLeaving ? { subject: '', digest: null } : await this.feeds.of(topic);
    const objectionToMore =
      !isLeaving && (await this.objectionToAnother(this.db.read, { host, topic: JSON.stringify(topic), fingerprint }));
    if (objectionToMore) throw new Denied(objectionToMore);

    const columns = {
      mode,
      topicUrl: input.topicUrl,
      topic: JSON.stringify(topic),
      subject,
      callback: url.href,
      fingerprint,
      host,
      digest,
      leaseSeconds,
    };
    await this.db.transaction((tx) =>
      sql`REPLACE INTO hub_requests SET ${assigning({ ...columns, secret: secret ? Buffer.from(secret) : null })}`.run(
        tx,
      ),
    );
  }

  /** A renewal is always allowed. */
  async objectionToAnother(
    reader: Reader,
    { host, topic, fingerprint }: Pick<Subscriber, 'host' | 'topic' | 'fingerprint'>,
  ): Promise<string | null> {
    const { perSubscriber } = this.site.settings.hub;
    const others = sql`hub_subscriptions WHERE host = ${host} AND fingerprint <> ${fingerprint} AND expiresAt > NOW(3)`;
    if (await hasAtLeast(reader, perSubscriber, others))
      return t('One subscriber can have {max, number} subscriptions.', { max: perSubscriber });
    if (
      (JSON.parse(topic) as Topic).kind === 'search' &&
      (await hasAtLeast(reader, MAX_SEARCHES, sql`${others} AND JSON_VALUE(topic, '$.kind') = 'search'`))
    )
      return t('One subscriber can have {max} subscriptions to searches.', { max: MAX_SEARCHES });
    if (await hasAtLeast(reader, MAX_IN_ALL, sql`hub_subscriptions WHERE fingerprint <> ${fingerprint}`))
      return t('This hub is full.');
    return null;
  }
}

export function isHubOn(flags: Flags): boolean {
  return flags.isOn('hub') && flags.isOn('feeds');
}

async function hasAtLeast(reader: Reader, count: number, rows: Sql): Promise<boolean> {
  return Boolean(await sql`SELECT 1 FROM ${rows} LIMIT 1 OFFSET ${count - 1}`.row(reader));
}

/** The callback with the hub's parameters after its own, which stay as they were written. */
export function callbackWith({ callback, topicUrl }: Subscriber, parameters: Record<string, string>): URL {
  const url = new URL(callback);
  const added = new URLSearchParams({ ...parameters, 'hub.topic': topicUrl }).toString();
  url.search = url.search ? `${url.search}&${added}` : added;
  return url;
}

/** Tells a subscriber that it has no subscription. Nothing depends on its answer. */
export async function sendDenial(
  outbound: Outbound,
  subscriber: Subscriber,
  reason: string,
  timeout: number,
): Promise<void> {
  const url = callbackWith(subscriber, { 'hub.mode': 'denied', 'hub.reason': reason });
  await outbound.ask(url, { followsRedirects: false, signal: AbortSignal.timeout(timeout) }).catch(unlessFetchFailed);
}
