import { Injectable } from '@nestjs/common';
import { SeriesCredits } from '#archive/series';
import type { Member } from '#archive/users';
import { type Credit, Works } from '#archive/works';
import { Database, type Sql, type Transaction, sql } from '#platform/database';
import { Events, defineEvent } from '#platform/events';
import { NotFound } from '#platform/rules';
import { WorkCredits } from './work-credits.js';

const MAX_SHOWN = 500;

export const coCreatorInvited = defineEvent<{ invitationId: number; byUserId: number }>('coCreator.invited');

/** A work, one of its chapters, or a series. */
export interface Creation {
  workId?: number | null;
  chapterId?: number | null;
  seriesId?: number | null;
}

export interface Invitation extends Required<Creation> {
  id: number;
  userId: number;
  pseudId: number;
  pseud: string;
  username: string;
  /** The work's or the series'. */
  title: string;
  chapterNumber: number | null;
}

const PENDING = sql`creator_invitations i LEFT JOIN works w ON w.id = i.workId`;

export function invitationCountFor(userId: number): Sql {
  return sql`(SELECT COUNT(*) FROM ${PENDING} WHERE i.userId = ${userId} AND w.deleted IS NOT TRUE)`;
}

function to({ workId = null, chapterId = null, seriesId = null }: Creation): Sql {
  return sql`i.workId <=> ${workId} AND i.chapterId <=> ${chapterId} AND i.seriesId <=> ${seriesId}`;
}

/** Someone who is invited can read the draft, and is neither credited nor able to edit until they accept. */
@Injectable()
export class Invitations {
  constructor(
    private readonly credits: WorkCredits,
    private readonly db: Database,
    private readonly events: Events,
    private readonly series: SeriesCredits,
    private readonly works: Works,
  ) {}

  of(member: Member): Promise<Invitation[]> {
    return this.where(sql`i.userId = ${member.id}`);
  }

  /** For a work, those to its chapters too. */
  pendingOn({ workId, seriesId }: Creation): Promise<Invitation[]> {
    return this.where(workId ? sql`i.workId = ${workId}` : sql`i.seriesId = ${seriesId ?? 0}`);
  }

  async find(id: number): Promise<Invitation | undefined> {
    return (await this.where(sql`i.id = ${id}`))[0];
  }

  /** The creation must be locked. */
  async send(tx: Transaction, member: Member, creation: Creation, pseud: Credit): Promise<void> {
    if (await sql`SELECT 1 FROM creator_invitations i WHERE i.pseudId = ${pseud.id} AND ${to(creation)}`.row(tx))
      return;
    const { workId = null, chapterId = null, seriesId = null } = creation;
    const [id] = await sql`
      INSERT INTO creator_invitations (workId, chapterId, seriesId, pseudId, userId)
      VALUES (${[workId, chapterId, seriesId, pseud.id, pseud.userId]}) RETURNING id`.ids(tx);
    if (workId) await this.works.grantPass(tx, workId, pseud.userId, 'invited');
    await this.events.record(tx, coCreatorInvited, { invitationId: id!, byUserId: member.id });
  }

  async answer(member: Member, id: number, accepts: boolean): Promise<Invitation> {
    const invitation = await this.find(id);
    if (invitation?.userId !== member.id) throw new NotFound();
    const { workId, chapterId, seriesId } = invitation;
    const pseud = { id: invitation.pseudId, userId: member.id };

    await this.db.transaction(async (tx) => {
      const take = async (): Promise<void> => {
        if (!(await this.withdraw(tx, invitation, [id]))) throw new NotFound();
      };
      if (!workId) {
        await take();
        return accepts ? this.series.add(tx, seriesId!, [pseud]) : undefined;
      }
      return this.works.change(tx, workId, async (work) => {
        await take();
        if (accepts) await this.credits.add(tx, work, pseud, chapterId ?? undefined);
      });
    });
    return invitation;
  }

  /** With no ids, all of them. Returns how many there were. */
  async withdraw(tx: Transaction, { workId, seriesId }: Creation, ids?: number[]): Promise<number> {
    const creation = workId ? sql`workId = ${workId}` : sql`seriesId = ${seriesId ?? 0}`;
    const count =
      await sql`DELETE FROM creator_invitations WHERE ${creation} AND ${ids ? sql`id IN (${ids})` : sql`TRUE`}`.run(tx);
    if (workId) await this.closePasses(tx, workId);
    return count;
  }

  /** Shuts out those whose invitations to the work have gone. */
  async closePasses(tx: Transaction, workId: number): Promise<void> {
    const uninvited = await sql`
      SELECT userId AS id FROM work_passes p WHERE workId = ${workId} AND reason = 'invited'
        AND NOT EXISTS (SELECT 1 FROM creator_invitations WHERE workId = p.workId AND userId = p.userId)`.ids(tx);
    for (const userId of uninvited) await this.works.revokePass(tx, workId, userId, 'invited');
  }

  private where(condition: Sql): Promise<Invitation[]> {
    return sql`
      SELECT i.*, p.name AS pseud, u.username, COALESCE(w.title, s.title) AS title, c.position AS chapterNumber
      FROM ${PENDING} LEFT JOIN series s ON s.id = i.seriesId LEFT JOIN chapters c ON c.id = i.chapterId
      JOIN pseuds p ON p.id = i.pseudId JOIN users u ON u.id = i.userId
      WHERE ${condition} AND w.deleted IS NOT TRUE ORDER BY i.id DESC LIMIT ${MAX_SHOWN}`.rows(this.db.read);
  }
}
