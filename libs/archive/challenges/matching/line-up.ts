import { randomInt } from 'node:crypto';
import type { WorkTagType } from '#archive/tags';
import { type Reader, sql } from '#platform/database';
import { Catalogue } from '../catalogue.js';
import type { Challenge } from '../challenge.js';
import type { Prompt, PromptTag } from '../prompt.js';
import { PROMPT_TAG_TYPES, type Side } from '../rules.js';
import { problemsOf } from '../sign-up-checks.js';
import { catalogueFor, everySignUp, type SignUp, signUpsAmong } from '../sign-up-reading.js';
import type { Contest, Person, Wish } from './fit.js';

const TAGS_NAMED = 8;

/** Why someone has no giver, or no recipient. A block is never given as the reason. */
export interface Obstacle {
  /** How many people suit them. If any do, each of those is needed by someone else. */
  prospects: number;
  /** Tags of theirs that nobody on the other side has. */
  lonelyTags: string[];
}

export interface Obstacles {
  invalid?: true;
  giver?: Obstacle;
  recipient?: Obstacle;
}

export interface Runner extends Person {
  id: number;
  userId: number;
  pseudId: number;
  isValid: boolean;
}

/** An exchange's sign-ups, cut down to what matching needs. They are shuffled, so that signing up early wins no ties. */
export class LineUp {
  readonly runners: Runner[] = [];
  private readonly names = new Map<number, string>();
  private readonly holders = { requests: new Map<number, Set<number>>(), offers: new Map<number, Set<number>>() };

  private constructor(private readonly challenge: Challenge) {}

  /** With `only`, just those sign-ups. */
  static async load(reader: Reader, challenge: Challenge, only?: number[]): Promise<LineUp> {
    const lineUp = new LineUp(challenge);
    const batches = only ? [await signUpsAmong(reader, only)] : everySignUp(reader, challenge.collectionId);
    for await (const signUps of batches) {
      const catalogue = await catalogueFor(reader, challenge, signUps);
      for (const signUp of signUps) lineUp.add(signUp, catalogue);
    }
    return lineUp;
  }

  async contest(reader: Reader): Promise<Contest> {
    const { rules } = this.challenge;
    const positions = new Map(this.runners.map(({ userId }, position) => [userId, position]));
    const userIds = [...positions.keys()];
    const blocks = await sql`
      SELECT userId, otherUserId FROM avoidances WHERE userId IN (${userIds}) AND kind = 'block' AND otherUserId IN (${userIds})`.rows<
      Record<'userId' | 'otherUserId', number>
    >(reader);
    return {
      people: this.runners,
      needed: PROMPT_TAG_TYPES.map((type) => rules[`match.${type}.needed`]),
      prompts: rules['match.prompts'],
      apart: blocks.map(({ userId, otherUserId }) => [positions.get(userId)!, positions.get(otherUserId)!]),
    };
  }

  obstacleFor(runner: Runner, side: 'requests' | 'offers', prospects: number): Obstacle {
    const others = this.holders[side === 'requests' ? 'offers' : 'requests'];
    const needed = runner[side].flatMap(({ tags }) =>
      tags.filter((_, type) => this.challenge.rules[`match.${PROMPT_TAG_TYPES[type]!}.needed`] !== 0).flat(),
    );
    const isLonely = (tag: number): boolean =>
      (others.get(tag)?.size ?? 0) === Number(others.get(tag)?.has(runner.id) ?? 0);
    return {
      prospects,
      lonelyTags: [...new Set(needed)]
        .filter(isLonely)
        .slice(0, TAGS_NAMED)
        .map((tag) => this.names.get(tag)!),
    };
  }

  private add({ id, userId, pseudId, prompts }: SignUp, catalogue: Catalogue): void {
    const wishes = (side: Side): Wish[] =>
      prompts.filter((prompt) => prompt.side === side).map((prompt) => this.wishOf(prompt, catalogue));
    const runner = {
      id,
      userId,
      pseudId,
      requests: wishes('request'),
      offers: wishes('offer'),
      isValid: Object.keys(problemsOf(this.challenge, prompts, catalogue)).length === 0,
    };
    for (const side of ['requests', 'offers'] as const)
      for (const tag of runner[side].flatMap(({ tags }) => tags.flat()))
        this.holders[side].set(tag, (this.holders[side].get(tag) ?? new Set()).add(id));
    this.runners.splice(randomInt(this.runners.length + 1), 0, runner);
  }

  private wishOf({ tags, anyTypes }: Prompt, catalogue: Catalogue): Wish {
    for (const { id, name } of tags) this.names.set(catalogue.identityOf(id), name);
    const counted = (type: WorkTagType): PromptTag[] =>
      tags.filter((tag) => tag.type === type && (!tag.isOptional || this.challenge.rules[`match.${type}.optional`]));
    return {
      tags: PROMPT_TAG_TYPES.map((type) => [...new Set(counted(type).map(({ id }) => catalogue.identityOf(id)))]),
      isAny: PROMPT_TAG_TYPES.map((type) => anyTypes.includes(type)),
    };
  }
}
