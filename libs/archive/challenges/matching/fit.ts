/** A request or an offer, with its tag types as positions in a list. */
export interface Wish {
  tags: number[][];
  isAny: boolean[];
}

export interface Person {
  requests: Wish[];
  offers: Wish[];
}

export interface Contest {
  people: Person[];
  /** For each tag type. */
  needed: (number | 'all')[];
  prompts: number | 'all';
  /** Positions of two people, one of whom has blocked the other. */
  apart: [number, number][];
}

/** One more pair of request and offer outweighs any number of shared tags. */
export const PAIR_WEIGHT = 256;
const NEVER_REACHED = 128;

/**
 * How well each giver suits each recipient, at `recipient * people + giver`: 0 for no match, and otherwise the pairs
 * that match and the most tags that one of them shares. Each request is counted against all offers at once, through
 * lists of the offers that have each tag.
 */
export function fitsOf({ people, needed, prompts, apart }: Contest, report = (_done: number): void => {}): Uint16Array {
  const size = people.length;
  const offers = people.flatMap((person) => person.offers);
  const givers = Int32Array.from(people.flatMap((person, giver) => person.offers.map(() => giver)));
  const indexes = needed.map((_, type) => indexOf(offers, type));
  const [passes, shared, overlap] = [0, 1, 2].map(() => new Uint8Array(offers.length)) as [
    Uint8Array,
    Uint8Array,
    Uint8Array,
  ];
  const [pairs, best] = [new Uint8Array(size), new Uint8Array(size)];
  const fits = new Uint16Array(size * size);
  const hasNoHurdle = needed.every((count) => count === 0);

  /** Returns how many types an offer must pass. */
  function countAgainst(request: Wish): number {
    let hurdles = 0;
    passes.fill(0);
    shared.fill(0);
    indexes.forEach(({ byTag, any }, type) => {
      const tags = request.tags[type]!;
      const count = needed[type]!;
      const hurdle = request.isAny[type] ? 0 : Math.min(count === 'all' ? Infinity : count, tags.length);
      if (tags.length === 0) return;
      overlap.fill(0);
      if (hurdle > 0) {
        hurdles++;
        for (const offer of any) {
          passes[offer]!++;
          overlap[offer] = NEVER_REACHED;
        }
      }
      for (const tag of tags) {
        for (const offer of byTag.get(tag) ?? []) {
          shared[offer]!++;
          if (++overlap[offer]! === hurdle) passes[offer]!++;
        }
      }
    });
    return hurdles;
  }

  people.forEach(({ requests }, recipient) => {
    pairs.fill(0);
    best.fill(0);
    for (const request of requests) {
      const hurdles = countAgainst(request);
      for (let offer = 0; offer < offers.length; offer++) {
        if (passes[offer] !== hurdles) continue;
        const giver = givers[offer]!;
        pairs[giver]!++;
        if (shared[offer]! > best[giver]!) best[giver] = shared[offer]!;
      }
    }
    const enough = hasNoHurdle ? 1 : Math.max(1, prompts === 'all' ? requests.length : prompts);
    for (let giver = 0; giver < size; giver++)
      if (giver !== recipient && pairs[giver]! >= enough)
        fits[recipient * size + giver] = pairs[giver]! * PAIR_WEIGHT + best[giver]!;
    report((recipient + 1) / size);
  });
  for (const [one, other] of apart) fits[one * size + other] = fits[other * size + one] = 0;
  return fits;
}

function indexOf(offers: Wish[], type: number): { byTag: Map<number, number[]>; any: number[] } {
  const byTag = new Map<number, number[]>();
  const any: number[] = [];
  offers.forEach(({ tags, isAny }, offer) => {
    if (isAny[type]) any.push(offer);
    for (const tag of tags[type]!) {
      if (!byTag.has(tag)) byTag.set(tag, []);
      byTag.get(tag)!.push(offer);
    }
  });
  return { byTag, any };
}
