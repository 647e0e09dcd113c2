import { type Site, projectPath } from '#platform/config';
import type { WebProcess } from '#platform/traffic';
import { ServiceUser } from '../supervision/service-user.js';
import type { Server } from './server.js';

export function webServers(site: Site, processes: WebProcess[]): Server[] {
  return processes.map(({ name, port, lowPriority }) => ({ ...nodeProcess(site, name, 'web', port), lowPriority }));
}

export function workerServer(site: Site): Server {
  return nodeProcess(site, 'worker', 'worker', null);
}

function nodeProcess(site: Site, name: string, app: string, port: number | null): Server {
  const main = projectPath('dist/run', `${app}.js`);
  return {
    name,
    layer: 'application',
    port,
    cwd: site.folder.root,
    command: ServiceUser.self.command([process.execPath, main, ...(port ? [String(port)] : [])]),
    environment: { ...process.env, TZ: 'UTC', NODE_ENV: 'production', ...site.toEnvironment() },
    stopGrace: 10_000,
  };
}
