import { Injectable } from '@nestjs/common';
import { Site } from '#platform/config';
import { newToken } from '#platform/credentials';
import { assigning, Database, deleteInBatches, fromNow, sql, type Transaction } from '#platform/database';
import type { BackgroundWork, Schedule } from '#platform/events';
import { Flags } from '#platform/flags';
import { DueErrands, Outbound, unlessFetchFailed } from '#platform/outbound';
import { callbackWith, Hub, isHubOn, sendDenial, type Subscriber } from './hub.js';

const MAX_ANSWER_BYTES = 10_000;

interface HubRequest extends Subscriber {
  mode: 'subscribe' | 'unsubscribe';
  leaseSeconds: number;
}

/** Verification of intent: a request takes effect only if its callback repeats a random word. */
@Injectable()
export class HubVerification implements BackgroundWork {
  readonly schedules: Schedule[] = [
    {
      name: 'verify the hub’s subscribers',
      everyMilliseconds: this.site.settings.feeds.pollInterval,
      runsOn: 'every worker',
      run: async () => (isHubOn(this.flags) ? this.errands.startEach((request) => this.verify(request)) : undefined),
    },
    {
      name: 'forget expired leases',
      everyMilliseconds: 3_600_000,
      run: () => deleteInBatches(this.db, sql`DELETE FROM hub_subscriptions WHERE expiresAt < NOW()`),
    },
  ];

  private readonly timeout = this.site.settings.hub.timeout;
  private readonly errands = new DueErrands<HubRequest>(
    'verify a subscriber',
    this.db,
    sql`hub_requests`,
    3 * this.timeout,
  );

  constructor(
    private readonly db: Database,
    private readonly flags: Flags,
    private readonly hub: Hub,
    private readonly outbound: Outbound,
    private readonly site: Site,
  ) {}

  private async verify(request: HubRequest): Promise<void> {
    const isMeant = await this.isMeant(request);
    const objection = await this.db.transaction(async (tx) => {
      await sql`DELETE FROM hub_requests WHERE id = ${request.id}`.run(tx);
      if (!isMeant) return null;
      if (request.mode === 'subscribe') return this.subscribe(tx, request);
      await sql`DELETE FROM hub_subscriptions WHERE fingerprint = ${request.fingerprint}`.run(tx);
      return null;
    });
    if (objection) await sendDenial(this.outbound, request, objection, this.timeout);
  }

  private async isMeant(request: HubRequest): Promise<boolean> {
    const challenge = newToken();
    const url = callbackWith(request, {
      'hub.mode': request.mode,
      'hub.challenge': challenge,
      ...(request.mode === 'subscribe' && { 'hub.lease_seconds': String(request.leaseSeconds) }),
    });
    const answer = await this.outbound
      .ask(url, { followsRedirects: false, maxBytes: MAX_ANSWER_BYTES, signal: AbortSignal.timeout(this.timeout) })
      .catch(unlessFetchFailed);
    return answer?.body.toString().trim() === challenge;
  }

  /** It is due at once, in case the feed has changed since the request. */
  private async subscribe(tx: Transaction, request: HubRequest): Promise<string | null> {
    const { topicUrl, topic, subject, callback, fingerprint, secret, digest, host, leaseSeconds } = request;
    const objection = await this.hub.objectionToAnother(tx, request);
    if (objection) return objection;
    await sql`
      INSERT INTO hub_subscriptions SET ${assigning({ topicUrl, topic, subject, callback, fingerprint, secret, digest, host })}, expiresAt = ${fromNow(leaseSeconds * 1000)}
      ON DUPLICATE KEY UPDATE secret = VALUES(secret), expiresAt = VALUES(expiresAt), changes = changes + 1,
        dueAt = IF(failures > 0, NOW(3), COALESCE(dueAt, NOW(3))), failures = 0`.run(tx);
    return null;
  }
}
