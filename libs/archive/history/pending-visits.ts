import { Injectable } from '@nestjs/common';
import type { Redis } from 'ioredis';
import { type Member, prefers } from '#archive/users';
import { Site } from '#platform/config';
import { Database, type Transaction, inBatches, sql } from '#platform/database';
import type { BackgroundWork } from '#platform/events';
import { isDiskFull, maintenanceMode } from '#platform/maintenance';
import { RedisConnections } from '#platform/redis';
import { type Note, type Reading, withNote } from './notes.js';

const READERS = 'readers';
const READERS_AT_ONCE = 100;
const MAX_NOTES_WAITING = 1000;
const SECONDS_KEPT = 86_400;

/** A script, since the client takes longer over a transaction's six commands than over the rest of the visit. */
const ADD = `
  if redis.call('RPUSH', KEYS[1], ARGV[1]) > ${MAX_NOTES_WAITING} then redis.call('LPOP', KEYS[1]) end
  redis.call('EXPIRE', KEYS[1], ${SECONDS_KEPT})
  redis.call('SADD', KEYS[2], ARGV[2])`;

const keyOf = (userId: number): string => `reading:${userId}`;

/** Reading writes nothing to MariaDB. Its notes wait in Redis, and the worker stores them in batches. */
@Injectable()
export class PendingVisits implements BackgroundWork {
  readonly schedules = [
    {
      name: 'store reading history',
      everyMilliseconds: this.site.settings.history.interval,
      run: () => this.storeAll(),
    },
  ];

  private readonly redis: Redis;

  constructor(
    connections: RedisConnections,
    private readonly db: Database,
    private readonly site: Site,
  ) {
    this.redis = connections.forRequests('activity');
  }

  /** It never fails: while Redis is away, the note is lost. */
  async add(member: Member, note: Note): Promise<void> {
    await this.redis.eval(ADD, 2, keyOf(member.id), READERS, JSON.stringify(note), member.id).catch(() => {});
  }

  /** Before a member sees or changes their history, so that an erased visit does not come back. */
  async storeFor(member: Member): Promise<void> {
    if (maintenanceMode(this.site.folder) !== 'off' || isDiskFull(this.site)) return;
    await this.store(await this.take([member.id]).catch(() => new Map<number, string[]>()));
  }

  private async storeAll(): Promise<void> {
    if (this.redis.status !== 'ready') return;
    for (let userIds; (userIds = await this.redis.spop(READERS, READERS_AT_ONCE)).length > 0;)
      await this.store(await this.take(userIds.map(Number)));
  }

  private async putBack(userId: number, notes: string[]): Promise<void> {
    const key = keyOf(userId);
    const adding = this.redis.multi().lpush(key, ...notes.toReversed());
    await adding.ltrim(key, -MAX_NOTES_WAITING, -1).expire(key, SECONDS_KEPT).sadd(READERS, userId).exec();
  }

  private async take(userIds: number[]): Promise<Map<number, string[]>> {
    const replies = await this.redis.pipeline(userIds.map((id) => ['lpop', keyOf(id), MAX_NOTES_WAITING])).exec();
    return new Map(replies!.flatMap(([, notes], place) => (notes ? [[userIds[place]!, notes as string[]]] : [])));
  }

  private async store(taken: Map<number, string[]>): Promise<void> {
    const notes = [...taken].flatMap(([userId, list]) =>
      list.map((note) => ({ userId, ...(JSON.parse(note) as Note) })),
    );
    const batches = inBatches(notes, 500);
    try {
      for (; batches.length > 0; batches.shift()) await this.db.transaction((tx) => apply(tx, batches[0]!));
    } catch (error) {
      const left = batches.flat();
      for (const userId of new Set(left.map((note) => note.userId)))
        await this.putBack(
          userId,
          left.filter((note) => note.userId === userId).map((note) => JSON.stringify(note)),
        );
      throw error;
    }
  }
}

async function apply(tx: Transaction, notes: (Note & { userId: number })[]): Promise<void> {
  const keepers = await sql`
    SELECT u.id, u.historyErasedAt FROM users u WHERE u.id IN (${notes.map(({ userId }) => userId)}) AND u.departure IS NULL AND ${prefers('history')}
    LOCK IN SHARE MODE`.rows<{ id: number; historyErasedAt: number }>(tx);
  const erasedAt = new Map(keepers.map(({ id, historyErasedAt }) => [id, historyErasedAt]));
  const stored = await sql`
    SELECT * FROM readings WHERE (userId, workId) IN (${notes.map(({ userId, workId }) => [userId, workId])}) FOR UPDATE
  `.rows<Reading & { userId: number; workId: number }>(tx);

  const readings = new Map(stored.map((row) => [`${row.userId} ${row.workId}`, row]));
  for (const { userId, ...note } of notes.filter((each) => each.at > (erasedAt.get(each.userId) ?? Infinity))) {
    const key = `${userId} ${note.workId}`;
    const reading = withNote(readings.get(key), note);
    if (reading) readings.set(key, { ...reading, userId, workId: note.workId });
  }
  const rows = [...readings.values()].map((row) => [
    row.userId,
    row.workId,
    row.visitedAt,
    row.visits,
    row.majorVersion,
    row.minorVersion,
    row.status,
    row.chapterId,
    row.place,
  ]);
  if (rows.length === 0) return;
  await sql`
    INSERT INTO readings (userId, workId, visitedAt, visits, majorVersion, minorVersion, status, chapterId, place) VALUES ${rows}
    ON DUPLICATE KEY UPDATE visitedAt = VALUES(visitedAt), visits = VALUES(visits), majorVersion = VALUES(majorVersion),
      minorVersion = VALUES(minorVersion), status = COALESCE(VALUES(status), status), chapterId = VALUES(chapterId), place = VALUES(place)`.run(
    tx,
  );
}
