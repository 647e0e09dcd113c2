import { createReadStream, createWriteStream, existsSync } from 'node:fs';
import { mkdir, readdir, rename, rm, rmdir } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { type Settings, SetupProblem } from '#platform/config';
import type { Bytes } from './piped.js';

/** Where backups are kept. A part is written whole or not at all, and never changed. */
export interface Store {
  put(name: string, content: Bytes, expectedBytes?: number): Promise<void>;
  list(): Promise<string[]>;
  /** One that `list` has given. */
  read(name: string): Bytes;
  remove(name: string): Promise<void>;
  /** Whether nobody, even with our keys, can remove or change a part before it is due. */
  isLocked(): Promise<boolean>;
}

/** `s3://bucket/folder`, or the whole path of a folder. */
export function placeFrom(typed: string, relativeTo = '.'): string {
  if (/^s3:\/\/[^/]/i.test(typed)) return `s3://${typed.slice(5).replace(/\/+$/, '')}`;
  if (/^\w+:\//.test(typed))
    throw new SetupProblem(
      `Backups go to a folder or to s3://BUCKET/FOLDER, and ${typed} is neither. An S3 server’s address goes in backup.s3.endpoint.`,
    );
  return resolve(relativeTo, typed);
}

export async function openStore(place: string, settings: Settings['backup']): Promise<Store> {
  // Loaded only here, since the client is large.
  return place.startsWith('s3://')
    ? new (await import('./s3-store.js')).S3Store(place, settings)
    : new FolderStore(place);
}

class FolderStore implements Store {
  constructor(private readonly root: string) {}

  async put(name: string, content: Bytes): Promise<void> {
    // If it is on a disk that has been unmounted, making it again would quietly fill the machine's own.
    if (!existsSync(this.root)) throw new SetupProblem(`The folder ${this.root} is not there.`);
    const path = join(this.root, name);
    await mkdir(dirname(path), { recursive: true, mode: 0o700 });
    try {
      await pipeline(content, createWriteStream(`${path}.part`, { flush: true }));
      await rename(`${path}.part`, path);
    } finally {
      await rm(`${path}.part`, { force: true });
    }
  }

  async list(): Promise<string[]> {
    if (!existsSync(this.root)) throw new SetupProblem(`The folder ${this.root} is not there.`);
    const timelines = (await readdir(this.root)).filter((name) => name.startsWith('keepsake-'));
    const parts = timelines.map(async (timeline) =>
      (await readdir(join(this.root, timeline))).map((name) => `${timeline}/${name}`),
    );
    return (await Promise.all(parts)).flat();
  }

  read(name: string): Bytes {
    return createReadStream(join(this.root, name));
  }

  async remove(name: string): Promise<void> {
    await rm(join(this.root, name), { force: true });
    // This fails until the timeline's last part has gone.
    await rmdir(dirname(join(this.root, name))).catch(() => {});
  }

  isLocked(): Promise<boolean> {
    return Promise.resolve(false);
  }
}
