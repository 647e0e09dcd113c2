import { Injectable } from '@nestjs/common';
import { Bookmarks } from '#archive/bookmarks';
import { WorkCredits } from '#archive/cocreators';
import { type Member, Pseud, canDeletePseud, lockAccount, pseudChanged } from '#archive/users';
import { Works, creditsOf } from '#archive/works';
import { Database, type Reader, sql } from '#platform/database';
import { Events } from '#platform/events';
import { NotFound, enforce } from '#platform/rules';
import { followRules } from './following-rules.js';

/** All that a pseud has passes to the account's default first, so that a failure part of the way loses nothing. */
@Injectable()
export class PseudDeletion {
  constructor(
    private readonly bookmarks: Bookmarks,
    private readonly credits: WorkCredits,
    private readonly db: Database,
    private readonly events: Events,
    private readonly works: Works,
  ) {}

  async delete(member: Member, pseudId: number, bookmarks: 'move' | 'delete' = 'move'): Promise<void> {
    const pseud = await this.deletable(this.db.read, member, pseudId);
    const heir = await this.db.read.findOneByOrFail(Pseud, { userId: member.id, isDefault: true });
    for (const workId of await sql`SELECT workId AS id FROM creatorships WHERE pseudId = ${pseudId}`.ids(
      this.db.read,
    )) {
      await this.db.transaction((tx) =>
        this.works.change(tx, workId, async (work) => {
          if ((await creditsOf(tx, work)).some(({ id }) => id === pseudId))
            await this.credits.move(tx, work, pseud, heir);
        }),
      );
    }
    await this.bookmarks.release({ userId: member.id, pseudId }, bookmarks === 'move' ? heir.id : undefined);
    await followRules(this.db, (rule) => rule.deletion.pseud, pseudId, heir.id);
    await this.db.transaction(async (tx) => {
      await lockAccount(tx, member);
      await this.deletable(tx, member, pseudId);
      await tx.delete(Pseud, pseudId);
      await this.events.record(tx, pseudChanged, { pseudId });
    });
  }

  private async deletable(reader: Reader, member: Member, id: number): Promise<Pseud> {
    const pseud = await reader.findOneBy(Pseud, { id, userId: member.id });
    if (!pseud) throw new NotFound();
    enforce(canDeletePseud(member, pseud));
    return pseud;
  }
}
