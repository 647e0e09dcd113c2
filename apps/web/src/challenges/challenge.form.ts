import {
  canBeLimitedToFandoms,
  type Challenge,
  type ChallengeStep,
  initialRules,
  MAX_PROMPTS,
  MAX_TO_MATCH,
  PROMPT_TAG_TYPES,
  sidesOf,
  STEPS,
  TEXT_PARTS,
  typedFrom,
} from '#archive/challenges';
import type { ChallengeKind } from '#archive/collections';
import { type TagType, typeLabel, type WorkTagType } from '#archive/tags';
import { type Viewer, preferencesOf } from '#archive/users';
import { clockTime, t } from '#platform/i18n';
import { asTyped } from '#text';
import { checkbox, type Field, type Option, text } from '../forms/fields.js';
import { Form, FormDefinition } from '../forms/form.js';
import { STEP_LABELS } from './challenge.view.js';

export type LooseForm = Form<Record<string, Field<string> | Field<boolean> | Field<string[]>>>;

const RULE_LABELS: Record<string, () => string> = {
  required: () => t('At least'),
  allowed: () => t('At most'),
  any: () => t('Offer “Any”'),
  unique: () => t('Different in each'),
  inFandom: () => t('Only from the chosen fandoms'),
  optional: () => t('Allow optional tags'),
  title: () => t('Title'),
  description: () => t('Description'),
  url: () => t('Link'),
  needed: () => t('Tags that must match'),
  prompts: () => t('Pairs of a request and an offer that must match'),
};

export function sideLabel(kind: ChallengeKind, side: string): string {
  if (side === 'match') return t('Matching');
  return kind === 'meme' ? t('Prompts') : side === 'request' ? t('Requests') : t('Offers');
}

/** `request.0.fandom` is sent as `signup[request][0][fandom]`. */
export function wireName(form: string, key: string): string {
  return (
    form +
    key
      .split('.')
      .map((part) => `[${part}]`)
      .join('')
  );
}

function ruleLabel(key: string): string {
  return /^match\..*optional$/.test(key) ? t('Optional tags count') : RULE_LABELS[key.split('.').at(-1)!]!();
}

export function challengeForm(
  kind: ChallengeKind,
  sent: URLSearchParams,
  saved: Record<string, string | boolean>,
): LooseForm {
  const name = (key: string): string => wireName('challenge', key);
  const rules = Object.entries(initialRules(kind)).map(([key, value]) => {
    const [side, type, rule] = key.split('.');
    const label = (): string =>
      [sideLabel(kind, side!), rule && typeLabel(type as TagType), ruleLabel(key)].filter(Boolean).join(': ');
    return [key, (typeof value === 'boolean' ? checkbox : text)(name(key), label)] as const;
  });
  const dates = STEPS.flatMap((step) => [
    [`${step}.at`, text(name(`${step}.at`), STEP_LABELS[step])] as const,
    [`${step}.automatic`, checkbox(name(`${step}.automatic`), () => automaticLabel(kind, step))] as const,
  ]);
  return new FormDefinition({
    isOpen: checkbox(name('signup_open'), () => t('Sign-ups are open')),
    timeZone: text(name('time_zone'), () => t('Time zone of these dates')),
    instructions: text(name('instructions'), () => t('Instructions on the sign-up form')),
    tagSets: text(name('tag_sets'), () => t('Tag sets')),
    showsRequests: checkbox(name('requests_public'), () => t('Let everyone read the requests')),
    hidesPrompters: checkbox(name('anonymous'), () => t('Prompts start out anonymous')),
    edits: text(name('lock_version')),
    ...Object.fromEntries<Field<string> | Field<boolean>>([...dates, ...rules]),
  }).read(sent, saved) as LooseForm;
}

