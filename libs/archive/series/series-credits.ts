import { Injectable } from '@nestjs/common';
import type { Credit } from '#archive/works';
import { type Transaction, sql } from '#platform/database';
import { Events } from '#platform/events';
import { seriesChanged } from './series.events.js';

/** A series' creators. They follow those of its works. */
@Injectable()
export class SeriesCredits {
  constructor(private readonly events: Events) {}

  of(tx: Transaction, seriesId: number): Promise<Credit[]> {
    return sql`SELECT pseudId AS id, userId FROM series_creatorships WHERE seriesId = ${seriesId} FOR UPDATE`.rows(tx);
  }

  async add(tx: Transaction, seriesId: number, pseuds: Credit[]): Promise<void> {
    const rows = pseuds.map(({ id, userId }) => [seriesId, id, userId]);
    if (rows.length > 0)
      await sql`INSERT IGNORE INTO series_creatorships (seriesId, pseudId, userId) VALUES ${rows}`.run(tx);
  }

  /** False, with nothing changed, if that would leave it with nobody. */
  async remove(tx: Transaction, seriesId: number, pseudIds: number[]): Promise<boolean> {
    if ((await this.of(tx, seriesId)).every(({ id }) => pseudIds.includes(id))) return false;
    await sql`DELETE FROM series_creatorships WHERE seriesId = ${seriesId} AND pseudId IN (${pseudIds})`.run(tx);
    await this.events.record(tx, seriesChanged, { seriesId });
    return true;
  }

  /**
   * Its series gain the work's new creators, and lose those who have left it and have no other work there. With
   * `alongside`, they join only the series in which that account is credited.
   */
  async followWork(
    tx: Transaction,
    workId: number,
    { joined = [], left = [], alongside }: { joined?: Credit[]; left?: Credit[]; alongside?: number },
  ): Promise<void> {
    for (const seriesId of await sql`SELECT seriesId AS id FROM series_works WHERE workId = ${workId}`.ids(tx)) {
      if (!alongside || (await this.of(tx, seriesId)).some(({ userId }) => userId === alongside))
        await this.add(tx, seriesId, joined);
      if (left.length > 0) await this.dropUnlessWriting(tx, seriesId, left);
    }
  }

  async dropUnlessWriting(tx: Transaction, seriesId: number, left: Credit[]): Promise<void> {
    const writing = await this.writingIn(tx, seriesId);
    const hasGone = ({ id, userId }: Credit): boolean =>
      left.some(
        (pseud) => pseud.id === id || (pseud.userId === userId && !writing.some((other) => other.userId === userId)),
      ) && !writing.some((other) => other.id === id);
    const gone = (await this.of(tx, seriesId)).filter(hasGone).map(({ id }) => id);
    if (gone.length === 0 || (await this.remove(tx, seriesId, gone))) return;
    // They were its last creators, so it passes to those whose works are in it.
    await this.add(tx, seriesId, writing);
    await this.remove(tx, seriesId, gone);
  }

  /** The creators of its works. */
  writingIn(tx: Transaction, seriesId: number): Promise<Credit[]> {
    return sql`
      SELECT DISTINCT cr.pseudId AS id, cr.userId FROM series_works sw JOIN works w ON w.id = sw.workId
      JOIN creatorships cr ON cr.workId = w.id WHERE sw.seriesId = ${seriesId} AND NOT w.deleted`.rows(tx);
  }
}
