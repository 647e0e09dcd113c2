import { Injectable } from '@nestjs/common';
import { type Member, Pseuds, avoids, prefers } from '#archive/users';
import { type Work, Works, workAnnounced } from '#archive/works';
import { Database, type Sql, type Transaction, sql } from '#platform/database';
import { Events } from '#platform/events';
import { t } from '#platform/i18n';
import { Invalid, NotFound } from '#platform/rules';
import { characterCount } from '#text';

const MAX_NAME_LENGTH = 100;

interface Giving {
  quiet?: boolean;
  expectedBy?: number[];
  owedTo?: number[];
}

interface GiftRow {
  id: number;
  userId: number | null;
  name: string;
  refused: boolean;
}

@Injectable()
export class Gifts {
  constructor(
    private readonly db: Database,
    private readonly events: Events,
    private readonly pseuds: Pseuds,
    private readonly works: Works,
  ) {}

  /**
   * Makes these the work's recipients. A refusal stays on record, so that it cannot be undone. Call it inside `Works.change`.
   * Those in `expectedBy` asked for the work, and those in `owedTo` keep it whether named or not.
   */
  async giveTo(
    tx: Transaction,
    member: Member,
    work: Work,
    names: string[],
    { quiet = false, expectedBy = [], owedTo = [] }: Giving = {},
  ): Promise<void> {
    const kept: number[] = [];
    for (const name of names)
      kept.push(await this.give(tx, work, name, { quiet, expectedBy: [member.id, ...expectedBy] }));
    await sql`DELETE FROM gifts WHERE workId = ${work.id} AND NOT refused AND id NOT IN (${[0, ...kept]})
      AND COALESCE(userId, -1) NOT IN (${[0, ...owedTo]})`.run(tx);
  }

  /** For an assignment, whatever its recipient's preferences. Call it inside `Works.change`. */
  async giveOwed(tx: Transaction, work: Work, { pseudId, userId }: { pseudId: number; userId: number }): Promise<void> {
    if (await sql`SELECT 1 FROM gifts WHERE workId = ${work.id} AND userId = ${userId}`.row(tx)) return;
    await sql`INSERT INTO gifts (workId, pseudId, userId, name, announced) VALUES (${[work.id, pseudId, userId, '', false]})`.run(
      tx,
    );
    if (!work.draft) await this.events.record(tx, workAnnounced, { workId: work.id });
  }

  async setRefused(member: Member, workId: number, refused: boolean): Promise<void> {
    await this.db.transaction((tx) =>
      this.works.change(tx, workId, async () => {
        const found =
          await sql`UPDATE gifts SET refused = ${refused} WHERE workId = ${workId} AND userId = ${member.id}`.run(tx);
        if (!found) throw new NotFound();
      }),
    );
  }

  private async give(
    tx: Transaction,
    work: Work,
    name: string,
    { quiet, expectedBy }: Required<Omit<Giving, 'owedTo'>>,
  ): Promise<number> {
    const pseud = await this.pseuds.findByByline(tx, name);
    const earlier = await sql`
      SELECT id, userId, name, refused FROM gifts
      WHERE workId = ${work.id} AND (userId = ${pseud?.userId ?? 0} OR (userId IS NULL AND name = ${name}))`.row<GiftRow>(
      tx,
    );
    if (earlier?.refused) throw refusal(t('{name} has refused this gift.', { name }));
    if (earlier?.userId) await sql`UPDATE gifts SET pseudId = ${pseud!.id} WHERE id = ${earlier.id}`.run(tx);
    if (earlier) return earlier.id;

    const isUnasked = pseud && !expectedBy.includes(pseud.userId);
    if (
      isUnasked &&
      !(await sql`SELECT 1 FROM users u WHERE u.id = ${pseud.userId} AND ${takesGiftOf(work.id)}`.row(tx))
    )
      throw refusal(t('{name} does not take gifts. They can allow them in their preferences.', { name }));
    const [, misspelt, username] = (!pseud && /^(.+?) ?\((\w+)\)$/.exec(name)) || [];
    if (misspelt && username && (await this.pseuds.findByByline(tx, username)))
      throw refusal(
        t('{username} has no pseud called “{name}”. For someone who is not a member, leave out the brackets.', {
          username,
          name: misspelt,
        }),
      );
    if (characterCount(name) > MAX_NAME_LENGTH || !/[\p{L}\p{N}]/u.test(name))
      throw refusal(
        t('A recipient’s name needs a letter or a digit, and can have {max} characters.', { max: MAX_NAME_LENGTH }),
      );

    const row = [work.id, pseud?.id ?? null, pseud?.userId ?? null, pseud ? '' : name, quiet || !pseud];
    const [id] =
      await sql`INSERT INTO gifts (workId, pseudId, userId, name, announced) VALUES (${row}) RETURNING id`.ids(tx);
    if (pseud && !work.draft) await this.events.record(tx, workAnnounced, { workId: work.id });
    return id!;
  }
}

/** For a draft that is being posted, since consent can have ended after the naming. Those in `expectedBy` asked for the work. */
export async function dropUnwantedGifts(
  tx: Transaction,
  workId: number,
  expectedBy: () => Promise<number[]>,
): Promise<void> {
  const unwilling = await sql`
    SELECT u.id FROM gifts g JOIN users u ON u.id = g.userId
    WHERE g.workId = ${workId} AND NOT g.announced AND NOT g.refused AND NOT ${takesGiftOf(workId)}
      AND NOT EXISTS (SELECT 1 FROM creatorships WHERE workId = g.workId AND userId = u.id)`.ids(tx);
  if (unwilling.length === 0) return;
  await sql`DELETE FROM gifts WHERE workId = ${workId} AND userId IN (${unwilling}) AND userId NOT IN (${[0, ...(await expectedBy())]})`.run(
    tx,
  );
}

/** With the users table as `u`. A block gets the same answer as the preference, so that it is not given away. */
function takesGiftOf(workId: number): Sql {
  const blocksACreator = sql`EXISTS (SELECT 1 FROM creatorships cr WHERE cr.workId = ${workId} AND ${avoids('block', sql`u.id`, sql`cr.userId`)})`;
  return sql`(${prefers('allowGifts')} AND NOT ${blocksACreator})`;
}

function refusal(cause: string): Invalid {
  return new Invalid({ recipients: cause });
}
