import { type Admin, type Permission, canAdmin, may } from '#archive/admins';
import { t } from '#platform/i18n';
import { type Verdict, deny } from '#platform/rules';
import type { Item, ItemState } from './item.js';

export const ITEM_ACTIONS = [
  'hide',
  'unhide',
  'spam',
  'not_spam',
  'freeze',
  'unfreeze',
  'strip_pseud',
  'delete',
  'seal',
] as const;
export type ItemAction = (typeof ITEM_ACTIONS)[number];

type Needs = Partial<Record<'hide' | 'spam' | 'freeze' | 'strip_pseud' | 'delete' | 'seal', Permission>>;

const seal = 'remove content under seal';
const ON_NEWS = 'approve, freeze or hide comments on news';

/** What can be done to each kind of item, and what that needs. Undoing needs the same as doing. */
const NEEDS: Record<string, Needs> = {
  work: {
    hide: 'hide works and series',
    spam: 'mark works as spam',
    strip_pseud: 'strip orphaned works’ pseuds',
    delete: 'delete works',
    seal,
  },
  series: { hide: 'hide works and series', delete: 'delete series and external works', seal },
  bookmark: { hide: 'hide or delete bookmarks', delete: 'hide or delete bookmarks', seal },
  external: { hide: 'hide works and series', delete: 'delete series and external works', seal },
  'comment on work': {
    hide: 'hide comments on works',
    spam: 'mark spam',
    freeze: 'freeze comments on works',
    delete: 'delete comments',
    seal,
  },
  'comment on tag': {
    hide: 'hide comments on tags',
    spam: 'mark spam',
    freeze: 'freeze comments on tags',
    delete: 'delete comments',
    seal,
  },
  'comment on news': {
    hide: ON_NEWS,
    spam: 'mark spam on news',
    freeze: ON_NEWS,
    delete: 'delete comments on news',
    seal,
  },
};

const UNDOES = { unhide: 'hide', not_spam: 'spam', unfreeze: 'freeze' } as const;

export function canActOn(admin: Admin, { kind, on, states }: Item, action: ItemAction): Verdict {
  const needed = NEEDS[on ? `${kind} on ${on}` : kind]?.[UNDOES[action as keyof typeof UNDOES] ?? action];
  const is = (state: ItemState): boolean => states.includes(state);
  const isDue = {
    hide: !is('hidden'),
    // A work that was hidden as spam comes back by being judged not to be.
    unhide: is('hidden') && !(kind === 'work' && is('spam')),
    spam: !is('spam'),
    not_spam: is('spam') || is('suspect'),
    freeze: !is('frozen'),
    unfreeze: is('frozen'),
    strip_pseud: is('kept pseud'),
    delete: true,
    seal: true,
  }[action];
  return needed && isDue
    ? canAdmin(admin, needed)
    : deny(t('That does not apply to it as it is now. Someone may have done it already.'));
}

/** The text of a hidden comment is for those who may unhide it, and that of one on a tag for those who could act on it. */
export function asSeenBy(admin: Admin, item: Item): Item {
  const needs = item.on && NEEDS[`comment on ${item.on}`]!;
  if (!needs) return item;
  const isOpen = item.states.includes('hidden')
    ? may(admin, needs.hide!)
    : item.on !== 'tag' || Object.values(needs).some((one) => may(admin, one));
  return isOpen ? item : { ...item, title: '', texts: {}, creators: [], details: {} };
}
