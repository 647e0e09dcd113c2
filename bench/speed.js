// What each kind of request costs the whole stack, and how the site bears a day's mix, a crowd and overload.
// Name parts to run only those: `node bench/speed.js costs mix`. docs/performance.md explains the method.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse, stringify } from 'yaml';
import { projectPath } from '#platform/config';
import { installMissing } from '#stack';
import { surveyArchive } from './speed/archive.js';
import { browser } from './speed/browser.js';
import { costs, mix } from './speed/costs.js';
import { furnish } from './speed/furnish.js';
import { Gauge } from './speed/gauge.js';
import { rows } from './speed/rows.js';
import { crowd, overload, posting, soak } from './speed/strain.js';
import { commandLine, withSeededSite } from './support.js';

// The soak comes first, since Node and Java go on getting faster for some minutes.
const PARTS = { soak, costs, mix, overload, crowd, posting, rows, browser };
const SETTINGS = { database: { memory: '2g' }, cache: { memory: '512m' } };

const { positionals } = commandLine();
const unknown = positionals.find((name) => !(name in PARTS));
if (unknown) throw new Error(`There is no part called ${unknown}. Choose from: ${Object.keys(PARTS).join(', ')}.`);

await installMissing(['wrk'], console.error);
await withSeededSite(
  [],
  async (data, db) => {
    const archive = await surveyArchive(db);
    await furnish(db, archive);
    const gauge = await Gauge.warmedUp(data, db, archive);
    for (const name of positionals.length > 0 ? positionals : Object.keys(PARTS)) await PARTS[name](gauge, archive);
  },
  configure,
);

/** Every request is still counted against its limit, which is out of reach. */
function configure(data) {
  const shipped = parse(readFileSync(projectPath('config/traffic.yml'), 'utf8'));
  const raised = Object.keys(shipped.classes).map((name) => [
    name,
    { limits: { address: '10000000/5m', member: '10000000/5m' } },
  ]);
  writeFileSync(join(data, 'traffic.yml'), stringify({ safelist: ['127.0.0.1'], classes: Object.fromEntries(raised) }));
  writeFileSync(join(data, 'keepsake.yml'), stringify(SETTINGS));
}
