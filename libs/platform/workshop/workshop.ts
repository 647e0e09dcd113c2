import { Injectable, type OnApplicationShutdown } from '@nestjs/common';
import { Piscina } from 'piscina';
import { Site, megabytesIn } from '#platform/config';
import type { Order, WorkshopData } from './thread.js';

const IDLE_MILLISECONDS = 60_000;

export class WorkshopOverrun extends Error {
  constructor(readonly limit: 'memory' | 'time') {
    super(`A task ran out of ${limit}.`);
  }
}

/** The default export of a task's file. What goes in and comes out is copied between threads, so it is plain data. */
type Task = (input: never, site: Site) => unknown;

/**
 * Threads for reading and writing whole books, which would hold up every other request. Each has a cap on its memory, and
 * ends when it has been idle for a minute.
 *
 *     workshop.run<typeof writeBook>(new URL('./write-book.task.js', import.meta.url), input)
 */
@Injectable()
export class Workshop implements OnApplicationShutdown {
  private threads: Piscina | undefined;

  constructor(private readonly site: Site) {}

  async run<Work extends Task>(
    file: URL,
    input: Parameters<Work>[0],
    { language = '', milliseconds = this.site.settings.workshop.timeout } = {},
  ): Promise<Awaited<ReturnType<Work>>> {
    const order: Order = { file: file.href, input, language };
    const signal = AbortSignal.timeout(milliseconds);
    try {
      return (await (this.threads ??= this.start()).run(order, { signal })) as Awaited<ReturnType<Work>>;
    } catch (error) {
      if (signal.aborted) throw new WorkshopOverrun('time');
      throw (error as { code?: string }).code === 'ERR_WORKER_OUT_OF_MEMORY' ? new WorkshopOverrun('memory') : error;
    }
  }

  async onApplicationShutdown(): Promise<void> {
    await this.threads?.destroy();
  }

  private start(): Piscina {
    const { folder, settings, address } = this.site;
    const { threads, memory } = settings.workshop;
    return new Piscina({
      filename: new URL('./thread.js', import.meta.url).href,
      workerData: { root: folder.root, settings, address } satisfies WorkshopData,
      minThreads: 0,
      maxThreads: threads,
      idleTimeout: IDLE_MILLISECONDS,
      resourceLimits: { maxOldGenerationSizeMb: megabytesIn(memory) },
    });
  }
}
