import type { Member } from '#archive/users';
import { t } from '#platform/i18n';
import { paths } from '../paths.js';

/** Each leads to the list with the name filled in, where what it does is explained first. */
export function avoidanceLinks(
  member: Member,
  other: { username: string },
  already = { isBlocked: 0, isMuted: 0 },
): { label: string; path: string }[] {
  const link = (list: string, isOn: number, [add, added]: [string, string]): { label: string; path: string } => ({
    label: isOn ? added : add,
    path: paths.userPage(member, `${list}/users${isOn ? '' : `?name=${other.username}`}`),
  });
  return [
    link('blocked', already.isBlocked, [t('Block'), t('Blocked')]),
    link('muted', already.isMuted, [t('Mute'), t('Muted')]),
  ];
}
