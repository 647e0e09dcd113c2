import { installMissing } from '#stack';
import { newDataFolder, startSite } from './commands.js';

/** Starts the one real stack that the tests share. */
export default async function setUp({ provide }) {
  await installMissing(['chromium'], console.error);
  const data = newDataFolder({
    accounts: { passwordMemoryKib: 64, passwordPasses: 1 },
    cache: { timeout: '1s' },
    events: { pollInterval: '20ms', firstRetry: '1s' },
    search: { checkInterval: '250ms' },
    diagnostics: { costHeader: true },
  });
  const site = await startSite(data.path);
  provide('dataFolder', data.path);

  return async () => {
    await site.stop();
    data.remove();
  };
}
