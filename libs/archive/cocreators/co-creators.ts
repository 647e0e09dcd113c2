import { Injectable } from '@nestjs/common';
import { SeriesCredits, SeriesEditing } from '#archive/series';
import { type Member, ORPHAN_ACCOUNT, Preferences, Pseuds, hasRole, isRestricted } from '#archive/users';
import { type Credit, type Work, Works, chapterCreditsOf, creditsOf } from '#archive/works';
import type { Transaction } from '#platform/database';
import { Events, defineEvent } from '#platform/events';
import { t } from '#platform/i18n';
import { Denied, Invalid } from '#platform/rules';
import { type Creation, Invitations } from './invitations.js';
import { WorkCredits } from './work-credits.js';

/** Someone was credited with no invitation. */
export const coCreatorAdded = defineEvent<Creation & { userId: number; byUserId: number }>('coCreator.added');

interface Team {
  creation: Creation;
  credited: Credit[];
  /** Those who need no invitation, being creators of the work already. */
  colleagues: Credit[];
  credit(pseud: Credit): Promise<void>;
}

@Injectable()
export class CoCreators {
  constructor(
    private readonly credits: WorkCredits,
    private readonly events: Events,
    private readonly invitations: Invitations,
    private readonly preferences: Preferences,
    private readonly pseuds: Pseuds,
    private readonly series: SeriesEditing,
    private readonly seriesCredits: SeriesCredits,
    private readonly works: Works,
  ) {}

  /** Call it inside `Works.change`. */
  async addToWork(tx: Transaction, member: Member, work: Work, bylines: string[], chapterId?: number): Promise<void> {
    if (bylines.length === 0) return;
    const creators = await creditsOf(tx, work);
    await this.add(tx, member, bylines, {
      creation: { workId: work.id, chapterId },
      credited: chapterId ? await chapterCreditsOf(tx, work, chapterId) : creators,
      colleagues: chapterId ? creators : [],
      credit: (pseud) => this.credits.add(tx, work, pseud, chapterId),
    });
  }

  /** Call it inside `SeriesEditing.editAs`. */
  async addToSeries(tx: Transaction, member: Member, seriesId: number, bylines: string[]): Promise<void> {
    await this.add(tx, member, bylines, {
      creation: { seriesId },
      credited: await this.seriesCredits.of(tx, seriesId),
      colleagues: await this.seriesCredits.writingIn(tx, seriesId),
      credit: (pseud) => this.seriesCredits.add(tx, seriesId, [pseud]),
    });
  }

  leaveWork(member: Member, workId: number): Promise<void> {
    return this.works.editAs(member, workId, (tx, work) => this.removeFromWork(tx, member, work));
  }

  /** Call it inside `Works.change`. */
  async removeFromWork(tx: Transaction, member: Member, work: Work): Promise<void> {
    const creators = await creditsOf(tx, work);
    const own = creators.filter(({ userId }) => userId === member.id);
    if (own.length === creators.length)
      throw new Denied(
        t('You are the only creator of “{title}”. You can orphan it, or delete it.', { title: work.title }),
      );
    await this.credits.remove(tx, work, own);
  }

  leaveSeries(member: Member, seriesId: number): Promise<void> {
    return this.series.editAs(member, seriesId, async (tx) => {
      const own = (await this.seriesCredits.of(tx, seriesId)).filter(({ userId }) => userId === member.id);
      if (
        !(await this.seriesCredits.remove(
          tx,
          seriesId,
          own.map(({ id }) => id),
        ))
      )
        throw new Denied(t('You are the only creator of this series. You can orphan it, or delete it.'));
    });
  }

  private async add(tx: Transaction, member: Member, bylines: string[], team: Team): Promise<void> {
    for (const name of bylines) {
      const pseud = await this.pseuds.findByByline(tx, name);
      if (!pseud || name.toLowerCase().includes(ORPHAN_ACCOUNT))
        throw refusal(
          t('There is no member called {name}. Give a username, or a pseud with the username after it in brackets.', {
            name,
          }),
        );
      if (team.credited.some(({ id }) => id === pseud.id)) continue;
      if (await isRestricted(tx, pseud.userId)) throw refusal(t('{name} cannot be added as a co-creator.', { name }));

      if (pseud.userId === member.id) {
        await team.credit(pseud);
      } else if (team.colleagues.some(({ id }) => id === pseud.id) || (await hasRole(tx, member.id, 'archivist'))) {
        await team.credit(pseud);
        await this.events.record(tx, coCreatorAdded, { ...team.creation, userId: pseud.userId, byUserId: member.id });
      } else if ((await this.preferences.of(pseud.userId, tx)).allowCoCreation) {
        await this.invitations.send(tx, member, team.creation, pseud);
      } else {
        throw refusal(
          t('{name} does not take invitations to be a co-creator. They can allow them in their preferences.', { name }),
        );
      }
    }
  }
}

function refusal(cause: string): Invalid {
  return new Invalid({ coCreators: cause });
}
