import type { ChallengeKind } from '#archive/collections';
import type { WorkTagType } from '#archive/tags';
import { t } from '#platform/i18n';
import { Catalogue } from './catalogue.js';
import type { Challenge } from './challenge.js';
import { type PromptContent, promptName, type PromptTag } from './prompt.js';
import { MAX_TAGS_OF_A_TYPE, PROMPT_TAG_TYPES, type Rules, sidesOf, TEXT_PARTS } from './rules.js';

/** By field: `request.0.fandom`, `offer.2.url`, or `request` for how many there are. */
export type Problems = Record<string, string>;

export function fieldOf({ side, position }: Pick<PromptContent, 'side' | 'position'>, part: string): string {
  return `${side}.${position}.${part}`;
}

/** Every way in which a sign-up breaks its challenge's rules, which may have changed since it was made. */
export function problemsOf(
  { kind, rules }: Pick<Challenge, 'kind' | 'rules'>,
  prompts: PromptContent[],
  catalogue: Catalogue,
): Problems {
  const problems: Problems = {};
  for (const side of sidesOf(kind)) {
    const own = prompts.filter((prompt) => prompt.side === side);
    const count = countProblem(own.length, rules[`${side}.required`], rules[`${side}.allowed`]);
    if (count) problems[side] = count;
    own.forEach((prompt, index) => {
      const found: [string, string | undefined][] = [
        ...TEXT_PARTS.map((part): [string, string | undefined] => [
          part,
          rules[`${side}.${part}`] === 'required' && !prompt[part] ? t('Fill this in.') : undefined,
        ]),
        ...PROMPT_TAG_TYPES.map((type): [string, string | undefined] => [
          type,
          tagProblem(rules, prompt, type, catalogue) ??
            (rules[`${side}.${type}.unique`] ? repeatProblem(kind, prompt, type, own.slice(0, index)) : undefined),
        ]),
        ['optional', optionalProblem(rules, prompt, catalogue)],
      ];
      for (const [part, problem] of found) if (problem) problems[fieldOf(prompt, part)] = problem;
    });
  }
  return problems;
}

export function notAllowed(name: string, isFromSets: boolean): string {
  return isFromSets
    ? t('“{name}” is not among this challenge’s tags for this field. Use a tag’s full name, as it is suggested.', {
        name,
      })
    : t('“{name}” is not a canonical tag for this field. Use a tag’s full name, as it is suggested.', { name });
}

function chosen({ tags }: PromptContent, type: WorkTagType): PromptTag[] {
  return tags.filter((tag) => tag.type === type && !tag.isOptional);
}

export function countProblem(count: number, min: number, max: number): string | undefined {
  if (count < min) return t('Give at least {min}. You have {count, plural, =0 {none} other {#}}.', { min, count });
  return count > max ? t('Give at most {max}. You have {count}.', { max, count }) : undefined;
}

function tagProblem(rules: Rules, prompt: PromptContent, type: WorkTagType, catalogue: Catalogue): string | undefined {
  const rule = `${prompt.side}.${type}` as const;
  const tags = chosen(prompt, type);
  if (prompt.anyTypes.includes(type)) {
    if (!rules[`${rule}.any`]) return t('“Any” is not offered here.');
    return tags.length > 0 ? t('Choose either “Any” or tags, and not both.') : undefined;
  }
  const barred = tags.find(({ id }) => !catalogue.allows(id));
  if (barred) return notAllowed(barred.name, catalogue.setTypes.includes(type));
  const count = countProblem(tags.length, rules[`${rule}.required`], rules[`${rule}.allowed`]);
  if (count || !rules[`${rule}.inFandom`] || prompt.anyTypes.includes('fandom')) return count;
  const fandomIds = chosen(prompt, 'fandom').map(({ id }) => id);
  const stray = tags.find(({ id }) => !catalogue.isIn(id, fandomIds));
  return stray && t('“{name}” is not in a fandom that you chose for this one.', { name: stray.name });
}

function repeatProblem(
  kind: ChallengeKind,
  prompt: PromptContent,
  type: WorkTagType,
  earlier: PromptContent[],
): string | undefined {
  for (const { id, name } of chosen(prompt, type)) {
    const other = earlier.find((one) => chosen(one, type).some((tag) => tag.id === id));
    if (other)
      return t('“{name}” is in {prompt} too, and each must be different.', {
        name,
        prompt: promptName(kind, other.side, other.position),
      });
  }
  return undefined;
}

function optionalProblem(rules: Rules, { side, tags }: PromptContent, catalogue: Catalogue): string | undefined {
  const optional = tags.filter(({ isOptional }) => isOptional);
  const barred = optional.find(({ id }) => !catalogue.allows(id));
  if (barred) return notAllowed(barred.name, catalogue.setTypes.includes(barred.type));
  return countProblem(optional.length, 0, rules[`${side}.optional`] ? MAX_TAGS_OF_A_TYPE : 0);
}
