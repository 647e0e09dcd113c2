import type { Site } from '#platform/config';
import type { Program } from '../install/debian-packages.js';
import { LocalGalera } from '../local-cluster/galera.js';
import { isLocalCluster } from '../local-cluster/layout.js';
import type { Host } from '../servers/server.js';
import type { Supervisor } from '../supervision/supervisor.js';
import { MARIADB_PROGRAMS, mariadbServer } from './mariadb.js';
import { databaseProxy } from './proxy.js';

export function databasePrograms({ folder, settings: { servers } }: Site): Program[] {
  if (isLocalCluster(folder)) return [...MARIADB_PROGRAMS, 'wsrep_sst_mariabackup', 'mariadb-backup', 'haproxy'];
  if (servers.galera) return ['haproxy'];
  return servers.mariadb ? [] : [...MARIADB_PROGRAMS];
}

/** Starts whatever of the database runs from this data folder: a server, three Galera nodes, a proxy, or nothing. */
export async function startDatabase(
  host: Host,
  supervisor: Supervisor,
  signal?: AbortSignal,
): Promise<LocalGalera | undefined> {
  const { servers } = host.site.settings;
  const galera = isLocalCluster(host.site.folder) ? new LocalGalera(host, supervisor) : undefined;
  await galera?.start(signal);
  if (servers.galera) await supervisor.start(await databaseProxy(host));
  if (!servers.mariadb) await supervisor.start(await mariadbServer(host, signal));
  return galera;
}
