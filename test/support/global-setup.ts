import { installMissing } from '#stack';
import { BACKUP_PROGRAMS } from '#stack/backups';
import { installSeaweed } from './s3-server.js';
import { MOCK_SITE_HOST } from './mock-site.js';
import { newDataFolder, startSite } from './commands.js';

const FOR_PAGES = ['chromium-headless-shell', 'epubcheck', 'feedparser', 'pdftotext'] as const;
const FOR_OPERATIONS = ['ansible-lint', 'openssl', 'pt-online-schema-change', 'wsrep_sst_mariabackup'] as const;

/** Starts a real stack for each of vitest's workers. */
export default async function setUp({ provide, globalConfig }) {
  const folders = Array.from({ length: globalConfig.maxWorkers }, testDataFolder);

  let installed;
  const installing = new Promise((resolve) => (installed = resolve));
  const first = startSite(folders[0].path, { onInstalled: installed });
  // apt does one thing at a time, so the rest wait until the first has all that it needs.
  await Promise.race([installing, first]);
  const [sites] = await Promise.all([
    Promise.all([first, ...folders.slice(1).map((folder) => startSite(folder.path))]),
    installMissing([...FOR_PAGES, ...FOR_OPERATIONS, ...BACKUP_PROGRAMS], console.error),
    installSeaweed(),
  ]);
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
    // Long, so that a page runs out only when a test says so, and a busy machine is not taken for a fault.
    pageCache: { freshFor: '30m', wait: '5s' },
    database: { downAfter: '3s' },
    counts: { interval: '250ms', totalsInterval: '2s' },
    events: { pollInterval: '60ms', firstRetry: '1s' },
    // Java's optimising compiler costs more than it gives back in a few minutes.
    search: { checkInterval: '2s', facetsWait: '20s', downAfter: '4s', javaOptions: ['-XX:TieredStopAtLevel=1'] },
    backup: { interval: '500ms' },
    history: { interval: '250ms' },
    posting: { scheduleInterval: '500ms' },
    // The import tests' own server. All other private addresses stay refused.
    outbound: { allow: [`${MOCK_SITE_HOST}/32`] },
    // Rings so slow that a feed is checked only when a test turns them.
    feeds: { pollInterval: '300ms', rings: ['1h', '2h', '3h', '4h'], hostGap: '10ms' },
    hub: { gap: '50ms', firstRetry: '200ms', timeout: '1m' },
    diagnostics: { costHeader: true },
  });
}
