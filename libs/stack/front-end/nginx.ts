import { rmSync } from 'node:fs';
import { isIPv6 } from 'node:net';
import { availableParallelism } from 'node:os';
import { join, resolve } from 'node:path';
import { type Site, buildId } from '#platform/config';
import { LAST_CLASS, ODD_URL, type Traffic, type VisitorGroup, parseRange, rulesHeaderFor } from '#platform/traffic';
import { type Host, type Server, answers, programPath, serverFolder } from '../servers/server.js';
import { configTemplate } from './config-templates.js';
import type { FrontEndFiles, Plan } from './plan.js';
import { robotsText } from './robots.js';

const template = configTemplate('nginx');

/** While this file is in nginx's folder, each reply closes its connection. */
export const RELOADING_FILE = 'reloading';

/** While this one is, no new page is kept, since a reply that cannot be written to the cache is cut short. */
export const DISK_FULL_FILE = 'disk-full';

export async function nginxServer(host: Host, plan: Plan, files: FrontEndFiles): Promise<Server> {
  const { site } = host;
  const { port } = site.address;
  await serverFolder(host, 'counts', {});
  const folder = await serverFolder(host, 'nginx', { ...nginxFixedFiles(files), ...nginxFiles(site, plan, files) });

  const user = Math.min(port, site.settings.tls.redirectPort ?? port) < 1024 ? host.user.allowedLowPorts() : host.user;
  return {
    name: 'nginx',
    layer: 'front end',
    port,
    cwd: folder,
    command: user.command([programPath('nginx'), '-p', folder, '-c', 'nginx.conf', '-e', 'stderr']),
    // A work may have been concealed while nginx was not there to take its marker.
    beforeLaunch: () => {
      for (const name of ['cache', RELOADING_FILE]) rmSync(join(folder, name), { recursive: true, force: true });
    },
    isReady: () => answers(site.ports.nginxPrivate, 'GET / HTTP/1.0\r\n\r\n', site.here.address),
    // This one lets the requests under way finish.
    stopSignal: 'SIGQUIT',
  };
}

export function nginxErrorPages({ errorPages }: FrontEndFiles): Record<string, string> {
  return Object.fromEntries(Object.entries(errorPages).map(([name, page]) => [`public/errors/${name}.html`, page]));
}

export function nginxFixedFiles(files: FrontEndFiles): Record<string, string> {
  return Object.fromEntries([
    ['temp/', ''],
    ['markers/', ''],
    ...Object.entries(files.assets).map(([name, content]) => [`public/assets/${name}`, content]),
    ...Object.entries(nginxErrorPages(files)),
  ]) as Record<string, string>;
}

/** The files that depend on traffic.yml. */
export function nginxFiles(site: Site, { traffic, queues }: Plan, files: FrontEndFiles): Record<string, string> {
  const { listen, pageCache } = site.settings;
  const listenHost = isIPv6(listen.host) ? `[${listen.host}]` : listen.host;
  const classes = Object.entries(traffic.classes).map(([name, urlClass]) => ({ ...urlClass, name }));
  const groups = Object.values(traffic.visitors);
  const configuration = template({
    ...files,
    buildId,
    language: site.settings.site.language,
    workers: Math.min(availableParallelism(), 8),
    listenHost,
    port: site.address.port,
    tls: tlsOf(site),
    privateAddress: `${site.here.address}:${site.ports.nginxPrivate}`,
    hostAddresses: [...new Set(site.hosts.map(({ address }) => address))],
    monitorPort: site.ports.monitor,
    pageCache: { ...pageCache, keepForSeconds: Math.ceil(pageCache.keepFor / 1000) },
    proxies: { ...traffic.proxies, ranges: proxyRanges(site, traffic) },
    safelist: [...new Set(traffic.safelist)],
    blocked: membersOf(groups.filter(({ blocked }) => blocked)),
    diverted: membersOf(groups.filter(({ queue }) => queue)),
    oddUrl: ODD_URL,
    lastClass: LAST_CLASS,
    rules: classes.flatMap(({ name, match }) => match.map((rule) => ({ ...rule, className: name }))),
    classes: classes.map((urlClass) => ({ ...urlClass, rulesHeader: rulesHeaderFor(urlClass) })),
    queues,
  });
  return { 'nginx.conf': configuration, 'public/robots.txt': robotsText(traffic.robots) };
}

function tlsOf({ settings: { tls }, folder, url }: Site): object | undefined {
  const pathOf = (file?: string): string | undefined => file && JSON.stringify(resolve(folder.root, file));
  if (!tls.certificate) return undefined;
  return {
    ...tls,
    url,
    certificate: pathOf(tls.certificate),
    key: pathOf(tls.key),
    challenges: pathOf(tls.challenges),
  };
}

function proxyRanges(site: Site, traffic: Traffic): string[] {
  return [
    ...new Set([
      ...site.settings.listen.trustedProxies.flatMap((range) => parseRange(range) ?? []),
      ...traffic.proxies.ranges,
    ]),
  ];
}

function membersOf(groups: VisitorGroup[]): { addresses: object[]; agents: object[] } {
  // Of two groups that name one range, the first has it.
  const queueByRange = new Map(
    groups.toReversed().flatMap(({ addresses, queue }) => addresses.map((range) => [range, queue])),
  );
  return {
    addresses: Array.from(queueByRange, ([range, queue]) => ({ range, queue })),
    agents: groups.flatMap(({ agents, queue }) => agents.map((part) => ({ pattern: literally(part), queue }))),
  };
}

function literally(text: string): string {
  return text.replace(/[^\w-]/g, (character) => `\\x${character.charCodeAt(0).toString(16)}`);
}
