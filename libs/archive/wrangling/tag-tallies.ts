import { Injectable } from '@nestjs/common';
import { TagGraph, type TagRef, isFixedType } from '#archive/tags';
import { LISTED_FOR_MEMBERS, workChanged, workConcealed } from '#archive/works';
import { Database, type Transaction, sql } from '#platform/database';
import { type BackgroundWork, listen } from '#platform/events';
import { AutoCanonicals } from './auto-canonicals.js';
import { TagChanges } from './tag-changes.js';
import { type Tally, TallyDifference } from './tally-difference.js';

type Tagging = Pick<TagRef, 'id' | 'type'> & { workId: number; restricted: boolean };

/**
 * Keeps each tag's counts, and the fandoms that it is used with. Each work's share is stored, and only the difference
 * is applied. So counting twice changes nothing, and a post costs the same in the largest fandom as in the smallest.
 */
@Injectable()
export class TagTallies implements BackgroundWork {
  readonly listeners = [workChanged, workConcealed].map((event) =>
    listen(event, 'tags', ({ workId }) => this.db.transaction((tx) => this.update(tx, [workId]))),
  );

  constructor(
    private readonly autoCanonicals: AutoCanonicals,
    private readonly changes: TagChanges,
    private readonly db: Database,
  ) {}

  async update(tx: Transaction, workIds: number[]): Promise<void> {
    await this.changes.reindex(tx, await this.updateUnindexed(tx, workIds));
  }

  /** For a caller that rebuilds the index of tags afterwards. Returns the tags whose counts changed. */
  async updateUnindexed(tx: Transaction, workIds: number[]): Promise<number[]> {
    const before = await this.lockStored(tx, workIds);
    const after = await this.talliesOf(tx, workIds);
    const difference = new TallyDifference();
    for (const tally of before) difference.add(tally, -1);
    for (const tally of after.values()) difference.add(tally, 1);

    await sql`DELETE FROM work_tallies WHERE workId IN (${workIds.filter((id) => !after.has(id))})`.run(tx);
    const rows = [...after].map(([workId, tally]) => [workId, JSON.stringify(tally)]);
    if (rows.length > 0)
      await sql`INSERT INTO work_tallies (workId, tally) VALUES ${rows} ON DUPLICATE KEY UPDATE tally = VALUES(tally)`.run(
        tx,
      );
    return this.apply(tx, difference);
  }

  /** The lock comes before any reading, so that of two jobs for one work the later sees the newer state. */
  private async lockStored(tx: Transaction, workIds: number[]): Promise<Tally[]> {
    const rows = workIds.toSorted((a, b) => a - b).map((id) => [id]);
    await sql`INSERT INTO work_tallies (workId) VALUES ${rows} ON DUPLICATE KEY UPDATE workId = workId`.run(tx);
    const stored = await sql`
      SELECT tally FROM work_tallies WHERE workId IN (${workIds}) AND tally IS NOT NULL`.rows<{ tally: string }>(tx);
    return stored.map(({ tally }) => JSON.parse(tally) as Tally);
  }

  /** Only posted, revealed, unhidden works count. */
  private async talliesOf(tx: Transaction, workIds: number[]): Promise<Map<number, Tally>> {
    const taggings = await sql`
      SELECT STRAIGHT_JOIN w.id AS workId, w.restricted, t.id, t.type
      FROM works w FORCE INDEX (PRIMARY) JOIN taggings tg ON tg.workId = w.id JOIN tags t ON t.id = tg.tagId
      WHERE w.id IN (${workIds}) AND ${LISTED_FOR_MEMBERS}`.rows<Tagging>(tx);
    const graph = await TagGraph.load(tx, idsOf(taggings));
    const byWork = new Map<number, Tagging[]>();
    for (const tagging of taggings) byWork.set(tagging.workId, [...(byWork.get(tagging.workId) ?? []), tagging]);
    return new Map([...byWork].map(([workId, tags]) => [workId, tallyOf(tags, graph)]));
  }

  private async apply(tx: Transaction, { countRows, sightingRows }: TallyDifference): Promise<number[]> {
    if (countRows.length > 0)
      await sql`
        INSERT INTO tag_counts (tagId, uses, works, worksForGuests) VALUES ${countRows} ON DUPLICATE KEY UPDATE
        uses = uses + VALUES(uses), works = works + VALUES(works), worksForGuests = worksForGuests + VALUES(worksForGuests),
        version = version + 1`.run(tx);
    if (sightingRows.length > 0)
      await sql`
        INSERT INTO tag_sightings (tagId, fandomId, works) VALUES ${sightingRows}
        ON DUPLICATE KEY UPDATE works = works + VALUES(works)`.run(tx);
    const lessened = sightingRows.filter(([, , works]) => works < 0).map(([tagId, fandomId]) => [tagId, fandomId]);
    if (lessened.length > 0)
      await sql`DELETE FROM tag_sightings WHERE (tagId, fandomId) IN (${lessened}) AND works <= 0`.run(tx);

    const usedDifferently = countRows.filter(([, uses]) => uses !== 0).map(([tagId]) => tagId);
    await this.changes.requeue(tx, usedDifferently);
    await this.autoCanonicals.review(tx, usedDifferently);
    return countRows.map(([tagId]) => tagId);
  }
}

function tallyOf(tags: Tagging[], graph: TagGraph): Tally {
  const { direct, inherited } = graph.filtersOf(tags);
  return {
    fixed: idsOf(tags.filter(({ type }) => isFixedType(type))),
    fandoms: idsOf(tags.filter(({ type }) => type === 'fandom')),
    others: idsOf(tags.filter(({ type }) => type !== 'fandom' && !isFixedType(type))),
    filters: idsOf([...direct, ...inherited]),
    restricted: tags[0]!.restricted,
  };
}

function idsOf(tags: { id: number }[]): number[] {
  return [...new Set(tags.map(({ id }) => id))];
}
