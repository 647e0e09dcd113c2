import type { Command } from 'commander';
import { SetupProblem, type Site } from '#platform/config';
import { askSite, nodeStates, runningSite } from '#stack';
import { type SiteOptions, existingFolderOf, printJson, printTable, say, siteCommand } from './common.js';

export function addCluster(program: Command): void {
  const cluster = program.command('cluster').description('look after the Galera nodes');
  siteCommand(cluster, 'status', 'show each node’s state, and which takes the writes')
    .option('--json', 'print [{name, address, isWell, state, position, isWriter}]')
    .action(status);
  siteCommand(
    cluster,
    'recover',
    'after the nodes of start --cluster have lost their quorum, begin again from the one that got furthest',
  ).action(recover);
}

async function status(options: SiteOptions & { json?: boolean }): Promise<void> {
  const states = await nodeStates(clusterOf(options));
  const writer = states.find(({ isWell }) => isWell);
  const nodes = states.map((node) => ({ ...node, isWriter: node === writer }));
  if (!writer) process.exitCode = 1;
  if (options.json) return printJson(nodes);
  printTable([
    ['NODE', 'ADDRESS', 'STATE', 'COMMITTED', ''],
    ...nodes.map(({ name, address, state, position, isWriter }) => [
      name,
      address,
      state,
      position ?? '-',
      isWriter ? 'takes the writes' : '',
    ]),
  ]);
  if (!writer) console.log('\nNo node has a quorum. See "The database has lost its quorum" in docs/operations.md.');
}

async function recover(options: SiteOptions): Promise<void> {
  const site = clusterOf(options);
  say('Looking at the nodes…');
  const first = await askSite(site, 'recoverDatabase');
  console.log(
    first
      ? `The cluster has begun again from ${first}, and all its nodes are in step.`
      : 'The cluster has a quorum, so nothing was done.',
  );
}

function clusterOf(options: SiteOptions): Site {
  const folder = existingFolderOf(options);
  const site = runningSite(folder);
  if (!site)
    throw new SetupProblem(
      `No site is running from ${folder.root}. A local cluster recovers as it starts: keepsake start`,
    );
  if (!site.settings.servers.galera) throw new SetupProblem('This site names no Galera nodes in servers.galera.');
  return site;
}
