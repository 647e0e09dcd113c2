import type { RequestReport } from './reports.js';

const MINUTES_KEPT = 24 * 60;
/** Upper bounds, in milliseconds. */
const LATENCIES = [2, 5, 10, 20, 35, 50, 75, 100, 150, 250, 500, 1000, 2500, 5000, 10_000, 30_000, 130_000];

interface Tally {
  refused: number;
  byLatency: number[];
}

/** A latency is the bound that so many of the requests stayed within. */
export interface Figures {
  requests: number;
  refused: number;
  median: number;
  p95: number;
}

export interface TrafficHistory {
  /** Oldest first, for one class or for all. */
  periods: (Figures & { from: number })[];
  /** Over all the periods, with the busiest first. */
  classes: (Figures & { name: string })[];
}

/** One front end's counts, which can be added to another's. */
export interface Tallies {
  periods: (Tally & { from: number })[];
  classes: [string, Tally][];
}

/** The last day's requests, by minute and class. It is held in memory, and knows nothing of who asked or for what. */
export class History {
  private readonly minutes = new Map<number, Map<string, Tally>>();

  count({ urlClass, seconds, refusal, weight }: RequestReport, now = Date.now()): void {
    const number = Math.floor(now / 60_000);
    if (!this.minutes.has(number)) {
      this.minutes.set(number, new Map());
      for (const old of this.minutes.keys()) if (old <= number - MINUTES_KEPT) this.minutes.delete(old);
    }
    const tally = tallyIn(this.minutes.get(number)!, urlClass);
    if (refusal) tally.refused++;
    const place = LATENCIES.findIndex((bound) => seconds * 1000 <= bound);
    tally.byLatency[place < 0 ? LATENCIES.length - 1 : place]! += weight;
  }

  /** The last of the periods ends with the minute under way. */
  tallies(count: number, minutesEach: number, urlClass: string | null, now = Date.now()): Tallies {
    const first = Math.floor(now / 60_000) + 1 - count * minutesEach;
    const [periods, classes] = [new Map<number, Tally>(), new Map<string, Tally>()];
    for (const [number, byClass] of this.minutes) {
      for (const [name, tally] of number >= first ? byClass : []) {
        add(tallyIn(classes, name), tally);
        if (name === (urlClass ?? name)) add(tallyIn(periods, Math.floor((number - first) / minutesEach)), tally);
      }
    }
    return {
      periods: Array.from({ length: count }, (_, place) => ({
        from: (first + place * minutesEach) * 60_000,
        ...tallyIn(periods, place),
      })),
      classes: [...classes],
    };
  }
}

export function historyFrom(frontEnds: Tallies[]): TrafficHistory {
  const [periods, classes] = [new Map<number, Tally>(), new Map<string, Tally>()];
  for (const tallies of frontEnds) {
    tallies.periods.forEach((tally, place) => add(tallyIn(periods, place), tally));
    for (const [name, tally] of tallies.classes) add(tallyIn(classes, name), tally);
  }
  return {
    periods: frontEnds[0]!.periods.map(({ from }, place) => ({ from, ...figuresOf(tallyIn(periods, place)) })),
    classes: [...classes]
      .map(([name, tally]) => ({ name, ...figuresOf(tally) }))
      .sort((a, b) => b.requests - a.requests),
  };
}

function tallyIn<Key>(tallies: Map<Key, Tally>, key: Key): Tally {
  if (!tallies.has(key)) tallies.set(key, { refused: 0, byLatency: LATENCIES.map(() => 0) });
  return tallies.get(key)!;
}

function add(sum: Tally, { refused, byLatency }: Tally): void {
  sum.refused += refused;
  byLatency.forEach((count, place) => (sum.byLatency[place]! += count));
}

function figuresOf({ refused, byLatency }: Tally): Figures {
  const requests = byLatency.reduce((sum, count) => sum + count, 0);
  const within = (share: number): number => {
    let left = requests * share;
    return requests && LATENCIES[byLatency.findIndex((count) => (left -= count) <= 0)]!;
  };
  return { requests, refused, median: within(0.5), p95: within(0.95) };
}
