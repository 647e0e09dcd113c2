import { fileURLToPath } from 'node:url';
import { Injectable, type OnApplicationShutdown } from '@nestjs/common';
import { type Pool, TerminateError, pool } from 'workerpool';
import { Site, megabytesIn } from '#platform/config';
import type { Order } from './hand.js';

const IDLE_MILLISECONDS = 60_000;

export class WorkshopOverrun extends Error {
  constructor(readonly limit: 'memory' | 'time') {
    super(`A task ran out of ${limit}.`);
  }
}

/** The default export of a task's file. What goes in and comes out is copied, so it is plain data. */
type Task = (input: never, site: Site) => unknown;

/** A thread that passes its cap in one large step takes its whole process with it. A task that might do so needs its own. */
type Place = 'thread' | 'process';

/**
 * Threads and processes for reading and writing whole books, which would hold up every other request. Each has a cap on its
 * memory, and they end when there has been no work for a minute.
 *
 *     workshop.run<typeof writeBook>(new URL('./write-book.task.js', import.meta.url), input)
 */
@Injectable()
export class Workshop implements OnApplicationShutdown {
  private readonly pools = new Map<Place, Pool>();
  private underWay = 0;
  private closing: NodeJS.Timeout | undefined;

  constructor(private readonly site: Site) {}

  async run<Work extends Task>(
    file: URL,
    input: Parameters<Work>[0],
    { language = '', milliseconds = this.site.settings.workshop.timeout, place = 'thread' as Place } = {},
  ): Promise<Awaited<ReturnType<Work>>> {
    const { folder, settings, address } = this.site;
    const order: Order = { root: folder.root, settings, address, file: file.href, input, language };
    const hands = this.poolFor(place);
    const task = hands.exec('perform', [order]);
    // The library's own timeout would leave out the time spent in its queue.
    const deadline = setTimeout(() => void task.cancel(), milliseconds);
    clearTimeout(this.closing);
    this.underWay++;
    try {
      return (await task) as Awaited<ReturnType<Work>>;
    } catch (error) {
      // After a crash, workerpool leaves its queue standing until it is given something more.
      if (error instanceof TerminateError) hands.exec('methods').catch(() => {});
      throw overrunIn(error as Error) ?? error;
    } finally {
      clearTimeout(deadline);
      if (--this.underWay === 0) this.closing = setTimeout(() => void this.close(), IDLE_MILLISECONDS).unref();
    }
  }

  onApplicationShutdown(): Promise<void> {
    return this.close();
  }

  private async close(): Promise<void> {
    const pools = [...this.pools.values()];
    this.pools.clear();
    await Promise.allSettled(pools.map((one) => one.terminate(true)));
  }

  private poolFor(place: Place): Pool {
    if (!this.pools.has(place)) this.pools.set(place, this.open(place));
    return this.pools.get(place)!;
  }

  private open(place: Place): Pool {
    const { threads, memory } = this.site.settings.workshop;
    return pool(fileURLToPath(new URL('./hand.js', import.meta.url)), {
      workerType: place,
      maxWorkers: threads,
      workerTerminateTimeout: 200,
      workerThreadOpts: { resourceLimits: { maxOldGenerationSizeMb: megabytesIn(memory) } },
      forkOpts: { execArgv: [`--max-old-space-size=${megabytesIn(memory)}`], serialization: 'advanced' },
    });
  }
}

function overrunIn({ name, message, cause }: Error): WorkshopOverrun | undefined {
  if (name === 'CancellationError') return new WorkshopOverrun('time');
  const isThreadFull = (cause as { code?: string } | undefined)?.code === 'ERR_WORKER_OUT_OF_MEMORY';
  // Node aborts when its heap is full, and Linux kills when the machine is.
  return isThreadFull || /signalCode: `SIG(?:ABRT|TRAP|KILL)`/.test(message)
    ? new WorkshopOverrun('memory')
    : undefined;
}
