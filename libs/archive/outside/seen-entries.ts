import { createHash } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import type { ChainableCommander, Redis } from 'ioredis';
import { Database, sql } from '#platform/database';
import { RedisConnections } from '#platform/redis';

/** Eighty bits: among a hundred million entries, the odds that any two share a hash are one in 200 million. */
const HASH_BYTES = 10;
/** 65,536 buckets, which Redis keeps packed until each has over a hundred fields. */
const BUCKET_BYTES = 2;
const BATCH_SIZE = 5000;
const BUILT = 'feeds:seen-built';

/** A full bucket takes no more, which holds them all to about half of this Redis. */
const ADD = `if redis.call('HLEN', KEYS[1]) < 128 then redis.call('HSET', KEYS[1], ARGV[1], '') end`;

export function entryHash(feedId: number, identity: string): Buffer {
  return createHash('sha256').update(`${feedId} ${identity}`).digest().subarray(0, HASH_BYTES);
}

/** A copy of the table outside_seen. MariaDB is asked about whatever is not in here, so losing it repeats no entry. */
@Injectable()
export class SeenEntries {
  private readonly redis: Redis;

  constructor(
    connections: RedisConnections,
    private readonly db: Database,
  ) {
    this.redis = connections.forRequests('activity');
  }

  async areKnown(hashes: Buffer[]): Promise<boolean[]> {
    const answers = await this.forEach(hashes, (pipeline, bucket, field) => pipeline.hexists(bucket, field));
    return hashes.map((_, index) => answers[index] === 1);
  }

  async add(hashes: Buffer[]): Promise<void> {
    await this.forEach(hashes, (pipeline, bucket, field) => pipeline.eval(ADD, 1, bucket, field));
  }

  async remove(hashes: Buffer[]): Promise<void> {
    await this.forEach(hashes, (pipeline, bucket, field) => pipeline.hdel(bucket, field));
  }

  async rebuildIfLost(): Promise<void> {
    if (await this.redis.exists(BUILT)) return;
    for (let afterId: number | undefined = 0; afterId !== undefined;) {
      const rows: { id: number; hash: Buffer }[] =
        await sql`SELECT id, hash FROM outside_seen WHERE id > ${afterId} ORDER BY id LIMIT ${BATCH_SIZE}`.rows(
          this.db.read,
        );
      await this.add(rows.map(({ hash }) => hash));
      afterId = rows[BATCH_SIZE - 1]?.id;
    }
    await this.redis.set(BUILT, 1);
  }

  /** A command that fails gives no answer. */
  private async forEach(
    hashes: Buffer[],
    add: (pipeline: ChainableCommander, bucket: string, field: Buffer) => void,
  ): Promise<unknown[]> {
    const pipeline = this.redis.pipeline();
    for (const hash of hashes)
      add(pipeline, `seen:${hash.toString('hex', 0, BUCKET_BYTES)}`, hash.subarray(BUCKET_BYTES));
    return ((await pipeline.exec().catch(() => null)) ?? []).map(([, answer]) => answer);
  }
}
