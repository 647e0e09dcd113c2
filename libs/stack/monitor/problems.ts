import { type Settings, type Site, bytesIn } from '#platform/config';
import { t } from '#platform/i18n';
import { timeText } from '../backup/times.js';
import type { Readings } from './readings.js';
import type { Upkeep } from './upkeep.js';

/** A certificate from Let's Encrypt is renewed with 30 days left, so by now renewing has failed many times. */
const CERTIFICATE_NOTICE = 14 * 86_400_000;

/** Something that a person must see to. The systems page, `doctor` and the alerts all show these. */
export interface Problem {
  /** The same for as long as the problem lasts. */
  key: string;
  kind: 'server' | 'disk' | 'backup' | 'certificate' | 'mail' | 'events' | 'traffic';
  message: string;
}

export function problemsIn(
  { settings, isCluster }: Site,
  { answering, backlog, hosts }: Readings,
  now = Date.now(),
): Problem[] {
  const problems: Problem[] = [];
  const add = (kind: Problem['kind'], name: string, message: string): void =>
    void problems.push({ key: `${kind} ${name}`.trim(), kind, message });

  for (const name of Object.keys(answering))
    if (!answering[name]) add('server', name, t('{name} does not answer.', { name }));
  for (const [host, { upkeep }] of Object.entries(hosts)) {
    for (const { kind, key, message } of upkeepProblems(settings, upkeep, now))
      add(kind, `${host} ${key}`, isCluster ? t('On the host {host}: {message}', { host, message }) : message);
  }
  const readings = Object.values(hosts);
  if (settings.backup.to && !Object.values(answering).includes(false) && readings.every(({ upkeep }) => !upkeep.backup))
    add('backup', '', t('Backups are set up, but have not begun. Run: keepsake backup'));
  if (new Set(readings.flatMap(({ rules }) => rules ?? [])).size > 1)
    add(
      'traffic',
      '',
      t(
        'The hosts have different traffic rules in effect. On the one with the right traffic.yml, run: keepsake traffic apply',
      ),
    );

  const minutes = (seconds = 0): number | null =>
    seconds * 1000 > settings.alerts.stuckAfter ? Math.ceil(seconds / 60) : null;
  const [mail, events] = [minutes(backlog?.mailSeconds), minutes(backlog?.oldestSeconds)];
  if (mail)
    add(
      'mail',
      '',
      t('Mail is waiting, and none has gone out for {minutes, number} min. See: keepsake mail status', {
        minutes: mail,
      }),
    );
  if (events)
    add(
      'events',
      '',
      t(
        'A job ({name}) has been waiting for {minutes, number} min. Look for a paused queue, then at the worker’s log.',
        { name: backlog!.oldestName!, minutes: events },
      ),
    );
  return problems;
}

function upkeepProblems(
  { disk, alerts, backup: schedule }: Settings,
  { freeBytes, certificates, backup }: Upkeep,
  now: number,
): Problem[] {
  const problems: Problem[] = [];
  const megabytes = Math.floor(freeBytes / 2 ** 20);
  if (freeBytes < bytesIn(disk.reserve))
    problems.push({
      kind: 'disk',
      key: 'full',
      message: t(
        'The disk is full, with {megabytes, number} MB left, so nothing is being saved. Make room, and the site goes on by itself.',
        { megabytes },
      ),
    });
  else if (freeBytes < bytesIn(disk.low))
    problems.push({
      kind: 'disk',
      key: 'low',
      message: t('The disk has only {megabytes, number} MB left.', { megabytes }),
    });

  for (const { file, endsAt } of certificates) {
    if (endsAt !== null && endsAt > now + CERTIFICATE_NOTICE) continue;
    const message =
      endsAt === null
        ? t('The certificate {file} cannot be read.', { file })
        : t('The certificate {file} is good only until {time}.', { file, time: timeText(endsAt) });
    problems.push({ kind: 'certificate', key: file, message });
  }

  if (!backup) return problems;
  if (backup.fault)
    problems.push({
      kind: 'backup',
      key: 'fault',
      message: t('The backup failed its check: {fault}', { fault: backup.fault }),
    });
  const stale = (message: string): Problem[] => [
    ...problems,
    { kind: 'backup', key: 'stale', message: `${message} ${backup.failure ?? ''}`.trim() },
  ];
  if (backup.shippedAt < now - alerts.stuckAfter - schedule.interval)
    return stale(t('The backup has nothing later than {time}.', { time: timeText(backup.shippedAt) }));
  if (!backup.baseAt) return backup.failure ? stale(t('The backup has no base to restore from.')) : problems;
  if (backup.baseAt < now - alerts.stuckAfter - schedule.every * 1.5)
    return stale(t('The newest base backup is from {time}.', { time: timeText(backup.baseAt) }));
  return problems;
}
