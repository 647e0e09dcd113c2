// Breaks a demo site with default settings in each way that it must survive, and judges the result by the clock.
// Name some drills to run only those: npm run drills -- search mariadb
import { clusterByAnsible, oneHostByAnsible } from './ansible.js';
import { changingRules, switchingFlags } from './changes.js';
import { clusterRules } from './cluster-rules.js';
import { withDemoSite } from './demo-site.js';
import {
  nodeEmptied,
  nodesRestarted,
  quorumLost,
  restoredToAnOutage,
  writerFrozen,
  worksTableChanged,
  writerKilled,
} from './galera.js';
import { acrossHosts, hostsRestarted, partsKilled } from './hosts.js';
import { byTheDockerfile, fromACheckout, fromAPackage } from './installing.js';
import { diskFilled, restoredFromBackup } from './losses.js';
import { searchDown, searchFlooded } from './search.js';
import { setUpAsAService } from './setting-up.js';
import { databaseDown, memoryStoresDown, workerKilled } from './stores.js';

const ON_ONE_HOST = {
  flood: searchFlooded,
  search: searchDown,
  memory: memoryStoresDown,
  worker: workerKilled,
  mariadb: databaseDown,
  apply: changingRules,
  flags: switchingFlags,
};
const ON_A_CLUSTER = {
  hosts: acrossHosts,
  writer: writerKilled,
  frozen: writerFrozen,
  outage: restoredToAnOutage,
  emptied: nodeEmptied,
  quorum: quorumLost,
  killed: partsKilled,
  rolling: (site, report) => hostsRestarted(site, report).then(() => nodesRestarted(site, report)),
  migrate: worksTableChanged,
};
/** Each of these sets up a site of its own. */
const APART = {
  'cluster-rules': clusterRules,
  restore: restoredFromBackup,
  disk: diskFilled,
  setup: setUpAsAService,
  'install-root': fromACheckout('root'),
  'install-sudo': fromACheckout('volunteer'),
  package: fromAPackage,
  dockerfile: byTheDockerfile,
  ansible: oneHostByAnsible,
  'ansible-cluster': clusterByAnsible,
};

const names = Object.keys({ ...ON_ONE_HOST, ...ON_A_CLUSTER, ...APART });
const chosen = process.argv.length > 2 ? process.argv.slice(2) : names;
if (chosen.some((name) => !names.includes(name))) {
  console.error(`Choose from: ${names.join(', ')}`);
  process.exit(1);
}

/** A `must` that is not met fails the run. An `aim` is reported. */
const report = {
  must: (text, isMet) => {
    console.log(`  ${isMet ? 'ok    ' : 'FAILED'} ${text}`);
    if (!isMet) process.exitCode = 1;
  },
  aim: (text, isMet) => console.log(`  ${isMet ? 'ok    ' : 'missed'} ${text}`),
};

async function run(drills, ...site) {
  for (const name of chosen.filter((one) => one in drills)) {
    console.log(name);
    await drills[name](...site, report);
  }
}

if (chosen.some((name) => name in ON_ONE_HOST)) await withDemoSite((site) => run(ON_ONE_HOST, site));
if (chosen.some((name) => name in ON_A_CLUSTER)) await withDemoSite((site) => run(ON_A_CLUSTER, site), ['--cluster']);
await run(APART);
