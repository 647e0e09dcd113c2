import { logOutage } from '#platform/logging';

/** Requests to other sites that are under way. Nothing waits for one, so a site that never answers holds up no other. */
export class Errands {
  private readonly countByHost = new Map<string, number>();
  private count = 0;
  private onRoom = (): void => {};

  constructor(
    private readonly name: string,
    readonly atOnce: number,
  ) {}

  get room(): number {
    return this.atOnce - this.count;
  }

  countAt(host: string): number {
    return this.countByHost.get(host) ?? 0;
  }

  hostsWith(count: number): string[] {
    return [...this.countByHost.keys()].filter((host) => this.countAt(host) >= count);
  }

  start(host: string, errand: () => Promise<void>): void {
    this.add(host, 1);
    void errand()
      .catch((err: unknown) => logOutage(err, `Failed to ${this.name}, which will be tried again`))
      .finally(() => {
        this.add(host, -1);
        this.onRoom();
      });
  }

  async untilRoom(): Promise<void> {
    if (this.room <= 0) await new Promise<void>((resolve) => (this.onRoom = resolve));
  }

  private add(host: string, change: number): void {
    this.count += change;
    this.countByHost.set(host, this.countAt(host) + change);
    if (this.countAt(host) === 0) this.countByHost.delete(host);
  }
}
