import { Reflector } from '@nestjs/core';
import { type Permission, canAdmin } from '#archive/admins';
import { type Viewer, asAdmin, canSeeWrangling } from '#archive/users';
import { t } from '#platform/i18n';
import { Denied, LoginRequired, enforce } from '#platform/rules';

type Audience = 'anyone' | 'logged in' | 'member' | 'guest' | 'wrangler' | 'api' | 'import key' | { admin: Permission };

/**
 * Every route declares who may reach it.
 *
 * - `anyone`: guests, members and admins.
 * - `logged in`: guests are sent to log in.
 * - `member`: likewise, and admins are refused.
 * - `guest`: for the forms that guests fill in, such as logging in. They use no session, so they need no token.
 * - `wrangler`: members with that role, and the admins who oversee them.
 * - `api`: programs, which are known by a token and never by a cookie. `@Endpoint` says which scope it needs, if any.
 * - `import key`: likewise, with a key that an admin has made for Open Doors.
 * - `{ admin: permission }`: admins who have it.
 */
export const Access = Reflector.createDecorator<Audience>({ key: 'access' });

/**
 * A suspended or banned member's writes are all refused, but on a route or controller that says otherwise.
 * `if banned` is for giving works up, which a suspension puts off and a ban does not.
 */
export const WhenSuspended = Reflector.createDecorator<'allowed' | 'if banned'>({ key: 'whenSuspended' });

export class AdminLoginRequired extends Error {}

/** The site requires two-step login, and this admin has yet to set it up. */
export class TwoStepsRequired extends Error {}

export function isForPrograms(audience: Audience): boolean {
  return audience === 'api' || audience === 'import key';
}

export function enforceAccess(audience: Audience, viewer: Viewer): void {
  if (audience === 'anyone' || audience === 'guest' || isForPrograms(audience)) return;
  const admin = asAdmin(viewer);
  if (typeof audience === 'object') {
    if (!admin) throw new AdminLoginRequired();
    return enforce(canAdmin(admin, audience.admin));
  }
  if (!viewer) throw new LoginRequired();
  if (audience === 'wrangler') return enforce(canSeeWrangling(viewer));
  if (audience === 'member' && admin) throw new Denied(t('An admin cannot do that. Log in as a member.'));
}
