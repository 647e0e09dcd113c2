import { Injectable } from '@nestjs/common';
import { type Admin, type Proof, type TwoStepAction, TwoSteps } from '#archive/admins';
import { type Transaction, sql } from '#platform/database';
import { Events } from '#platform/events';
import { AccountChanges } from './account-changes.js';
import { noteInHistory } from './account-history.js';
import type { Member } from './member.js';
import { Sessions } from './sessions.js';
import { twoStepsTurnedOff, twoStepsTurnedOn } from './user.events.js';

@Injectable()
export class MemberTwoSteps extends TwoSteps<Member> {
  protected readonly tables = { accounts: sql`users`, codes: sql`backup_codes`, owner: sql`userId` };

  constructor(
    private readonly accounts: AccountChanges,
    private readonly events: Events,
    private readonly sessions: Sessions,
  ) {
    super();
  }

  /** For a member who has lost both the app and the codes. */
  async reset(tx: Transaction, member: Member, admin: Admin): Promise<void> {
    await this.erase(tx, member);
    await this.record(tx, member, 'turn off two-step login', admin);
  }

  protected accountOf({ id, username }: Member): { id: number; name: string } {
    return { id, name: username };
  }

  protected checkPassword(member: Member, proof: Proof): Promise<unknown> {
    return this.accounts.checkPassword(member, proof);
  }

  protected endLoginsBut(tx: Transaction, member: Member, session: string): Promise<void> {
    return this.sessions.endAllBut(tx, member, session);
  }

  protected async record(tx: Transaction, { id }: Member, action: TwoStepAction, admin?: Admin): Promise<void> {
    await noteInHistory(tx, id, action, { admin });
    if (action === 'turn on two-step login') await this.events.record(tx, twoStepsTurnedOn, { userId: id });
    if (action === 'turn off two-step login') await this.events.record(tx, twoStepsTurnedOff, { userId: id });
  }
}
