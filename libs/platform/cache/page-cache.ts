import { Injectable } from '@nestjs/common';
import { Site, type SiteHost } from '#platform/config';
import { Database, type Transaction } from '#platform/database';
import { type BackgroundWork, Events, defineEvent, listen } from '#platform/events';

const MARKER_DEADLINE = 2000;

const workWithdrawn = defineEvent<{ workId: number }>('pageCache.workWithdrawn');

/** The guest pages that nginx keeps. They run out by themselves, but in an outage a work's old pages are served again. */
@Injectable()
export class PageCache implements BackgroundWork {
  readonly listeners = [listen(workWithdrawn, 'page-cache', ({ workId }) => this.putMarker(workId))];

  constructor(
    private readonly db: Database,
    private readonly events: Events,
    private readonly site: Site,
  ) {}

  /** Keeps nginx from serving any page that it holds of the work. The event covers a marker that does not arrive. */
  async withdraw(tx: Transaction, workId: number): Promise<void> {
    await this.events.record(tx, workWithdrawn, { workId });
    this.db.afterCommit(tx, () => this.putMarker(workId));
  }

  private async putMarker(workId: number): Promise<void> {
    const putting = this.site.hostsThatAre('front-end').map((host) => this.putMarkerOn(host, workId));
    // One front end that is down must not cut short the wait for the others.
    await Promise.allSettled(putting);
    await Promise.all(putting);
  }

  private async putMarkerOn({ address, ports }: SiteHost, workId: number): Promise<void> {
    const url = `http://${address}:${ports.nginxPrivate}/${workId}`;
    const response = await fetch(url, { method: 'PUT', body: '', signal: AbortSignal.timeout(MARKER_DEADLINE) });
    await response.body?.cancel();
    if (!response.ok) throw Object.assign(new Error('nginx refused a marker.'), { code: response.status });
  }
}
