import { Injectable } from '@nestjs/common';
import { Site } from '#platform/config';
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
    const url = `http://127.0.0.1:${this.site.ports.nginxPrivate}/${workId}`;
    const response = await fetch(url, { method: 'PUT', body: '', signal: AbortSignal.timeout(MARKER_DEADLINE) });
    await response.body?.cancel();
    if (!response.ok) throw Object.assign(new Error('nginx refused a marker.'), { code: response.status });
  }
}
