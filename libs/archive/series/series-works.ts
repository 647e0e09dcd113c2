import { Injectable } from '@nestjs/common';
import type { Member } from '#archive/users';
import { type Work, Works, creditsOf } from '#archive/works';
import { type Transaction, inBatches, sql } from '#platform/database';
import { Events } from '#platform/events';
import { t } from '#platform/i18n';
import { Invalid } from '#platform/rules';
import { CLEANER_VERSION, type CleanHtml } from '#text';
import { SeriesCredits } from './series-credits.js';
import { Series } from './series.entity.js';
import { seriesChanged } from './series.events.js';

const MAX_WORKS_IN_A_SERIES = 5000;
const MAX_SERIES_OF_A_WORK = 50;
const NOTHING = '' as CleanHtml;

/** Which works a series holds. */
@Injectable()
export class SeriesWorks {
  constructor(
    private readonly credits: SeriesCredits,
    private readonly events: Events,
    private readonly works: Works,
  ) {}

  /**
   * Puts the work last, or an imported one before any that was a later part where they came from. A title names the
   * member's series of that title, or starts one. Call it inside `Works.change`.
   */
  async add(
    tx: Transaction,
    member: Member,
    work: Work,
    wanted: { id: number } | { title: string },
    importedPart: number | null = null,
  ): Promise<Series> {
    const field = 'id' in wanted ? 'seriesId' : 'seriesTitle';
    const [own] = await sql`
      SELECT s.id FROM series_creatorships cr JOIN series s ON s.id = cr.seriesId
      WHERE cr.userId = ${member.id} AND ${'id' in wanted ? sql`s.id = ${wanted.id}` : sql`s.title = ${wanted.title}`}
      ORDER BY s.id LIMIT 1 FOR UPDATE`.ids(tx);
    if (!own && 'id' in wanted) throw new Invalid({ [field]: t('Choose one of your own series.') });
    const blank = {
      summary: NOTHING,
      notes: NOTHING,
      cleanerVersion: CLEANER_VERSION,
      complete: false,
      hidden: false,
      edits: 0,
    };
    const series = await (own
      ? tx.findOneByOrFail(Series, { id: own })
      : tx.save(tx.create(Series, { ...wanted, ...blank })));
    const seriesId = series.id;

    const parts = await this.idsIn(tx, seriesId);
    if (parts.includes(work.id)) return series;
    if (parts.length >= MAX_WORKS_IN_A_SERIES || (await this.seriesOf(tx, work.id)).length >= MAX_SERIES_OF_A_WORK) {
      const limits = { works: MAX_WORKS_IN_A_SERIES, series: MAX_SERIES_OF_A_WORK };
      throw new Invalid({
        [field]: t('A series can hold {works, number} works, and a work can be in {series} series.', limits),
      });
    }
    const { position } = (await sql`
      SELECT COALESCE(MIN(IF(importedPart > ${importedPart}, position, NULL)), MAX(position) + 1, 1) AS position
      FROM series_works WHERE seriesId = ${seriesId}`.row<{ position: number }>(tx))!;
    await sql`UPDATE series_works SET position = position + 1 WHERE seriesId = ${seriesId} AND position >= ${position}`.run(
      tx,
    );
    await sql`INSERT INTO series_works (seriesId, workId, position, importedPart) VALUES (${[seriesId, work.id, position, importedPart]})`.run(
      tx,
    );
    await this.credits.add(tx, seriesId, await creditsOf(tx, work));
    await this.events.record(tx, seriesChanged, { seriesId });
    return series;
  }

  /** Removing the last work deletes the series. */
  async remove(tx: Transaction, seriesId: number, workId: number): Promise<void> {
    await sql`SELECT id FROM series WHERE id = ${seriesId} FOR UPDATE`.row(tx);
    if (!(await sql`DELETE FROM series_works WHERE seriesId = ${seriesId} AND workId = ${workId}`.run(tx))) return;
    await this.events.record(tx, seriesChanged, { seriesId });
    if ((await this.idsIn(tx, seriesId)).length === 0) return this.dissolve(tx, seriesId);
    // The series may stop being anonymous, and must not then name those who were in it by this work alone.
    if (await sql`SELECT 1 FROM works WHERE id = ${workId} AND anonymous`.row(tx))
      await this.credits.dropUnlessWriting(tx, seriesId, await creditsOf(tx, { id: workId }));
  }

  async setHidden(tx: Transaction, seriesId: number, hidden: boolean): Promise<void> {
    await tx.update(Series, seriesId, { hidden });
    await this.refreshAll(tx, seriesId);
    await this.events.record(tx, seriesChanged, { seriesId });
  }

  /** Deletes the series, and keeps its works. */
  async dissolve(tx: Transaction, seriesId: number): Promise<void> {
    await this.refreshAll(tx, seriesId);
    await sql`DELETE FROM series_works WHERE seriesId = ${seriesId}`.run(tx);
    await sql`DELETE FROM series_creatorships WHERE seriesId = ${seriesId}`.run(tx);
    await tx.delete(Series, seriesId);
    await this.events.record(tx, seriesChanged, { seriesId });
  }

  /** Search finds a work by the titles of its series. */
  async refreshAll(tx: Transaction, seriesId: number): Promise<void> {
    for (const batch of inBatches(await this.idsIn(tx, seriesId), 500)) await this.works.refresh(tx, batch);
  }

  idsIn(tx: Transaction, seriesId: number): Promise<number[]> {
    return sql`SELECT workId AS id FROM series_works WHERE seriesId = ${seriesId} ORDER BY position`.ids(tx);
  }

  seriesOf(tx: Transaction, workId: number): Promise<number[]> {
    return sql`SELECT seriesId AS id FROM series_works WHERE workId = ${workId}`.ids(tx);
  }
}
