import { setTimeout } from 'node:timers/promises';
import { type DataFolder, SetupProblem, type Site } from '#platform/config';
import { Database, sql } from '#platform/database';
import {
  DatabaseFlagStore,
  type FlagName,
  type FlagState,
  type FlagStates,
  type FlagStore,
  RedisFlagStore,
  newestOf,
} from '#platform/flags';
import { RedisConnections } from '#platform/redis';
import { type Report, ensureSchema, runningSite, withDatabase } from '#stack';
import { requireExisting, say } from './common.js';

/** For the second store, once the first has answered. */
const GRACE = 700;
const DEADLINE = 5000;

/** The flags as a command sees them. Either store may be down or frozen, and the other is enough. */
export class FlagBoard {
  private readonly db: Database;
  private readonly connections: RedisConnections;
  private readonly stores: Record<string, Promise<FlagStore>>;

  constructor(
    site: Site,
    private readonly warn: Report,
  ) {
    this.db = new Database(site);
    this.connections = new RedisConnections(site);
    this.stores = { MariaDB: this.db.onModuleInit().then(() => new DatabaseFlagStore(this.db)) };
    if (runningSite(site.folder)) {
      const redis = new RedisFlagStore(this.connections.forRequests('flags'));
      this.stores.Redis = this.connections.connect().then(() => redis);
    }
  }

  static use<Result>(folder: DataFolder, work: (board: FlagBoard) => Promise<Result>): Promise<Result> {
    const running = runningSite(folder);
    if (running) return work(new FlagBoard(running, say));
    return withDatabase(requireExisting(folder), say, async (site) => {
      await ensureSchema(site, say);
      return work(new FlagBoard(site, say));
    });
  }

  async read(): Promise<FlagStates> {
    return newestOf(...(await this.askEach((store) => store.read())));
  }

  async set(name: FlagName, { percent, members }: Omit<FlagState, 'changedAt'>): Promise<void> {
    const before = (await this.read())[name];
    if (members.length > 0 && this.stores.MariaDB) await this.checkMembers(members);
    // Later than the last change, even if that was made by a clock that is ahead.
    const changedAt = Math.max(Date.now(), (before?.changedAt ?? 0) + 1);
    await this.askEach((store) => store.write(name, { percent, members, changedAt }));
  }

  private async checkMembers(names: string[]): Promise<void> {
    const users = await sql`SELECT username FROM users WHERE username IN (${names})`.rows<{ username: string }>(
      this.db.read,
    );
    const unknown = names.filter((name) => !users.some(({ username }) => username.toLowerCase() === name));
    if (unknown.length > 0)
      throw new SetupProblem(`There is no member named ${unknown.join(' or ')}. Nothing was changed.`);
  }

  /** A store that does not answer is not asked again. */
  private async askEach<Answer>(ask: (store: FlagStore) => Promise<Answer>): Promise<Answer[]> {
    const answers = new Map<string, Answer>();
    const asking = Object.entries(this.stores).map(async ([name, store]) => answers.set(name, await ask(await store)));
    await Promise.race([
      Promise.allSettled(asking),
      Promise.any(asking).then(
        () => setTimeout(GRACE),
        () => {},
      ),
      setTimeout(DEADLINE),
    ]);
    const silent = Object.keys(this.stores).filter((name) => !answers.has(name));
    if (answers.size === 0)
      throw new SetupProblem(`The flags cannot be reached: no answer from ${silent.join(' or ')}.`);
    for (const name of silent) {
      this.warn(`${name} did not answer. The site brings its flags up to date when it is back.`);
      delete this.stores[name];
    }
    return [...answers.values()];
  }
}
