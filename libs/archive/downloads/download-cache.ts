import { createHash } from 'node:crypto';
import { type FileHandle, mkdir, mkdtemp, open, readdir, rename, rm, stat, utimes } from 'node:fs/promises';
import { join } from 'node:path';
import { Injectable } from '@nestjs/common';
import { seriesChanged } from '#archive/series';
import { workConcealed } from '#archive/works';
import { Site, buildId, bytesIn } from '#platform/config';
import { Database, sql } from '#platform/database';
import { type BackgroundWork, Events, defineEvent, listen } from '#platform/events';
import { tellHosts } from '#platform/hosts';
import { t } from '#platform/i18n';
import { log } from '#platform/logging';
import { Denied, Unavailable } from '#platform/rules';

const MAX_BEING_MADE = 6;
const KEPT_UNUSED = 30 * 86_400_000;
const GIVEN_UP_FOR = 600_000;
const SCRATCH = 'making-';

const downloadsOutdated = defineEvent<{ folders: string[] }>('downloads.outdated');

export interface CacheEntry {
  /** One work's or one series'. */
  folder: string;
  audience: string;
  format: string;
  /** Must change whenever the file would. */
  basis: object;
}

export class TooMuchToMake extends Denied {
  constructor() {
    super(t('This book is more than the archive can make in that format. Try another format, or one work at a time.'));
  }
}

export function tooManyAtOnce(): Unavailable {
  return new Unavailable(t('Many downloads are being made just now. Try again in a moment.'), 'downloads-busy');
}

/** The downloads that have been made, in the data folder. It can be emptied at any time. */
@Injectable()
export class DownloadCache implements BackgroundWork {
  readonly listeners = [
    listen(workConcealed, 'purge', ({ workId }) => this.forgetWork(workId)),
    listen(seriesChanged, 'purge', ({ seriesId }) => this.forgetEverywhere([`series-${seriesId}`])),
    listen(downloadsOutdated, 'page-cache', async ({ folders }) => {
      await tellHosts(this.site, this.site.hostsThatAre('web'), 'forgetDownloads', [folders]);
    }),
  ];
  readonly schedules = [
    { name: 'prune downloads', runsOn: 'every host' as const, everyMilliseconds: 600_000, run: () => this.prune() },
  ];
  private readonly beingMade = new Map<string, Promise<void>>();
  private readonly givenUp = new Set<string>();

  constructor(
    private readonly db: Database,
    private readonly events: Events,
    private readonly site: Site,
  ) {}

  async open(entry: CacheEntry): Promise<FileHandle | undefined> {
    const path = this.path(entry.folder, this.nameOf(entry));
    const file = await open(path).catch(unlessMissing);
    // Pruning goes by this time.
    if (file) await utimes(path, new Date(), new Date()).catch(unlessMissing);
    return file;
  }

  /** Those who ask for the same file at once share one making of it. `write` leaves `book.FORMAT` in a folder. */
  make(entry: CacheEntry, write: (folder: string) => Promise<void>): Promise<void> {
    const name = this.nameOf(entry);
    if (this.givenUp.has(name)) throw new TooMuchToMake();
    if (!this.beingMade.has(name)) {
      if (this.beingMade.size >= MAX_BEING_MADE) throw tooManyAtOnce();
      this.beingMade.set(
        name,
        this.replace(entry, name, write).finally(() => this.beingMade.delete(name)),
      );
    }
    return this.beingMade.get(name)!;
  }

  private async replace(
    { folder, audience, format }: CacheEntry,
    name: string,
    write: (folder: string) => Promise<void>,
  ): Promise<void> {
    await mkdir(this.path(), { recursive: true, mode: 0o700 });
    const scratch = await mkdtemp(this.path(SCRATCH));
    try {
      await write(scratch);
      await mkdir(this.path(folder), { recursive: true });
      const older = (await readdir(this.path(folder))).filter(
        (file) => file !== name && file.endsWith(`-${audience}.${format}`),
      );
      await rename(join(scratch, `book.${format}`), this.path(folder, name));
      for (const file of older) await this.forget(folder, file);
    } catch (err) {
      // Whoever asked may have stopped waiting, and would start it all again by reloading.
      log.warn({ err, format }, 'A download could not be made');
      if (err instanceof TooMuchToMake) {
        this.givenUp.add(name);
        setTimeout(() => this.givenUp.delete(name), GIVEN_UP_FOR).unref();
      }
      throw err;
    } finally {
      await rm(scratch, { recursive: true, force: true });
    }
  }

  private async forgetWork(workId: number): Promise<void> {
    const seriesIds = await sql`SELECT seriesId AS id FROM series_works WHERE workId = ${workId}`.ids(this.db.read);
    await this.forgetEverywhere([`work-${workId}`, ...seriesIds.map((id) => `series-${id}`)]);
  }

  /** By an event of its own, so that a host that is down holds up nothing else. */
  private async forgetEverywhere(folders: string[]): Promise<void> {
    if (this.site.isCluster) await this.db.transaction((tx) => this.events.record(tx, downloadsOutdated, { folders }));
    for (const folder of folders) await this.forget(folder);
  }

  /** Keeps the most recently used that fit. */
  private async prune(): Promise<void> {
    const folders = [];
    for (const name of (await readdir(this.path()).catch(unlessMissing)) ?? []) {
      const files = (await readdir(this.path(name)).catch(unlessMissing)) ?? [];
      const facts = await Promise.all(['', ...files].map((file) => stat(this.path(name, file)).catch(unlessMissing)));
      const size = facts.reduce((sum, file) => sum + (file?.size ?? 0), 0);
      folders.push({ name, size, unused: Date.now() - Math.max(...facts.map((file) => file?.mtimeMs ?? 0)) });
    }
    const { cacheSize, timeout } = this.site.settings.downloads;
    let room = bytesIn(cacheSize);
    for (const { name, size, unused } of folders.sort((a, b) => a.unused - b.unused)) {
      const isSpare = name.startsWith(SCRATCH)
        ? unused > timeout * MAX_BEING_MADE
        : (room -= size) < 0 || unused > KEPT_UNUSED;
      if (isSpare) await this.forget(name);
    }
  }

  private forget(...parts: string[]): Promise<void> {
    return rm(this.path(...parts), { recursive: true, force: true });
  }

  private nameOf({ basis, audience, format }: CacheEntry): string {
    const hash = createHash('sha256').update(JSON.stringify([buildId, this.site.settings.site, basis]));
    return `${hash.digest('hex').slice(0, 24)}-${audience}.${format}`;
  }

  private path(...parts: string[]): string {
    return this.site.folder.path('downloads', ...parts);
  }
}

function unlessMissing(error: NodeJS.ErrnoException): undefined {
  if (error.code !== 'ENOENT') throw error;
}
