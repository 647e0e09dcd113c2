import { newDataFolder, startSite } from './commands.js';
import { installForTests } from './install.js';
import { JAVA_OPTIONS } from './machine.js';
import { MOCK_SITE_HOST } from './mock-site.js';

/** Starts a real stack for each of vitest's workers. */
export default async function setUp({ provide, globalConfig }) {
  await installForTests();
  const folders = Array.from({ length: globalConfig.maxWorkers }, testDataFolder);
  const sites = await Promise.all(folders.map((folder) => startSite(folder.path)));
  provide(
    'dataFolders',
    folders.map((folder) => folder.path),
  );
  return async () => {
    await Promise.all(sites.map((site) => site.stop()));
    for (const folder of folders) folder.remove();
  };
}

function testDataFolder() {
  return newDataFolder({
    site: { refreshInterval: '400ms' },
    accounts: { passwordMemoryKib: 64, passwordPasses: 1 },
    cache: { timeout: '1s' },
    disk: { low: '0m' },
    // Long, so that a page runs out only when a test says so, and a busy machine is not taken for a fault.
    pageCache: { freshFor: '30m', wait: '5s' },
    database: { downAfter: '3s' },
    counts: { interval: '400ms', totalsInterval: '2s' },
    events: { pollInterval: '100ms', firstRetry: '1s', jobLostAfter: '4s' },
    search: {
      // Most of what tests index is never searched for, and `site.settle()` refreshes the rest.
      refreshInterval: '4s',
      checkInterval: '3s',
      facetsWait: '20s',
      downAfter: '4s',
      javaOptions: JAVA_OPTIONS,
    },
    backup: { interval: '500ms' },
    history: { interval: '500ms' },
    posting: { scheduleInterval: '500ms' },
    // The import tests' own server. All other private addresses stay refused.
    outbound: { allow: [`${MOCK_SITE_HOST}/32`] },
    // Rings so slow that a feed is checked only when a test turns them.
    feeds: { pollInterval: '300ms', rings: ['1h', '2h', '3h', '4h'], hostGap: '10ms' },
    hub: { gap: '50ms', firstRetry: '200ms', timeout: '1m' },
    diagnostics: { costHeader: true },
  });
}
