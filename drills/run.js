// Breaks a demo site with default settings in each way that it must survive, and judges the result by the clock.
// Name some drills to run only those: npm run drills -- search mariadb
import { withDemoSite } from './demo-site.js';
import { changingRules, switchingFlags } from './changes.js';
import { databaseDown, memoryStoresDown, workerKilled } from './stores.js';
import { searchDown, searchFlooded } from './search.js';

const DRILLS = {
  flood: searchFlooded,
  search: searchDown,
  memory: memoryStoresDown,
  worker: workerKilled,
  mariadb: databaseDown,
  apply: changingRules,
  flags: switchingFlags,
};

const chosen = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(DRILLS);
if (chosen.some((name) => !DRILLS[name])) {
  console.error(`Choose from: ${Object.keys(DRILLS).join(', ')}`);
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

await withDemoSite(async (site) => {
  for (const name of chosen) {
    console.log(name);
    await DRILLS[name](site, report);
  }
});
