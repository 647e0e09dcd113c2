import { rmSync } from 'node:fs';
import { type DataFolder, REDIS_NAMES, type Settings, SetupProblem, type Site, readSettings } from '#platform/config';
import { useLanguage } from '#platform/i18n';
import { shareMaintenance } from '#platform/maintenance';
import { readTraffic } from '#platform/traffic';
import { startChores } from './chores.js';
import { serveControls } from './control.js';
import { prepareDataFolder } from './data-folder.js';
import { ensureSchema } from './database/schema.js';
import { databasePrograms, startDatabase } from './database/start-database.js';
import { drain, endDraining } from './front-end/draining.js';
import { untilPoolsAreUp } from './front-end/haproxy-status.js';
import { haproxyServer } from './front-end/haproxy.js';
import { LiveTraffic } from './front-end/live-traffic.js';
import { nginxServer } from './front-end/nginx.js';
import { type FrontEndFiles, planFor } from './front-end/plan.js';
import { controlsOf } from './host-controls.js';
import { findConverters } from './install/converters.js';
import { type Program, installMissing } from './install/debian-packages.js';
import { ensureOpenSearch } from './install/opensearch.js';
import { applicationHosts } from './local-cluster/hosts.js';
import { isLocalCluster, storePorts } from './local-cluster/layout.js';
import { replicasAndSentinels } from './local-cluster/sentinels.js';
import { Alerts, FAILED_START_FILE } from './monitor/alerts.js';
import { Monitor } from './monitor/monitor.js';
import { placeSite } from './place-site.js';
import { webServers, workerServer } from './servers/application.js';
import { memcachedServer, redisServer } from './servers/memory-stores.js';
import { searchServer } from './servers/search.js';
import type { Host, Server } from './servers/server.js';
import { checkPublicPort, claimFolder } from './supervision/claims.js';
import { readRunState } from './supervision/run-state.js';
import { ServiceUser } from './supervision/service-user.js';
import { Supervisor } from './supervision/supervisor.js';

export type Report = (message: string) => void;

export interface StartOptions {
  port?: number;
  /** Run three Galera nodes and two application hosts on loopback. */
  cluster?: boolean;
  /** Called once the database is migrated, and when the site's look changes. */
  frontEndFiles(site: Site): Promise<FrontEndFiles>;
  /** Called once the database is migrated, while the search server is still starting. */
  fillDatabase(site: Site): Promise<void>;
  /** Called once all else runs, before the site is opened to visitors. */
  warmUp(site: Site): Promise<void>;
}

/** All that runs from one data folder: a whole site, or one host of a cluster. A server with an address is not started. */
export class Stack {
  private supervisor: Supervisor | undefined;
  private serving: Site | undefined;
  private lastChore: (() => Promise<void>) | undefined;

  constructor(
    private readonly folder: DataFolder,
    private readonly say: Report,
    private readonly signal: AbortSignal,
  ) {}

  async start(options: StartOptions): Promise<Site> {
    const site = await this.claimSite(options);
    try {
      await this.startAll(site, options);
    } catch (error) {
      // Only the first line, since the rest may be a server's log.
      if (!this.signal.aborted)
        await new Alerts(site, this.say).tellOfFailedStart((error as Error).message.split('\n')[0]!).catch(() => {});
      throw error;
    }
    rmSync(this.folder.path(FAILED_START_FILE), { force: true });
    return (this.serving = site);
  }

