import { type DataFolder, type Site, bytesIn, readSettings } from '#platform/config';
import { useLanguage } from '#platform/i18n';
import { freeBytes } from '#platform/maintenance';
import { type Readings, problemsIn, timeText } from '#stack';
import { type Finding, note, ok, problem } from './finding.js';

/** Dead servers and late events have findings of their own, with more advice. */
export function upkeepFindings(site: Site, readings: Readings): Finding[] {
  useLanguage(site);
  const problems = problemsIn(site, readings).filter(({ kind }) => kind !== 'server' && kind !== 'events');
  const backup = Object.values(readings.hosts).find(({ upkeep }) => upkeep.backup)?.upkeep.backup;
  const { mail, webhook } = site.settings.alerts;
  const otherwise = [
    diskFinding(site.folder),
    backup
      ? ok('backup', `It has all until ${timeText(backup.shippedAt)}.`)
      : note('backup', 'There is none. Unless this is a trial of a restore, run: keepsake backup --to PLACE'),
    mail.length > 0 || webhook
      ? ok('alerts', 'To try them, run: keepsake alerts test')
      : note('alerts', 'They go nowhere. Set alerts.mail or alerts.webhook.'),
  ];
  return [
    ...problems.map(({ kind, message }) => problem(kind, message)),
    ...otherwise.filter(({ name }) => !problems.some(({ kind }) => kind === name)),
  ];
}

export function diskFinding(folder: DataFolder): Finding {
  const free = `${(freeBytes(folder) / 2 ** 30).toFixed(1)} GB is free.`;
  return freeBytes(folder) < bytesIn(readSettings(folder).disk.low)
    ? problem('disk', `Only ${free}`)
    : ok('disk', free);
}
