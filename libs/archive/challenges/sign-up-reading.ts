import { Injectable } from '@nestjs/common';
import { canOversee, type Collection } from '#archive/collections';
import { keyOf, type TagName, type TagRef, type WorkTagType } from '#archive/tags';
import type { Member, Viewer } from '#archive/users';
import type { Creator } from '#archive/works';
import {
  Database,
  inBatches,
  literally,
  type Paged,
  pageOfRows,
  type Reader,
  Sql,
  sql,
  TOTAL,
} from '#platform/database';
import { enforce, NotFound } from '#platform/rules';
import { Catalogue, inSetsOf } from './catalogue.js';
import { type Challenge, HAS_CHALLENGE } from './challenge.js';
import { SIGN_UPS_FOR_A_SUMMARY } from './challenge.policy.js';
import { type Prompt, promptsOf } from './prompt.js';
import type { Side } from './rules.js';
import { type Problems, problemsOf } from './sign-up-checks.js';

const PAGE_SIZE = 50;
const TAGS_ON_A_PAGE = 200;
const BATCH_SIZE = 100;

export interface Entrant extends Pick<Creator, 'pseud' | 'username'> {
  id: number;
  userId: number;
}

export interface SignUp extends Entrant {
  pseudId: number;
  edits: number;
  createdAt: Date;
  prompts: Prompt[];
}

export type TagDemand = TagRef & Record<'requests' | 'offers', number>;

/** With the sign_ups table as `su`. */
export const ENTRANTS = sql`sign_ups su JOIN pseuds p ON p.id = su.pseudId JOIN users u ON u.id = su.userId`;
export const ENTRANT = sql`su.id, su.userId, p.name AS pseud, u.username`;

/** All of a challenge's sign-ups, a few at a time. */
export async function* everySignUp(reader: Reader, collectionId: number): AsyncGenerator<SignUp[]> {
  const ids = await sql`SELECT id FROM sign_ups WHERE collectionId = ${collectionId} ORDER BY id`.ids(reader);
  for (const batch of inBatches(ids, BATCH_SIZE)) yield await signUpsAmong(reader, batch);
}

export async function signUpsAmong(reader: Reader, ids: number[]): Promise<SignUp[]> {
  const rows =
    await sql`SELECT ${ENTRANT}, su.pseudId, su.edits, su.createdAt FROM ${ENTRANTS} WHERE su.id IN (${ids}) ORDER BY su.id`.rows<SignUp>(
      reader,
    );
  const prompts = await promptsOf(reader, ids);
  return rows.map((row) => ({ ...row, prompts: prompts.get(row.id)! }));
}

export function catalogueFor(
  reader: Reader,
  challenge: Challenge,
  signUps: Pick<SignUp, 'prompts'>[],
): Promise<Catalogue> {
  return Catalogue.load(reader, challenge, {
    ids: signUps.flatMap(({ prompts }) => prompts.flatMap(({ tags }) => tags.map(({ id }) => id))),
  });
}

@Injectable()
export class SignUpReading {
  constructor(private readonly db: Database) {}

  /** For its owner, and for those who run the challenge. */
  async open(viewer: Viewer, collection: Collection, challenge: Challenge, id: number): Promise<SignUp> {
    if (id !== challenge.signUpId) enforce(canOversee(viewer, collection));
    const ids = await sql`SELECT id FROM sign_ups WHERE id = ${id} AND collectionId = ${collection.id}`.ids(
      this.db.read,
    );
    const [signUp] = await signUpsAmong(this.db.read, ids);
    if (!signUp) throw new NotFound();
    return signUp;
  }

  async problemsOf(challenge: Challenge, signUp: SignUp): Promise<Problems> {
    return problemsOf(challenge, signUp.prompts, await catalogueFor(this.db.read, challenge, [signUp]));
  }

