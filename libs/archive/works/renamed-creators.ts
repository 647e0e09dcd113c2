import { Injectable } from '@nestjs/common';
import { namesChanged } from '#archive/users';
import { Database, inBatches, sql } from '#platform/database';
import { type BackgroundWork, listen } from '#platform/events';
import { Works } from './works.js';

const BATCH_SIZE = 200;

/** Pages show a new name at once. This carries it to the works' search documents. */
@Injectable()
export class RenamedCreators implements BackgroundWork {
  readonly listeners = [listen(namesChanged, 'tags', ({ userId }) => this.refreshWorksOf(userId))];

  constructor(
    private readonly db: Database,
    private readonly works: Works,
  ) {}

  private async refreshWorksOf(userId: number): Promise<void> {
    const ids = await sql`SELECT DISTINCT workId AS id FROM creatorships WHERE userId = ${userId}`.ids(this.db.read);
    for (const batch of inBatches(ids, BATCH_SIZE)) await this.db.transaction((tx) => this.works.refresh(tx, batch));
  }
}
