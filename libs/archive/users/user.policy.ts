import { t } from '#platform/i18n';
import { type Verdict, allow, deny } from '#platform/rules';
import { type Viewer, asMember } from './member.js';

export function canManageAccount(viewer: Viewer, account: { id: number }): Verdict {
  return asMember(viewer)?.id === account.id ? allow : deny(t('That page belongs to another account.'));
}
