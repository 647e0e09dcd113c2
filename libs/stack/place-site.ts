import { type DataFolder, Site, readSettings } from '#platform/config';
import { isLocalCluster, layOutCluster } from './local-cluster/layout.js';
import { type Claim, claimPrivatePorts } from './supervision/claims.js';
import { Supervisor } from './supervision/supervisor.js';

/** Gives ports to the site in a folder that has been claimed. A folder that has once been a cluster stays one. */
export async function placeSite(
  folder: DataFolder,
  { port, cluster }: { port?: number; cluster?: boolean } = {},
): Promise<{ site: Site; claim: Claim }> {
  const isCluster = cluster === true || isLocalCluster(folder);
  const settings = isCluster ? readSettings(folder, {}) : readSettings(folder);
  settings.listen.port = port ?? settings.listen.port;
  await Supervisor.stopLeftovers(folder);
  const { first, claim } = await claimPrivatePorts(settings);
  const site = new Site(folder, settings, { port: settings.listen.port, firstPrivatePort: first });
  if (!isCluster) return { site, claim };
  await layOutCluster(site);
  return { site: new Site(folder, readSettings(folder), site.address), claim };
}
