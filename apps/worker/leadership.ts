import type { Site } from '#platform/config';
import { type Database, sql } from '#platform/database';
import type { Schedule } from '#platform/events';

const RENEWAL_INTERVAL = 3000;
const LEASE_SECONDS = 15;

/** Chooses the one worker that runs the site's schedules. It keeps the job for as long as it renews its lease. */
export class Leadership {
  readonly schedules: Schedule[];
  private leadsUntil = 0;

  constructor(
    private readonly db: Database,
    private readonly site: Site,
  ) {
    const renewal = { name: 'renew the lease', everyMilliseconds: RENEWAL_INTERVAL, run: () => this.renew() };
    if (site.hostsThatAre('worker').length === 1) this.leadsUntil = Infinity;
    this.schedules = this.isOurs ? [] : [{ ...renewal, runsOn: 'every worker' }];
  }

  get isOurs(): boolean {
    return Date.now() < this.leadsUntil;
  }

  private async renew(): Promise<void> {
    const [askedAt, { name }] = [Date.now(), this.site.here];
    const isOpenToUs = sql`name = 'schedules' AND (holder = ${name} OR endsAt < NOW(3))`;
    if (!(await sql`SELECT 1 FROM leases WHERE ${isOpenToUs}`.row(this.db.read))) return;
    const isRenewed = await this.db.transaction((tx) =>
      sql`UPDATE leases SET holder = ${name}, endsAt = NOW(3) + INTERVAL ${LEASE_SECONDS} SECOND WHERE ${isOpenToUs}`.run(
        tx,
      ),
    );
    if (isRenewed) this.leadsUntil = askedAt + LEASE_SECONDS * 1000;
  }
}
