import { type ChallengeKind, type Collection, lockCollection } from '#archive/collections';
import { asMember, type Viewer } from '#archive/users';
import { IS_COLLECTED } from '#archive/works';
import { jsonList, listFrom, type Reader, sql, Sql, type Transaction } from '#platform/database';
import { NotFound } from '#platform/rules';
import type { CleanHtml } from '#text';
import type { Rules } from './rules.js';

/** The names are stored. `name` is the reveal of the creators. */
export const STEPS = ['open', 'close', 'due', 'reveal', 'name'] as const;
export type ChallengeStep = (typeof STEPS)[number];

export interface ChallengeDate {
  step: ChallengeStep;
  moment: Date;
  isAutomatic: boolean;
}

export interface Challenge {
  collectionId: number;
  kind: ChallengeKind;
  timeZone: string;
  instructions: CleanHtml;
  rules: Rules;
  /** To sign-ups. */
  isOpen: boolean;
  showsRequests: boolean;
  /** A meme's prompts start out anonymous. */
  hidesPrompters: boolean;
  matchState: 'none' | 'running' | 'invalid' | 'failed' | 'done';
  /** Raised by each run and each cancelling, so that a run which is no longer wanted can tell. */
  matchRun: number;
  /** In hundredths. */
  matchProgress: number;
  sentAt: Date | null;
  edits: number;
  dates: ChallengeDate[];
  tagSets: { id: number; title: string }[];
  signUps: number;
  /** The viewer's. */
  signUpId: number | null;
}

export async function findChallenge(
  reader: Reader,
  viewer: Viewer,
  collectionId: number,
): Promise<Challenge | undefined> {
  const date = sql`'step', step, 'moment', DATE_FORMAT(moment, '%Y-%m-%dT%TZ'), 'isAutomatic', isAutomatic`;
  const row = await sql`
    SELECT ch.*,
      (SELECT ${jsonList(date, sql`FIELD(step, ${STEPS})`)} FROM challenge_dates WHERE collectionId = ch.collectionId) AS dates,
      (SELECT ${jsonList(sql`'id', ts.id, 'title', ts.title`, sql`ts.title`)} FROM challenge_tag_sets c JOIN tag_sets ts ON ts.id = c.tagSetId
        WHERE c.collectionId = ch.collectionId AND ts.title IS NOT NULL) AS tagSets,
      (SELECT COUNT(*) FROM sign_ups WHERE collectionId = ch.collectionId) AS signUps,
      (SELECT id FROM sign_ups WHERE collectionId = ch.collectionId AND userId = ${asMember(viewer)?.id ?? 0}) AS signUpId
    FROM challenges ch JOIN collections co ON co.id = ch.collectionId
    WHERE ch.collectionId = ${collectionId} AND ch.kind IS NOT NULL AND co.name IS NOT NULL
  `.row<Omit<Challenge, 'rules' | 'dates' | 'tagSets'> & Record<'rules' | 'dates' | 'tagSets', string>>(reader);
  return (
    row && {
      ...row,
      rules: JSON.parse(row.rules) as Rules,
      tagSets: listFrom(row.tagSets),
      dates: listFrom<ChallengeDate>(row.dates).map(({ step, moment, isAutomatic }) => ({
        step,
        moment: new Date(moment),
        isAutomatic: Boolean(isAutomatic),
      })),
    }
  );
}

/** Every write to a challenge begins here, so they take turns. */
export async function lockChallenge(
  tx: Transaction,
  viewer: Viewer,
  collectionId: number,
  kind?: ChallengeKind,
): Promise<{ collection: Collection; challenge: Challenge }> {
  const collection = await lockCollection(tx, viewer, collectionId, 'shared');
  await sql`SELECT 1 FROM challenges WHERE collectionId = ${collectionId} FOR UPDATE`.row(tx);
  const challenge = await findChallenge(tx, viewer, collectionId);
  if (!challenge || (kind && challenge.kind !== kind)) throw new NotFound();
  return { collection, challenge };
}

/** With the collections table as `co`: it and its challenge are still there. */
export const HAS_CHALLENGE = sql`(co.name IS NOT NULL AND EXISTS (SELECT 1 FROM challenges WHERE collectionId = co.id AND kind IS NOT NULL))`;

/** Of an assignment or a claim, as `a`. Deleting the work reopens it. */
export const HAS_WORK = sql`EXISTS (SELECT 1 FROM works WHERE id = a.workId AND NOT deleted)`;

function hasPostedItem(condition: Sql): Sql {
  return sql`EXISTS (SELECT 1 FROM works posted JOIN collection_items ci ON ci.workId = posted.id
    WHERE posted.id = a.workId AND NOT posted.draft AND NOT posted.deleted AND ci.collectionId = a.collectionId AND ${condition})`;
}

export const IS_FULFILLED = hasPostedItem(IS_COLLECTED);
/** Fulfilled, or posted and waiting for a moderator. */
export const IS_HANDED_IN = hasPostedItem(sql`ci.creatorStatus = 'approved' AND ci.collectionStatus <> 'rejected'`);
