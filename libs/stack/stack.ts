import { type DataFolder, REDIS_NAMES, SetupProblem, Site, readSettings } from '#platform/config';
import { migrate } from '#platform/database';
import { useLanguage } from '#platform/i18n';
import { readTraffic } from '#platform/traffic';
import { serveControls } from './control.js';
import { prepareDataFolder } from './data-folder.js';
import { untilPoolsAreUp } from './front-end/haproxy-status.js';
import { haproxyServer } from './front-end/haproxy.js';
import { LiveTraffic } from './front-end/live-traffic.js';
import { removeOldMarkers } from './front-end/markers.js';
import { nginxServer } from './front-end/nginx.js';
import { type FrontEndFiles, planFor } from './front-end/plan.js';
import { findConverters } from './install/converters.js';
import { type Program, installMissing } from './install/debian-packages.js';
import { ensureOpenSearch } from './install/opensearch.js';
import { Monitor } from './monitor/monitor.js';
import { takeReadings } from './monitor/readings.js';
import { webServers, workerServer } from './servers/application.js';
import { MARIADB_PROGRAMS, mariadbServer } from './servers/mariadb.js';
import { memcachedServer, redisServer } from './servers/memory-stores.js';
import { searchServer } from './servers/search.js';
import type { Host, Server } from './servers/server.js';
import { checkPublicPort, claimFolder, claimPrivatePorts } from './supervision/claims.js';
import { readRunState } from './supervision/run-state.js';
import { ServiceUser } from './supervision/service-user.js';
import { Supervisor } from './supervision/supervisor.js';

const TIDY_INTERVAL = 60_000;

export type Report = (message: string) => void;

export interface StartOptions {
  port?: number;
  /** Called once the database is migrated, and when the site's look changes. */
  frontEndFiles(site: Site): Promise<FrontEndFiles>;
  /** Called once the database is migrated, while the search server is still starting. */
  fillDatabase(site: Site): Promise<void>;
  /** Called once all else runs, before the site is opened to visitors. */
  warmUp(site: Site): Promise<void>;
}

/** The whole site, run from one data folder. A server with an address in the settings is used and not started. */
export class Stack {
  private supervisor: Supervisor | undefined;

  constructor(
    private readonly folder: DataFolder,
    private readonly say: Report,
    private readonly signal: AbortSignal,
  ) {}

  async start(options: StartOptions): Promise<Site> {
    const site = await this.claimSite(options.port);
    const { servers } = site.settings;
    const plan = planFor(site, readTraffic(this.folder));
    useLanguage(site);

    const monitor = new Monitor(site);
    await monitor.start();

    await installMissing(programsNeededBy(site), this.say, this.signal);
    const openSearch = servers.search ? null : await ensureOpenSearch(this.say, this.signal);
    await findConverters(site, this.say, this.signal);
    const host = { site, user: await ServiceUser.for(this.folder, openSearch ? [openSearch.home] : []) };
    this.signal.throwIfAborted();

    this.say('Starting the servers…');
    const supervisor = (this.supervisor = new Supervisor(site, this.say));
    const startSearch = async (): Promise<void> => {
      if (openSearch) await supervisor.start(await searchServer(host, openSearch));
    };
    const startApplication = async (): Promise<FrontEndFiles> => {
      await supervisor.start(...(await this.stores(host)));
      for (const name of await migrate(site)) this.say(`Migrated: ${name}`);
      await options.fillDatabase(site);
      const made = await options.frontEndFiles(site);
      // The files of a front end that runs elsewhere are written all the same, for its operator to load.
      const haproxy = await haproxyServer(host, plan, made);
      await supervisor.start(
        ...(servers.haproxy ? [] : [haproxy]),
        ...webServers(site, plan.ports.webProcesses),
        workerServer(site),
      );
      return made;
    };
    const [, files] = await Promise.all([startSearch(), startApplication()]);

    await options.warmUp(site);
    if (!servers.haproxy) await untilPoolsAreUp(site);
    const nginx = await nginxServer(host, plan, files);
    if (!servers.nginx) await supervisor.start(nginx);
    await this.lookAfter(site, new LiveTraffic(host, supervisor, files, plan), monitor, options);
    supervisor.markReady();
    return site;
  }

  async stop(): Promise<void> {
    await this.supervisor?.stop();
  }

  private async lookAfter(
    site: Site,
    live: LiveTraffic,
    { busiest, history }: Monitor,
    options: StartOptions,
  ): Promise<void> {
    await serveControls(site, {
      apply: () => live.apply(),
      repaint: async () => live.replaceFiles(await options.frontEndFiles(site)),
      traffic: () => live.plan.traffic,
      readings: () => takeReadings(site),
      history: (count, minutesEach, urlClass) => history.over(count, minutesEach, urlClass),
      top: (minutes, limit) => busiest.top(minutes, limit),
    });
    setInterval(() => {
      busiest.forgetOld();
      removeOldMarkers(site).catch((error: Error) => this.say(`Could not remove old cache markers: ${error.message}`));
    }, TIDY_INTERVAL).unref();
  }

  private async claimSite(chosenPort: number | undefined): Promise<Site> {
    prepareDataFolder(this.folder);
    const settings = readSettings(this.folder);
    settings.listen.port = chosenPort ?? settings.listen.port;
    if (!(await claimFolder(this.folder))) {
      const pid = readRunState(this.folder)?.supervisor.pid;
      throw new SetupProblem(
        `Keepsake is already running from ${this.folder.root}${pid ? `, as process ${pid}` : ''}.`,
      );
    }
    await Supervisor.stopLeftovers(this.folder);
    if (!settings.servers.nginx) await checkPublicPort(settings.listen.host, settings.listen.port);
    const { first } = await claimPrivatePorts(settings);
    return new Site(this.folder, settings, { port: settings.listen.port, firstPrivatePort: first });
  }

  private async stores(host: Host): Promise<Server[]> {
    const { servers } = host.site.settings;
    return [
      ...(servers.mariadb ? [] : [await mariadbServer(host, this.signal)]),
      ...(servers.memcached ? [] : [memcachedServer(host)]),
      ...(await Promise.all(REDIS_NAMES.filter((name) => !servers.redis[name]).map((name) => redisServer(host, name)))),
    ];
  }
}

function programsNeededBy({ settings: { servers } }: Site): Program[] {
  const programs: Program[] = servers.mariadb ? [] : [...MARIADB_PROGRAMS];
  if (!servers.nginx) programs.push('nginx');
  if (!servers.haproxy) programs.push('haproxy');
  if (!servers.memcached) programs.push('memcached');
  if (REDIS_NAMES.some((name) => !servers.redis[name])) programs.push('redis-server');
  return programs;
}
