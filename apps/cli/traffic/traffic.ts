import type { Command } from 'commander';

import { askSite, runningSite } from '#stack/running';
import { type SiteOptions, existingFolderOf, requireExisting, say, siteCommand } from '../common.js';
import { addExplain } from './explain.js';
import { addTop } from './top.js';

export function addTraffic(program: Command): void {
  const traffic = program.command('traffic').description('shape traffic by traffic.yml in the data folder');
  siteCommand(traffic, 'check', 'check traffic.yml, and change nothing').action(check);
  addExplain(traffic);
  siteCommand(traffic, 'apply', 'check traffic.yml, and put it into effect').action(apply);
  addTop(traffic);
}

async function check(options: SiteOptions): Promise<void> {
  // Loaded only here, since they bring the whole web app with them.
  const { checkTraffic } = await import('#stack');
  const { frontEndFiles } = await import('../../web/src/frame/front-end-files.js');
  const { classes, queues, pools } = await checkTraffic(requireExisting(existingFolderOf(options)), frontEndFiles, say);
  const count = (entries: object): number => Object.keys(entries).length;
  console.log(
    `The traffic rules are valid: ${count(classes)} classes, ${count(queues)} queues, ${count(pools)} pools.`,
  );
}

async function apply(options: SiteOptions): Promise<void> {
  const site = runningSite(existingFolderOf(options));
  if (!site) {
    await check(options);
    return console.log('The site is not running. They take effect when it starts.');
  }
  await askSite(site, 'apply');
  console.log('The traffic rules are in effect.');
  for (const name of ['nginx', 'haproxy'] as const) {
    if (site.settings.servers[name]) say(`Your own ${name} must now load the files in ${site.folder.path(name)}.`);
  }
}
