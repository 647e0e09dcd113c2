import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import type { Member } from '#archive/users';
import { Works, rearranged } from '#archive/works';
import { Database, type Transaction, sql } from '#platform/database';
import { Events } from '#platform/events';
import { t } from '#platform/i18n';
import { HtmlFields, NotFound, enforce, refuseIfEditedSince, textLine, validate } from '#platform/rules';
import { CLEANER_VERSION } from '#text';
import { SeriesCredits } from './series-credits.js';
import { canEditSeries } from './series-reading.js';
import { SeriesWorks } from './series-works.js';
import { Series } from './series.entity.js';
import { seriesChanged } from './series.events.js';

export type SeriesInput = z.input<SeriesEditing['schema']>;

/** What a series' creators can do to it. */
@Injectable()
export class SeriesEditing {
  readonly schema = z.object({
    title: textLine(255).refine(Boolean, { error: () => t('Give the series a title.') }),
    summary: this.html.basic(1250),
    notes: this.html.basic(5000),
    complete: z.boolean(),
  });

  constructor(
    private readonly credits: SeriesCredits,
    private readonly db: Database,
    private readonly events: Events,
    private readonly html: HtmlFields,
    private readonly parts: SeriesWorks,
    private readonly works: Works,
  ) {}

  /** Locks the series, for a change by one of its creators. */
  editAs(member: Member, id: number, edit: (tx: Transaction, series: Series) => Promise<void>): Promise<void> {
    return this.db.transaction(async (tx) => {
      const series = await tx.findOne(Series, { where: { id }, lock: { mode: 'pessimistic_write' } });
      if (!series) throw new NotFound();
      const creators = await this.credits.of(tx, id);
      enforce(canEditSeries({ viewerIsCreator: creators.some(({ userId }) => userId === member.id) }));
      await edit(tx, series);
    });
  }

  /** Call it inside `editAs`. */
  async rewrite(tx: Transaction, series: Series, input: SeriesInput, basedOn?: number): Promise<void> {
    const details = validate(this.schema, input);
    refuseIfEditedSince(series, basedOn);
    await tx.update(Series, series.id, { ...details, cleanerVersion: CLEANER_VERSION, edits: series.edits + 1 });
    await this.events.record(tx, seriesChanged, { seriesId: series.id });
    if (details.title !== series.title) await this.parts.refreshAll(tx, series.id);
  }

  rearrange(member: Member, id: number, positions: Map<number, number>): Promise<void> {
    return this.editAs(member, id, async (tx) => {
      const current = await sql`
        SELECT w.id FROM series_works sw JOIN works w ON w.id = sw.workId WHERE sw.seriesId = ${id} ORDER BY w.deleted, sw.position`.ids(
        tx,
      );
      await sql`UPDATE series_works SET position = FIELD(workId, ${rearranged(current, positions)}) WHERE seriesId = ${id}`.run(
        tx,
      );
    });
  }

  removeWork(member: Member, id: number, workId: number): Promise<void> {
    return this.editAs(member, id, async (tx) => {
      if (!(await this.parts.idsIn(tx, id)).includes(workId)) return;
      await this.parts.remove(tx, id, workId);
      await this.works.refresh(tx, [workId]);
    });
  }

  delete(member: Member, id: number): Promise<void> {
    return this.editAs(member, id, (tx) => this.parts.dissolve(tx, id));
  }
}
