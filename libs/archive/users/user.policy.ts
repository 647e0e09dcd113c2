import { canAdmin } from '#archive/admins';
import { t } from '#platform/i18n';
import { type Verdict, allow, deny } from '#platform/rules';
import { type Viewer, asAdmin, asMember } from './member.js';

export function canManageAccount(viewer: Viewer, account: { id: number }): Verdict {
  return asMember(viewer)?.id === account.id ? allow : deny(t('That page belongs to another account.'));
}

export function canSeeWrangling(viewer: Viewer): Verdict {
  const admin = asAdmin(viewer);
  if (admin) return canAdmin(admin, 'see wrangling');
  return asMember(viewer)?.isWrangler ? allow : deny(t('That page is for tag wranglers.'));
}
