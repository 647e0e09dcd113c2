import { existsSync } from 'node:fs';
import { rename, rm, writeFile } from 'node:fs/promises';
import { type Site, bytesIn } from '#platform/config';
import { freeBytes, isDiskFull } from '#platform/maintenance';
import { DISK_FULL_FILE } from './front-end/nginx.js';
import type { Supervisor } from './supervision/supervisor.js';

const MAX_BALLAST_BYTES = 32 * 2 ** 20;

/** What the servers need when the disk fills, and when it has room again. The application stops writing by itself. */
export class FullDisk {
  private wasFull: boolean | undefined;

  constructor(
    private readonly site: Site,
    private readonly supervisor: Supervisor,
  ) {}

  async check(): Promise<void> {
    const [isFull, wasFull] = [isDiskFull(this.site), this.wasFull];
    await this.keepBallast(isFull);
    if (isFull === wasFull) return;
    if (this.site.isHere('front-end')) {
      const flag = this.site.folder.path('nginx', DISK_FULL_FILE);
      await (isFull ? writeFile(flag, '') : rm(flag, { force: true }));
    }
    this.wasFull = isFull;
    // A shard that has failed to write stays failed until its server starts again.
    const search = wasFull && (await this.supervisor.processOf('search'));
    if (search) process.kill(search.pid, 'SIGTERM');
  }

  /** If something else takes the reserve too, giving up this file leaves room for MariaDB's temporary tables, which reading needs. */
  private async keepBallast(isFull: boolean): Promise<void> {
    const { folder, settings } = this.site;
    const [ballast, reserve] = [folder.path('ballast'), bytesIn(settings.disk.reserve)];
    if (isFull) return rm(ballast, { force: true });
    if (existsSync(ballast) || freeBytes(folder) < 2 * reserve) return;
    await writeFile(`${ballast}.new`, Buffer.alloc(Math.min(reserve / 2, MAX_BALLAST_BYTES)));
    await rename(`${ballast}.new`, ballast);
  }
}
