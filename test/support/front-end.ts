import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { stringify } from 'yaml';
import { DataFolder, Site, readSettings } from '#platform/config';
import { readTraffic } from '#platform/traffic';
import { frontEndFiles } from '../../dist/apps/web/src/frame/front-end-files.js';
import { haproxyServer } from '../../dist/libs/stack/front-end/haproxy.js';
import { haproxyStatus } from '../../dist/libs/stack/front-end/haproxy-status.js';
import { nginxServer } from '../../dist/libs/stack/front-end/nginx.js';
import { planFor } from '../../dist/libs/stack/front-end/plan.js';
import { claimPrivatePorts } from '../../dist/libs/stack/supervision/claims.js';
import { ServiceUser } from '../../dist/libs/stack/supervision/service-user.js';
import { Supervisor } from '../../dist/libs/stack/supervision/supervisor.js';
import { freePort, newDataFolder } from './commands.js';
import { Visitor } from './visitor.js';

/**
 * The real nginx and HAProxy, configured as a site's are, before servers that only show what reached them. Each replies
 * with its name and the request's headers, and holds any request with `x-hold` until it is released.
 */
export async function startFrontEnd(rules, moreSettings = {}) {
  const data = newDataFolder({ pageCache: { wait: '30s' }, ...moreSettings });
  const folder = new DataFolder(data.path);
  writeFileSync(folder.path('traffic.yml'), stringify(rules));
  const settings = readSettings(folder);
  const { first, claim } = await claimPrivatePorts(settings);
  const config = new Site(folder, settings, { port: await freePort(), firstPrivatePort: first });
  const plan = planFor(config, readTraffic(folder));

  const held: (() => void)[] = [];
  const seen = { requests: 0, mostAtOnce: 0 };
  const servers = [...plan.ports.webProcesses, { name: 'search', port: config.ports.search }].map(({ name, port }) =>
    createServer(({ url, headers }, response) => {
      if (url !== '/alive' && name !== 'search') seen.requests++;
      response.writeHead(Number(headers['x-status'] ?? 200), { 'x-accel-expires': headers['x-keep'] ?? 0 });
      const answer = () => response.end(JSON.stringify({ name, url, headers }));
      if (!headers['x-hold']) return answer();
      seen.mostAtOnce = Math.max(seen.mostAtOnce, held.push(answer));
    }).listen(port, '127.0.0.1'),
  );
  await Promise.all(servers.map((server) => once(server, 'listening')));

  const host = { site: config, user: await ServiceUser.for(folder, []) };
  const supervisor = new Supervisor(config, console.error);
  const files = frontEndFiles(config);
  await supervisor.start(await haproxyServer(host, plan, files), await nginxServer(host, plan, files));

  return {
    config,
    traffic: plan.traffic,
    held,
    seen,
    visitor: (address?) => new Visitor(config.url, address),
    queue: async (name) => (await haproxyStatus(config)).queues.find((queue) => queue.name === name)!,
    release: (count = held.length) => held.splice(0, count).forEach((answer) => answer()),
    async stop() {
      for (const server of servers) server.close().closeAllConnections();
      await supervisor.stop();
      claim.close();
      data.remove();
    },
  };
}
