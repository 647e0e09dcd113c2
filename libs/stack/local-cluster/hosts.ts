import { type Site, projectPath } from '#platform/config';
import type { Server } from '../servers/server.js';
import { runningSite } from '../status.js';
import { ServiceUser } from '../supervision/service-user.js';
import { APPLICATION_HOSTS, hostFolder } from './layout.js';

/** Each is started again if it ends, as systemd would. So SIGTERM to one of them is a step of a rolling restart. */
export function applicationHosts(site: Site): Server[] {
  return APPLICATION_HOSTS.map((name) => {
    const folder = hostFolder(site.folder, name);
    return {
      name: `host@${name}`,
      layer: 'front end',
      port: site.hosts.find((host) => host.name === name)!.ports.controls,
      cwd: folder.root,
      command: ServiceUser.self.command([
        process.execPath,
        projectPath('dist/run/cli.js'),
        'start',
        '--data',
        folder.root,
      ]),
      environment: process.env,
      isReady: () => Promise.resolve(runningSite(folder) !== null),
      stopSignal: 'SIGINT',
      stopGrace: 90_000,
    };
  });
}
