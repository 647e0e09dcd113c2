import { Injectable } from '@nestjs/common';
import { appendChapter } from '#archive/posting';
import type { Member } from '#archive/users';
import { Work, workDiscarded } from '#archive/works';
import { Database, type Sql, type Transaction, inBatches, sql } from '#platform/database';
import { type BackgroundWork, Events } from '#platform/events';
import { t } from '#platform/i18n';
import { NotFound } from '#platform/rules';
import { CLEANER_VERSION, type CleanHtml } from '#text';
import { HOURS_STAGED, MAX_STAGED_WORKS } from './limits.js';
import type { PreparedWork } from './reading/prepared-work.js';
import { fileProblem } from './source.js';

const CHAPTERS_PER_TRANSACTION = 10;
const NOTHING = '' as CleanHtml;

export interface StagedWork extends Omit<PreparedWork, 'chapters'> {
  id: number;
  chapters: { id: number; title: string; words: number; draft: boolean }[];
  /** The member has imported it before. */
  isRepeat: boolean;
}

export type StagedChapter = Record<'content' | 'summary' | 'notes' | 'endNotes', CleanHtml> & {
  title: string;
  position: number;
};

/**
 * Imports that wait to be confirmed. Their chapters are saved a few at a time, under a work that is marked as deleted and
 * has no creators. Confirming is then one small transaction, so a work arrives whole or not at all.
 */
@Injectable()
export class StagedWorks implements BackgroundWork {
  readonly schedules = [
    {
      name: 'discard unconfirmed imports',
      everyMilliseconds: 3_600_000,
      run: () => this.discardWhere(sql`createdAt < NOW() - INTERVAL ${HOURS_STAGED} HOUR`),
    },
  ];

  constructor(
    private readonly db: Database,
    private readonly events: Events,
  ) {}

  /** It takes the place of one from a file of the same name and title, so that uploading again adds no copy. */
  async add(member: Member, { chapters, ...prepared }: PreparedWork, isRepeat: boolean): Promise<StagedWork> {
    const work = await this.begin(member);
    const saved: StagedWork['chapters'] = [];
    for (const batch of inBatches(chapters, CHAPTERS_PER_TRANSACTION)) {
      const added = await this.db.transaction(async (tx) => {
        const rows = [];
        for (const details of batch) {
          const { id, title, wordCount } = await appendChapter(tx, work, details);
          rows.push({ id, title, words: wordCount, draft: details.draft });
        }
        return rows;
      });
      saved.push(...added);
    }
    const staged = { ...prepared, id: work.id, chapters: saved, isRepeat };
    await this.discardWhere(sql`userId = ${member.id} AND JSON_VALUE(details, '$.fileName') = ${staged.fileName}
      AND JSON_VALUE(details, '$.input.title') = ${staged.input.title} AND JSON_VALUE(details, '$.source.url') <=> ${staged.source?.url ?? null}`);
    await this.db.transaction((tx) =>
      sql`UPDATE staged_works SET details = ${JSON.stringify(staged)} WHERE workId = ${work.id}`.run(tx),
    );
    return staged;
  }

  async of(member: Member): Promise<StagedWork[]> {
    const rows = await sql`
      SELECT details FROM staged_works WHERE userId = ${member.id} AND details <> '{}' ORDER BY createdAt, workId`.rows<{
      details: string;
    }>(this.db.read);
    return rows.map(({ details }) => JSON.parse(details) as StagedWork);
  }

  async chapter(member: Member, chapterId: number): Promise<StagedChapter> {
    const chapter = await sql`
      SELECT c.title, c.position, ct.content, ct.summary, ct.notes, ct.endNotes
      FROM chapters c JOIN staged_works s ON s.workId = c.workId JOIN chapter_texts ct ON ct.chapterId = c.id
      WHERE c.id = ${chapterId} AND s.userId = ${member.id}`.row<StagedChapter>(this.db.read);
    if (!chapter) throw new NotFound();
    return chapter;
  }

  /** False if it has been confirmed or discarded already. */
  async take(tx: Transaction, member: Member, id: number): Promise<boolean> {
    return (await sql`DELETE FROM staged_works WHERE workId = ${id} AND userId = ${member.id}`.run(tx)) > 0;
  }

  /** With no ids, all of theirs. */
  discard(member: Pick<Member, 'id'>, ids?: number[]): Promise<void> {
    return this.discardWhere(sql`userId = ${member.id} AND ${ids ? sql`workId IN (${ids})` : sql`TRUE`}`);
  }

  private begin(member: Member): Promise<Work> {
    return this.db.transaction(async (tx) => {
      if (
        (await sql`SELECT workId AS id FROM staged_works WHERE userId = ${member.id}`.ids(tx)).length >=
        MAX_STAGED_WORKS
      )
        throw fileProblem(
          t('{max, number} works are waiting already. Import or discard those first.', { max: MAX_STAGED_WORKS }),
        );
      const blank = {
        title: '',
        summary: NOTHING,
        notes: NOTHING,
        endNotes: NOTHING,
        cleanerVersion: CLEANER_VERSION,
        language: 'en',
      };
      const work = await tx.save(
        tx.create(Work, {
          ...blank,
          commenting: 'disable_anon',
          commentsModerated: false,
          backdated: false,
          deleted: true,
        }),
      );
      await sql`INSERT INTO staged_works (workId, userId, details) VALUES (${work.id}, ${member.id}, '{}')`.run(tx);
      return work;
    });
  }

  private async discardWhere(condition: Sql): Promise<void> {
    for (const workId of await sql`SELECT workId AS id FROM staged_works WHERE ${condition}`.ids(this.db.read)) {
      await this.db.transaction(async (tx) => {
        if (await sql`DELETE FROM staged_works WHERE workId = ${workId}`.run(tx))
          await this.events.record(tx, workDiscarded, { workId });
      });
    }
  }
}