  list(
    { collectionId }: Challenge,
    name: string,
    page: number,
  ): Promise<Paged<Entrant & Record<'requests' | 'offers', number>>> {
    const count = (side: Side): Sql => sql`(SELECT COUNT(*) FROM prompts WHERE signUpId = su.id AND side = ${side})`;
    const pattern = `%${literally(name)}%`;
    return pageOfRows(page, PAGE_SIZE, (limit) =>
      sql`
      SELECT su.*, ${count('request')} AS requests, ${count('offer')} AS offers FROM (
        SELECT ${ENTRANT}, ${TOTAL} FROM ${ENTRANTS} WHERE su.collectionId = ${collectionId} AND (p.name LIKE ${pattern} OR u.username LIKE ${pattern})
        ORDER BY p.name, su.id ${limit}) su ORDER BY su.pseud, su.id`.rows<
        Entrant & Record<'requests' | 'offers' | 'total', number>
      >(this.db.read),
    );
  }

  of(member: Member, page: number): Promise<Paged<{ id: number; name: string; title: string; isOpen: boolean }>> {
    return pageOfRows(page, PAGE_SIZE, (limit) =>
      sql`
      SELECT su.id, co.name, co.title, ch.isOpen, ${TOTAL} FROM sign_ups su JOIN collections co ON co.id = su.collectionId JOIN challenges ch ON ch.collectionId = co.id
      WHERE su.userId = ${member.id} AND ${HAS_CHALLENGE} ORDER BY su.id DESC ${limit}`.rows<{
        id: number;
        name: string;
        title: string;
        isOpen: boolean;
        total: number;
      }>(this.db.read),
    );
  }

  all({ collectionId }: Challenge): AsyncGenerator<SignUp[]> {
    return everySignUp(this.db.read, collectionId);
  }

  /** How many people have asked for each tag, and how many have offered it. What is most wanted comes first. */
  summaryOf(challenge: Challenge, type: WorkTagType, page: number): Promise<Paged<TagDemand>> | null {
    if (challenge.signUps < SIGN_UPS_FOR_A_SUMMARY) return null;
    const people = (side: Side): Sql => sql`COUNT(DISTINCT IF(pr.side = ${side}, pr.signUpId, NULL))`;
    return pageOfRows(page, TAGS_ON_A_PAGE, (limit) =>
      sql`
      SELECT t.id, t.type, t.name, ${people('request')} AS requests, ${people('offer')} AS offers, ${TOTAL}
      FROM prompts pr JOIN prompt_tags pt ON pt.promptId = pr.id JOIN tags t ON t.id = pt.tagId
      WHERE pr.collectionId = ${challenge.collectionId} AND t.type = ${type} AND NOT pt.isOptional
      GROUP BY t.id ORDER BY ${people('offer')} = 0 DESC, requests DESC, t.sortName ${limit}`.rows<
        TagDemand & { total: number }
      >(this.db.read),
    );
  }

  /** Names for a field of the sign-up form, or null if the tag sets hold none of that type. */
  async suggestions(
    challenge: Challenge,
    type: WorkTagType,
    typed: string,
    fandoms: string[],
  ): Promise<string[] | null> {
    const held = sql`FROM tag_set_tags st JOIN tags t ON t.id = st.tagId WHERE ${inSetsOf(challenge)} AND t.type = ${type}`;
    if (!(await sql`SELECT 1 ${held} LIMIT 1`.row(this.db.read))) return null;
    const isUnder = sql`EXISTS (SELECT 1 FROM tags f WHERE f.nameKey IN (${fandoms.map(keyOf)}) AND (
      EXISTS (SELECT 1 FROM tag_set_associations WHERE tagSetId = st.tagSetId AND tagId = t.id AND fandomId = f.id)
      OR EXISTS (SELECT 1 FROM tag_parents WHERE tagId = t.id AND parentId = f.id)))`;
    const tags = await sql`
      SELECT t.name ${held} AND t.name COLLATE utf8mb4_uca1400_ai_ci LIKE ${`%${literally(typed)}%`}
      GROUP BY t.id ORDER BY MAX(${isUnder}) DESC, t.name LIKE ${`${literally(typed)}%`} DESC, t.sortName LIMIT 15`.rows<TagName>(
      this.db.read,
    );
    return tags.map(({ name }) => name);
  }
}
