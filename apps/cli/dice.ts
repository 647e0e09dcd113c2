import { createHash } from 'node:crypto';

const MODULUS = 2_147_483_647;

/** Choices that look random and are always the same (Park and Miller's generator). */
export class Dice {
  constructor(private state = 1813) {}

  /** Dice whose choices depend on nothing but `name`. */
  static named(name: string): Dice {
    return new Dice(1 + (createHash('sha256').update(name).digest().readUInt32BE() % (MODULUS - 1)));
  }

  below(limit: number): number {
    this.state = (this.state * 48_271) % MODULUS;
    return this.state % limit;
  }

  /** Above 0 and below 1. */
  fraction(): number {
    return this.below(MODULUS) / MODULUS;
  }

  chance(probability: number): boolean {
    return this.fraction() < probability;
  }

  /** A place below `limit`, where the first are the likeliest (Zipf's law). A higher `flatness` evens out the top. */
  rank(limit: number, flatness: number): number {
    return Math.floor(flatness * ((limit + flatness) / flatness) ** this.fraction() - flatness);
  }

  /** A size with a long tail (log-normal). One in a hundred is over `median` times e to the 2.33 `spread`. */
  around(median: number, spread: number): number {
    const normal = Math.sqrt(-2 * Math.log(this.fraction())) * Math.cos(2 * Math.PI * this.fraction());
    return Math.round(median * Math.exp(spread * normal));
  }

  /** One key of `percentages`, which add up to 100. */
  weighted(percentages: Record<string, number>): string {
    let left = this.fraction() * 100;
    return Object.keys(percentages).find((key) => (left -= percentages[key]!) < 0) ?? Object.keys(percentages)[0]!;
  }

  pick<Item>(items: Item[]): Item {
    return items[this.below(items.length)]!;
  }

  pickFavouringFirst<Item>(items: Item[]): Item {
    return items[Math.min(this.below(items.length), this.below(items.length))]!;
  }

  several<Item>(items: Item[], count: number): Item[] {
    const remaining = [...items];
    return Array.from({ length: count }, () => remaining.splice(this.below(remaining.length), 1)).flat();
  }
}
