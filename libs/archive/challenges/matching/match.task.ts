import { Arrangement } from './arrangement.js';
import { type Contest, fitsOf } from './fit.js';

const BEST_KEPT = 20;

/** Where a run and its thread meet, as 32-bit numbers. */
export const PROGRESS = 0;
export const IS_CANCELLED = 1;

export interface Prospects {
  count: number;
  /** Positions, the best first. */
  best: number[];
}

export interface Outcome {
  giver: number;
  givers: Prospects;
  recipients: Prospects;
}

class Cancelled extends Error {}

/** For each person, in their order. Null if it was cancelled. */
export default function match({ contest, shared }: { contest: Contest; shared: SharedArrayBuffer }): Outcome[] | null {
  const signals = new Int32Array(shared);
  const size = contest.people.length;
  const reporting =
    (from: number, span: number) =>
    (done = 0): void => {
      if (Atomics.load(signals, IS_CANCELLED)) throw new Cancelled();
      Atomics.store(signals, PROGRESS, from + done * span);
    };
  try {
    const fits = fitsOf(contest, reporting(0, 50));
    const givers = new Arrangement(fits, size, reporting(50, 45)).withFewSwaps(reporting(95, 0));
    return givers.map((giver, person) => ({
      giver,
      givers: prospectsBy(size, (other) => fits[person * size + other]!),
      recipients: prospectsBy(size, (other) => fits[other * size + person]!),
    }));
  } catch (error) {
    if (error instanceof Cancelled) return null;
    throw error;
  }
}

function prospectsBy(size: number, fitOf: (other: number) => number): Prospects {
  const best: number[] = [];
  let count = 0;
  for (let other = 0; other < size; other++) {
    const fit = fitOf(other);
    if (fit === 0) continue;
    count++;
    if (best.length === BEST_KEPT && fit <= fitOf(best.at(-1)!)) continue;
    best.splice(best.findLastIndex((kept) => fitOf(kept) >= fit) + 1, 0, other);
    best.length = Math.min(best.length, BEST_KEPT);
  }
  return { count, best };
}
