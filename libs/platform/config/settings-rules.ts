import { REDIS_NAMES, settingsSchema } from './settings-schema.js';

/** The settings, with the rules that span several of them. */
export const consistentSettings = settingsSchema.superRefine(({ cluster, servers, site, tls }, context) => {
  const need = (setting: string, value: unknown, reason: string): void => {
    if (!value) context.addIssue({ code: 'custom', path: setting.split('.'), message: reason });
  };
  if (tls.certificate ?? tls.key) {
    need('tls.certificate', tls.certificate, 'this is needed with tls.key');
    need('tls.key', tls.key, 'this is needed with tls.certificate');
    need('site.url', site.url?.startsWith('https:'), 'with a certificate, this must be the site’s https address');
  }
  if (servers.galera)
    need('servers.mariadb', servers.mariadb, 'servers.galera takes the account and database from this');
  if (servers.searchNodes)
    need('servers.search', servers.search, 'this names the first node, and servers.searchNodes the rest');
  if (!cluster.hosts) return need('cluster.hosts', !cluster.host, 'this is needed with cluster.host');

  const [names, hosts] = [Object.keys(cluster.hosts), Object.values(cluster.hosts)];
  need('cluster.host', names.includes(cluster.host ?? ''), `say which host this is: ${names.join(', ')}`);
  for (const role of ['front-end', 'web', 'worker'] as const)
    need(
      'cluster.hosts',
      hosts.some(({ roles }) => roles.includes(role)),
      `no host has the role ${role}`,
    );
  const places = new Set(hosts.map(({ address, privatePorts }) => `${address}:${privatePorts}`));
  need('cluster.hosts', places.size === hosts.length, 'two hosts have the same address and privatePorts');

  const shared = 'the hosts of a cluster share this, so it must be set';
  need('site.url', site.url, shared);
  for (const name of ['mariadb', 'search', 'memcached'] as const) need(`servers.${name}`, servers[name], shared);
  for (const name of REDIS_NAMES) need(`servers.redis.${name}`, servers.redis[name], shared);
  for (const name of ['nginx', 'haproxy'] as const)
    need(`servers.${name}`, !servers[name], 'each host of a cluster runs its own, so leave this out');
});
