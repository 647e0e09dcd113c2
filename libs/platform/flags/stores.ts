import type { Redis } from 'ioredis';
import { type Database, sql } from '#platform/database';
import type { FlagState } from './definitions.js';

export type FlagStates = Record<string, FlagState | undefined>;

/** A write never replaces a later state, so any process may repair any store at any time. */
export interface FlagStore {
  read(): Promise<FlagStates>;
  write(name: string, state: FlagState): Promise<void>;
}

export function newestOf(...copies: FlagStates[]): FlagStates {
  const oldestFirst = copies
    .flatMap((copy) => Object.entries(copy))
    .sort(([, a], [, b]) => a!.changedAt - b!.changedAt);
  return Object.fromEntries(oldestFirst);
}

const WRITE_IF_LATER = `
  local stored = redis.call('HGET', KEYS[1], ARGV[1])
  if not stored or cjson.decode(stored).changedAt < cjson.decode(ARGV[2]).changedAt then
    redis.call('HSET', KEYS[1], ARGV[1], ARGV[2])
  end`;

export class RedisFlagStore implements FlagStore {
  constructor(private readonly redis: Redis) {}

  async read(): Promise<FlagStates> {
    const stored = Object.entries(await this.redis.hgetall('flags'));
    return Object.fromEntries(stored.map(([name, state]) => [name, JSON.parse(state) as FlagState]));
  }

  async write(name: string, state: FlagState): Promise<void> {
    await this.redis.eval(WRITE_IF_LATER, 1, 'flags', name, JSON.stringify(state));
  }
}

export class DatabaseFlagStore implements FlagStore {
  constructor(private readonly db: Database) {}

  async read(): Promise<FlagStates> {
    const rows = await sql`SELECT name, percent, members, changedAt FROM flags`.rows<
      Omit<FlagState, 'members'> & { name: string; members: string }
    >(this.db.read);
    return Object.fromEntries(
      rows.map(({ name, members, ...state }) => [name, { ...state, members: members.split(' ').filter(Boolean) }]),
    );
  }

  async write(name: string, { percent, members, changedAt }: FlagState): Promise<void> {
    await this.db.transaction(async (tx) => {
      await sql`INSERT INTO flags (name) VALUES (${name}) ON DUPLICATE KEY UPDATE name = name`.run(tx);
      await sql`
        UPDATE flags SET percent = ${percent}, members = ${members.join(' ')}, changedAt = ${changedAt}
        WHERE name = ${name} AND changedAt < ${changedAt}`.run(tx);
    });
  }
}
