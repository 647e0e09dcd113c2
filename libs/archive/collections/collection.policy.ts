import { canAdmin } from '#archive/admins';
import { asAdmin, type Viewer } from '#archive/users';
import { t } from '#platform/i18n';
import { allow, deny, type Verdict } from '#platform/rules';
import type { Collection } from './collection.js';

type WithRole = Pick<Collection, 'role'>;

export function isMaintainer({ role }: WithRole): boolean {
  return role === 'owner' || role === 'moderator';
}

export function isInsider(collection: WithRole): boolean {
  return isMaintainer(collection) || collection.role === 'member';
}

export function canMaintain(collection: WithRole): Verdict {
  return isMaintainer(collection) ? allow : deny(t('Only the owners and moderators of a collection can do that.'));
}

export function canOwn({ role }: WithRole): Verdict {
  return role === 'owner' ? allow : deny(t('Only an owner of the collection can do that.'));
}

/** Some admins may look at what maintainers see, and change none of it. */
export function canOversee(viewer: Viewer, collection: WithRole): Verdict {
  const admin = asAdmin(viewer);
  return admin ? canAdmin(admin, 'see how collections are run') : canMaintain(collection);
}

/** Those who oversee can read what only an owner can change, but a moderator cannot. */
export function canSeeSettings(viewer: Viewer, collection: WithRole): Verdict {
  return asAdmin(viewer) ? canOversee(viewer, collection) : canOwn(collection);
}

export function canAddTo(collection: WithRole & Pick<Collection, 'closed' | 'title'>): Verdict {
  return !collection.closed || isMaintainer(collection)
    ? allow
    : deny(t('“{title}” is closed, and takes nothing new.', { title: collection.title }));
}
