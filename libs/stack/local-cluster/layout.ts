import { copyFileSync, existsSync, lstatSync, mkdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import {
  DataFolder,
  LOCAL_CLUSTER_FILE,
  REDIS_NAMES,
  SetupProblem,
  type Site,
  privatePortsFrom,
} from '#platform/config';
import { claimPrivatePorts } from '../supervision/claims.js';

/**
 * `start --cluster` is three hosts on loopback. The data folder itself is the one named `stores`, which has no role and
 * runs the servers that they share. `a` and `b` each run `keepsake start` from a folder in hosts/, as a machine would.
 */
export const APPLICATION_HOSTS = ['a', 'b'];

/** A port in a host's block that nothing else uses. */
const SECOND_FRONT_END = 57;

export function isLocalCluster(folder: DataFolder): boolean {
  return existsSync(folder.path('hosts')) && existsSync(folder.path(LOCAL_CLUSTER_FILE));
}

export function hostFolder(folder: DataFolder, name: string): DataFolder {
  return new DataFolder(folder.path('hosts', name));
}

export interface StorePorts {
  galera: { sql: number; group: number; catchUp: number; copy: number }[];
  secondMemcached: number;
  replicas: number[];
  sentinels: number[];
}

/** `stores` runs no web process, so these take their ports. */
export function storePorts(firstPrivatePort: number): StorePorts {
  let next = privatePortsFrom(firstPrivatePort).web;
  return {
    galera: [1, 2, 3].map(() => ({ sql: next++, group: next++, catchUp: next++, copy: next++ })),
    secondMemcached: next++,
    replicas: REDIS_NAMES.map(() => next++),
    sentinels: [1, 2, 3].map(() => next++),
  };
}

/** Chooses ports, and writes the settings of all three hosts. `site` has the settings of keepsake.yml alone. */
export async function layOutCluster(site: Site): Promise<void> {
  const { folder, settings } = site;
  const taken = (['mariadb', 'haproxy', 'nginx'] as const).find((name) => settings.servers[name]);
  if (taken ?? settings.cluster.hosts)
    throw new SetupProblem(
      `--cluster runs its own servers, so keepsake.yml must not set ${taken ? `servers.${taken}` : 'cluster.hosts'}.`,
    );

  const anywhere = { ...settings, listen: { ...settings.listen, privatePorts: undefined } };
  const blocks = [await claimPrivatePorts(anywhere), await claimPrivatePorts(anywhere)];
  const hosts = {
    stores: { address: '127.0.0.1', roles: [], privatePorts: site.address.firstPrivatePort },
    ...Object.fromEntries(
      APPLICATION_HOSTS.map((name, index) => [name, { address: '127.0.0.1', privatePorts: blocks[index]!.first }]),
    ),
  };
  const write = (target: DataFolder, host: string, port: number, more = {}): void => {
    const values = { ...sharedSettings(site), cluster: { host, hosts }, listen: { port }, ...more };
    writeFileSync(target.path(LOCAL_CLUSTER_FILE), JSON.stringify(values, null, 2), { mode: 0o600 });
  };

  APPLICATION_HOSTS.forEach((name, index) => {
    const port = index === 0 ? site.address.port : blocks[index]!.first + SECOND_FRONT_END;
    const own = { metrics: { port: privatePortsFrom(blocks[index]!.first).monitor } };
    write(prepareHostFolder(folder, name), name, port, own);
  });
  write(folder, 'stores', site.address.port);
  // The hosts claim these for themselves.
  for (const { claim } of blocks) claim.close();
}

function sharedSettings(site: Site): object {
  const { servers, mail } = site.settings;
  const ports = storePorts(site.address.firstPrivatePort);
  const local = (port: number): string => `127.0.0.1:${port}`;
  const hasOwnRedis = REDIS_NAMES.every((name) => !servers.redis[name]);
  const redisUrl = (name: (typeof REDIS_NAMES)[number]): string =>
    hasOwnRedis ? `redis://:${site.secrets.redis}@keepsake-${name}` : site.redisUrl(name);
  return {
    site: { url: site.url },
    mail: { dkim: { key: mail.dkim.key && resolve(site.folder.root, mail.dkim.key) } },
    servers: {
      mariadb: site.databaseUrl,
      galera: ports.galera.map(({ sql }) => local(sql)),
      search: site.searchServerUrl.href,
      memcached: servers.memcached ?? [site.ports.memcached, ports.secondMemcached].map(local),
      redis: Object.fromEntries(REDIS_NAMES.map((name) => [name, redisUrl(name)])),
      sentinels: hasOwnRedis ? ports.sentinels.map(local) : servers.sentinels,
    },
  };
}

function prepareHostFolder(folder: DataFolder, name: string): DataFolder {
  const host = hostFolder(folder, name);
  mkdirSync(host.root, { recursive: true });
  for (const file of ['keepsake.yml', 'traffic.yml', 'secrets.json']) {
    rmSync(host.path(file), { force: true });
    if (existsSync(folder.path(file))) copyFileSync(folder.path(file), host.path(file));
  }
  mkdirSync(folder.path('mail'), { recursive: true, mode: 0o700 });
  for (const shared of ['mail', 'locales'])
    if (!lstatSync(host.path(shared), { throwIfNoEntry: false })) symlinkSync(`../../${shared}`, host.path(shared));
  return host;
}
