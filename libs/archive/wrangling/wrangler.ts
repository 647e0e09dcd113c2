import { type Admin, canAdmin } from '#archive/admins';
import { type Member, type Viewer, asAdmin, canSeeWrangling } from '#archive/users';
import { t } from '#platform/i18n';
import { type Verdict, deny } from '#platform/rules';

export type Wrangler = Member | Admin;

export function canWrangle(viewer: Viewer, { wranglingOff }: { wranglingOff: boolean }): Verdict {
  const admin = asAdmin(viewer);
  if (admin) return canAdmin(admin, 'wrangle');
  return wranglingOff ? deny(t('Wrangling is switched off for now.')) : canSeeWrangling(viewer);
}

/** No username has brackets, so an admin cannot be taken for a member. */
export function nameOf(wrangler: Wrangler): string {
  return 'adminId' in wrangler ? `${wrangler.name} (admin)` : wrangler.username;
}
