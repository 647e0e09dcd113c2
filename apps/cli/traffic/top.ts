import type { Command } from 'commander';
import { SetupProblem } from '#platform/config';
import { type BusyOne, MINUTES_REMEMBERED, askSite, runningSite } from '#stack/running';
import { type SiteOptions, existingFolderOf, printJson, printTable, siteCommand, wholeNumberUpTo } from '../common.js';

export function addTop(traffic: Command): void {
  siteCommand(traffic, 'top', 'show the busiest networks and user agents')
    .option(
      '--minutes <number>',
      `how far back to look, up to ${MINUTES_REMEMBERED}`,
      wholeNumberUpTo(MINUTES_REMEMBERED),
      5,
    )
    .option('--limit <number>', 'how many of each to show', wholeNumberUpTo(1000), 10)
    .option('--json', 'print {minutes, requests, networks, agents}')
    .action(top);
}

async function top(options: SiteOptions & { minutes: number; limit: number; json?: boolean }): Promise<void> {
  const folder = existingFolderOf(options);
  const site = runningSite(folder);
  if (!site)
    throw new SetupProblem(`No site is running from ${folder.root}, and traffic is remembered only while it runs.`);
  const busiest = await askSite(site, 'top', options.minutes, options.limit);
  if (options.json) return printJson(busiest);

  console.log(`Requests in the last ${busiest.minutes} min: ${busiest.requests}`);
  if (busiest.requests === 0) return;
  print('NETWORK', busiest.networks);
  print('USER AGENT', busiest.agents);
}

function print(heading: string, busiest: BusyOne[]): void {
  console.log();
  printTable([
    ['REQUESTS', 'REFUSED', 'MOSTLY', heading],
    ...busiest.map(({ requests, refused, mostly, name }) => [requests, refused, mostly, name]),
  ]);
}
