import { type DataFolder, Site, readSettings } from '#platform/config';
import { useLanguage } from '#platform/i18n';
import { type Traffic, readTraffic } from '#platform/traffic';
import { checkPlan } from './front-end/checkers.js';
import { type FrontEndFiles, planFor } from './front-end/plan.js';
import { installMissing } from './install/debian-packages.js';
import type { Report } from './stack.js';
import { claimPrivatePorts } from './supervision/claims.js';

/** Checks traffic.yml, whether or not the site is up, and changes nothing. */
export async function checkTraffic(
  folder: DataFolder,
  filesFor: (site: Site) => FrontEndFiles,
  say: Report,
): Promise<Traffic> {
  const traffic = readTraffic(folder);
  const settings = readSettings(folder);
  await installMissing(
    (['nginx', 'haproxy'] as const).filter((name) => !settings.servers[name]),
    say,
  );

  // nginx's checker opens its ports, so it is given some that nobody is using.
  const listen = { ...settings.listen, host: '127.0.0.1', privatePorts: undefined };
  const { first, claim } = await claimPrivatePorts({ ...settings, listen });
  try {
    const alone = { ...settings, listen, tls: {}, cluster: { drainTime: 0 } };
    const site = new Site(folder, alone, { port: first, firstPrivatePort: first });
    useLanguage(site);
    await checkPlan(site, planFor(site, traffic), filesFor(site));
    return traffic;
  } finally {
    claim.close();
  }
}
