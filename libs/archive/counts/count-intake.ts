import { type FileHandle, open, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { Site } from '#platform/config';
import { Database, deleteInBatches, sql } from '#platform/database';
import type { BackgroundWork } from '#platform/events';
import { Flags } from '#platform/flags';
import { maintenanceMode } from '#platform/maintenance';
import { type Batch, batchesIn, closeLogs, readChunk } from './count-logs.js';
import { WorkCounts } from './work-counts.js';

/** nginx may have opened a log just before it was moved, and be about to write its line. */
const LAST_LINE_DELAY = 500;

/**
 * Takes in the logs of hits and downloads. How far a batch has been read is stored in the transaction that adds its
 * counts, so a crash at any point loses nothing and repeats nothing.
 */
@Injectable()
export class CountIntake implements BackgroundWork {
  readonly schedules = [
    {
      name: 'take in counts',
      runsOn: 'every host' as const,
      everyMilliseconds: this.site.settings.counts.interval,
      run: () => this.takeIn(),
    },
  ];
  private readonly folder = this.site.folder.path('counts');

  constructor(
    private readonly counts: WorkCounts,
    private readonly db: Database,
    private readonly flags: Flags,
    private readonly site: Site,
  ) {}

  private async takeIn(): Promise<void> {
    // What was left over comes first, so that batches do not pile up while MariaDB is away.
    await this.takeBatches();
    if (this.isPaused() || !(await closeLogs(this.folder))) return;
    await setTimeout(LAST_LINE_DELAY);
    await this.takeBatches();
    await deleteInBatches(this.db, sql`DELETE FROM count_batches WHERE removedAt < NOW() - INTERVAL 2 DAY`);
  }

  private isPaused(): boolean {
    return !this.flags.isOn('counts') || maintenanceMode(this.site.folder) === 'on';
  }

  private async takeBatches(): Promise<void> {
    for (const batch of await batchesIn(this.folder)) {
      const file = await open(join(this.folder, batch.name));
      try {
        do {
          if (this.isPaused()) return;
        } while (await this.takeChunk(batch, file));
      } finally {
        await file.close();
      }
      await rm(join(this.folder, batch.name), { force: true });
      // The row stays for a while, in case another worker still has the file open.
      await this.db.transaction((tx) =>
        sql`UPDATE count_batches SET removedAt = NOW() WHERE name = ${batch.name}`.run(tx),
      );
    }
  }

  /** False once the whole batch has been taken. */
  private async takeChunk({ name, kind }: Batch, file: FileHandle): Promise<boolean> {
    const known = await sql`SELECT takenBytes FROM count_batches WHERE name = ${name}`.row<{ takenBytes: number }>(
      this.db.read,
    );
    const start = known?.takenBytes ?? 0;
    const { tallies, end } = await readChunk(file, start);
    if (end === start) return false;

    await this.db.transaction(async (tx) => {
      await sql`INSERT INTO count_batches (name) VALUES (${name}) ON DUPLICATE KEY UPDATE name = name`.run(tx);
      const isOurs =
        await sql`UPDATE count_batches SET takenBytes = ${end} WHERE name = ${name} AND takenBytes = ${start}`.run(tx);
      if (isOurs) await this.counts.add(tx, kind, tallies);
    });
    return true;
  }
}
