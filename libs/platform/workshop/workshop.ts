import { basename } from 'node:path';
import { Injectable, type OnApplicationShutdown } from '@nestjs/common';
import { Pool } from 'tarn';
import { Site, megabytesIn } from '#platform/config';
import { adminsLocales, languages } from '#platform/i18n';
import { log } from '#platform/logging';
import { Hand, type Order, type Place, WorkshopOverrun } from './hand.js';

const IDLE_MILLISECONDS = 60_000;
/** tarn insists on a deadline of its own, and each task has one already. */
const LONGEST_TIMER = 2 ** 31 - 1;

/** The default export of a task's file. What goes in and comes out is copied, so it is plain data. */
type Task = (input: never, site: Site) => unknown;

/**
 * Child processes for reading and writing whole books, which would hold up every other request. Each has a cap on its
 * memory, and ends when it has been idle for a minute.
 *
 *     workshop.run<typeof writeBook>(new URL('./write-book.task.js', import.meta.url), input)
 */
@Injectable()
export class Workshop implements OnApplicationShutdown {
  private readonly pools: Record<Place, Pool<Hand>>;
  private readonly busy = new Set<Hand>();

  constructor(private readonly site: Site) {
    this.pools = { thread: this.poolOf('thread'), process: this.poolOf('process') };
  }

  /** The time spent waiting for a turn counts towards `milliseconds`. */
  async run<Work extends Task>(
    file: URL,
    input: Parameters<Work>[0],
    { language = '', milliseconds = this.site.settings.workshop.timeout, place = 'process' as Place } = {},
  ): Promise<Awaited<ReturnType<Work>>> {
    const turn = this.pools[place].acquire();
    const halfway = Date.now() + milliseconds / 2;
    let hand: Hand | undefined;
    let hadItsChance = false;
    const deadline = setTimeout(() => {
      const overrun = new WorkshopOverrun(hadItsChance ? 'time' : 'patience');
      turn.reject(overrun);
      hand?.end(overrun);
    }, milliseconds);
    try {
      hand = await turn.promise;
      hadItsChance = Date.now() < halfway;
      this.busy.add(hand);
      return (await hand.perform(this.orderFor(file, input, language))) as Awaited<ReturnType<Work>>;
    } catch (error) {
      if (error instanceof WorkshopOverrun) log.warn({ task: basename(file.pathname) }, error.message);
      throw error;
    } finally {
      clearTimeout(deadline);
      if (hand && this.busy.delete(hand)) this.pools[place].release(hand);
    }
  }

  async onApplicationShutdown(): Promise<void> {
    for (const hand of this.busy) hand.end();
    await Promise.all(Object.values(this.pools).map((pool) => pool.destroy()));
  }

  private orderFor(file: URL, input: unknown, language: string): Order {
    const { folder, settings, address } = this.site;
    const locales = adminsLocales().filter(({ code }) => code === language || code === settings.site.language);
    return { root: folder.root, settings, address, file: file.href, input, language, languages, locales };
  }

  private poolOf(place: Place): Pool<Hand> {
    const { threads, memory } = this.site.settings.workshop;
    return new Pool({
      create: () => Promise.resolve(new Hand(place, megabytesIn(memory))),
      validate: (hand) => hand.isAlive,
      destroy: (hand) => hand.end(),
      propagateCreateError: true,
      min: 0,
      max: threads,
      idleTimeoutMillis: IDLE_MILLISECONDS,
      acquireTimeoutMillis: LONGEST_TIMER,
    });
  }
}
