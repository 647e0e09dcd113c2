import { type Site, bytesIn } from '#platform/config';
import { isLocalCluster, storePorts } from '../local-cluster/layout.js';
import { askDatabase } from './clients.js';

export interface LogFile {
  name: string;
  number: number;
  /** Of the one being written, up to the end of its last whole transaction. */
  bytes: number;
}

/** The servers that run from this data folder, with the account that may read and remove their logs. */
export function ownServerUrls({ folder, settings, ports, address, secrets }: Site): string[] {
  const own = isLocalCluster(folder)
    ? storePorts(address.firstPrivatePort).galera.map(({ sql }) => sql)
    : settings.servers.mariadb
      ? []
      : [ports.mariadb];
  return own.map((port) => `mysql://backup:${secrets.mariadb}@127.0.0.1:${port}/keepsake`);
}

/** Oldest first. */
export async function logFiles(url: string): Promise<LogFile[]> {
  const rows = await askDatabase<{ Log_name: string; File_size: number }>(url, 'SHOW BINARY LOGS', 30_000);
  return rows.map(({ Log_name: name, File_size: bytes }) => ({ name, number: logNumberOf(name), bytes }));
}

export function logNumberOf(name: string): number {
  return Number(name.split('.').at(-1));
}

/** MariaDB looks for expired files only as it begins a new one, which on a quiet site could be months away. */
export async function turnOverBinaryLog(site: Site): Promise<void> {
  await Promise.all(ownServerUrls(site).map((url) => askDatabase(url, 'FLUSH LOCAL BINARY LOGS', 60_000)));
}

/** MariaDB 10.11 limits the log by age alone. A backup that has fallen further behind than this begins again with a new base. */
export async function capBinaryLog(site: Site): Promise<void> {
  for (const url of ownServerUrls(site)) {
    // A server that is down is not adding to it.
    const newestFirst = (await logFiles(url).catch(() => [])).toReversed();
    let room = bytesIn(site.settings.database.logSize);
    const kept = newestFirst.filter(({ bytes }, index) => (room -= bytes) >= 0 || index === 0);
    if (kept.length < newestFirst.length) await askDatabase(url, `PURGE BINARY LOGS TO '${kept.at(-1)!.name}'`, 60_000);
  }
}