export function challengeValues(
  viewer: Viewer,
  kind: ChallengeKind,
  challenge?: Challenge,
): Record<string, string | boolean> {
  const rules = Object.fromEntries(
    Object.entries(challenge?.rules ?? initialRules(kind)).map(([key, value]) => [key, typedFrom(value)]),
  );
  if (!challenge) return { ...rules, timeZone: preferencesOf(viewer).timeZone, isOpen: kind === 'meme' };
  const { isOpen, timeZone, showsRequests, hidesPrompters } = challenge;
  const dates = challenge.dates.flatMap(({ step, moment, isAutomatic }): [string, string | boolean][] => [
    [`${step}.at`, clockTime(moment, timeZone)],
    [`${step}.automatic`, isAutomatic],
  ]);
  return {
    ...rules,
    ...Object.fromEntries(dates),
    isOpen,
    timeZone,
    showsRequests,
    hidesPrompters,
    instructions: asTyped(challenge.instructions),
    tagSets: challenge.tagSets.map(({ title }) => title).join(', '),
    edits: String(challenge.edits),
  };
}

/** For challenges/settings.hbs. */
export function challengeFormView(kind: ChallengeKind, form: LooseForm): object {
  const { fields, problems } = form.view;
  const control = (key: string, more: object = {}): object => ({
    ...fields[key],
    label: ruleLabel(key),
    as: typeof form.values[key] === 'boolean' ? 'checkbox' : 'text-field',
    ...more,
  });
  const menu = (key: string, options: Option[]): object => control(key, { as: 'select-field', options });
  const numbers = (from: number): Option[] => [
    ...Array.from({ length: MAX_TO_MATCH + 1 - from }, (_, index) => String(from + index)).map((value) => ({
      value,
      label: value,
    })),
    { value: 'all', label: t('All that were requested') },
  ];
  const uses = [
    { value: 'off', label: t('Not asked') },
    { value: 'allowed', label: t('Allowed') },
    { value: 'required', label: t('Required') },
  ];
  const byType = (prefix: string, count: string, controls: (type: WorkTagType) => object[]): object[] =>
    PROMPT_TAG_TYPES.map((type) => ({
      label: typeLabel(type),
      isOpen:
        form.values[`${prefix}.${type}.${count}`] !== '0' ||
        Object.entries(fields).some(([key, { problem }]) => problem && key.startsWith(`${prefix}.${type}.`)),
      controls: controls(type),
    }));
  const sides = sidesOf(kind).map((side) => ({
    label: sideLabel(kind, side),
    hint: t('How many each person gives, up to {max}, and what each one holds.', { max: MAX_PROMPTS[kind] }),
    controls: [
      control(`${side}.required`),
      control(`${side}.allowed`),
      ...TEXT_PARTS.map((part) => menu(`${side}.${part}`, uses)),
      control(`${side}.optional`),
    ],
    types: byType(side, 'allowed', (type) =>
      ['required', 'allowed', 'any', 'unique', ...(canBeLimitedToFandoms(type) ? ['inFandom'] : [])].map((rule) =>
        control(`${side}.${type}.${rule}`),
      ),
    ),
  }));
  const matching = {
    label: sideLabel(kind, 'match'),
    hint: t(
      'An offer matches a request when, for each type, it has that many of the request’s tags or all of them, or either says “Any”.',
    ),
    controls: [menu('match.prompts', numbers(1))],
    types: byType('match', 'needed', (type) => [
      menu(`match.${type}.needed`, numbers(0)),
      control(`match.${type}.optional`),
    ]),
  };
  return {
    fields,
    problems,
    isExchange: kind === 'exchange',
    dates: STEPS.map((step) => {
      const at = fields[`${step}.at`]!;
      // A date field would drop any other spelling.
      return {
        at: { ...at, type: /^(?:\d{4}-\d\d-\d\dT\d\d:\d\d)?$/.test(String(at.value)) ? 'datetime-local' : 'text' },
        automatic: fields[`${step}.automatic`],
      };
    }),
    parts: kind === 'exchange' ? [...sides, matching] : sides,
  };
}

function automaticLabel(kind: ChallengeKind, step: ChallengeStep): string {
  return {
    open: t('Open them then'),
    close: t('Close them then'),
    due: kind === 'exchange' ? t('Default everyone who has not posted then') : t('Close the collection then'),
    reveal: t('Reveal the works then'),
    name: t('Reveal the creators then'),
  }[step];
}
