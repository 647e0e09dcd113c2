import { Injectable } from '@nestjs/common';
import { SeriesWorks } from '#archive/series';
import { Work, workDiscarded } from '#archive/works';
import { Database, sql } from '#platform/database';
import { type BackgroundWork, Events, listen } from '#platform/events';
import { followRules } from './following-rules.js';
import { accountLeaving } from './leaving.events.js';

/** Removes the rows of a deleted work, a few at a time. */
@Injectable()
export class WorkPurge implements BackgroundWork {
  readonly listeners = [listen(workDiscarded, 'purge', ({ workId }) => this.purge(workId))];

  constructor(
    private readonly db: Database,
    private readonly events: Events,
    private readonly series: SeriesWorks,
  ) {}

  private async purge(workId: number): Promise<void> {
    if (!(await this.db.read.existsBy(Work, { id: workId, deleted: true }))) return;
    await followRules(this.db, (rule) => rule.deletion.work, workId);
    await this.db.transaction(async (tx) => {
      for (const seriesId of await this.series.seriesOf(tx, workId)) await this.series.remove(tx, seriesId, workId);
      const leavers = await sql`
        SELECT DISTINCT u.id FROM creatorships cr JOIN users u ON u.id = cr.userId WHERE cr.workId = ${workId} AND u.departure IS NOT NULL`.ids(
        tx,
      );
      await sql`DELETE FROM creatorships WHERE workId = ${workId}`.run(tx);
      await tx.delete(Work, workId);
      for (const userId of leavers) await this.events.record(tx, accountLeaving, { userId });
    });
  }
}
