import { Injectable } from '@nestjs/common';
import { Site } from '#platform/config';
import { Signatures } from '#platform/credentials';
import { assigning, Database, fromNow, sql, type Transaction } from '#platform/database';
import { type BackgroundWork, Events, type Schedule } from '#platform/events';
import { Flags } from '#platform/flags';
import { DueErrands, type ErrandRow, hostOf, Outbound, unlessFetchFailed } from '#platform/outbound';
import { NotFound } from '#platform/rules';
import { feedPinged } from './outside-feed.js';

const WANTED_SECONDS = 10 * 86_400;
const MAX_SECONDS = 90 * 86_400;
const FIRST_RETRY = 60_000;
const LONGEST_RETRY = 86_400_000;

/** Our subscription to the hub that a feed names. With no feed, it is being given up. */
export interface Lease extends ErrandRow {
  feedId: number | null;
  hubUrl: string;
  topicUrl: string;
  expiresAt: Date | null;
  createdAt: Date;
}

/** With the feeds table as `f`. Some feeds name a hub that they never tell of their news. */
export const IS_PUSHED = sql`EXISTS (SELECT 1 FROM outside_leases WHERE feedId = f.id AND expiresAt > NOW() AND delivers)`;

/** The subscriber's side of WebSub. A lease's callback and secret are made from its id, so neither is stored. */
@Injectable()
export class Leases implements BackgroundWork {
  readonly schedules: Schedule[] = [
    {
      name: 'subscribe at other sites’ hubs',
      everyMilliseconds: 2 * this.site.settings.feeds.pollInterval,
      runsOn: 'every worker',
      run: async () =>
        this.flags.isOn('outside-feeds') ? this.errands.startEach((lease) => this.ask(lease)) : undefined,
    },
  ];

  private readonly errands = new DueErrands<Lease>('subscribe at a hub', this.db, sql`outside_leases`, FIRST_RETRY);

  constructor(
    private readonly db: Database,
    private readonly events: Events,
    private readonly flags: Flags,
    private readonly outbound: Outbound,
    private readonly signatures: Signatures,
    private readonly site: Site,
  ) {}

  /** With no hub, any lease that the feed has is given up. */
  async want(tx: Transaction, feedId: number, hubUrl: string | null, topicUrl = ''): Promise<void> {
    const held = await sql`SELECT * FROM outside_leases WHERE feedId = ${feedId}`.row<Lease>(tx);
    if (held?.hubUrl === hubUrl && held.topicUrl === topicUrl) return;
    // Some feeds give another address for themselves each time.
    if (held && hubUrl && Date.now() - held.createdAt.getTime() < LONGEST_RETRY) return;
    if (held) await sql`UPDATE outside_leases SET feedId = NULL, dueAt = NOW(3) WHERE id = ${held.id}`.run(tx);
    if (hubUrl)
      await sql`INSERT INTO outside_leases SET ${assigning({ feedId, hubUrl, topicUrl, host: hostOf(new URL(hubUrl)) })}`.run(
        tx,
      );
  }

  /** Null if it is one that we have given up. */
  async withKey(key: string): Promise<(Lease & { feedId: number }) | null> {
    const id = this.signatures.verify('hub callback', key);
    if (!id) throw new NotFound();
    return (
      (await sql`SELECT * FROM outside_leases WHERE id = ${id} AND feedId IS NOT NULL`.row<Lease & { feedId: number }>(
        this.db.read,
      )) ?? null
    );
  }

  /** A hub asks whether we meant it, or says that it has turned us down. Anything that we did not mean is not found. */
  async answer(
    key: string,
    { mode, topic, leaseSeconds }: Record<'mode' | 'topic' | 'leaseSeconds', string>,
  ): Promise<void> {
    const lease = await this.withKey(key);
    if (!lease && (mode === 'unsubscribe' || mode === 'denied')) return;
    if (lease?.topicUrl !== topic || (mode !== 'subscribe' && mode !== 'denied')) throw new NotFound();

    const milliseconds =
      1000 * Math.min(/^\d+$/.test(leaseSeconds) ? Number(leaseSeconds) : WANTED_SECONDS, MAX_SECONDS);
    const terms =
      mode === 'denied'
        ? sql`expiresAt = NULL, dueAt = ${fromNow(7 * LONGEST_RETRY)}`
        : sql`expiresAt = ${fromNow(milliseconds)}, dueAt = ${fromNow(Math.max(FIRST_RETRY, 0.8 * milliseconds))}, failures = 0`;
    await this.db.transaction(async (tx) => {
      await sql`UPDATE outside_leases SET ${terms} WHERE id = ${lease.id} AND feedId IS NOT NULL`.run(tx);
      // Something may have been posted before the hub knew of us.
      if (mode === 'subscribe' && !lease.expiresAt) await this.events.record(tx, feedPinged, { feedId: lease.feedId });
    });
  }

  /** Whether the latest news came from the hub, or had to be fetched. */
  async noteDelivering(feedId: number, delivers: boolean): Promise<void> {
    await this.db.transaction((tx) =>
      sql`UPDATE outside_leases SET delivers = ${delivers} WHERE feedId = ${feedId}`.run(tx),
    );
  }

  secretOf({ id }: Lease): string {
    return this.signatures.markOf('hub secret', String(id)).toString('hex');
  }

  /** It counts as failed until the hub verifies it, which may happen before the hub has answered. */
  private async ask(lease: Lease): Promise<void> {
    const { id, feedId, failures } = lease;
    const retry = fromNow(Math.min(FIRST_RETRY * 2 ** failures, LONGEST_RETRY));
    const step = feedId
      ? sql`UPDATE outside_leases SET failures = failures + 1, dueAt = ${retry} WHERE id = ${id} AND feedId IS NOT NULL`
      : sql`DELETE FROM outside_leases WHERE id = ${id}`;
    await this.db.transaction((tx) => step.run(tx));

    const fields = new URLSearchParams({
      'hub.mode': feedId ? 'subscribe' : 'unsubscribe',
      'hub.topic': lease.topicUrl,
      'hub.callback': `${this.site.url}/websub/callbacks/${this.signatures.sign('hub callback', String(id))}`,
      ...(feedId && { 'hub.secret': this.secretOf(lease), 'hub.lease_seconds': String(WANTED_SECONDS) }),
    });
    await this.outbound
      .ask(new URL(lease.hubUrl), {
        headers: { 'Content-Type': 'application/x-www-form-urlencoded' },
        body: fields.toString(),
        signal: AbortSignal.timeout(this.site.settings.feeds.timeout),
      })
      .catch(unlessFetchFailed);
  }
}
