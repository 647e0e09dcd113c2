import { existsSync, readFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { SetupProblem, type Site } from '#platform/config';
import type { HostAnswer } from '#platform/hosts';
import { adoptMaintenance } from '#platform/maintenance';
import { type Controls, askHosts, orderHosts } from './control.js';
import type { LiveTraffic } from './front-end/live-traffic.js';
import type { FrontEndFiles } from './front-end/plan.js';
import type { LocalGalera } from './local-cluster/galera.js';
import { addUpBusiest } from './monitor/busiest.js';
import { historyFrom } from './monitor/history.js';
import type { Monitor } from './monitor/monitor.js';
import { takeHostReadings, takeReadings } from './monitor/readings.js';
import { writeFiles } from './servers/server.js';

interface Parts {
  live: LiveTraffic;
  monitor: Monitor;
  galera: LocalGalera | undefined;
  frontEndFiles(): Promise<FrontEndFiles>;
}

/** What the running `keepsake start` does when it is asked. control.ts says what each is for. */
export function controlsOf(site: Site, parts: Parts): Controls {
  const { live, monitor, galera } = parts;
  const frontEnds = site.hostsThatAre('front-end');
  const rulesHere = (): string =>
    existsSync(site.folder.path('traffic.yml')) ? readFileSync(site.folder.path('traffic.yml'), 'utf8') : '';
  return {
    async apply() {
      const rules = rulesHere();
      // Here first, so that rules with a mistake go no further.
      await live.apply();
      await orderHosts(site, site.otherHosts, 'applyHere', rules).catch((error: Error) => {
        throw new SetupProblem(
          `${error.message}\nThe rules are in effect on every other host. Apply them again when that is mended.`,
        );
      });
    },
    repaint: () => orderHosts(site, frontEnds, 'repaintHere'),
    readings: () => takeReadings(site),
    history: async (...range) => historyFrom(resultsOf(await askHosts(site, frontEnds, 'talliesHere', ...range))),
    top: async (minutes, limit) =>
      addUpBusiest(resultsOf(await askHosts(site, frontEnds, 'topHere', minutes, limit)), limit),

    async applyHere(rules) {
      const before = rulesHere();
      writeFiles(site.folder.root, { 'traffic.yml': rules });
      await live.apply().catch((error: unknown) => {
        writeFiles(site.folder.root, { 'traffic.yml': before });
        throw error;
      });
    },
    repaintHere: async () => live.replaceFiles(await parts.frontEndFiles()),
    traffic: () => live.plan.traffic,
    readingsHere: () => takeHostReadings(site),
    talliesHere: (...range) => monitor.history.tallies(...range),
    topHere: (minutes, limit) => monitor.busiest.top(minutes, limit),
    maintenance: (state) => adoptMaintenance(site.folder, state),
    async forgetDownloads(folders) {
      for (const name of folders.filter((folder) => /^[a-z]+-\d+$/.test(folder)))
        await rm(site.folder.path('downloads', name), { recursive: true, force: true });
    },
    recoverDatabase: () =>
      galera?.recover() ??
      Promise.reject(
        new SetupProblem('These Galera nodes are not run from this data folder. Use ansible/recover-database.yml.'),
      ),
  };
}

function resultsOf<Result>(answers: HostAnswer<Result>[]): Result[] {
  const results = answers.flatMap((answer) => ('result' in answer ? [answer.result] : []));
  if (results.length === 0) throw new SetupProblem('No front end answers.');
  return results;
}
