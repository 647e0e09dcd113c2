import { type ChildProcess, fork } from 'node:child_process';
import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import type { Site } from '#platform/config';
import type { Language, Locale } from '#platform/i18n';

/** A thread that fills its heap often takes its whole process with it, so it is only for a task that needs shared memory. */
export type Place = 'thread' | 'process';

export interface Order extends Pick<Site, 'settings' | 'address'> {
  root: string;
  file: string;
  input: unknown;
  language: string;
  /** What admins have set up, since a hand does not read the database. */
  languages: Language[];
  locales: Locale[];
}

export type Answer = { result: unknown } | { error: unknown };

/** `patience` is for a task that spent most of its time waiting for a turn, which is no fault of its own. */
export class WorkshopOverrun extends Error {
  constructor(readonly limit: 'memory' | 'time' | 'patience') {
    super(`A task ran out of ${limit}.`);
  }
}

const PROGRAM = new URL('./taking-orders.js', import.meta.url);

/** Node aborts when its heap is full, and Linux kills when the machine is. */
const OUT_OF_MEMORY = ['ERR_WORKER_OUT_OF_MEMORY', 'SIGABRT', 'SIGTRAP', 'SIGKILL'];

/** A thread or a process that carries out one order at a time. */
export class Hand {
  private readonly child: Worker | ChildProcess;
  private readonly life = new AbortController();

  constructor(place: Place, megabytes: number) {
    this.child =
      place === 'thread'
        ? new Worker(PROGRAM, { resourceLimits: { maxOldGenerationSizeMb: megabytes } })
        : fork(PROGRAM, { execArgv: [`--max-old-space-size=${megabytes}`], serialization: 'advanced' });
    const endedBy = (cause: unknown, error: Error): void =>
      this.end(OUT_OF_MEMORY.includes(cause as string) ? new WorkshopOverrun('memory') : error);
    this.child.on('error', (error: NodeJS.ErrnoException) => endedBy(error.code, error));
    this.child.on('exit', (status: number, signal?: string) =>
      endedBy(signal, new Error(`A workshop ${place} ended (${signal ?? status}).`)),
    );
  }

  get isAlive(): boolean {
    return !this.life.signal.aborted;
  }

  async perform(order: Order): Promise<unknown> {
    const { signal } = this.life;
    if (this.child instanceof Worker) this.child.postMessage(order);
    else this.child.send(order);
    // `once` would fail with an AbortError, which does not say why the hand ended.
    const [answer] = (await once(this.child, 'message', { signal }).catch(() =>
      Promise.reject(signal.reason as Error),
    )) as [Answer];
    if ('error' in answer) throw answer.error;
    return answer.result;
  }

  /** An order that is under way fails with `reason`. */
  end(reason?: Error): void {
    this.life.abort(reason);
    if (this.child instanceof Worker) void this.child.terminate();
    else this.child.kill('SIGKILL');
  }
}
