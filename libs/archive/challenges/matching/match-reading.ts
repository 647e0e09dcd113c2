import { Injectable } from '@nestjs/common';
import { counting, Database, listFrom, type Paged, pageOfRows, sql, TOTAL } from '#platform/database';
import type { Challenge } from '../challenge.js';
import { type Entrant, ENTRANT, ENTRANTS } from '../sign-up-reading.js';
import type { Obstacles } from './line-up.js';

const PAGE_SIZE = 25;

/** With the sign_ups table as `su`. */
export const LACKS = {
  giver: sql`NOT EXISTS (SELECT 1 FROM assignments WHERE signUpId = su.id AND userId IS NOT NULL)`,
  recipient: sql`NOT EXISTS (SELECT 1 FROM assignments WHERE collectionId = su.collectionId AND userId = su.userId)`,
};
export type Lack = keyof typeof LACKS;

export interface Troubled extends Entrant {
  obstacles: Obstacles;
  /** Of those who could fill the lack, the best. */
  prospects: Entrant[];
}

type Row = Entrant & Record<'obstacles' | 'prospects', string | null> & { count: number | null; total: number };

/** Who is left out by the latest run or forecast, and why. */
@Injectable()
export class MatchReading {
  constructor(private readonly db: Database) {}

  async countsIn({ collectionId }: Challenge): Promise<Record<Lack | 'troubled', number>> {
    return (await sql`
      SELECT ${counting({ ...LACKS, troubled: sql`pm.obstacles IS NOT NULL` })}
      FROM sign_ups su LEFT JOIN potential_matches pm ON pm.signUpId = su.id WHERE su.collectionId = ${collectionId}`.row<
      Record<Lack | 'troubled', number>
    >(this.db.read))!;
  }

  /** With no lack named, all for whom the run or forecast found an obstacle. */
  async troubledIn({ collectionId }: Challenge, lack: Lack | null, page: number): Promise<Paged<Troubled>> {
    const prospects = lack ? (lack === 'giver' ? sql`pm.givers` : sql`pm.recipients`) : sql`NULL`;
    const count = lack === 'giver' ? sql`pm.giverCount` : sql`pm.recipientCount`;
    const found = await pageOfRows(page, PAGE_SIZE, (limit) =>
      sql`
      SELECT ${ENTRANT}, pm.obstacles, ${prospects} AS prospects, ${count} AS count, ${TOTAL} FROM ${ENTRANTS} LEFT JOIN potential_matches pm ON pm.signUpId = su.id
      WHERE su.collectionId = ${collectionId} AND ${lack ? LACKS[lack] : sql`pm.obstacles IS NOT NULL`} ORDER BY p.name, su.id ${limit}`.rows<Row>(
        this.db.read,
      ),
    );
    const people = await this.entrants(found.items.flatMap((row) => listFrom<number>(row.prospects)));
    const items = found.items.map((row) => ({
      ...row,
      obstacles: obstaclesFrom(row, lack),
      prospects: listFrom<number>(row.prospects).flatMap((id) => people.get(id) ?? []),
    }));
    return { ...found, items };
  }

  /** Null before any run or forecast has seen it. */
  async of(
    signUpId: number,
  ): Promise<({ obstacles: Obstacles } & Record<'givers' | 'recipients', { count: number; best: Entrant[] }>) | null> {
    const row = await sql`SELECT * FROM potential_matches WHERE signUpId = ${signUpId}`.row<
      Record<'givers' | 'recipients' | 'obstacles', string | null> & Record<'giverCount' | 'recipientCount', number>
    >(this.db.read);
    if (!row) return null;
    const people = await this.entrants([row.givers, row.recipients].flatMap((ids) => listFrom<number>(ids)));
    const among = (ids: string | null): Entrant[] => listFrom<number>(ids).flatMap((id) => people.get(id) ?? []);
    return {
      obstacles: JSON.parse(row.obstacles ?? '{}') as Obstacles,
      givers: { count: row.giverCount, best: among(row.givers) },
      recipients: { count: row.recipientCount, best: among(row.recipients) },
    };
  }

  private async entrants(ids: number[]): Promise<Map<number, Entrant>> {
    const rows = await sql`SELECT ${ENTRANT} FROM ${ENTRANTS} WHERE su.id IN (${[...new Set(ids)]})`.rows<Entrant>(
      this.db.read,
    );
    return new Map(rows.map((row) => [row.id, row]));
  }
}

/** A draft that has been edited can leave out someone whom the run did not. */
function obstaclesFrom({ obstacles, count }: Row, lack: Lack | null): Obstacles {
  const found = JSON.parse(obstacles ?? '{}') as Obstacles;
  return lack && count !== null ? { [lack]: { prospects: count, lonelyTags: found[lack]?.lonelyTags ?? [] } } : found;
}
