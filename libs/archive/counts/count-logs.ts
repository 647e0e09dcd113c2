import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { type FileHandle, readdir, rename } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import { COUNT_KINDS, type CountKind, type Tally } from './work-counts.js';

/** About 3,000 lines, which make one small transaction. */
const CHUNK_BYTES = 64 * 1024;
const day = z.iso.date();

/** A log that nginx has finished with. No two ever have the same name. */
export interface Batch {
  name: string;
  kind: CountKind;
}

/** Moves the logs that nginx is writing aside. It starts new ones with the next line. */
export async function closeLogs(folder: string): Promise<boolean> {
  const kinds = COUNT_KINDS.filter((kind) => existsSync(join(folder, `${kind}.log`)));
  for (const kind of kinds)
    await rename(
      join(folder, `${kind}.log`),
      join(folder, `${kind}.${Date.now()}-${randomBytes(8).toString('hex')}.batch`),
    );
  return kinds.length > 0;
}

export async function batchesIn(folder: string): Promise<Batch[]> {
  const names = existsSync(folder) ? await readdir(folder) : [];
  return COUNT_KINDS.flatMap((kind) =>
    names.filter((name) => new RegExp(`^${kind}\\.[\\w-]{1,60}\\.batch$`).test(name)).map((name) => ({ name, kind })),
  );
}

/** The whole lines from `start` on, as many as fit in a chunk. At the end of the file, `end` is `start`. */
export async function readChunk(file: FileHandle, start: number): Promise<{ tallies: Tally[]; end: number }> {
  const { buffer, bytesRead } = await file.read(Buffer.alloc(CHUNK_BYTES), 0, CHUNK_BYTES, start);
  const text = buffer.toString('latin1', 0, bytesRead);
  const lines = text.slice(0, text.lastIndexOf('\n') + 1);
  return { tallies: talliesOf(lines), end: start + (lines.length || text.length) };
}

/** A line is a day and a work's id. Any other, such as one that a full disk cut short, is passed over. */
function talliesOf(lines: string): Tally[] {
  const tallies = new Map<string, Tally>();
  for (const [line, date = '', id] of lines.matchAll(/^(\S{10}) (\d{1,15})$/gm)) {
    if (!tallies.has(line)) tallies.set(line, { workId: Number(id), day: date, count: 0 });
    tallies.get(line)!.count++;
  }
  return [...tallies.values()].filter((tally) => day.safeParse(tally.day).success);
}
