import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { MAX_TAG_LENGTH, namesIn, type WorkTagType } from '#archive/tags';
import type { Reader } from '#platform/database';
import { HtmlFields, Invalid, refuse, textLine, webAddress } from '#platform/rules';
import type { CleanHtml } from '#text';
import { Catalogue } from './catalogue.js';
import type { Challenge } from './challenge.js';
import type { PromptContent, PromptTag } from './prompt.js';
import { MAX_TAGS_OF_A_TYPE, PROMPT_TAG_TYPES, sidesOf, TEXT_PARTS } from './rules.js';
import { countProblem, fieldOf, notAllowed, type Problems, problemsOf } from './sign-up-checks.js';

export const MAX_PROMPT_DESCRIPTION = 5000;

/** One request or offer as its form sends it. Beside these keys it has a list of names under each tag type. */
export type TypedPrompt = Pick<PromptContent, 'side' | 'position'> & {
  id: number | null;
  values: Partial<Record<(typeof TEXT_PARTS)[number] | WorkTagType | 'optional', string>>;
  anyTypes: WorkTagType[];
  anonymous: boolean;
};

export type CheckedPrompt = PromptContent & { id: number | null };

export function isBlank({ values, anyTypes }: TypedPrompt): boolean {
  return anyTypes.length === 0 && Object.values(values).every((typed) => !typed.trim());
}

const url = z
  .string()
  .default('')
  .transform((typed, context) => {
    if (!typed.trim()) return '';
    const { data, error } = webAddress.safeParse(typed);
    return data?.href ?? refuse(context, error!.issues[0]!.message);
  });

/** Turns what was typed into prompts, or throws `Invalid` with every problem at once. */
@Injectable()
export class TypedPrompts {
  private readonly texts = { title: textLine(255), description: this.html.basic(MAX_PROMPT_DESCRIPTION), url };

  constructor(private readonly html: HtmlFields) {}

  async check(reader: Reader, challenge: Challenge, all: TypedPrompt[]): Promise<CheckedPrompt[]> {
    // A blank one that is needed stays, so that its fields say what they lack.
    const filled = all.filter((prompt) => !isBlank(prompt));
    const typed = all.filter((prompt) => {
      const isShort =
        filled.filter(({ side }) => side === prompt.side).length < challenge.rules[`${prompt.side}.required`];
      return !isBlank(prompt) || (isShort && prompt.position < challenge.rules[`${prompt.side}.required`]);
    });
    const fields = [...PROMPT_TAG_TYPES, 'optional'] as const;
    const namesOf = (prompt: TypedPrompt, field: (typeof fields)[number]): string[] =>
      namesIn((prompt.values[field] ?? '').slice(0, 10_000)).slice(0, MAX_TAGS_OF_A_TYPE + 1);
    const catalogue = await Catalogue.load(reader, challenge, {
      names: typed.flatMap((prompt) => fields.flatMap((field) => namesOf(prompt, field))),
    });

    const problems: Problems = {};
    const prompts = typed.map((prompt): CheckedPrompt => {
      const textIn = (part: (typeof TEXT_PARTS)[number]): string => {
        const { data, error } = this.texts[part].safeParse(prompt.values[part]);
        if (error) problems[fieldOf(prompt, part)] = error.issues[0]!.message;
        return data ?? '';
      };
      const texts = { title: textIn('title'), description: textIn('description') as CleanHtml, url: textIn('url') };
      const tags = new Map<number, PromptTag>();
      for (const field of fields) {
        for (const name of namesOf(prompt, field)) {
          const tag = catalogue.called(name);
          if (!tag || (field !== 'optional' && tag.type !== field))
            problems[fieldOf(prompt, field)] ??= notAllowed(
              name.slice(0, MAX_TAG_LENGTH).toWellFormed(),
              catalogue.setTypes.some((type) => type === field),
            );
          else if (!tags.has(tag.id)) tags.set(tag.id, { ...tag, isOptional: field === 'optional' });
        }
      }
      const { values: _values, ...own } = prompt;
      return {
        ...own,
        ...texts,
        tags: [...tags.values()],
        anonymous: prompt.anonymous && challenge.kind === 'meme',
      };
    });

    const found = { ...problemsOf(challenge, prompts, catalogue), ...problems };
    for (const side of sidesOf(challenge.kind)) {
      const min = challenge.rules[`${side}.required`];
      const count = filled.filter((prompt) => prompt.side === side).length;
      if (count < min) found[side] = countProblem(count, min, Infinity)!;
    }
    if (Object.keys(found).length > 0) throw new Invalid(found);
    return prompts;
  }
}
