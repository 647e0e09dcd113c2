import { installMissing } from '#stack';
import { MOCK_SITE_HOST } from './mock-site.js';
import { newDataFolder, startSite } from './commands.js';

/** Both groups of tests call this, and they share one real stack. */
export default async function setUp({ provide }) {
  const isFirst = !globalThis.keepsakeTestStack;
  const stack = await (globalThis.keepsakeTestStack ??= startStack());
  provide('dataFolder', stack.folder);
  return isFirst ? stack.stop : undefined;
}

async function startStack() {
  await installMissing(['chromium', 'epubcheck', 'pdftotext'], console.error);
  const data = newDataFolder({
    accounts: { passwordMemoryKib: 64, passwordPasses: 1 },
    cache: { timeout: '1s' },
    // Long, so that a page runs out only when a test says so, and a busy machine is not taken for a fault.
    pageCache: { freshFor: '30m', wait: '5s' },
    database: { downAfter: '3s' },
    counts: { interval: '100ms', totalsInterval: '500ms' },
    events: { pollInterval: '30ms', firstRetry: '1s' },
    // Java's optimising compiler costs more than it gives back in a few minutes.
    search: { checkInterval: '1s', facetsWait: '20s', downAfter: '4s', javaOptions: ['-XX:TieredStopAtLevel=1'] },
    posting: { scheduleInterval: '200ms' },
    // The import tests' own server. All other private addresses stay refused.
    outbound: { allow: [`${MOCK_SITE_HOST}/32`] },
    diagnostics: { costHeader: true },
  });
  const site = await startSite(data.path);
  const stop = async () => {
    await site.stop();
    data.remove();
  };
  return { folder: data.path, stop };
}
