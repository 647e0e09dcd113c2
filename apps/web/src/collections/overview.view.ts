import type { AssignmentPile, Challenge, Lack } from '#archive/challenges';
import { canOwn, type Collection, type Concealment, isMaintainer, type ItemPile } from '#archive/collections';
import type { Viewer } from '#archive/users';
import { t } from '#platform/i18n';
import { datesView, sentPileLabels } from '../challenges/challenge.view.js';
import { Page, page } from '../http/replies.js';
import { paths } from '../paths.js';
import { collectionView } from './collection.view.js';

export interface Standing {
  collection: Collection;
  challenge: Challenge | null;
  items: Record<ItemPile | Concealment, number>;
  applicants: number;
  matches: Record<Lack | 'troubled', number> | null;
  assignments: Record<AssignmentPile, number> | null;
  claims: Record<'prompts' | 'unposted' | 'fulfilled', number> | null;
}

/** Something to do: a link to the page for it, or with `button` a form that does it. */
interface Task {
  text: string;
  label?: string;
  page?: string;
  button?: { method?: string; field?: string; value?: string };
  isForOwners?: boolean;
}

interface Stage {
  label: string;
  isDone: boolean;
  tasks: (Task | false)[];
}

export function overviewPage(viewer: Viewer, standing: Standing): Page {
  const { collection, challenge } = standing;
  const owns = canOwn(collection).allowed;
  const stages = stagesOf(standing);
  // A meme takes prompts while it is being filled, so its later stages are open too.
  const current = stages.findIndex(({ isDone }) => !isDone);
  const open = stages.filter((stage, index) => index === current || (challenge?.kind !== 'exchange' && !stage.isDone));
  const tasks = [...choresOf(standing), ...open.flatMap((stage) => stage.tasks)].filter((task) => task !== false);
  return page('collections/overview', {
    ...collectionView(viewer, collection, 'manage', t('Overview')),
    stages:
      stages.length > 1 && stages.map(({ label, isDone }, index) => ({ label, isDone, isCurrent: index === current })),
    tasks: tasks.map(({ text, label, page: where, button, isForOwners }) => {
      const path = paths.collection(collection, where);
      if (!label || (isForOwners && !owns)) return { text, hint: label && t('An owner does this.') };
      return button
        ? { text, button: { ...button, action: path, label, returns: true } }
        : { text, link: { label, path } };
    }),
    figures: figuresOf(standing).map(([label, count, where]) => ({
      label,
      count,
      path: paths.collection(collection, where),
    })),
    dates: challenge && datesView(viewer, challenge),
    links: [
      ...(owns && !challenge ? (['exchange', 'meme'] as const) : []).map((kind) => ({
        label: kind === 'exchange' ? t('Set up a gift exchange') : t('Set up a prompt meme'),
        path: `${paths.collection(collection, 'challenge/edit')}?kind=${kind}`,
      })),
      ...(isMaintainer(collection) && !collection.parentId
        ? [{ label: t('Add a subcollection'), path: `/collections/new?parent=${collection.name}` }]
        : []),
    ],
  });
}

function choresOf({ collection, challenge, items, applicants }: Standing): (Task | false)[] {
  const waiting = items.unreviewed_by_collection;
  const isSecret = collection.unrevealed || collection.anonymous;
  return [
    waiting > 0 && {
      text: t('{waiting, plural, one {# item awaits} other {# items await}} review.', { waiting }),
      label: t('Review'),
      page: 'items',
    },
    applicants > 0 && {
      text: t('{applicants, plural, one {# person asks} other {# people ask}} to join.', { applicants }),
      label: t('Answer'),
      page: 'participants',
    },
    challenge?.kind === 'exchange' &&
      !challenge.sentAt &&
      !isSecret && {
        text: t(
          'The collection is neither unrevealed nor anonymous, so each gift will be seen under its giver’s name as soon as it is posted.',
        ),
        label: t('Change that'),
        page: 'edit',
        isForOwners: true,
      },
    ((!collection.unrevealed && items.unrevealed > 0) || (!collection.anonymous && items.anonymous > 0)) && {
      text: t(
        'Some works are still concealed: a reveal is under way, or they were not approved in time, or were concealed one by one.',
      ),
      label: t('See the items'),
      page: 'items',
    },
  ];
}

