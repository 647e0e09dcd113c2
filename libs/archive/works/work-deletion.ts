import { Injectable } from '@nestjs/common';
import type { Member } from '#archive/users';
import { Events } from '#platform/events';
import { workDeleted } from './work.events.js';
import { Works } from './works.js';

/** Deleting marks the work, which takes it off every page at once. Jobs then mail its copy and remove its rows. */
@Injectable()
export class WorkDeletion {
  constructor(
    private readonly events: Events,
    private readonly works: Works,
  ) {}

  async delete(member: Member, workId: number): Promise<void> {
    await this.works.editAs(member, workId, async (tx, work) => {
      work.deleted = true;
      await this.events.record(tx, workDeleted, { workId });
    });
  }
}
