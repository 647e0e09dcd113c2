import {
  canSignUp,
  type Challenge,
  type ChallengeStep,
  type ListedAssignment,
  type ListedClaim,
  type Obstacle,
  type Obstacles,
  type PromptContent,
  promptName,
  SIGN_UPS_FOR_A_SUMMARY,
  tagLinesOf,
} from '#archive/challenges';
import type { ChallengeKind, Collection } from '#archive/collections';
import { tagLabel } from '#archive/tags';
import { asAdmin, asMember, type Viewer } from '#archive/users';
import { creatorName } from '#archive/works';
import { t } from '#platform/i18n';
import { safe } from '#platform/templates';
import { withoutImages } from '#text';
import { kindLabel } from '../collections/collection.view.js';
import { momentView } from '../frame/dates.js';
import { paths, withParameter } from '../paths.js';

export const STEP_LABELS: Record<ChallengeStep, () => string> = {
  open: () => t('Sign-ups open'),
  close: () => t('Sign-ups close'),
  due: () => t('Works are due'),
  reveal: () => t('Works are revealed'),
  name: () => t('Creators are revealed'),
};

export function datesView(viewer: Viewer, { dates }: Challenge): object[] {
  return dates.map(({ step, moment, isAutomatic }) => ({
    label: STEP_LABELS[step](),
    moment: momentView(viewer, moment),
    isAutomatic,
  }));
}

/** The box on a collection's home page. */
export function challengeView(viewer: Viewer, collection: Collection, challenge: Challenge): object {
  const { kind, isOpen, signUps, signUpId, sentAt } = challenge;
  const member = asMember(viewer);
  const links = [
    signUpId
      ? {
          label: kind === 'meme' ? t('Your prompts') : t('Your sign-up'),
          path: paths.collection(collection, `signups/${signUpId}`),
        }
      : !asAdmin(viewer) &&
        canSignUp(collection, challenge).allowed && {
          label: kind === 'meme' ? t('Leave a prompt') : t('Sign up'),
          path: paths.collection(collection, 'signups/new'),
          isPrimary: isOpen,
        },
    kind === 'meme' && { label: t('See the prompts'), path: paths.collection(collection, 'requests') },
    member && sentAt && { label: t('Your assignments'), path: paths.userPage(member, 'assignments') },
    kind === 'exchange' &&
      signUps >= SIGN_UPS_FOR_A_SUMMARY && {
        label: t('Summary of sign-ups'),
        path: paths.collection(collection, 'signups/summary'),
      },
  ];
  const state = isOpen
    ? t('Sign-ups are open.')
    : sentAt
      ? t('The assignments have been sent.')
      : t('Sign-ups are closed.');
  return {
    label: kindLabel(kind),
    // In a small meme, the count would tell whether an anonymous prompt is a known prompter's.
    standing:
      kind === 'meme'
        ? state
        : `${state} ${t('{signUps, plural, =0 {Nobody has} one {# person has} other {# people have}} signed up.', { signUps })}`,
    dates: datesView(viewer, challenge),
    tagSets: challenge.tagSets.map((set) => ({ title: set.title, path: paths.tagSet(set) })),
    links: links.filter(Boolean),
  };
}

/** For challenges/prompt.hbs. With `filterPath`, each tag narrows that list. */
export function promptView(prompt: PromptContent, heading: string, filterPath?: string): object {
  return {
    heading,
    title: prompt.title,
    url: prompt.url,
    description: safe(withoutImages(prompt.description)),
    lines: tagLinesOf(prompt).map((line) => ({
      ...line,
      tags: line.tags.map((tag) => ({
        name: tagLabel(tag),
        path: filterPath && withParameter(filterPath, 'tags', tag.name),
      })),
    })),
  };
}

export function numberedPrompts(kind: ChallengeKind, prompts: PromptContent[]): object[] {
  return prompts.map((prompt) => ({
    ...promptView(prompt, promptName(kind, prompt.side, prompt.position)),
    marks: prompt.anonymous && [t('Anonymous')],
  }));
}

/** Why someone is left out, a sentence for each lack. */
export function reasonsFrom({ invalid, giver, recipient }: Obstacles): string[] {
  const tags = (obstacle: Obstacle): { tags: string } => ({ tags: obstacle.lonelyTags.join(', ') });
  return [
    invalid && t('The sign-up breaks the challenge’s rules.'),
    giver &&
      (giver.prospects > 0
        ? t(
            'No giver: {count, plural, one {# person suits} other {# people suit}} the requests, but none is paired with them.',
            { count: giver.prospects },
          )
        : t('No giver: nobody’s offers can be paired with the requests.')),
    giver?.lonelyTags[0] && t('Nobody else has offered: {tags}.', tags(giver)),
    recipient &&
      (recipient.prospects > 0
        ? t(
            'No recipient: the offers suit {count, plural, one {# person} other {# people}}, but none is paired with them.',
            { count: recipient.prospects },
          )
        : t('No recipient: nobody’s requests can be paired with the offers.')),
    recipient?.lonelyTags[0] && t('Nobody else has requested: {tags}.', tags(recipient)),
  ].filter((reason) => typeof reason === 'string');
}

export function sentPileLabels(): Record<'defaulted' | 'open' | 'pinch_hits' | 'complete', string> {
  return { defaulted: t('Defaulted'), open: t('Open'), pinch_hits: t('Pinch hits'), complete: t('Complete') };
}

const STATE_LABELS: Record<ListedAssignment['state'], () => string> = {
  drafted: () => t('Not sent'),
  open: () => t('Open'),
  defaulted: () => t('Defaulted'),
  'in review': () => t('Awaiting review'),
  complete: () => t('Complete'),
};

export function assignmentMarks({ state, isPinchHit, isCovered }: ListedAssignment): string[] {
  return [STATE_LABELS[state](), isPinchHit && t('Pinch hit'), isCovered && t('Covered')].filter(
    (mark) => mark !== false,
  );
}

export function assignmentPath({ id, collectionName }: ListedAssignment, action = ''): string {
  return paths.collection({ name: collectionName }, `assignments/${id}${action && `/${action}`}`);
}

/** A row of a maintainer's list. */
export function assignmentRow(assignment: ListedAssignment): { title: string; path: string; marks: string[] } {
  const { giverPseud: pseud, giverUsername: username, isSecret } = assignment;
  const giver =
    pseud && username
      ? creatorName({ pseud, username })
      : isSecret
        ? t('Your secret giver')
        : ['complete', 'in review'].includes(assignment.state)
          ? t('Someone who has left')
          : t('Nobody');
  return {
    title: t('{giver} for {recipient}', { giver, recipient: creatorName(assignment) }),
    path: assignmentPath(assignment),
    marks: assignmentMarks(assignment),
  };
}

export function claimRow({ id, promptId, prompt, collectionName }: ListedClaim, mayDrop: boolean): object {
  const [collection, title] = [{ name: collectionName }, prompt || t('A prompt')];
  return {
    title,
    path: paths.collection(collection, `prompts/${promptId}`),
    buttons: mayDrop && [
      {
        action: paths.collection(collection, `claims/${id}`),
        method: 'delete',
        label: t('Drop'),
        about: title,
        returns: true,
      },
    ],
  };
}
