import {
  canBeLimitedToFandoms,
  type Challenge,
  fieldOf,
  MAX_PROMPTS,
  type Prompt,
  PROMPT_TAG_TYPES,
  type PromptContent,
  promptName,
  type PromptTag,
  type Side,
  sidesOf,
  type SignUp,
  type SignUpInput,
  TEXT_PARTS,
  typesAsked,
} from '#archive/challenges';
import type { ChallengeKind, Collection } from '#archive/collections';
import { CATEGORIES, tagLabel, RATINGS, type TagType, typeLabel, WARNINGS, type WorkTagType } from '#archive/tags';
import { t } from '#platform/i18n';
import { safe } from '#platform/templates';
import { asTyped } from '#text';
import { checkbox, choices, type Field, text } from '../forms/fields.js';
import { FormDefinition, type FormView } from '../forms/form.js';
import { type LooseForm, sideLabel, wireName } from './challenge.form.js';

const FIXED_NAMES: Partial<Record<WorkTagType, string[]>> = {
  rating: RATINGS,
  warning: WARNINGS,
  category: CATEGORIES,
};

export function partLabel(part: string): string {
  const labels: Record<string, string> = {
    title: t('Title'),
    description: t('Description'),
    url: t('Link'),
    optional: t('Optional tags'),
  };
  return labels[part] ?? typeLabel(part as TagType);
}

/** `Request 2: Fandom`, from the key of a problem. */
export function problemLabel(kind: ChallengeKind, key: string): string {
  const [side, position, part] = key.split('.');
  return part ? `${promptName(kind, side as Side, Number(position))}: ${partLabel(part)}` : sideLabel(kind, side!);
}

/** The form of a sign-up, whose fields follow from the challenge's rules and from how many prompts it has so far. */
export class SignUpForm {
  readonly form: LooseForm;
  private readonly counts = { request: 0, offer: 0 };

  constructor(
    private readonly challenge: Challenge,
    sent: URLSearchParams,
    saved?: SignUp,
  ) {
    const { kind, rules } = challenge;
    const fields: Record<string, Field<unknown>> = {
      pseudId: text('signup[pseud_id]', () => t('Sign up as')),
      edits: text('signup[lock_version]'),
    };
    const values: Record<string, unknown> = { edits: String(saved?.edits ?? '') };
    for (const side of sidesOf(kind)) {
      const own = saved?.prompts.filter((prompt) => prompt.side === side) ?? [];
      const positions = [...sent.keys()].map((name) =>
        Number(new RegExp(String.raw`^signup\[${side}\]\[(\d\d?)\]`).exec(name)?.[1] ?? -1),
      );
      const count = positions.reduce(
        (most, position) => Math.max(most, position + 1),
        Math.max(own.length, rules[`${side}.required`]),
      );
      this.counts[side] = Math.min(count + Number(sent.get('add') === side), MAX_PROMPTS[kind]);
      fields[side] = text(wireName('signup', side), () => sideLabel(kind, side));
      for (const place of this.placesOf(side)) {
        Object.assign(fields, this.fieldsOf(place));
        // What was saved under another id, in another tab, must not slip in under this one.
        const isSent = sent.has(wireName('signup', fieldOf(place, 'id')));
        Object.assign(values, valuesOf(place, isSent ? undefined : own[place.position], challenge.hidesPrompters));
      }
    }
    this.form = new FormDefinition(fields).read(sent, values) as LooseForm;
  }

  get input(): SignUpInput {
    const { values } = this.form;
    const kept = sidesOf(this.challenge.kind)
      .flatMap((side) => this.placesOf(side))
      .filter((place) => !values[fieldOf(place, 'remove')]);
    // People type the word as well as ticking the box.
    const saysAny = (place: Place, part: string): boolean =>
      fieldOf(place, `any_${part}`) in values && /^\s*any\s*$/i.test(String(values[fieldOf(place, part)]));
    const prompts = kept.map((place) => ({
      ...place,
      id: Number(values[fieldOf(place, 'id')]) || null,
      values: Object.fromEntries(
        this.partsOf(place.side).map((part) => [
          part,
          saysAny(place, part) ? '' : [values[fieldOf(place, part)]].flat().join(','),
        ]),
      ),
      anyTypes: PROMPT_TAG_TYPES.filter((type) => values[fieldOf(place, `any_${type}`)] || saysAny(place, type)),
      anonymous: Boolean(values[fieldOf(place, 'anonymous')]),
    }));
    return { pseudId: String(values.pseudId), prompts };
  }

  /** For challenges/sign-up.hbs. */
  viewOf(form: LooseForm, collection: Collection, action: string): object {
    const { kind, rules } = this.challenge;
    const { fields, problems } = form.view;
    const sides = sidesOf(kind).map((side) => ({
      ...fields[side],
      hint: countHint(rules[`${side}.required`], rules[`${side}.allowed`]),
      prompts: this.placesOf(side).map((place) => ({
        anchor: `${side}_${place.position + 1}`,
        label: promptName(kind, side, place.position),
        controls: this.controlsOf(place, fields, collection),
      })),
      add: this.counts[side] < rules[`${side}.allowed`] && {
        side,
        action: `${action}#${side}_${this.counts[side] + 1}`,
        label:
          kind === 'meme'
            ? t('Add another prompt')
            : side === 'request'
              ? t('Add another request')
              : t('Add another offer'),
      },
    }));
    return { fields, problems, sides, action, instructions: safe(this.challenge.instructions) };
  }

