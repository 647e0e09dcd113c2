import { type Admin, may } from '#archive/admins';
import {
  DAYS_SEALED,
  ITEM_ACTIONS,
  type Item,
  type ItemAction,
  type ItemKind,
  type ItemRef,
  type ItemState,
  MEASURES,
  type Standing,
  asSeenBy,
  canActOn,
} from '#archive/moderation';
import { DAYS_KEPT } from '#archive/retention';
import { creatorName } from '#archive/works';
import { languageName, t } from '#platform/i18n';
import { safe } from '#platform/templates';
import { type CleanHtml, withMediaAsLinks } from '#text';
import { paths } from '../../paths.js';
import type { Link } from '../../lists/rows.view.js';
import { measureLink } from '../members/account.view.js';

type Label = () => string;

const KINDS: Record<ItemKind, Label> = {
  work: () => t('Work'),
  series: () => t('Series'),
  bookmark: () => t('Bookmark'),
  comment: () => t('Comment'),
  external: () => t('External work'),
  user: () => t('Account'),
};

const STATES: Record<ItemState, Label> = {
  draft: () => t('Draft'),
  restricted: () => t('Members only'),
  anonymous: () => t('Anonymous'),
  unrevealed: () => t('Unrevealed'),
  hidden: () => t('Hidden'),
  frozen: () => t('Frozen'),
  suspect: () => t('May be spam'),
  spam: () => t('Spam'),
  'kept pseud': () => t('Orphaned with its pseud'),
};

const PARTS: Record<keyof Item['details'] | keyof Item['texts'], Label> = {
  heading: () => t('Title'),
  guest: () => t('Guest'),
  author: () => t('Creator'),
  address: () => t('Web address'),
  tags: () => t('Tags'),
  language: () => t('Language'),
  pseuds: () => t('Pseuds'),
  works: () => t('Of'),
  summary: () => t('Summary'),
  content: () => t('Text'),
  notes: () => t('Notes'),
  endNotes: () => t('End notes'),
};

/** One that has a `warning` is asked about first. */
export const ACTIONS: Record<ItemAction, { label: Label; warning?: (item: Item) => string }> = {
  hide: {
    label: () => t('Hide'),
    warning: ({ kind }) =>
      kind === 'work'
        ? t(
            'It leaves every page, list and search at once. Its creators are emailed, and can still open it. This can be undone.',
          )
        : t('Readers stop seeing it at once, and nobody is emailed. This can be undone.'),
  },
  unhide: { label: () => t('Unhide') },
  spam: {
    label: () => t('Mark as spam'),
    warning: ({ kind }) =>
      kind === 'work'
        ? t('It is hidden, and its creators are emailed that it was taken for spam. This can be undone.')
        : t('Only admins will see it. This can be undone for {days} days, and then it is deleted.', {
            days: DAYS_KEPT.spamComments,
          }),
  },
  not_spam: { label: () => t('Not spam') },
  freeze: { label: () => t('Freeze thread') },
  unfreeze: { label: () => t('Unfreeze thread') },
  strip_pseud: {
    label: () => t('Take the pseud off'),
    warning: () => t('It will be credited to orphan_account alone. This cannot be undone.'),
  },
  delete: {
    label: () => t('Delete'),
    warning: ({ kind }) =>
      ({
        work: t('Its chapters, comments and kudos go with it. Its creators are emailed a copy. This cannot be undone.'),
        series: t('Its works stay. Its creators are emailed what it said. This cannot be undone.'),
        bookmark: t('Its owner is emailed what it said. This cannot be undone.'),
        external: t('Its bookmarks stay, and say that it has gone. This cannot be undone.'),
      })[kind as 'work'] ?? t('This cannot be undone. Any replies to it stay.'),
  },
  seal: {
    label: () => t('Remove under seal'),
    warning: () =>
      t(
        'This is for what is illegal, or exposes a real person. It is deleted, and its creators are told but get no copy. Every copy is sealed for the legal team, and purged after {days} days unless they hold it. This cannot be undone.',
        { days: DAYS_SEALED },
      ),
  },
};

export function itemName({ kind, id }: ItemRef): string {
  return `${KINDS[kind]()} ${id}`;
}

export function stateLabels({ states }: Item): string[] {
  return states.map((state) => STATES[state]());
}

/** For admin/moderation/item-facts.hbs. It loads nothing from another site. */
export function factsView(admin: Admin, whole: Item, caseId?: number): object {
  const item = asSeenBy(admin, whole);
  const labelled = <Value>(
    parts: Record<string, Value | null | undefined>,
    show: (value: Value, name: string) => unknown,
  ): object[] =>
    Object.entries(parts).flatMap(([name, value]) =>
      value ? [{ label: PARTS[name as 'tags'](), value: show(value, name) }] : [],
    );
  return {
    name: itemName(item),
    title: (item.kind === 'comment' || item.kind === 'bookmark' ? '' : item.title) || itemName(item),
    path: item.path,
    marks: stateLabels(item),
    creators: item.creators.map((creator) => ({
      name: creatorName(creator),
      path: may(admin, 'find and troubleshoot members')
        ? paths.adminUser({ id: creator.userId }, '', caseId)
        : paths.user(creator),
    })),
    details: labelled<string>(item.details, (value, name) => (name === 'language' ? languageName(value) : value)),
    texts: labelled<CleanHtml>(item.texts, (html) => safe(withMediaAsLinks(html))),
  };
}

/** For admin/moderation/item-tools.hbs: all that this admin can do to it now. */
export function toolsView(admin: Admin, item: Item, accounts: Standing[], caseId?: number): object {
  const open = ITEM_ACTIONS.filter((action) => canActOn(admin, item, action).allowed);
  const link = (label: string, page: string): Link => ({ label, path: paths.adminItem(item, page, caseId) });
  const [asked, direct] = [
    open.filter((action) => ACTIONS[action].warning),
    open.filter((action) => !ACTIONS[action].warning),
  ];
  return {
    buttons: direct.map((action) => ({
      label: ACTIONS[action].label(),
      action: paths.adminItem(item, `actions/${action}`, caseId),
    })),
    links: [
      item.kind === 'work' && may(admin, 'edit works’ tags') && link(t('Edit tags'), 'edit'),
      item.kind === 'external' && may(admin, 'edit external works') && link(t('Edit'), 'edit'),
      ...asked.map((action) => link(`${ACTIONS[action].label()}…`, `actions/${action}`)),
    ].filter(Boolean),
    people: peopleView(admin, accounts, caseId),
  };
}

/** What can be done to its creators. */
export function peopleView(admin: Admin, accounts: Standing[], caseId?: number): object[] {
  return (may(admin, 'warn, suspend and ban') ? accounts : []).map((account) => ({
    username: account.username,
    marks: [account.banned ? t('Banned') : account.isRestricted && t('Suspended')].filter(Boolean),
    links: [
      ...MEASURES.filter((measure) =>
        measure === 'lift' ? account.isRestricted : measure === 'warn' || (measure !== 'note' && !account.banned),
      ).map((measure) => measureLink(account, measure, caseId)),
      { label: t('Their account'), path: paths.adminUser(account, '', caseId) },
    ],
  }));
}

/** Where an admin goes on to when they are done with something. */
export function caseOr({ caseId }: Admin, otherwise: string): string {
  return caseId ? paths.case({ id: caseId }) : otherwise;
}
