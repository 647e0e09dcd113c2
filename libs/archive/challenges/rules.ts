import { z } from 'zod';
import type { ChallengeKind } from '#archive/collections';
import { FIXED_TYPES, OPEN_TYPES, type WorkTagType } from '#archive/tags';
import { t } from '#platform/i18n';
import { Invalid, refuse, validate, wholeNumber } from '#platform/rules';

export const SIDES = ['request', 'offer'] as const;
export type Side = (typeof SIDES)[number];
export const TEXT_PARTS = ['title', 'description', 'url'] as const;
export const TEXT_USES = ['off', 'allowed', 'required'] as const;
/** In the order in which a sign-up asks for them. */
export const PROMPT_TAG_TYPES = [...OPEN_TYPES, ...FIXED_TYPES] as const;
export const MAX_PROMPTS = { exchange: 10, meme: 50 };
export const MAX_TAGS_OF_A_TYPE = 20;
export const MAX_TO_MATCH = 5;

/** A count, or all that the request has. */
export type ToMatch = number | 'all';

/** What a challenge asks of a sign-up, and how two are matched. It is stored as JSON, with these keys. */
export type Rules = Record<
  `${Side}.${'required' | 'allowed'}` | `${Side}.${WorkTagType}.${'required' | 'allowed'}`,
  number
> &
  Record<`${Side}.${(typeof TEXT_PARTS)[number]}`, (typeof TEXT_USES)[number]> &
  Record<
    `${Side}.optional` | `${Side}.${WorkTagType}.${'any' | 'unique' | 'inFandom'}` | `match.${WorkTagType}.optional`,
    boolean
  > &
  Record<'match.prompts' | `match.${WorkTagType}.needed`, ToMatch>;

export function sidesOf(kind: ChallengeKind): readonly Side[] {
  return kind === 'exchange' ? SIDES : ['request'];
}

export function canBeLimitedToFandoms(type: WorkTagType): boolean {
  return type === 'character' || type === 'relationship';
}

export function initialRules(kind: ChallengeKind): Rules {
  const rules = { 'match.prompts': 1 } as Rules;
  for (const side of SIDES) {
    rules[`${side}.required`] = 1;
    rules[`${side}.allowed`] = 5;
    rules[`${side}.title`] = 'off';
    rules[`${side}.url`] = 'off';
    rules[`${side}.description`] = side === 'request' ? 'allowed' : 'off';
    rules[`${side}.optional`] = false;
    for (const type of PROMPT_TAG_TYPES) {
      rules[`${side}.${type}.required`] = Number(type === 'fandom' && kind === 'exchange');
      rules[`${side}.${type}.allowed`] = Number(type === 'fandom');
      for (const flag of ['any', 'unique', 'inFandom'] as const) rules[`${side}.${type}.${flag}`] = false;
      rules[`match.${type}.needed`] = Number(type === 'fandom');
      rules[`match.${type}.optional`] = false;
    }
  }
  return rules;
}

/** From the fields of a form, whose numbers are text. A field that is left out keeps its first value. */
export function rulesFrom(kind: ChallengeKind, input: Record<string, unknown>): Rules {
  const initial = Object.entries(initialRules(kind));
  const schema = z.object(
    Object.fromEntries(initial.map(([key, value]) => [key, fieldFor(kind, key, value).prefault(typedFrom(value))])),
  );
  const rules = validate(schema, input) as Rules;
  for (const side of sidesOf(kind)) {
    for (const part of [side, ...PROMPT_TAG_TYPES.map((type) => `${side}.${type}` as const)])
      rules[`${part}.allowed`] = Math.max(rules[`${part}.allowed`], rules[`${part}.required`]);
    if (TEXT_PARTS.every((part) => rules[`${side}.${part}`] === 'off') && typesAsked(rules, side).length === 0)
      throw new Invalid({ [`${side}.description`]: t('Allow at least one field or one type of tag.') });
  }
  if (kind === 'exchange') refuseWhatCannotMatch(rules);
  return rules;
}

function refuseWhatCannotMatch(rules: Rules): void {
  if (PROMPT_TAG_TYPES.every((type) => rules[`match.${type}.needed`] === 0)) return;
  const [wanted, pairs] = [rules['match.prompts'], rules['request.allowed'] * rules['offer.allowed']];
  if (wanted !== 'all' && wanted > pairs)
    throw new Invalid({
      'match.prompts': t('Nobody could be matched, since too few requests and offers are allowed for that.'),
    });
  for (const type of PROMPT_TAG_TYPES) {
    const isAlwaysRequested = rules[`request.${type}.required`] > 0 && !rules[`request.${type}.any`];
    const canBeOffered =
      rules[`offer.${type}.allowed`] > 0 || (rules['offer.optional'] && rules[`match.${type}.optional`]);
    if (rules[`match.${type}.needed`] !== 0 && isAlwaysRequested && !canBeOffered)
      throw new Invalid({
        [`match.${type}.needed`]: t('Nobody could be matched, since offers cannot have tags of this type.'),
      });
  }
}

export function typedFrom(value: Rules[keyof Rules]): string | boolean {
  return typeof value === 'boolean' ? value : String(value);
}

export function typesAsked(rules: Rules, side: Side): WorkTagType[] {
  return PROMPT_TAG_TYPES.filter((type) => rules[`${side}.${type}.allowed`] > 0);
}

function fieldFor(kind: ChallengeKind, key: string, initial: unknown): z.ZodType {
  if (typeof initial === 'boolean') return z.boolean();
  if (typeof initial === 'string') return z.enum(TEXT_USES, { error: () => t('Choose one from the list.') });
  if (key.startsWith('match.')) {
    const number = wholeNumber(Number(key === 'match.prompts'), MAX_TO_MATCH);
    return z.string().transform((typed, context) => {
      if (typed.trim().toLowerCase() === 'all') return 'all';
      return number.safeParse(typed).data ?? refuse(context, t('Choose one from the list.'));
    });
  }
  if (/^\w+\.\w+$/.test(key)) return wholeNumber(1, MAX_PROMPTS[kind]);
  return wholeNumber(0, MAX_TAGS_OF_A_TYPE, 0);
}
