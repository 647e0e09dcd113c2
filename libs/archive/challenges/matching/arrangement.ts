export const NOBODY = -1;

/** Takes the place of a pair's fit once it has been found to be half of a swap. No real fit is this low. */
const DISCOURAGED = 1;
/** Each outweighs any sum of what comes after it: a person matched, a swap avoided, a better fit. */
const FOR_A_MATCH = 2 ** 36;
const FOR_A_SWAP = 2 ** 20;
const MAX_ROUNDS = 50;

const COSTS = Float64Array.from({ length: 2 ** 16 }, (_, fit) =>
  fit === 0 ? 0 : -(FOR_A_MATCH + (fit === DISCOURAGED ? -FOR_A_SWAP : fit)),
);

/**
 * Gives each recipient one giver, so that as many as possible are matched, and among such arrangements the fits add up
 * to the most. It is the Hungarian method by shortest augmenting paths: recipients are seated one at a time, each moving
 * others along the cheapest chain. Everyone gets a seat, and a seat with a fit of 0 counts as no giver.
 */
export class Arrangement {
  private readonly giverOf: Int32Array;
  private readonly recipientOf: Int32Array;
  private readonly recipientPrices: Float64Array;
  private readonly giverPrices: Float64Array;
  private readonly fits: Uint16Array;

  constructor(
    fits: Uint16Array,
    private readonly size: number,
    report = (_done: number): void => {},
  ) {
    this.fits = fits.slice();
    this.giverOf = new Int32Array(size).fill(NOBODY);
    this.recipientOf = new Int32Array(size).fill(NOBODY);
    this.recipientPrices = new Float64Array(size);
    this.giverPrices = new Float64Array(size);
    for (let recipient = 0; recipient < size; recipient++) {
      this.seat(recipient);
      report((recipient + 1) / size);
    }
  }

  /** For each recipient, a giver or `NOBODY`. */
  get givers(): number[] {
    return Array.from(this.giverOf, (giver, recipient) => (this.fits[recipient * this.size + giver] ? giver : NOBODY));
  }

  /**
   * Breaks up pairs who give to each other, where that leaves as many matched. Finding the very fewest is too hard in
   * general, so one half of each is made dear and seated again, and the best round is kept.
   */
  withFewSwaps(onRound = (): void => {}): number[] {
    let best = this.givers;
    for (let round = 0; round < MAX_ROUNDS; round++) {
      const givers = this.givers;
      const swaps = swapsIn(givers);
      if (swaps.length < swapsIn(best).length) best = givers;
      const moving = swaps.flatMap(
        (one) => [one, givers[one]!].find((half) => this.fits[half * this.size + givers[half]!] !== DISCOURAGED) ?? [],
      );
      if (moving.length === 0) break;
      for (const recipient of moving) {
        this.fits[recipient * this.size + givers[recipient]!] = DISCOURAGED;
        this.recipientOf[givers[recipient]!] = this.giverOf[recipient] = NOBODY;
      }
      for (const recipient of moving) {
        this.seat(recipient);
        onRound();
      }
    }
    return best;
  }

  private seat(newcomer: number): void {
    const { size, fits, giverOf, recipientOf, recipientPrices, giverPrices } = this;
    const distances = new Float64Array(size).fill(Infinity);
    const reachedFrom = new Int32Array(size);
    // Those not yet reached are kept at the front.
    const order = Int32Array.from(giverOf.keys());
    let [left, recipient, giver, distance] = [size, newcomer, NOBODY, 0];
    do {
      const base = distance - recipientPrices[recipient]!;
      const row = recipient * size;
      let nearest = 0;
      distance = Infinity;
      for (let index = 0; index < left; index++) {
        const other = order[index]!;
        const through = base + COSTS[fits[row + other]!]! - giverPrices[other]!;
        if (through < distances[other]!) {
          distances[other] = through;
          reachedFrom[other] = recipient;
        }
        if (distances[other]! < distance || (distances[other] === distance && recipientOf[other] === NOBODY)) {
          distance = distances[other]!;
          nearest = index;
        }
      }
      giver = order[nearest]!;
      order[nearest] = order[--left]!;
      order[left] = giver;
      recipient = recipientOf[giver]!;
    } while (recipient !== NOBODY);

    recipientPrices[newcomer]! += distance;
    for (const reached of order.subarray(left + 1)) {
      recipientPrices[recipientOf[reached]!]! += distance - distances[reached]!;
      giverPrices[reached]! -= distance - distances[reached]!;
    }
    while (giver !== NOBODY) {
      recipient = reachedFrom[giver]!;
      recipientOf[giver] = recipient;
      [giverOf[recipient], giver] = [giver, giverOf[recipient]!];
    }
  }
}

/** The first of each two who give to each other. */
export function swapsIn(givers: number[]): number[] {
  return [...givers.keys()].filter(
    (recipient) => givers[recipient]! > recipient && givers[givers[recipient]!] === recipient,
  );
}
