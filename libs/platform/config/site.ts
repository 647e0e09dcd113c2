import { isIPv6 } from 'node:net';
import { DataFolder } from './folders.js';
import { type PrivatePorts, privatePortsFrom } from './private-ports.js';
import { type Secrets, readSecrets } from './secrets.js';
import { HOST_ROLES, type HostRole, type RedisName } from './settings-schema.js';
import type { Settings } from './settings.js';
import { SetupProblem } from './setup-problem.js';
import { hostAndPortIn } from './values.js';

/** The two things about a site that are decided when it starts. */
export interface SiteAddress {
  port: number;
  firstPrivatePort: number;
}

/** A machine that runs `keepsake start`. A site that is no cluster has one, with every role. */
export interface SiteHost {
  name: string;
  address: string;
  roles: readonly HostRole[];
  ports: PrivatePorts;
}

/** One site: its folder, its settings, and where its servers are, whether private or named in the settings. */
export class Site {
  readonly secrets: Secrets;
  readonly ports: PrivatePorts;
  readonly hosts: SiteHost[];
  /** The host that this process runs on. */
  readonly here: SiteHost;
  /** The one in keepsake.yml, unless an admin has chosen another. */
  name: string;

  constructor(
    readonly folder: DataFolder,
    readonly settings: Settings,
    readonly address: SiteAddress,
  ) {
    this.name = settings.site.name;
    this.secrets = readSecrets(folder);
    this.ports = privatePortsFrom(address.firstPrivatePort);
    const { host = 'local', hosts } = settings.cluster;
    this.hosts = hosts
      ? Object.entries(hosts).map(([name, { address, roles, privatePorts }]) => ({
          name,
          address,
          roles,
          ports: privatePortsFrom(privatePorts),
        }))
      : [{ name: host, address: '127.0.0.1', roles: HOST_ROLES, ports: this.ports }];
    this.here = this.hosts.find(({ name }) => name === host)!;
  }

  get isCluster(): boolean {
    return this.hosts.length > 1;
  }

  get otherHosts(): SiteHost[] {
    return this.hosts.filter((host) => host !== this.here);
  }

  hostsThatAre(role: HostRole): SiteHost[] {
    return this.hosts.filter(({ roles }) => roles.includes(role));
  }

  isHere(role: HostRole): boolean {
    return this.here.roles.includes(role);
  }

  /** How the web processes and the worker find the site that started them. */
  static fromEnvironment(): Site {
    const folder = new DataFolder(process.env.KEEPSAKE_DATA ?? '.');
    const started = process.env.KEEPSAKE_STARTED_WITH;
    if (!started) throw new SetupProblem('This program is run by `keepsake start`.');
    const { settings, address } = JSON.parse(started) as Pick<Site, 'settings' | 'address'>;
    return new Site(folder, settings, address);
  }

  /** The settings travel too, so that a half-finished edit of keepsake.yml cannot stop a process from restarting. */
  toEnvironment(): Record<string, string> {
    const started = { settings: this.settings, address: this.address };
    return { KEEPSAKE_DATA: this.folder.root, KEEPSAKE_STARTED_WITH: JSON.stringify(started) };
  }

  /** Where nginx can be reached from this machine. */
  get localUrl(): string {
    const { servers, listen, tls, site } = this.settings;
    // A certificate is good only for the site's name.
    return servers.nginx ?? (tls.certificate ? site.url! : urlOfListener(listen.host, this.address.port));
  }

  /** The address that visitors use, for links in mail. It never comes from a request. */
  get url(): string {
    return this.settings.site.url ?? this.localUrl;
  }

  get metricsAddress(): { host: string; port: number } {
    const { host, port = this.ports.monitor } = this.settings.metrics;
    return { host, port };
  }

  get metricsUrl(): string {
    return `${urlOfListener(this.metricsAddress.host, this.metricsAddress.port)}/metrics`;
  }

  get databaseUrl(): string {
    return this.databaseUrlThrough(this.ports.databaseWrites);
  }

  get databaseReadUrl(): string {
    return this.databaseUrlThrough(this.ports.databaseReads);
  }

  get searchServerUrl(): URL {
    return new URL(this.settings.servers.search ?? `http://127.0.0.1:${this.ports.search}`);
  }

  get searchNodes(): { host: string; port: number }[] {
    const { hostname, port, protocol } = this.searchServerUrl;
    const first = { host: hostname, port: Number(port || (protocol === 'https:' ? 443 : 80)) };
    return [first, ...(this.settings.servers.searchNodes ?? []).map(hostAndPortIn)];
  }

  get memcachedAddresses(): string[] {
    return this.settings.servers.memcached ?? [`127.0.0.1:${this.ports.memcached}`];
  }

  get haproxy(): { host: string; firstPort: number } {
    const [host = '127.0.0.1', port = this.ports.haproxy] = this.settings.servers.haproxy?.split(':') ?? [];
    return { host, firstPort: Number(port) };
  }

  redisUrl(name: RedisName): string {
    return this.settings.servers.redis[name] ?? `redis://:${this.secrets.redis}@127.0.0.1:${this.ports.redis[name]}`;
  }

  private databaseUrlThrough(proxyPort: number): string {
    const { mariadb, galera } = this.settings.servers;
    const url = new URL(mariadb ?? `mysql://keepsake:${this.secrets.mariadb}@127.0.0.1:${this.ports.mariadb}/keepsake`);
    url.protocol = 'mysql:';
    if (galera) url.host = `127.0.0.1:${proxyPort}`;
    return url.href;
  }
}

function urlOfListener(host: string, port: number): string {
  const reachable = host === '0.0.0.0' ? '127.0.0.1' : host === '::' ? '::1' : host;
  return `http://${isIPv6(reachable) ? `[${reachable}]` : reachable}:${port}`;
}
