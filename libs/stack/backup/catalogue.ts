import { SetupProblem } from '#platform/config';
import { timeText } from './times.js';

/** The names of a backup's parts say all that is needed to choose among them. docs/backups.md describes them. */

export interface Base {
  timeline: string;
  startedAt: number;
  finishedAt: number;
  /** The first file of binary log that it may need. */
  file: number;
  /** Unpacked. */
  bytes: number;
}

/** A stretch of one file of binary log. */
export interface Segment {
  timeline: string;
  /** Its place in the timeline's bytes. */
  start: number;
  file: number;
  position: number;
  length: number;
  /** The timeline up to its end has all that was committed before this. */
  shippedAt: number;
}

export interface Files {
  timeline: string;
  sentAt: number;
}

export const nameOf = {
  timeline: (fingerprint: string, beganAt: number): string => `keepsake-${fingerprint}-${beganAt}`,
  baseData: ({ timeline, startedAt }: Pick<Base, 'timeline' | 'startedAt'>): string =>
    `${timeline}/base-${startedAt}.mbstream.zst.age`,
  /** Written last, to say that the base is whole. */
  base: ({ timeline, startedAt, finishedAt, file, bytes }: Base): string =>
    `${timeline}/base-${startedAt}-${finishedAt}-${file}-${bytes}.done`,
  segment: ({ timeline, start, file, position, length, shippedAt }: Segment): string =>
    `${timeline}/log-${String(start).padStart(15, '0')}-${file}-${position}-${length}-${shippedAt}.zst.age`,
  files: ({ timeline, sentAt }: Files): string => `${timeline}/files-${sentAt}.tar.zst.age`,
};

export class Catalogue {
  /** Each list is oldest first. */
  readonly bases: Base[] = [];
  readonly segments: Segment[] = [];
  readonly files: Files[] = [];
  readonly hasOtherKeys: boolean = false;
  private readonly reaches = new Map<string, number>();
  /** The data of bases, whole or not. */
  private readonly uploads: { name: string; startedAt: number }[] = [];

  /** Parts that another key opens belong to another site, and are left alone. */
  constructor(names: string[], fingerprint: string) {
    for (const name of names) {
      const [, timeline = '', owner, kind, figures = '', ending] =
        /^(keepsake-(\w+)-\d+)\/(base|log|files)-([\d-]+)\.(.+)$/.exec(name) ?? [];
      const [a = 0, b = 0, c = 0, d = 0, e = 0] = figures.split('-').map(Number);
      if (owner !== fingerprint) this.hasOtherKeys ||= owner !== undefined;
      else if (kind === 'base' && ending === 'done')
        this.bases.push({ timeline, startedAt: a, finishedAt: b, file: c, bytes: d });
      else if (kind === 'base') this.uploads.push({ name, startedAt: a });
      else if (kind === 'log' && ending === 'zst.age')
        this.segments.push({ timeline, start: a, file: b, position: c, length: d, shippedAt: e });
      else if (kind === 'files' && ending === 'tar.zst.age') this.files.push({ timeline, sentAt: a });
    }
    this.bases.sort((x, y) => x.finishedAt - y.finishedAt);
    this.segments.sort((x, y) => x.start - y.start || x.length - y.length);
    this.files.sort((x, y) => x.sentAt - y.sentAt);
    for (const { timeline, shippedAt } of this.segments)
      this.reaches.set(timeline, Math.max(shippedAt, this.reaches.get(timeline) ?? 0));
  }

  /** The newest base that was finished by `moment`, in the timeline that comes nearest to it. `back` passes over some. */
  baseFor(moment: number, back = 0): Base {
    const usable = this.bases.filter(({ finishedAt }) => finishedAt <= moment);
    if (usable.length === 0)
      throw new SetupProblem(
        `The backup does not go back that far. It begins at ${timeText(this.bases[0]!.finishedAt + 999)}.`,
      );
    const reach = ({ timeline }: Base): number => Math.min(moment, this.reaches.get(timeline) ?? 0);
    const nearest = usable.toSorted((x, y) => reach(x) - reach(y)).at(-1)!;
    const base = usable.filter(({ timeline }) => timeline === nearest.timeline).at(-1 - back);
    if (!base)
      throw new SetupProblem(
        'The backup has no base that old with an unbroken log after it. Try an earlier time, with --to.',
      );
    if (!this.uploads.some(({ name }) => name === nameOf.baseData(base)))
      throw damagedBase(`${nameOf.baseData(base)} is missing.`);
    return base;
  }

