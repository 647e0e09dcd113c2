/** What one work adds to the counts of tags. It is stored, so its keys must not change. */
export interface Tally {
  /** The ids of its ratings, warnings and categories; of its fandoms; and of its other tags. */
  fixed: number[];
  fandoms: number[];
  others: number[];
  /** Direct and inherited. */
  filters: number[];
  restricted: boolean;
}

type CountRow = [tagId: number, uses: number, works: number, worksForGuests: number];
type SightingRow = [tagId: number, fandomId: number, works: number];

/** Sums what some works have stopped and begun adding. The rows come in order of key, so that locks are taken in order. */
export class TallyDifference {
  private readonly counts = new Map<number, CountRow>();
  private readonly sightings = new Map<string, SightingRow>();

  add({ fixed, fandoms, others, filters, restricted }: Tally, sign: 1 | -1): void {
    for (const tagId of [...fixed, ...fandoms, ...others]) this.countsOf(tagId)[1] += sign;
    for (const tagId of filters) {
      this.countsOf(tagId)[2] += sign;
      if (!restricted) this.countsOf(tagId)[3] += sign;
    }
    for (const tagId of others) {
      for (const fandomId of fandoms) {
        const key = `${tagId} ${fandomId}`;
        this.sightings.set(key, [tagId, fandomId, (this.sightings.get(key)?.[2] ?? 0) + sign]);
      }
    }
  }

  get countRows(): CountRow[] {
    return [...this.counts.values()].filter((row) => row.slice(1).some(Boolean)).sort((a, b) => a[0] - b[0]);
  }

  get sightingRows(): SightingRow[] {
    return [...this.sightings.values()].filter((row) => row[2] !== 0).sort((a, b) => a[0] - b[0] || a[1] - b[1]);
  }

  private countsOf(tagId: number): CountRow {
    if (!this.counts.has(tagId)) this.counts.set(tagId, [tagId, 0, 0, 0]);
    return this.counts.get(tagId)!;
  }
}
