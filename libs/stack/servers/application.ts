import { type Site, projectPath } from '#platform/config';
import type { WebProcess } from '#platform/traffic';
import { ServiceUser } from '../supervision/service-user.js';
import { MALLOC_TUNING, type Server } from './server.js';

/** A page leaves about a megabyte of garbage. With the usual 16 MB, that of unfinished requests is copied again and again. */
const NODE_OPTIONS = [
  '--max-semi-space-size=32',
  // On a machine with memory to spare, V8 lets the heap grow fourfold between collections.
  '--heap-growing-percent=40',
];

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
    command: ServiceUser.self.command([
      process.execPath,
      ...NODE_OPTIONS,
      ...site.settings.node.options,
      main,
      ...(port ? [String(port)] : []),
    ]),
    environment: { ...MALLOC_TUNING, ...process.env, TZ: 'UTC', NODE_ENV: 'production', ...site.toEnvironment() },
    stopGrace: 10_000,
  };
}
