import type { Followed } from '#archive/subscriptions';
import type { Member } from '#archive/users';
import { paths } from '../paths.js';

/** For following/subscribe.hbs. */
export function subscriptionButton(
  member: Member,
  { type, id }: Followed,
  subscriptionId: number | null | undefined,
): object {
  return {
    type,
    id,
    action: paths.userPage(member, subscriptionId ? `subscriptions/${subscriptionId}` : 'subscriptions'),
    method: subscriptionId && 'delete',
  };
}
