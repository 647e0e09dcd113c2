import { networkOf } from '#platform/traffic';
import type { RequestReport } from './reports.js';

export const MINUTES_REMEMBERED = 15;
const MAX_NAMES_A_MINUTE = 4000;
const NETWORK_BITS = { ipv4: 24, ipv6: 48 };

export interface BusyOne {
  name: string;
  requests: number;
  refused: number;
  /** The class that it asked for most. */
  mostly: string;
}

export type Kind = 'networks' | 'agents';
export type TopTraffic = Record<Kind, BusyOne[]> & { minutes: number; requests: number };

interface Tally {
  requests: number;
  refused: number;
  byClass: Record<string, number>;
}
type Minute = Record<Kind, Map<string, Tally>> & { number: number; requests: number };

/** Who has been asking for the most. It is held in memory for a few minutes, and has no URL and no whole address. */
export class Busiest {
  private minutes: Minute[] = [];

  count(report: RequestReport, now = Date.now()): void {
    const minute = this.minuteAt(now);
    minute.requests += report.weight;
    add(minute.networks, networkOf(report.address, NETWORK_BITS), report);
    add(minute.agents, report.agent || '(none)', report);
  }

  /** Covers the minute under way and the whole ones before it. */
  top(minutes: number, limit: number, now = Date.now()): TopTraffic {
    const recent = this.minutes.filter(({ number }) => number >= numberOf(now) - minutes);
    return {
      minutes,
      requests: recent.reduce((sum, minute) => sum + minute.requests, 0),
      networks: ranked(
        recent.map(({ networks }) => networks),
        limit,
      ),
      agents: ranked(
        recent.map(({ agents }) => agents),
        limit,
      ),
    };
  }

  forgetOld(now = Date.now()): void {
    this.minutes = this.minutes.filter(({ number }) => number >= numberOf(now) - MINUTES_REMEMBERED);
  }

  private minuteAt(now: number): Minute {
    if (this.minutes.at(-1)?.number !== numberOf(now))
      this.minutes.push({ number: numberOf(now), requests: 0, networks: new Map(), agents: new Map() });
    return this.minutes.at(-1)!;
  }
}

/** Of several front ends. One that is near the top on only some of them is counted short. */
export function addUpBusiest(tops: TopTraffic[], limit: number): TopTraffic {
  const talliesOf = (busiest: BusyOne[]): Map<string, Tally> =>
    new Map(
      busiest.map(({ name, requests, refused, mostly }) => [
        name,
        { requests, refused, byClass: { [mostly]: requests } },
      ]),
    );
  return {
    minutes: tops[0]!.minutes,
    requests: tops.reduce((sum, top) => sum + top.requests, 0),
    networks: ranked(
      tops.map(({ networks }) => talliesOf(networks)),
      limit,
    ),
    agents: ranked(
      tops.map(({ agents }) => talliesOf(agents)),
      limit,
    ),
  };
}

function numberOf(time: number): number {
  return Math.floor(time / 60_000);
}

function add(tallies: Map<string, Tally>, name: string, { urlClass, refusal, weight }: RequestReport): void {
  if (!tallies.has(name) && tallies.size >= MAX_NAMES_A_MINUTE) dropQuieterHalf(tallies);
  const tally = tallyOf(tallies, name);
  tally.requests += weight;
  if (refusal) tally.refused++;
  tally.byClass[urlClass] = (tally.byClass[urlClass] ?? 0) + weight;
}

/** A scraper can make up a new agent for every request, and must not fill the memory. */
function dropQuieterHalf(tallies: Map<string, Tally>): void {
  const quietestFirst = [...tallies].sort(([, a], [, b]) => a.requests - b.requests);
  for (const [name] of quietestFirst.slice(0, tallies.size / 2)) tallies.delete(name);
}

function ranked(minutes: Map<string, Tally>[], limit: number): BusyOne[] {
  const sums = new Map<string, Tally>();
  for (const [name, { requests, refused, byClass }] of minutes.flatMap((tallies) => [...tallies])) {
    const sum = tallyOf(sums, name);
    sum.requests += requests;
    sum.refused += refused;
    for (const [urlClass, count] of Object.entries(byClass))
      sum.byClass[urlClass] = (sum.byClass[urlClass] ?? 0) + count;
  }
  return [...sums]
    .sort(([, a], [, b]) => b.requests - a.requests)
    .slice(0, limit)
    .map(([name, { requests, refused, byClass }]) => {
      const [mostly = ''] = Object.entries(byClass).sort(([, a], [, b]) => b - a)[0] ?? [];
      return { name, requests, refused, mostly };
    });
}

function tallyOf(tallies: Map<string, Tally>, name: string): Tally {
  if (!tallies.has(name))
    tallies.set(name, { requests: 0, refused: 0, byClass: Object.create(null) as Tally['byClass'] });
  return tallies.get(name)!;
}
