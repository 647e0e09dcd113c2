import type { Site } from '#platform/config';
import { type Readings, statusOf } from '#stack';
import { type Finding, note, ok, problem } from './finding.js';

const ACCEPTABLE_LAG_SECONDS = 60;

const EFFECT_OF_LOSING: Record<string, string> = {
  nginx: 'Nobody can reach the site.',
  haproxy: 'Pages fail, or hang if it is frozen.',
  worker: 'Mail, search updates and counts are waiting.',
  mariadb: 'Only cached work pages are served.',
  search: 'Search and tag pages fail, and reading goes on.',
  memcached: 'Listings are slower.',
  'redis-jobs': 'Mail and search updates are waiting.',
  'redis-flags': 'Flags come from MariaDB.',
  'redis-limits': 'Each web process limits by itself.',
};

export function serverFindings(site: Site, { answering }: Readings): Finding[] {
  const processes = statusOf(site.folder);
  return Object.entries(answering).map(([name, answers]) => {
    if (answers) return ok(name, 'It answers.');
    const effect = name.startsWith('web-') ? effectOnPool(name, answering) : EFFECT_OF_LOSING[name];
    const [server, host = site.here.name] = name.split('@');
    const { pid, state } = processes.find((process) => process.name === name) ?? {};
    const log = site.isCluster
      ? `See logs/${server}.log in the data folder of the host ${host}.`
      : `See ${site.folder.path('logs', `${name}.log`)}.`;
    if (site.isCluster && !state)
      return problem(name, `It does not answer. ${server === 'host' ? 'See whether keepsake start runs there.' : log}`);
    const advice =
      state === 'external'
        ? 'It is a server of your own, named in keepsake.yml.'
        : state === 'running'
          ? `${log} If it stays so, run kill -9 ${pid}, and it is started again.`
          : `It is being started again. ${log}`;
    return problem(name, ['It does not answer.', effect, advice].filter(Boolean).join(' '));
  });
}

function effectOnPool(process: string, answering: Readings['answering']): string {
  const poolOf = (name: string): string => name.replace(/-\d+(?:@.*)?$/, '');
  return Object.keys(answering).some((name) => answering[name] && poolOf(name) === poolOf(process))
    ? 'The others in its pool take its requests.'
    : 'Its pool has no other, so every queue that uses the pool gives a 503.';
}

export function queueFindings({ haproxy }: Readings): Finding[] {
  if (!haproxy) return [];
  const busy = haproxy.queues.filter(({ waiting }) => waiting > 0).map(({ name, waiting }) => `${waiting} in ${name}`);
  return [
    busy.length > 0
      ? note('queues', `Waiting: ${busy.join(', ')}. See: keepsake traffic top`)
      : ok('queues', 'Nothing is waiting.'),
  ];
}

export function backlogFindings({ backlog }: Readings): Finding[] {
  if (!backlog) return [];
  const { events, oldestName, oldestSeconds } = backlog;
  if (oldestSeconds <= ACCEPTABLE_LAG_SECONDS) return [ok('events', `Unfinished: ${events}.`)];
  const message = `Unfinished: ${events}. The oldest, ${oldestName}, is ${oldestSeconds} s old. Look for a paused queue, then at the worker’s log.`;
  return [problem('events', message)];
}
