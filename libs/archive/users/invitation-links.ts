import { Injectable } from '@nestjs/common';
import { Signatures } from '#platform/credentials';
import { Database, type Transaction, sql } from '#platform/database';
import { t } from '#platform/i18n';
import { Invalid } from '#platform/rules';
import { IS_RESTRICTED } from './standing.js';

/** An invitation's secret is its signed id, so a member can see it again though it is stored nowhere. */
@Injectable()
export class InvitationLinks {
  constructor(
    private readonly db: Database,
    private readonly signatures: Signatures,
  ) {}

  pathOf(invitationId: number): string {
    return `/signup?invitation_token=${this.signatures.sign('invitation', String(invitationId))}`;
  }

  /** Takes the token or the whole link. */
  idIn(typed: string): number {
    return Number(
      this.signatures.verify('invitation', /\d+\.[\da-f]{32}/.exec(typed.slice(0, 2000).toLowerCase())?.[0] ?? ''),
    );
  }

  /** Those of a suspended or banned member do not work. */
  async findUnused(typed: string): Promise<{ id: number; email: string | null }> {
    const invitation = await sql`
      SELECT i.id, i.email FROM invitations i LEFT JOIN users u ON u.id = i.userId
      WHERE i.id = ${this.idIn(typed)} AND i.redeemedAt IS NULL AND NOT COALESCE(${IS_RESTRICTED}, FALSE)
    `.row<{ id: number; email: string | null }>(this.db.read);
    if (!invitation) throw spent();
    return invitation;
  }

  async redeem(tx: Transaction, invitationId: number, userId: number | null): Promise<void> {
    if (
      !(await sql`UPDATE invitations SET redeemedAt = NOW(), inviteeUserId = ${userId} WHERE id = ${invitationId} AND redeemedAt IS NULL`.run(
        tx,
      ))
    )
      throw spent();
  }
}

function spent(): Invalid {
  return new Invalid({ invitation: t('That invitation has been used or withdrawn, or its link is not whole.') });
}
