import { setTimeout } from 'node:timers/promises';
import type { DataFolder, Site } from '#platform/config';
import { prepareDataFolder } from './data-folder.js';
import { databasePrograms, startDatabase } from './database/start-database.js';
import { installMissing } from './install/debian-packages.js';
import { placeSite } from './place-site.js';
import type { Report } from './stack.js';
import { runningSite } from './status.js';
import { claimFolder } from './supervision/claims.js';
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
  const { site, claim } = await placeSite(folder);
  const supervisor = new Supervisor(site, say);
  try {
    await installMissing(databasePrograms(site), say);
    await startDatabase({ site, user: await ServiceUser.for(folder, []) }, supervisor);
    return await work(site);
  } finally {
    await supervisor.stop();
    claim.close();
  }
}
