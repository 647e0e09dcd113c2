import { createWriteStream, mkdirSync, readFileSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { DataFolder, type Settings, SetupProblem } from '#platform/config';
import { inBatches } from '#platform/database';
import { freeBytes } from '#platform/maintenance';
import { logNumberOf } from '../database/binary-log.js';
import { runProgram } from '../run-program.js';
import { programPath } from '../servers/server.js';
import type { Report } from '../stack.js';
import { Catalogue, type Segment, damagedBase, damagedLog, nameOf } from './catalogue.js';
import { logsBefore } from './log-events.js';
import { type Bytes, ProgramFailed, piped } from './piped.js';
import { type BackupKey, fingerprintOf, unsealed } from './sealing.js';
import { openStore } from './store.js';
import { timeText } from './times.js';

const SEGMENTS_AT_ONCE = 8;

export interface Wanted {
  place: string;
  key: BackupKey;
  settings: Settings['backup'];
  /** All that was committed before this. Left out, all there is. */
  moment?: number;
  /** Only this timeline will do. */
  timeline?: string;
  /** Only a base that was finished by this time will do. */
  baseBefore?: number;
  skipBases?: number;
}

export interface Unpacked {
  /** Oldest first. The data files have all that is before `position` in the first. */
  logs: string[];
  position: number;
  /** Where to stop in the last. */
  end?: number;
  /** The last time that the log is known to reach. */
  reaches: number;
}

/** Fetches and opens what a restore needs: into `mariadb/data`, `log/` and `files/` of an empty folder. */
export async function unpack(wanted: Wanted, into: DataFolder, say: Report): Promise<Unpacked> {
  const { place, key, moment = Infinity } = wanted;
  const store = await openStore(place, wanted.settings);
  const catalogue = new Catalogue(
    (await store.list()).filter((name) => name.startsWith(wanted.timeline ?? '')),
    fingerprintOf(key.recipient),
  );
  if (catalogue.bases.length === 0)
    throw new SetupProblem(
      catalogue.hasOtherKeys
        ? `The backups in ${place} were made with another key.`
        : `There is no whole backup in ${place}. It should hold folders named keepsake-…, with a base-….done in one of them.`,
    );
  if (catalogue.hasOtherKeys) say(`${place} also has backups that were made with another key. They are passed over.`);

  const base = catalogue.baseFor(wanted.baseBefore ?? moment, wanted.skipBases);
  const missed = catalogue.missedBy(base, moment);
  if (missed)
    say(
      `Warning: the site went on changing until ${timeText(missed)} at least. That part of the log has no whole base before it, and cannot be restored.`,
    );
  if (freeBytes(into) < base.bytes)
    throw new SetupProblem(
      `The database needs ${Math.ceil(base.bytes / 2 ** 20)} MB, and ${into.root} has only ${Math.floor(freeBytes(into) / 2 ** 20)} MB free.`,
    );
  for (const folder of ['mariadb/data', 'log', 'files']) mkdirSync(into.path(folder), { recursive: true, mode: 0o700 });
  writeFileSync(into.path('key'), key.secret, { mode: 0o600 });

  const open = async (
    name: string,
    take: (content: Bytes) => Promise<unknown>,
    damaged: (cause: string) => Error,
  ): Promise<void> => {
    await take(unsealed(store.read(name), into.path('key'))).catch((error: Error) => {
      throw error instanceof ProgramFailed && /^(?:age|zstd)/.test(error.message)
        ? damaged(`${name} has been changed or cut short.`)
        : error;
    });
  };
  const extract = ['tar', '--extract', '--no-same-owner', '--directory', into.path('files')] as const;
  await open(
    nameOf.files(catalogue.filesFor(base, moment)),
    (content) => text(piped([...extract], content)),
    (cause) =>
      new SetupProblem(
        `The backup is damaged: ${cause}\nNothing was restored. Move that part out of the backup, and an earlier copy of the settings is used, if there is one.`,
      ),
  );

  say(`Unpacking the base of ${timeText(base.finishedAt)}…`);
  const data = into.path('mariadb/data');
  await open(
    nameOf.baseData(base),
    (content) => text(piped(['mbstream', '--extract', '--directory', data], content)),
    damagedBase,
  );
  const { file, position } = await prepare(data);

  const segments = catalogue.logFrom(base, file, moment);
  say(`Fetching the log after it, in ${segments.length} ${segments.length === 1 ? 'part' : 'parts'}…`);
  const logOf = (number: number): string => into.path('log', `binlog.${number}`);
  const logs = [...new Set(segments.map((segment) => logOf(segment.file)))];
  for (const log of logs) writeFileSync(log, '');
  const fetchSegment = (segment: Segment): Promise<void> => {
    const damaged = (cause: string): Error => damagedLog(cause, base, segments[segments.indexOf(segment) - 1]);
    const write = async (content: Bytes): Promise<void> => {
      const log = createWriteStream(logOf(segment.file), { flags: 'r+', start: segment.position });
      await pipeline(content, log);
      if (log.bytesWritten !== segment.length)
        throw damaged(`${nameOf.segment(segment)} is not the part that its name says.`);
    };
    return open(nameOf.segment(segment), write, damaged);
  };
  for (const batch of inBatches(segments, SEGMENTS_AT_ONCE)) {
    // In order, so that the first damage is the one that is named.
    for (const result of await Promise.allSettled(batch.map(fetchSegment)))
      if (result.status === 'rejected') throw result.reason;
  }
  if (statSync(logs[0]!).size < position) throw damagedLog(`the log after ${nameOf.baseData(base)} is missing.`, base);
  rmSync(into.path('key'));
  return {
    ...logsBefore(moment, logs, position),
    position,
    reaches: Math.max(base.finishedAt, segments.at(-1)!.shippedAt),
  };
}

/** Makes the copied files consistent, and returns the place in the binary log that they have reached. */
async function prepare(data: string): Promise<{ file: number; position: number }> {
  await runProgram([programPath('mariadb-backup'), '--no-defaults', '--prepare', `--target-dir=${data}`]).catch(
    (error: Error) => {
      throw new SetupProblem(
        `The base could not be prepared. It needs the version of MariaDB that made it.\n${error.message}`,
      );
    },
  );
  const isNote = (name: string): boolean => /^(?:xtrabackup_|mariadb_backup_|backup-my\.cnf)/.test(name);
  const notes = readdirSync(data).filter(isNote);
  const [name = '', position] = readFileSync(
    join(
      data,
      notes.find((note) => note.endsWith('_binlog_info'))!,
    ),
    'utf8',
  ).split(/\s/);
  for (const note of notes) rmSync(join(data, note));
  return { file: logNumberOf(name), position: Number(position) };
}
