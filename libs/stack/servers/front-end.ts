import { readFileSync } from 'node:fs';
import { isIPv6 } from 'node:net';
import { availableParallelism } from 'node:os';
import Handlebars from 'handlebars';
import { type Site, buildId, projectPath } from '#platform/config';
import { SEARCH_LANES, type Traffic, queuePort, searchLanePort, webProcesses } from '#platform/traffic';
import { type Host, type Server, answers, programPath, serverFolder } from './server.js';

/** What the web app gives nginx and HAProxy to serve without it. */
export interface FrontEndFiles {
  assets: Record<string, string>;
  errorPages: Record<400 | 404 | 413 | 503, string>;
  securityHeaders: Record<string, string>;
  maxBodyBytes: number;
}

const LANE_LIMITS = {
  queries: { maxconn: 8, queueTimeout: '3s' },
  indexing: { maxconn: 4, queueTimeout: '50s' },
};

export async function nginxServer(host: Host, traffic: Traffic, files: FrontEndFiles): Promise<Server> {
  const { site } = host;
  const { port } = site.address;
  const address = site.settings.listen.host;
  const configuration = fillTemplate('nginx/nginx.conf.hbs', {
    ...files,
    workers: Math.min(availableParallelism(), 8),
    listen: `${isIPv6(address) ? `[${address}]` : address}:${port}`,
    buildId,
    trustedProxies: site.settings.listen.trustedProxies,
    classes: traffic.classes,
    rules: Object.entries(traffic.classes).flatMap(([className, { match }]) =>
      match.map((rule) => ({ className, pattern: patternFor(rule) })),
    ),
    queues: queuesOf(site, traffic),
  });
  const folder = await serverFolder(host, 'nginx', {
    'nginx.conf': configuration,
    'temp/': '',
    ...Object.fromEntries(Object.entries(files.assets).map(([name, content]) => [`public/assets/${name}`, content])),
    ...Object.fromEntries(
      Object.entries(files.errorPages).map(([status, page]) => [`public/errors/${status}.html`, page]),
    ),
  });

  const user = port < 1024 ? host.user.allowedLowPorts() : host.user;
  return {
    name: 'nginx',
    layer: 'front end',
    port,
    cwd: folder,
    command: user.command([programPath('nginx'), '-p', folder, '-c', 'nginx.conf', '-e', 'stderr']),
    isReady: () => answers(port, 'GET /errors/ HTTP/1.0\r\n\r\n', address),
    // This one lets the requests under way finish.
    stopSignal: 'SIGQUIT',
  };
}

export async function haproxyServer(host: Host, traffic: Traffic, files: FrontEndFiles): Promise<Server> {
  const { site } = host;
  const search = site.searchServerUrl;
  const tls = search.protocol === 'https:';
  const configuration = fillTemplate('haproxy/haproxy.cfg.hbs', {
    socketPrefix: `keepsake-${site.haproxy.firstPort}`,
    queues: queuesOf(site, traffic),
    pools: Object.keys(traffic.pools).map((name) => ({
      name,
      processes: webProcesses(site, traffic).filter(({ pool }) => pool === name),
    })),
    searchLanes: SEARCH_LANES.map((name) => ({
      name,
      address: `${site.haproxy.host}:${searchLanePort(site, name)}`,
      ...LANE_LIMITS[name],
    })),
    search: {
      tls,
      host: search.host,
      hostname: search.hostname,
      address: `${search.hostname}:${search.port || (tls ? 443 : 80)}`,
    },
  });

  const port = queuePort(site, traffic, 'reading');
  return {
    name: 'haproxy',
    layer: 'application',
    port,
    cwd: await serverFolder(host, 'haproxy', { 'haproxy.cfg': configuration, 'busy.html': files.errorPages[503] }),
    command: host.user.command([programPath('haproxy'), '-db', '-f', 'haproxy.cfg']),
    isReady: () => answers(port, 'not HTTP\r\n\r\n'),
  };
}

function queuesOf(site: Site, traffic: Traffic): object[] {
  return Object.entries(traffic.queues).map(([name, queue]) => ({
    ...queue,
    name,
    address: `${site.haproxy.host}:${queuePort(site, traffic, name)}`,
  }));
}

/** A rule of traffic.yml as a regular expression over nginx's "METHOD path". */
function patternFor(rule: string): string {
  const [method = '', path = ''] = rule.split(' ');
  const segments = path
    .split('/')
    .filter(Boolean)
    .map((segment) => {
      if (segment === '**') return '(?:/(?s:.*))?';
      // nginx has decoded %2F by now, so what the application takes for one segment may hold slashes here.
      return segment === '*' ? '/(?s:.+)' : `/${segment.replaceAll('.', '[.]')}`;
    });
  const methods = method === '*' ? '[A-Z]+' : method === 'GET' ? '(?:GET|HEAD)' : method;
  return `^${methods} ${segments.join('')}/?$`;
}

function fillTemplate(file: string, values: object): string {
  return Handlebars.compile(readFileSync(projectPath(file), 'utf8'), { noEscape: true })(values);
}
