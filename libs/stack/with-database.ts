import { setTimeout } from 'node:timers/promises';
import { type DataFolder, Site, readSettings } from '#platform/config';
import { prepareDataFolder } from './data-folder.js';
import { installMissing } from './install/debian-packages.js';
import { MARIADB_PROGRAMS, mariadbServer } from './servers/mariadb.js';
import type { Report } from './stack.js';
import { runningSite } from './status.js';
import { claimFolder, claimPrivatePorts } from './supervision/claims.js';
import { ServiceUser } from './supervision/service-user.js';
import { Supervisor } from './supervision/supervisor.js';

/** Runs a command against the site's database. If the site is not up, its MariaDB is started for as long as that takes. */
export async function withDatabase<Result>(
  folder: DataFolder,
  say: Report,
  work: (site: Site) => Promise<Result>,
): Promise<Result> {
  prepareDataFolder(folder);
  for (let waited = false; ; waited = true) {
    const running = runningSite(folder);
    if (running) return work(running);

    const claim = await claimFolder(folder);
    if (claim) return withOwnDatabase(folder, say, work).finally(() => claim.close());
    if (!waited) say('Waiting for another keepsake command that is using this data folder…');
    await setTimeout(200);
  }
}

async function withOwnDatabase<Result>(
  folder: DataFolder,
  say: Report,
  work: (site: Site) => Promise<Result>,
): Promise<Result> {
  const settings = readSettings(folder);
  await Supervisor.stopLeftovers(folder);
  const ports = await claimPrivatePorts(settings);
  const site = new Site(folder, settings, { port: settings.listen.port, firstPrivatePort: ports.first });
  const supervisor = new Supervisor(site, say);
  try {
    if (!settings.servers.mariadb) {
      await installMissing([...MARIADB_PROGRAMS], say);
      await supervisor.start(await mariadbServer({ site, user: await ServiceUser.for(folder, []) }));
    }
    return await work(site);
  } finally {
    await supervisor.stop();
    ports.claim.close();
  }
}
