import type { Activity } from '#archive/admins';
import { itemNamedBy } from '#archive/moderation';
import { SETTINGS, type SettingName } from '#archive/settings';
import { t, utcMinute } from '#platform/i18n';
import { paths } from '../paths.js';

/** For admin/activity-list.hbs. */
export function activityView({ action, target, summary, admin, caseId, createdAt }: Activity): object {
  const [item, isCase] = [itemNamedBy(target), target === `case ${caseId}`];
  return {
    action: t(action),
    target:
      action === 'change setting' && Object.hasOwn(SETTINGS, target) ? SETTINGS[target as SettingName].label() : target,
    targetPath: item ? paths.adminItem(item) : isCase && paths.case({ id: caseId! }),
    summary:
      /^\d+$/.test(summary) && action !== 'change setting'
        ? t('{count, number} in all', { count: Number(summary) })
        : summary.length <= 300 && summary,
    longSummary: summary.length > 300 && summary,
    admin: admin ?? t('The keepsake command, or the site itself'),
    time: utcMinute(createdAt),
    case: caseId &&
      !isCase && { label: t('Case #{number}', { number: String(caseId) }), path: paths.case({ id: caseId }) },
  };
}