  private placesOf(side: Side): Place[] {
    return Array.from({ length: this.counts[side] }, (_, position) => ({ side, position }));
  }

  private partsOf(side: Side): string[] {
    const { rules } = this.challenge;
    const asked = (part: (typeof TEXT_PARTS)[number]): string[] => (rules[`${side}.${part}`] === 'off' ? [] : [part]);
    return [
      ...asked('title'),
      ...typesAsked(rules, side),
      ...(rules[`${side}.optional`] ? ['optional'] : []),
      ...asked('description'),
      ...asked('url'),
    ];
  }

  private fieldsOf(place: Place): Record<string, Field<unknown>> {
    const { kind, rules } = this.challenge;
    const name = (part: string): string => wireName('signup', fieldOf(place, part));
    const parts: Record<string, Field<unknown>> = {
      id: text(name('id')),
      remove: checkbox(name('remove'), () => t('Remove this one')),
    };
    for (const part of this.partsOf(place.side)) {
      const label = (): string => problemLabel(kind, fieldOf(place, part));
      parts[part] = part in FIXED_NAMES ? choices(`${name(part)}[]`, label) : text(name(part), label);
    }
    for (const type of typesAsked(rules, place.side).filter((one) => rules[`${place.side}.${one}.any`]))
      parts[`any_${type}`] = checkbox(name(`any_${type}`), () => t('{type}: any will do', { type: typeLabel(type) }));
    if (kind === 'meme') parts.anonymous = checkbox(name('anonymous'), () => t('Leave this prompt anonymously'));
    return Object.fromEntries(Object.entries(parts).map(([part, field]) => [fieldOf(place, part), field]));
  }

  private controlsOf(place: Place, fields: FormView['fields'], collection: Collection): object[] {
    const { rules } = this.challenge;
    const control = (part: string, more: object): object[] =>
      fields[fieldOf(place, part)] ? [{ ...fields[fieldOf(place, part)], ...more }] : [];
    const own = this.partsOf(place.side).flatMap((part) => {
      const [label, type] = [partLabel(part), PROMPT_TAG_TYPES.find((one) => one === part)];
      if (!type) {
        const mark = part !== 'optional' && rules[`${place.side}.${part as 'title'}`] === 'required';
        return control(part, {
          as: part === 'description' ? 'text-area' : 'text-field',
          rows: 5,
          label,
          mark,
          suggest: part === 'optional' && 'tag',
        });
      }
      const rule = `${place.side}.${type}` as const;
      const options = FIXED_NAMES[type]?.map((name) => ({ value: name, label: tagLabel({ name }) }));
      const within = canBeLimitedToFandoms(type) && fields[fieldOf(place, 'fandom')]?.id;
      const look = options
        ? { as: 'choices', options, compact: true }
        : {
            as: 'text-field',
            suggest: `challenges/${collection.name}/${type}`,
            within,
            one: rules[`${rule}.allowed`] === 1,
          };
      const hint = [
        countHint(rules[`${rule}.required`], rules[`${rule}.allowed`]),
        rules[`${rule}.unique`] && t('Different in each.'),
      ]
        .filter(Boolean)
        .join(' ');
      return [
        ...control(type, { ...look, label, hint, mark: rules[`${rule}.required`] > 0 }),
        ...control(`any_${type}`, { as: 'checkbox' }),
      ];
    });
    return [
      ...control('id', { as: 'hidden-field' }),
      ...own,
      ...control('anonymous', {
        as: 'checkbox',
        hint: t(
          'Only the owners and moderators of the collection can tell that it is yours, before and after any reveal.',
        ),
      }),
      ...(this.counts[place.side] > rules[`${place.side}.required`] ? control('remove', { as: 'checkbox' }) : []),
    ];
  }
}

type Place = Pick<PromptContent, 'side' | 'position'>;

function countHint(min: number, max: number): string {
  if (min === max) return t('Exactly {max}.', { max });
  return min === 0 ? t('Up to {max}.', { max }) : t('From {min} to {max}.', { min, max });
}

function valuesOf(place: Place, prompt: Prompt | undefined, startsAnonymous: boolean): Record<string, unknown> {
  if (!prompt) return { [fieldOf(place, 'anonymous')]: startsAnonymous };
  const { title, url, anonymous, tags } = prompt;
  const names = (isWanted: (tag: PromptTag) => boolean): string[] => tags.filter(isWanted).map(({ name }) => name);
  const values: Record<string, unknown> = {
    id: String(prompt.id),
    title,
    url,
    anonymous,
    description: asTyped(prompt.description),
    optional: names((tag) => tag.isOptional).join(', '),
  };
  for (const type of PROMPT_TAG_TYPES) {
    const own = names((tag) => tag.type === type && !tag.isOptional);
    values[type] = type in FIXED_NAMES ? own : own.join(', ');
    values[`any_${type}`] = prompt.anyTypes.includes(type);
  }
  return Object.fromEntries(Object.entries(values).map(([part, value]) => [fieldOf(place, part), value]));
}