  /** The last time before `moment` at which the site is known to have changed, if that is past the end of the base's timeline. */
  missedBy({ timeline }: Base, moment: number): number | null {
    const times = this.segments
      .map(({ shippedAt }) => shippedAt)
      .filter((time) => time <= moment && time > this.reaches.get(timeline)!);
    return times.length > 0 ? times.reduce((last, time) => Math.max(last, time)) : null;
  }

  filesFor({ timeline }: Base, moment: number): Files {
    const all = this.files.filter((files) => files.timeline === timeline);
    const chosen = all.findLast(({ sentAt }) => sentAt <= moment) ?? all[0];
    if (!chosen)
      throw new SetupProblem(
        `The backup is damaged: ${timeline} has lost the part with the settings and secrets. Nothing was restored.`,
      );
    return chosen;
  }

  /** The unbroken log from the start of `file`, until it reaches `moment` or ends. */
  logFrom(base: Base, file: number, moment: number): Segment[] {
    const chosen: Segment[] = [];
    for (const segment of this.segments.filter((one) => one.timeline === base.timeline && one.file >= file)) {
      const last = chosen.at(-1);
      if (last && last.shippedAt >= moment) break;
      // After a crash a stretch is sent again, so some overlap.
      const follows = last
        ? segment.start <= last.start + last.length
        : segment.file === file && segment.position === 0;
      if (!follows) throw damagedLog(`the log before ${nameOf.segment(segment)} is missing.`, base, last);
      if (!last || segment.start + segment.length > last.start + last.length) chosen.push(segment);
    }
    if (chosen.length === 0) throw damagedLog(`the log after ${nameOf.baseData(base)} is missing.`, base);
    return chosen;
  }

  /** Whether it has the whole of one file of log, up to `position`. */
  hasLogOf({ timeline, file, position }: Pick<Segment, 'timeline' | 'file' | 'position'>): boolean {
    let reached = 0;
    for (const segment of this.segments.filter((one) => one.timeline === timeline && one.file === file))
      if (segment.position <= reached) reached = Math.max(reached, segment.position + segment.length);
    return reached >= position;
  }

  /** What is not needed to restore to any moment since `oldest`. The newest base always stays, however old. */
  expired(oldest: number): string[] {
    const first = this.bases.findLast(({ finishedAt }) => finishedAt <= oldest);
    if (!first) return [];
    const kept = this.bases.slice(this.bases.indexOf(first));
    const firstIn = (timeline: string): Base | undefined => kept.find((base) => base.timeline === timeline);
    return [
      ...this.bases.filter((base) => !kept.includes(base)).map(nameOf.base),
      ...this.uploads
        .filter(({ startedAt }) => startedAt < Math.min(...kept.map((base) => base.startedAt)))
        .map(({ name }) => name),
      ...this.segments
        .filter(({ timeline, file, shippedAt }) => shippedAt < oldest && file < (firstIn(timeline)?.file ?? Infinity))
        .map(nameOf.segment),
      ...this.files
        .filter(({ timeline, sentAt }) => sentAt < (firstIn(timeline)?.startedAt ?? oldest))
        .map(nameOf.files),
    ];
  }
}

export function damagedBase(cause: string): SetupProblem {
  return new SetupProblem(
    `The backup is damaged: ${cause}\nNothing was restored. To begin from the base before this one, if there is one, add --skip-bases 1.`,
  );
}

export function damagedLog(cause: string, base: Base, lastGood?: Segment): SetupProblem {
  const reach = Math.floor((lastGood?.shippedAt ?? 0) / 1000) * 1000;
  const advice =
    reach >= base.finishedAt
      ? `It is whole until ${timeText(reach)}. To restore that much, add --to "${timeText(reach)}" to keepsake restore.`
      : lastGood
        ? 'To restore what comes before the damage, copy the backup, and take that part and every later log- part out of the copy.'
        : `Only an earlier base can be restored, if there is one: give keepsake restore a time before ${timeText(base.finishedAt)}, with --to.`;
  return new SetupProblem(`The backup is damaged: ${cause}\nNothing was restored. ${advice}`);
}
