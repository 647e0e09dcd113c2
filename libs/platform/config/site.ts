import { isIPv6 } from 'node:net';
import { DataFolder } from './folders.js';
import { type PrivatePorts, privatePortsFrom } from './private-ports.js';
import { type Secrets, readSecrets } from './secrets.js';
import type { RedisName } from './settings-schema.js';
import type { Settings } from './settings.js';
import { SetupProblem } from './setup-problem.js';

/** The two things about a site that are decided when it starts. */
export interface SiteAddress {
  port: number;
  firstPrivatePort: number;
}

/** One site: its folder, its settings, and where its servers are, whether private or named in the settings. */
export class Site {
  readonly secrets: Secrets;
  readonly ports: PrivatePorts;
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
    return this.settings.servers.nginx ?? urlOfListener(this.settings.listen.host, this.address.port);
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
    return (
      this.settings.servers.mariadb ??
      `mysql://keepsake:${this.secrets.mariadb}@127.0.0.1:${this.ports.mariadb}/keepsake`
    );
  }

  get searchServerUrl(): URL {
    return new URL(this.settings.servers.search ?? `http://127.0.0.1:${this.ports.search}`);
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
}

function urlOfListener(host: string, port: number): string {
  const reachable = host === '0.0.0.0' ? '127.0.0.1' : host === '::' ? '::1' : host;
  return `http://${isIPv6(reachable) ? `[${reachable}]` : reachable}:${port}`;
}
