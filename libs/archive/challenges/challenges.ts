import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import {
  canOwn,
  type ChallengeKind,
  type Collection,
  collectionChanged,
  collectionDeleted,
  collectionList,
  CollectionUpkeep,
  lockCollection,
} from '#archive/collections';
import { type TagSet, tagSetsFor } from '#archive/tagsets';
import type { Member, Viewer } from '#archive/users';
import { assigning, Database, deleteInBatches, sql, type Transaction } from '#platform/database';
import { type BackgroundWork, defineEvent, Events, listen } from '#platform/events';
import { t, timeZone } from '#platform/i18n';
import { Denied, enforce, HtmlFields, Invalid, NotFound, refuseIfEditedSince, validate } from '#platform/rules';
import { CLEANER_VERSION } from '#text';
import { datesFrom, saveDates } from './challenge-dates.js';
import { type Challenge, findChallenge, lockChallenge } from './challenge.js';
import { Forecasts } from './matching/forecasts.js';
import { rulesFrom } from './rules.js';

const MAX_TAG_SETS = 20;
export const MAX_INSTRUCTIONS = 10_000;

const challengeDeleted = defineEvent<{ collectionId: number }>('challenge.deleted');

/** Setting a challenge up, opening and closing it, and deleting it. */
@Injectable()
export class Challenges implements BackgroundWork {
  readonly listeners = [
    listen(challengeDeleted, 'collections', ({ collectionId }) => this.purge(collectionId)),
    listen(collectionDeleted, 'collections', async ({ collectionId }, eventId) => {
      await this.db.transaction((tx) =>
        sql`UPDATE challenges SET kind = NULL WHERE collectionId = ${collectionId}`.run(tx),
      );
      await this.purge(collectionId);
      if (await this.upkeep.purgeSome(collectionId))
        await this.events.continueWith(eventId, collectionDeleted, { collectionId });
    }),
  ];
  private readonly schema = z.object({
    timeZone: timeZone.prefault('UTC'),
    instructions: this.html.basic(MAX_INSTRUCTIONS),
    isOpen: z.boolean().default(false),
    showsRequests: z.boolean().default(false),
    hidesPrompters: z.boolean().default(false),
    tagSets: collectionList.refine((titles) => titles.length <= MAX_TAG_SETS, {
      error: () => t('A challenge can use at most {max} tag sets.', { max: MAX_TAG_SETS }),
    }),
  });

  constructor(
    private readonly db: Database,
    private readonly events: Events,
    private readonly forecasts: Forecasts,
    private readonly html: HtmlFields,
    private readonly upkeep: CollectionUpkeep,
  ) {}

  async of(viewer: Viewer, collection: Collection, kind?: ChallengeKind): Promise<Challenge> {
    const challenge = await findChallenge(this.db.read, viewer, collection.id);
    if (!challenge || (kind && challenge.kind !== kind)) throw new NotFound();
    return challenge;
  }

  /** Makes it, or edits it. `input` has the keys of the schema, of `Rules` and of `datesFrom`. */
  save(
    member: Member,
    collectionId: number,
    kind: ChallengeKind,
    input: Record<string, unknown>,
    basedOn?: number,
  ): Promise<void> {
    const { tagSets, ...details } = validate(this.schema, input);
    const columns = assigning({
      ...details,
      rules: JSON.stringify(rulesFrom(kind, input)),
      cleanerVersion: CLEANER_VERSION,
    });
    return this.db.transaction(async (tx) => {
      enforce(canOwn(await lockCollection(tx, member, collectionId)));
      const held = await sql`SELECT kind FROM challenges WHERE collectionId = ${collectionId} FOR UPDATE`.row<{
        kind: string | null;
      }>(tx);
      if (held && held.kind !== kind)
        throw new Denied(
          held.kind
            ? t('This collection has a challenge of another kind.')
            : t('The last challenge is still being deleted. Try again in a minute.'),
        );
      const before = await findChallenge(tx, member, collectionId);
      if (before) refuseIfEditedSince(before, basedOn);
      const dates = datesFrom(input, details, before?.dates ?? []);
      await sql`INSERT INTO challenges SET collectionId = ${collectionId}, kind = ${kind}, ${columns} ON DUPLICATE KEY UPDATE ${columns}`.run(
        tx,
      );
      await saveDates(tx, collectionId, dates);
      await attachTagSets(tx, member, collectionId, tagSets, before);
      await this.switchSignUps(tx, collectionId, details.isOpen);
    });
  }

