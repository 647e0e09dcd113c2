import { readFileSync } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { Readable } from 'node:stream';
import { setTimeout } from 'node:timers/promises';
import { SetupProblem, type Site } from '#platform/config';
import type { Program } from '../install/debian-packages.js';
import { claimFolder } from '../supervision/claims.js';
import { Catalogue, nameOf } from './catalogue.js';
import type { Bytes } from './piped.js';
import { fingerprintOf, sealed } from './sealing.js';
import { Source } from './source.js';
import { type BackupState, readBackupState, writeBackupState } from './state.js';
import { type Store, openStore } from './store.js';

export const BACKUP_PROGRAMS: Program[] = ['age', 'zstd', 'mariadb-backup', 'mariadb-binlog', 'mariadb'];

/** The end of an event is its checksum, so these few bytes tell one log from another of the same name. */
const TAIL_BYTES = 32;

/** Makes backups in one place. Several processes may do so at once: each step reads and writes the state under a lock. */
export class Backups {
  /** For a copy that is made once, to another place than the usual. */
  private unsaved: BackupState | null = null;
  private readonly source: Source;

  private constructor(
    private readonly site: Site,
    readonly place: string,
    readonly store: Store,
    private readonly isKeptUp: boolean,
  ) {
    this.source = new Source(site);
  }

  static async open(site: Site, place: string, { once = false } = {}): Promise<Backups> {
    return new Backups(site, place, await openStore(place, site.settings.backup), !once);
  }

  private get recipient(): string {
    return readFileSync(this.site.folder.path('backup/recipient'), 'utf8').trim();
  }

  /** Takes a base, and returns once the log that follows it is there too. Until then, an earlier place stays the usual one. */
  async takeBase(onProgress: (bytes: number) => void = () => {}): Promise<void> {
    const turn = await claimFolder(this.site.folder, '-base');
    if (!turn) throw new SetupProblem('A base backup of this site is being taken already.');
    try {
      const startedAt = Date.now();
      const { timeline, file } = await this.ship({ withFiles: true, afresh: await this.isDamaged() });
      let bytes = 0;
      const counted = async function* (content: Bytes): AsyncGenerator<Buffer> {
        for await (const chunk of content) {
          onProgress((bytes += chunk.length));
          yield chunk;
        }
      };
      const size = await this.source.size();
      await this.source.copyData((content) =>
        this.store.put(nameOf.baseData({ timeline, startedAt }), sealed(counted(content), this.recipient), size),
      );
      const finishedAt = Date.now();
      if ((await this.ship()).timeline !== timeline)
        throw new SetupProblem('The binary log broke off while the base was being taken. Try again.');
      await this.store.put(nameOf.base({ timeline, startedAt, finishedAt, file, bytes }), [Buffer.from('whole\n')]);
      await this.update((state) => ({ ...state, baseAt: finishedAt, failure: null }), { makeUsual: true });
    } finally {
      turn.close();
    }
  }

  /** Sends the binary log up to now, and the settings if they have changed. If the log has broken off, a new timeline begins. */
  ship({ withFiles = false, afresh = false } = {}): Promise<BackupState> {
    return this.inTurn(async () => {
      const askedAt = Date.now();
      const logs = await this.source.logs();
      let state = this.read();
      const last = logs.find(({ number }) => number === state?.file);
      const isUnbroken =
        state &&
        last &&
        last.bytes >= state.position &&
        state.timeline.includes(`-${fingerprintOf(this.recipient)}-`) &&
        (await this.tailOf(last.path, state.position)) === state.tail;
      if (!state || !isUnbroken || afresh) {
        const timeline = nameOf.timeline(fingerprintOf(this.recipient), askedAt);
        state = {
          to: this.place,
          timeline,
          shipped: 0,
          file: logs.at(-1)!.number,
          position: 0,
          tail: '',
          filesDigest: '',
          shippedAt: askedAt,
          baseAt: null,
          failure: null,
          fault: state?.fault,
        };
      }

      for (const { number: file, path, bytes: end } of logs) {
        const position: number = file === state.file ? state.position : 0;
        if (file < state.file || end === position) continue;
        const length = end - position;
        const shippedAt: number = file === logs.at(-1)!.number ? askedAt : state.shippedAt;
        const name = nameOf.segment({
          timeline: state.timeline,
          start: state.shipped,
          file,
          position,
          length,
          shippedAt,
        });
        await this.store.put(name, sealed(this.source.readLog(path, position, end), this.recipient));
        state = { ...state, shipped: state.shipped + length, file, position: end, tail: await this.tailOf(path, end) };
        this.save(state);
      }

      const files = this.source.files();
      if (withFiles || files.digest !== state.filesDigest)
        await this.store.put(
          nameOf.files({ timeline: state.timeline, sentAt: Date.now() }),
          sealed(files.content(), this.recipient),
        );
      state = { ...state, filesDigest: files.digest, shippedAt: askedAt };
      this.save(state);
      return state;
    });
  }

  /** Removes what is older than `backup.keepFor`. Returns how many parts went. */
  async prune(): Promise<number> {
    const catalogue = new Catalogue(await this.store.list(), fingerprintOf(this.recipient));
    const expired = catalogue.expired(Date.now() - this.site.settings.backup.keepFor);
    for (const name of expired) await this.store.remove(name);
    return expired.length;
  }

  noteFailure(failure: string | null): Promise<void> {
    return this.update((state) => ({ ...state, failure }));
  }

  noteFault(fault: string | undefined): Promise<void> {
    return this.update((state) => ({ ...state, fault, faultyTimeline: fault && state.timeline }));
  }

  /** A base needs its file of log from the start, so one that was added to a damaged timeline could not be restored. */
  private async isDamaged(): Promise<boolean> {
    const state = this.read();
    if (!state) return false;
    const catalogue = new Catalogue(await this.store.list(), fingerprintOf(this.recipient));
    return state.faultyTimeline === state.timeline || !catalogue.hasLogOf(state);
  }

  private update(change: (state: BackupState) => BackupState, { makeUsual = false } = {}): Promise<void> {
    return this.inTurn(() => {
      const state = this.read();
      if (state) this.save(change(state), makeUsual);
    });
  }

  private read(): BackupState | null {
    const saved = readBackupState(this.site.folder);
    return this.isKeptUp && saved?.to === this.place ? saved : this.unsaved;
  }

  private save(state: BackupState, makeUsual = false): void {
    if (this.isKeptUp && (makeUsual || readBackupState(this.site.folder)?.to === this.place))
      writeBackupState(this.site.folder, state);
    else this.unsaved = state;
  }

  private async tailOf(path: string, end: number): Promise<string> {
    return (await buffer(Readable.from(this.source.readLog(path, end - TAIL_BYTES, end)))).toString('hex');
  }

  private async inTurn<Result>(work: () => Result | Promise<Result>): Promise<Result> {
    for (; ; await setTimeout(50)) {
      const turn = await claimFolder(this.site.folder, '-shipping');
      if (!turn) continue;
      try {
        return await work();
      } finally {
        turn.close();
      }
    }
  }
}
