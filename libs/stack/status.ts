import { type DataFolder, REDIS_NAMES, Site, readSettings } from '#platform/config';
import { APPLICATION_HOSTS, hostFolder, isLocalCluster } from './local-cluster/layout.js';
import { isAlive } from './supervision/processes.js';
import { type ChildState, readRunState } from './supervision/run-state.js';

export interface ProcessStatus {
  name: string;
  pid: number | null;
  port: number | null;
  state: ChildState | 'external';
}

export function statusOf(folder: DataFolder): ProcessStatus[] {
  const run = readRunState(folder);
  if (!run) return [];
  const supervised = isAlive(run.supervisor);
  const children = run.children.map(({ name, port, state, process }): ProcessStatus => {
    if (process && isAlive(process)) return { name, pid: process.pid, port, state };
    return { name, pid: null, port, state: supervised && state !== 'stopped' ? 'restarting' : 'stopped' };
  });
  const onHosts = (isLocalCluster(folder) ? APPLICATION_HOSTS : []).flatMap((host) =>
    statusOf(hostFolder(folder, host))
      .filter(({ state }) => state !== 'external')
      .map((process) => ({ ...process, name: `${process.name}@${host}` })),
  );
  return [...children, ...onHosts, ...externalServers(folder)];
}

/** The site that is up from this folder, if there is one. */
export function runningSite(folder: DataFolder): Site | null {
  const run = readRunState(folder);
  return run?.ready && isAlive(run.supervisor) ? new Site(folder, readSettings(folder), run.address) : null;
}

function externalServers(folder: DataFolder): ProcessStatus[] {
  const { redis, memcached, galera, searchNodes, sentinels, ...others } = readSettings(folder, {}).servers;
  const numbered = (name: string, list: string[] = [], first = 1): Record<string, string> =>
    Object.fromEntries(list.map((address, index) => [`${name}-${first + index}`, address]));
  const addresses = {
    ...others,
    ...numbered('mariadb', galera),
    ...numbered('search', searchNodes, 2),
    ...numbered('memcached', memcached?.slice(1), 2),
    ...numbered('redis-sentinel', sentinels),
    memcached: memcached?.[0],
    ...Object.fromEntries(REDIS_NAMES.map((name) => [`redis-${name}`, redis[name]])),
  };
  return Object.entries(addresses).flatMap(([name, address]) => {
    if (!address) return [];
    const { port } = new URL(address.includes('://') ? address : `tcp://${address}`);
    return [{ name, pid: null, port: port ? Number(port) : null, state: 'external' as const }];
  });
}
