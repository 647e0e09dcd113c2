import { Injectable } from '@nestjs/common';
import type { Member } from '#archive/users';
import { Database, deleteInBatches, sql } from '#platform/database';
import { type BackgroundWork, Events, listen } from '#platform/events';
import { Work } from './work.entity.js';
import { workDeleted } from './work.events.js';
import { Works } from './works.js';

const CHAPTERS_PER_BATCH = 10;

/** Deleting marks the work, which takes it off every page at once. A job then removes its rows, a few at a time. */
@Injectable()
export class WorkDeletion implements BackgroundWork {
  readonly listeners = [listen(workDeleted, 'purge', ({ workId }) => this.purge(workId))];

  constructor(
    private readonly db: Database,
    private readonly events: Events,
    private readonly works: Works,
  ) {}

  async delete(member: Member, workId: number): Promise<void> {
    await this.works.editAs(member, workId, async (tx, work) => {
      work.deleted = true;
      await this.events.record(tx, workDeleted, { workId });
    });
  }

  private async purge(workId: number): Promise<void> {
    if (!(await this.db.read.existsBy(Work, { id: workId, deleted: true }))) return;
    await deleteInBatches(this.db, sql`DELETE FROM chapters WHERE workId = ${workId}`, CHAPTERS_PER_BATCH);
    await this.db.transaction(async (tx) => {
      await sql`DELETE FROM taggings WHERE workId = ${workId}`.run(tx);
      await sql`DELETE FROM creatorships WHERE workId = ${workId}`.run(tx);
      await sql`DELETE FROM work_passes WHERE workId = ${workId}`.run(tx);
      await tx.delete(Work, workId);
    });
  }
}
