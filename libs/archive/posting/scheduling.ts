import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { IS_RESTRICTED, type Member, Preferences, preferencesOf } from '#archive/users';
import { Works } from '#archive/works';
import { Site } from '#platform/config';
import { Database, sql } from '#platform/database';
import type { BackgroundWork } from '#platform/events';
import { minuteIn, momentAt, t, timeZone } from '#platform/i18n';
import { Denied, Invalid, validate } from '#platform/rules';
import { postChapters } from './chapter-writes.js';

const WORKS_AT_A_TIME = 100;
/** With the chapter as `c`. One whose creators are all suspended waits until one is back. Unless it names its own, they are the work's. */
const IS_DUE = sql`c.postAt <= NOW() AND NOT COALESCE(
  (SELECT MIN(${IS_RESTRICTED}) FROM chapter_creatorships cc JOIN pseuds p ON p.id = cc.pseudId JOIN users u ON u.id = p.userId WHERE cc.chapterId = c.id),
  (SELECT MIN(${IS_RESTRICTED}) FROM creatorships cr JOIN users u ON u.id = cr.userId WHERE cr.workId = c.workId), TRUE)`;

/** A scheduled chapter is a draft with a time. Posting it clears the time, under the work's lock, so it happens once. */
@Injectable()
export class Scheduling implements BackgroundWork {
  readonly schedules = [
    {
      name: 'post what is due',
      everyMilliseconds: this.site.settings.posting.scheduleInterval,
      run: () => this.postDue(),
    },
  ];

  constructor(
    private readonly db: Database,
    private readonly preferences: Preferences,
    private readonly site: Site,
    private readonly works: Works,
  ) {}

  /** The zone becomes the member's own, in which such times are shown. */
  async schedule(
    member: Member,
    workId: number,
    chapterIds: number[],
    input: { time: string; timeZone: string },
  ): Promise<void> {
    const zone = validate(z.object({ timeZone }), input).timeZone;
    const postAt = momentAt(input.time, zone);
    if (postAt === 'unreadable')
      throw new Invalid({ time: t('Give the year, month, day and time, such as 2030-12-31 18:00.') });
    if (postAt === 'skipped') throw new Invalid({ time: t('The clocks go forward past that time. Choose another.') });
    if (postAt <= new Date())
      throw new Invalid({
        time: t('That time has passed. In {zone} it is now {now}.', {
          zone,
          now: minuteIn(new Date(), zone),
        }),
      });

    await this.works.editAs(member, workId, async (tx) => {
      const found =
        await sql`UPDATE chapters SET postAt = ${postAt} WHERE workId = ${workId} AND id IN (${chapterIds}) AND draft`.run(
          tx,
        );
      if (!found) throw new Denied(t('That has been posted already.'));
      if (zone !== preferencesOf(member).timeZone) await this.preferences.write(tx, member.id, { timeZone: zone });
    });
  }

  async cancel(member: Member, workId: number, chapterIds: number[]): Promise<void> {
    await this.works.editAs(member, workId, (tx) =>
      sql`UPDATE chapters SET postAt = NULL WHERE workId = ${workId} AND id IN (${chapterIds})`.run(tx),
    );
  }

  async postDue(): Promise<void> {
    let due: number[];
    do {
      due = await sql`
        SELECT DISTINCT w.id FROM chapters c JOIN works w ON w.id = c.workId
        WHERE ${IS_DUE} AND NOT w.deleted LIMIT ${WORKS_AT_A_TIME}`.ids(this.db.read);
      for (const workId of due) {
        await this.db.transaction((tx) =>
          this.works.change(tx, workId, async (work) => {
            const ids = await sql`SELECT id FROM chapters c WHERE c.workId = ${workId} AND ${IS_DUE}`.ids(tx);
            if (ids.length > 0 && !work.deleted) await postChapters(tx, work, ids);
          }),
        );
      }
    } while (due.length === WORKS_AT_A_TIME);
  }
}