  private async startAll(site: Site, options: StartOptions): Promise<void> {
    const hasHosts = isLocalCluster(this.folder);
    // A local cluster's settings give addresses to its own servers too.
    const { servers } = hasHosts ? readSettings(this.folder, {}) : site.settings;
    const plan = planFor(site, readTraffic(this.folder));
    useLanguage(site);

    const monitor = new Monitor(site);
    await monitor.start();

    await installMissing(programsNeededBy(site, servers), this.say, this.signal);
    const openSearch = servers.search ? null : await ensureOpenSearch(this.say, this.signal);
    if (site.here.roles.length > 0 || hasHosts) await findConverters(site, this.say, this.signal);
    const host = { site, user: await ServiceUser.for(this.folder, openSearch ? [openSearch.home] : []) };
    this.signal.throwIfAborted();

    this.say('Starting the servers…');
    const supervisor = (this.supervisor = new Supervisor(site, this.say));
    endDraining(site);
    const startingSearch = openSearch && searchServer(host, openSearch).then((server) => supervisor.start(server));
    const startingStores = Promise.all([
      startDatabase(host, supervisor, this.signal),
      memoryStores(host, servers).then((stores) => supervisor.start(...stores)),
      shareMaintenance(site),
    ]);
    const startApplication = async (): Promise<FrontEndFiles> => {
      for (const name of await ensureSchema(site, this.say)) this.say(`Migrated: ${name}`);
      await options.fillDatabase(site);
      const made = await options.frontEndFiles(site);
      // The files of a front end that runs elsewhere are written all the same, for its operator to load.
      const haproxy = await haproxyServer(host, plan, made);
      await supervisor.start(
        ...(servers.haproxy ? [] : [haproxy]),
        ...webServers(site, plan.ports.webProcesses),
        ...(site.here.roles.length > 0 ? [workerServer(site)] : []),
        ...(hasHosts ? applicationHosts(site) : []),
      );
      return made;
    };
    const [, files, [galera]] = await Promise.all([
      startingSearch,
      startingStores.then(startApplication),
      startingStores,
    ]);

    await options.warmUp(site);
    if (!servers.haproxy) await untilPoolsAreUp(site);
    if (site.isHere('front-end')) {
      const nginx = await nginxServer(host, plan, files);
      if (!servers.nginx) await supervisor.start(nginx);
    }
    const live = new LiveTraffic(host, supervisor, files, plan);
    await serveControls(
      site,
      controlsOf(site, { live, monitor, galera, frontEndFiles: () => options.frontEndFiles(site) }),
    );
    this.lastChore = startChores(site, supervisor, monitor, this.say);
    supervisor.markReady();
  }

  /** In a cluster, lets the other hosts take over before this one stops. */
  async handOver(): Promise<void> {
    if (!this.serving?.isCluster || !(this.serving.isHere('front-end') || this.serving.isHere('web'))) return;
    this.say('Handing over to the other hosts…');
    await drain(this.serving).catch((error: Error) => this.say(`Could not hand over: ${error.message}`));
  }

  async stop(): Promise<void> {
    await this.supervisor?.stop(this.lastChore);
  }

  private async claimSite(options: StartOptions): Promise<Site> {
    prepareDataFolder(this.folder);
    if (!(await claimFolder(this.folder))) {
      const pid = readRunState(this.folder)?.supervisor.pid;
      throw new SetupProblem(
        `Keepsake is already running from ${this.folder.root}${pid ? `, as process ${pid}` : ''}.`,
      );
    }
    const { site } = await placeSite(this.folder, options);
    if (!site.settings.servers.nginx && (site.isHere('front-end') || isLocalCluster(this.folder)))
      await checkPublicPort(site.settings.listen.host, site.address.port);
    return site;
  }
}

async function memoryStores(host: Host, servers: Settings['servers']): Promise<Server[]> {
  const { address, folder } = host.site;
  const ownRedis = REDIS_NAMES.filter((name) => !servers.redis[name]);
  const isDoubled = isLocalCluster(folder);
  return [
    ...(servers.memcached ? [] : [memcachedServer(host)]),
    ...(servers.memcached || !isDoubled
      ? []
      : [memcachedServer(host, 'memcached-2', storePorts(address.firstPrivatePort).secondMemcached)]),
    ...(await Promise.all(ownRedis.map((name) => redisServer(host, name)))),
    ...(isDoubled && ownRedis.length === REDIS_NAMES.length ? await replicasAndSentinels(host) : []),
  ];
}

function programsNeededBy(site: Site, servers: Settings['servers']): Program[] {
  const programs = databasePrograms(site);
  if (!servers.nginx && (site.isHere('front-end') || isLocalCluster(site.folder))) programs.push('nginx');
  if (!servers.haproxy) programs.push('haproxy');
  if (!servers.memcached) programs.push('memcached');
  if (REDIS_NAMES.some((name) => !servers.redis[name])) programs.push('redis-server');
  return programs;
}