  setOpen(member: Member, collectionId: number, isOpen: boolean): Promise<void> {
    return this.db.transaction(async (tx) => {
      const { collection, challenge } = await lockChallenge(tx, member, collectionId);
      enforce(canOwn(collection));
      const now = new Date();
      if (
        isOpen &&
        challenge.dates.some(
          ({ step, moment }) => (step === 'open' && moment > now) || (step === 'close' && moment <= now),
        )
      )
        throw new Denied(t('Today is outside the dates given for sign-ups. Change them in the challenge’s settings.'));
      await this.switchSignUps(tx, collectionId, isOpen);
    });
  }

  /** The caller has checked who may. Opening drops a run of the matching, which would leave the newcomers out. */
  async switchSignUps(tx: Transaction, collectionId: number, isOpen: boolean): Promise<void> {
    await sql`UPDATE challenges SET isOpen = ${isOpen}, edits = edits + 1 WHERE collectionId = ${collectionId}`.run(tx);
    if (isOpen)
      await sql`UPDATE challenges SET matchState = 'none', matchRun = matchRun + 1 WHERE collectionId = ${collectionId} AND sentAt IS NULL`.run(
        tx,
      );
    await this.forecasts.ask(tx, collectionId);
    await this.events.record(tx, collectionChanged, { collectionId });
  }

  delete(member: Member, collectionId: number): Promise<void> {
    return this.db.transaction(async (tx) => {
      enforce(canOwn((await lockChallenge(tx, member, collectionId)).collection));
      await sql`UPDATE challenges SET kind = NULL, isOpen = FALSE, matchRun = matchRun + 1 WHERE collectionId = ${collectionId}`.run(
        tx,
      );
      await sql`DELETE FROM challenge_dates WHERE collectionId = ${collectionId}`.run(tx);
      await this.events.record(tx, challengeDeleted, { collectionId });
      await this.events.record(tx, collectionChanged, { collectionId });
    });
  }

  private async purge(collectionId: number): Promise<void> {
    const isDeleted = sql`collectionId = (SELECT collectionId FROM challenges WHERE collectionId = ${collectionId} AND kind IS NULL)`;
    await deleteInBatches(this.db, sql`DELETE FROM claims WHERE ${isDeleted}`);
    await deleteInBatches(this.db, sql`DELETE FROM sign_ups WHERE ${isDeleted}`, 20);
    await this.db.transaction((tx) =>
      sql`DELETE FROM challenges WHERE collectionId = ${collectionId} AND kind IS NULL`.run(tx),
    );
  }
}

/** One that is attached already stays, though it may have been closed to others since. */
async function attachTagSets(
  tx: Transaction,
  member: Member,
  collectionId: number,
  titles: string[],
  before?: Challenge,
): Promise<void> {
  await sql`DELETE FROM challenge_tag_sets WHERE collectionId = ${collectionId}`.run(tx);
  for (const title of titles) {
    const id = /\/tag_sets\/(\d{1,15})/.exec(title)?.[1];
    const set = await tagSetsFor(member, id ? sql`ts.id = ${Number(id)}` : sql`ts.title = ${title}`).row<TagSet>(tx);
    if (!set)
      throw new Invalid({
        tagSets: t('There is no tag set called “{title}”.', { title: title.slice(0, 255).toWellFormed() }),
      });
    if (!set.isUsable && !set.role && !before?.tagSets.some((attached) => attached.id === set.id))
      throw new Invalid({
        tagSets: t('“{title}” can be used only by its own owners and moderators.', { title: set.title }),
      });
    await sql`INSERT IGNORE INTO challenge_tag_sets (collectionId, tagSetId) VALUES (${collectionId}, ${set.id})`.run(
      tx,
    );
  }
}
