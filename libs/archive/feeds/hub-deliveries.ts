import { createHmac } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { Site } from '#platform/config';
import { assigning, Database, fromNow, sql, Sql } from '#platform/database';
import type { BackgroundWork, Schedule } from '#platform/events';
import { Flags } from '#platform/flags';
import { logOutage } from '#platform/logging';
import { type Answer, DueErrands, Outbound, retryAfterOf, unlessFetchFailed } from '#platform/outbound';
import { Invalid, NotFound } from '#platform/rules';
import { ATOM_TYPE, Feeds } from './feeds.js';
import { isHubOn, type Subscriber } from './hub.js';
import type { Topic } from './topics.js';

/** With the usual first retry, the last comes eleven hours after the first failure. */
const MAX_RETRIES = 12;
const LONGEST_WAIT = 86_400_000;
/** A search that names no tag is written this many times less often than other feeds. */
const OPEN_SEARCH_GAPS = 20;

interface HubSubscription extends Subscriber {
  expiresAt: Date;
  changes: number;
}

type Written = Awaited<ReturnType<Feeds['of']>>;

/** Sends each subscriber its feed as it is at that moment. No copy is stored, so a retry holds nothing that has since been concealed. */
@Injectable()
export class HubDeliveries implements BackgroundWork {
  readonly schedules: Schedule[] = [
    {
      name: 'deliver feeds',
      everyMilliseconds: this.site.settings.feeds.pollInterval,
      runsOn: 'every worker',
      run: () => this.deliverDue(),
    },
  ];

  private readonly settings = this.site.settings.hub;
  private readonly errands = new DueErrands<HubSubscription>(
    'deliver a feed',
    this.db,
    sql`hub_subscriptions`,
    3 * this.settings.timeout,
  );

  constructor(
    private readonly db: Database,
    private readonly feeds: Feeds,
    private readonly flags: Flags,
    private readonly outbound: Outbound,
    private readonly site: Site,
  ) {}

  /** Those that are taken together share one writing of their feed. Feeds are written in turn, to spare the database. */
  private async deliverDue(): Promise<void> {
    while (isHubOn(this.flags)) {
      const due = await this.errands.take();
      if (due.length === 0) return;
      for (const topic of new Set(due.map((subscription) => subscription.topic))) {
        const feed = await this.write(topic).catch((err: unknown) =>
          logOutage(err, 'A feed could not be written, and will be tried again'),
        );
        if (feed === undefined) continue;
        for (const subscription of due.filter((one) => one.topic === topic))
          this.errands.start(subscription.host, () => this.deliver(subscription, feed));
      }
    }
  }

  /** Null if it is no longer public. */
  private async write(topic: string): Promise<Written | null> {
    try {
      return await this.feeds.of(JSON.parse(topic) as Topic);
    } catch (error) {
      if (error instanceof NotFound || error instanceof Invalid) return null;
      throw error;
    }
  }

  /** A work that is out of sight may come back, so its subscribers keep their leases and are told nothing. */
  private async deliver(subscription: HubSubscription, feed: Written | null): Promise<void> {
    if (subscription.expiresAt <= new Date() || !feed || subscription.digest?.equals(feed.digest))
      return this.finish(subscription, { subject: feed?.subject });

    const answer = await this.send(subscription, feed);
    if (answer?.isSuccess)
      return this.finish(subscription, { subject: feed.subject, digest: feed.digest, failures: 0 });
    if (answer?.status === 410) return this.save(sql`DELETE FROM hub_subscriptions WHERE id = ${subscription.id}`);

    const { id, failures } = subscription;
    const backOff = this.settings.firstRetry * 2 ** Math.min(failures, MAX_RETRIES);
    const wait = Math.min(Math.max(backOff, (answer && retryAfterOf(answer)) ?? 0), LONGEST_WAIT);
    // After the last retry the lease stands, and each later change is tried once.
    if (failures >= MAX_RETRIES) return this.finish(subscription, {});
    await this.save(
      sql`UPDATE hub_subscriptions SET failures = failures + 1, dueAt = ${fromNow(wait)} WHERE id = ${id}`,
    );
  }

  private send({ callback, secret }: HubSubscription, { xml, links }: Written): Promise<Answer | null> {
    const headers = {
      'Content-Type': `${ATOM_TYPE}; charset=utf-8`,
      Link: links,
      ...(secret && { 'X-Hub-Signature': `sha256=${createHmac('sha256', secret).update(xml).digest('hex')}` }),
    };
    return this.outbound
      .ask(new URL(callback), {
        headers,
        body: xml,
        followsRedirects: false,
        signal: AbortSignal.timeout(this.settings.timeout),
      })
      .catch(unlessFetchFailed);
  }

  /** It is due again if its feed has changed since it was taken. */
  private finish(
    { id, changes, subject }: HubSubscription,
    columns: Partial<Pick<Subscriber, 'subject' | 'digest' | 'failures'>>,
  ): Promise<void> {
    const next = fromNow(this.settings.gap * (subject === 'search' ? OPEN_SEARCH_GAPS : 1));
    return this.save(sql`
      UPDATE hub_subscriptions SET ${assigning({ ...columns, subject: columns.subject ?? subject })}, restsUntil = ${next},
        dueAt = IF(changes = ${changes}, NULL, ${next}) WHERE id = ${id}`);
  }

  private async save(statement: Sql): Promise<void> {
    await this.db.transaction((tx) => statement.run(tx));
  }
}