function stagesOf(standing: Standing): Stage[] {
  const { collection, challenge } = standing;
  const reveal = (flag: Concealment, label: string, text: string, action: string): Stage => ({
    label,
    isDone: !collection[flag],
    tasks: [{ text, label: action, page: `reveals/${flag}`, isForOwners: true }],
  });
  const reveals = [
    reveal('unrevealed', t('Works revealed'), t('The works cannot be read yet.'), t('Reveal the works')),
    reveal(
      'anonymous',
      t('Creators revealed'),
      t('The works do not show their creators yet.'),
      t('Reveal the creators'),
    ),
  ];
  if (!challenge) return standing.items.approved > 0 ? reveals.filter(({ isDone }) => !isDone).slice(0, 1) : [];
  if (challenge.kind === 'meme') return [signUpStage(standing, challenge), ...reveals.filter(({ isDone }) => !isDone)];
  const isBegun = challenge.sentAt !== null;
  return [
    signUpStage(standing, challenge),
    matchingStage(standing, challenge),
    creatingStage(standing, challenge),
    ...reveals.map((stage) => ({ ...stage, isDone: stage.isDone && isBegun })),
  ];
}

function signUpStage({ matches }: Standing, { kind, isOpen, signUps, sentAt }: Challenge): Stage {
  const troubled = matches?.troubled ?? 0;
  const turn = (value: string): Partial<Task> => ({
    page: 'challenge/opening',
    button: { method: 'put', field: 'open', value },
    isForOwners: true,
  });
  return {
    label: t('Sign-ups'),
    isDone: !isOpen && (sentAt !== null || signUps >= (kind === 'exchange' ? 2 : 1)),
    tasks: [
      troubled > 0 && {
        text: t(
          'As things stand, {troubled, plural, one {# person} other {# people}} could not be matched. They can still change their sign-ups.',
          { troubled },
        ),
        label: t('See who and why'),
        page: 'matching',
      },
      isOpen
        ? {
            text: t(
              'Sign-ups are open, and {signUps, plural, =0 {nobody has} one {# person has} other {# people have}} signed up.',
              { signUps },
            ),
            label: t('Close sign-ups'),
            ...turn('0'),
          }
        : { text: t('Sign-ups are not open.'), label: t('Open sign-ups'), ...turn('1') },
    ],
  };
}

function matchingStage({ matches }: Standing, { matchState, sentAt }: Challenge): Stage {
  const { giver, recipient } = matches!;
  const review = { label: t('Go to the matching'), page: 'matching' };
  const tasks: Record<Challenge['matchState'], Task> = {
    none: {
      text: t('Sign-ups are closed, so they can be matched.'),
      label: t('Match the sign-ups'),
      page: 'matching',
      button: {},
    },
    running: { text: t('Matching is under way.'), ...review },
    invalid: { text: t('Matching stopped, because some sign-ups break the rules.'), ...review },
    failed: { text: t('Matching ran out of time or memory.'), ...review },
    done:
      giver + recipient > 0
        ? {
            text: t(
              '{giver, plural, one {# person lacks} other {# people lack}} a giver, and {recipient, number} a recipient.',
              { giver, recipient },
            ),
            ...review,
          }
        : {
            text: t('Everyone has a giver and a recipient.'),
            label: t('Send the assignments'),
            page: 'assignments/sending',
            isForOwners: true,
          },
  };
  return { label: t('Matching'), isDone: sentAt !== null, tasks: [tasks[matchState]] };
}

function creatingStage({ collection, assignments }: Standing, { sentAt }: Challenge): Stage {
  const { open, defaulted } = assignments!;
  return {
    label: t('Creating'),
    isDone: sentAt !== null && open + defaulted === 0,
    tasks: [
      defaulted > 0 && {
        text: t('{defaulted, plural, one {# default needs} other {# defaults need}} a pinch hitter.', { defaulted }),
        label: t('Name pinch hitters'),
        page: 'assignments?status=defaulted',
      },
      open > 0 && {
        text: t('{open, plural, one {# assignment is} other {# assignments are}} still open.', { open }),
        label: t('See them'),
        page: 'assignments?status=open',
      },
      (collection.unrevealed || collection.anonymous) && {
        text: t('You need not wait for every gift.'),
        label: collection.unrevealed ? t('Reveal the works') : t('Reveal the creators'),
        page: `reveals/${collection.unrevealed ? 'unrevealed' : 'anonymous'}`,
        isForOwners: true,
      },
    ],
  };
}

function figuresOf({
  challenge,
  items,
  assignments,
  claims,
}: Standing): [label: string, count: number, page: string][] {
  const figures: ReturnType<typeof figuresOf> = [];
  if (challenge) figures.push([t('Sign-ups'), challenge.signUps, 'signups']);
  if (claims)
    figures.push(
      [t('Prompts'), claims.prompts, 'requests'],
      [t('Claims to be filled'), claims.unposted, 'claims'],
      [t('Claims filled'), claims.fulfilled, 'works'],
    );
  if (assignments && challenge?.sentAt) {
    for (const [pile, label] of Object.entries(sentPileLabels()))
      figures.push([label, assignments[pile as AssignmentPile], `assignments?status=${pile}`]);
  }
  return [
    ...figures,
    [t('Items to review'), items.unreviewed_by_collection, 'items?status=unreviewed_by_collection'],
    [t('Approved items'), items.approved, 'items?status=approved'],
  ];
}
