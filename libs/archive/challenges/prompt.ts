import type { ChallengeKind } from '#archive/collections';
import { type TagRef, typeLabel, type WorkTagType } from '#archive/tags';
import { jsonList, listFrom, type Reader, sql } from '#platform/database';
import { t } from '#platform/i18n';
import type { CleanHtml } from '#text';
import { PROMPT_TAG_TYPES, type Side } from './rules.js';

export type PromptTag = TagRef & { isOptional: boolean };

/** A request or an offer. */
export interface PromptContent {
  side: Side;
  /** Among those of its side, from 0. */
  position: number;
  title: string;
  description: CleanHtml;
  url: string;
  anyTypes: WorkTagType[];
  anonymous: boolean;
  tags: PromptTag[];
}

export interface Prompt extends PromptContent {
  id: number;
  signUpId: number;
}

export type PromptRow = Omit<Prompt, 'anyTypes' | 'tags'> & { anyTypes: string; tags: string | null };

/** With the prompts table as `pr`. */
export const PROMPT_TAGS = sql`(SELECT ${jsonList(sql`'id', t.id, 'type', t.type, 'name', t.name, 'isOptional', pt.isOptional`, sql`pt.position`)}
  FROM prompt_tags pt JOIN tags t ON t.id = pt.tagId WHERE pt.promptId = pr.id)`;

export function promptFrom<Row extends PromptRow>(
  row: Row,
): Omit<Row, 'anyTypes' | 'tags'> & Pick<Prompt, 'anyTypes' | 'tags'> {
  const tags = listFrom<PromptTag>(row.tags).map((tag) => ({ ...tag, isOptional: Boolean(tag.isOptional) }));
  return { ...row, tags, anyTypes: row.anyTypes.split(',').filter(Boolean) as WorkTagType[] };
}

/** Each sign-up's requests, and then its offers. */
export async function promptsOf(reader: Reader, signUpIds: number[]): Promise<Map<number, Prompt[]>> {
  const rows = await sql`
    SELECT pr.*, ${PROMPT_TAGS} AS tags FROM prompts pr WHERE pr.signUpId IN (${signUpIds}) ORDER BY pr.side DESC, pr.position`.rows<PromptRow>(
    reader,
  );
  const prompts = new Map(signUpIds.map((id): [number, Prompt[]] => [id, []]));
  for (const row of rows) prompts.get(row.signUpId)!.push(promptFrom(row));
  return prompts;
}

/** `Request 2`, `Offer 1`, or in a meme `Prompt 3`. */
export function promptName(kind: ChallengeKind, side: Side, position: number): string {
  const number = position + 1;
  if (kind === 'meme') return t('Prompt {number}', { number });
  return side === 'request' ? t('Request {number}', { number }) : t('Offer {number}', { number });
}

/** What a prompt holds of each type, leaving out the types of which it says nothing. */
export function tagLinesOf({ tags, anyTypes }: PromptContent): { label: string; isAny: boolean; tags: TagRef[] }[] {
  const lines = PROMPT_TAG_TYPES.map((type) => ({
    label: typeLabel(type),
    isAny: anyTypes.includes(type),
    tags: tags.filter((tag) => tag.type === type && !tag.isOptional),
  }));
  return [
    ...lines,
    { label: t('Optional tags'), isAny: false, tags: tags.filter(({ isOptional }) => isOptional) },
  ].filter((line) => line.isAny || line.tags.length > 0);
}
