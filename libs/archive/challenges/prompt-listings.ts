import { Injectable } from '@nestjs/common';
import type { Collection } from '#archive/collections';
import { keyOf, namesIn, withAllBelow } from '#archive/tags';
import { asMember, type Viewer } from '#archive/users';
import { listedOrMysteryFor, type ListedWork, WorkListings } from '#archive/works';
import { Database, ifGiven, type Paged, pageOfRows, sql, Sql, TOTAL } from '#platform/database';
import { t } from '#platform/i18n';
import { enforce, Invalid, NotFound } from '#platform/rules';
import { HAS_WORK, IS_FULFILLED } from './challenge.js';
import { canSeeRequests } from './challenge.policy.js';
import { type Prompt, PROMPT_TAGS, promptFrom, type PromptRow } from './prompt.js';
import { ENTRANTS } from './sign-up-reading.js';

const PAGE_SIZE = 20;
const MAX_FILTER_TAGS = 10;
const FILLS_SHOWN = 100;

const PROMPTER = sql`IF(pr.anonymous, NULL, p.name)`;
const ORDERS = {
  newest: sql`pr.createdOn DESC`,
  oldest: sql`pr.createdOn`,
  fandom: sql`(SELECT MIN(t.sortName) FROM prompt_tags pt JOIN tags t ON t.id = pt.tagId WHERE pt.promptId = pr.id AND t.type = 'fandom' AND NOT pt.isOptional)`,
  prompter: sql`pr.anonymous, ${PROMPTER}`,
};
export type PromptOrder = keyof typeof ORDERS;
export const PROMPT_ORDERS = Object.keys(ORDERS) as PromptOrder[];

export interface PromptFilter {
  /** Names with commas between. A prompt must have them all. */
  tags: string;
  order: PromptOrder;
  unfilledOnly: boolean;
}

export interface ListedPrompt extends Omit<Prompt, 'signUpId' | 'position'> {
  position: 0;
  /** Null if it is anonymous. */
  pseud: string | null;
  username: string | null;
  createdOn: string;
  isOwn: boolean;
  claims: number;
  fills: number;
  /** The viewer's claim that is still to be filled. */
  claimId: number | null;
}

/** An exchange's requests or a meme's prompts. Nothing that leaves here tells whose an anonymous one is. */
@Injectable()
export class PromptListings {
  constructor(
    private readonly db: Database,
    private readonly works: WorkListings,
  ) {}

  async in(viewer: Viewer, collection: Collection, filter: PromptFilter, page: number): Promise<Paged<ListedPrompt>> {
    enforce(canSeeRequests(viewer, collection));
    let condition = ifGiven(filter.unfilledOnly, sql`NOT EXISTS (SELECT 1 FROM ${fillsFor(viewer)})`);
    for (const tagIds of await this.tagsMeant(filter.tags))
      condition = sql`${condition} AND EXISTS (SELECT 1 FROM prompt_tags WHERE promptId = pr.id AND tagId IN (${tagIds}))`;
    const found = await pageOfRows(page, PAGE_SIZE, (limit) =>
      sql`
      SELECT pr.id, ${TOTAL} FROM ${ENTRANTS} JOIN prompts pr ON pr.signUpId = su.id
      WHERE pr.collectionId = ${collection.id} AND pr.side = 'request' AND ${condition} ORDER BY ${ORDERS[filter.order]}, pr.id ${limit}`.rows<{
        id: number;
        total: number;
      }>(this.db.read),
    );
    return {
      ...found,
      items: await this.among(
        viewer,
        collection,
        found.items.map(({ id }) => id),
      ),
    };
  }

  async open(viewer: Viewer, collection: Collection, id: number): Promise<ListedPrompt> {
    enforce(canSeeRequests(viewer, collection));
    const [prompt] = await this.among(viewer, collection, [id]);
    if (!prompt) throw new NotFound();
    return prompt;
  }

  fillsOf(viewer: Viewer, prompt: ListedPrompt): Promise<ListedWork[]> {
    const fills = sql`w.id IN (SELECT a.workId FROM claims a WHERE a.promptId = ${prompt.id} AND ${IS_FULFILLED})`;
    return this.works.inOrder(viewer, sql`${fills} AND ${listedOrMysteryFor(viewer)}`, sql`LIMIT ${FILLS_SHOWN}`);
  }

  private async among(viewer: Viewer, collection: Collection, ids: number[]): Promise<ListedPrompt[]> {
    const userId = asMember(viewer)?.id ?? 0;
    const rows = await sql`
      SELECT pr.id, pr.side, 0 AS position, pr.title, pr.description, pr.url, pr.anyTypes, pr.anonymous, CAST(pr.createdOn AS CHAR) AS createdOn,
        ${PROMPT_TAGS} AS tags, ${PROMPTER} AS pseud, IF(pr.anonymous, NULL, u.username) AS username, su.userId = ${userId} AS isOwn,
        (SELECT COUNT(*) FROM claims a WHERE a.promptId = pr.id AND NOT ${IS_FULFILLED}) AS claims,
        (SELECT COUNT(DISTINCT w.id) FROM ${fillsFor(viewer)}) AS fills,
        (SELECT MIN(a.id) FROM claims a WHERE a.promptId = pr.id AND a.userId = ${userId} AND NOT ${HAS_WORK}) AS claimId
      FROM ${ENTRANTS} JOIN prompts pr ON pr.signUpId = su.id
      WHERE pr.id IN (${ids}) AND pr.collectionId = ${collection.id} AND pr.side = 'request' ORDER BY FIELD(pr.id, ${ids})`.rows<
      PromptRow & Omit<ListedPrompt, 'tags' | 'anyTypes'>
    >(this.db.read);
    return rows.map(promptFrom);
  }

  /** For each name, the tags that count as it: itself, its synonyms and all below it. */
  private async tagsMeant(typed: string): Promise<number[][]> {
    const names = namesIn(typed.slice(0, 5000));
    if (names.length > MAX_FILTER_TAGS)
      throw new Invalid({ tags: t('Filter by at most {max} tags.', { max: MAX_FILTER_TAGS }) });
    const meant = [];
    for (const name of names) {
      const ids = await sql`SELECT COALESCE(synonymOfId, id) AS id FROM tags WHERE nameKey = ${keyOf(name)}`.ids(
        this.db.read,
      );
      meant.push(await withAllBelow(this.db.read, ids));
    }
    return meant;
  }
}

/** With the prompts table as `pr`. */
function fillsFor(viewer: Viewer): Sql {
  return sql`claims a JOIN works w ON w.id = a.workId WHERE a.promptId = pr.id AND ${IS_FULFILLED} AND ${listedOrMysteryFor(viewer)}`;
}
