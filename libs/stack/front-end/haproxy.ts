import { createHash } from 'node:crypto';
import type { Site, SiteHost } from '#platform/config';
import { SEARCH_LANES, haproxyStatusPort, searchLanePort } from '#platform/traffic';
import { type Host, type Server, programPath, serverFolder } from '../servers/server.js';
import { configTemplate } from './config-templates.js';
import { haproxyGeneration } from './haproxy-status.js';
import type { FrontEndFiles, Plan } from './plan.js';

const template = configTemplate('haproxy');

export async function haproxyServer(host: Host, plan: Plan, files: FrontEndFiles): Promise<Server> {
  const { site } = host;
  return {
    name: 'haproxy',
    layer: 'application',
    port: site.isHere('front-end') ? plan.ports.queues.get('reading')! : haproxyStatusPort(site),
    cwd: await serverFolder(host, 'haproxy', { ...haproxyFixedFiles(files), ...haproxyFiles(site, plan) }),
    // With -W a master hands the listening sockets to each new worker, so a reload refuses nobody.
    command: host.user.command([programPath('haproxy'), '-W', '-db', '-f', 'haproxy.cfg']),
    isReady: async () => (await haproxyGeneration(site)) !== null,
  };
}

export function haproxyFixedFiles({ errorPages, securityHeaders }: FrontEndFiles): Record<string, string> {
  const reply = (refusal: string, page: string): string => {
    const headers = {
      ...securityHeaders,
      'Content-Type': 'text/html; charset=utf-8',
      'Content-Length': Buffer.byteLength(page),
      'Cache-Control': 'no-store',
      'Retry-After': 5,
      'X-Keepsake-Refusal': refusal,
    };
    const lines = Object.entries(headers).map(([name, value]) => `${name}: ${value}`);
    return ['HTTP/1.1 503 Service Unavailable', ...lines, '', page].join('\r\n');
  };
  return {
    'queue-full.http': reply('queue-full', errorPages.busy),
    'queue-timeout.http': reply('queue-timeout', errorPages.busy),
    'unreachable.http': reply('unreachable', errorPages.unreachable),
  };
}

/** The file that depends on traffic.yml. */
export function haproxyFiles(site: Site, plan: Plan): Record<string, string> {
  return { 'haproxy.cfg': template({ ...valuesFor(site, plan), generation: generationOf(site, plan) }) };
}

/** Names a configuration. HAProxy answers with it, which shows when a reload is done. */
export function generationOf(site: Site, plan: Plan): string {
  return createHash('sha256')
    .update(JSON.stringify([valuesFor(site, plan), plan.repaintedAt]))
    .digest('hex')
    .slice(0, 16);
}

function valuesFor(site: Site, { traffic, queues, pools, retired }: Plan): object {
  const search = site.searchServerUrl;
  const isAnother = (host: SiteHost): boolean => host !== site.here;
  const otherFrontEnds = site.hostsThatAre('front-end').filter(isAnother);
  const isFrontEnd = site.isHere('front-end');
  return {
    socketPrefix: `keepsake-${site.haproxy.firstPort}`,
    statusAddress: `${site.haproxy.host}:${haproxyStatusPort(site)}`,
    queues: isFrontEnd ? [...queues, ...retired.queues] : [],
    pools: [...pools, ...retired.pools].map((pool) => ({ ...pool, weight: traffic.pools[pool.name]?.processes ?? 1 })),
    otherWebHosts: (isFrontEnd ? site.hostsThatAre('web').filter(isAnother) : []).map(({ name, address, ports }) => ({
      name,
      address: `${address}:${ports.gate}`,
    })),
    gate: site.isHere('web') &&
      otherFrontEnds.length > 0 && {
        address: `${site.here.address}:${site.ports.gate}`,
        allowed: otherFrontEnds.map(({ address }) => address).join(' '),
      },
    searchLanes: SEARCH_LANES.map((name) => ({
      ...traffic.searchLanes[name],
      name,
      address: `${site.haproxy.host}:${searchLanePort(site, name)}`,
      hasBreaker: name !== 'indexing',
    })),
    search: {
      tls: search.protocol === 'https:',
      host: search.host,
      path: search.pathname,
      nodes: site.searchNodes,
      downAfter: site.settings.search.downAfter,
    },
  };
}
