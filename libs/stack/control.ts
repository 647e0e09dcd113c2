import { createHash, timingSafeEqual } from 'node:crypto';
import { once } from 'node:events';
import { type IncomingMessage, type RequestListener, createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { SetupProblem, type Site, type SiteHost } from '#platform/config';
import { type HostAnswer, callHost, callHosts, controlKeyOf, controlSocketOf, tellHosts } from '#platform/hosts';
import type { MaintenanceState } from '#platform/maintenance';
import type { Traffic } from '#platform/traffic';
import type { TopTraffic } from './monitor/busiest.js';
import type { Tallies, TrafficHistory } from './monitor/history.js';
import type { HostReadings, Readings } from './monitor/readings.js';

/** Applying may have to start web processes, and recovering to replay a large database's log. */
const ANSWER_DEADLINES: Partial<Record<keyof Controls, number>> = {
  apply: 250_000,
  applyHere: 120_000,
  repaint: 35_000,
  repaintHere: 30_000,
  readings: 10_000,
  history: 10_000,
  top: 10_000,
  recoverDatabase: 3_600_000,
};

/** What can be asked of the `keepsake start` on any host, about the whole site. */
export interface SiteControls {
  /** Puts this host's traffic.yml into effect on every host. */
  apply(): Promise<void>;
  /** Writes the pages that nginx and HAProxy serve by themselves again, with the site's present name and look. */
  repaint(): Promise<void>;
  readings(): Promise<Readings>;
  history(count: number, minutesEach: number, urlClass: string | null): Promise<TrafficHistory>;
  top(minutes: number, limit: number): Promise<TopTraffic>;
}

/** And about that host alone. */
export interface HostControls {
  applyHere(rules: string): Promise<void>;
  repaintHere(): Promise<void>;
  traffic(): Traffic;
  readingsHere(): Promise<HostReadings>;
  talliesHere(count: number, minutesEach: number, urlClass: string | null): Tallies;
  topHere(minutes: number, limit: number): TopTraffic;
  /** Keeps the later of this and its own, and returns it. */
  maintenance(state: MaintenanceState): MaintenanceState;
  forgetDownloads(folders: string[]): Promise<void>;
  recoverDatabase(): Promise<string | null>;
}

export type Controls = SiteControls & HostControls;
type Answer<Name extends keyof Controls> = Awaited<ReturnType<Controls[Name]>>;

export async function serveControls(site: Site, controls: Controls): Promise<void> {
  const digest = (key = ''): Buffer => createHash('sha256').update(key).digest();
  const perform = async (call: IncomingMessage): Promise<unknown> => {
    if (!timingSafeEqual(digest(call.headers.authorization), digest(controlKeyOf(site))))
      throw new SetupProblem('That is not this site’s key. Every host needs the same secrets.json.');
    const { name, args } = (await json(call)) as { name: keyof Controls; args: unknown[] };
    if (!Object.hasOwn(controls, name)) throw new SetupProblem(`This host’s release has no control named ${name}.`);
    return (controls[name] as (...args: unknown[]) => unknown)(...args);
  };
  const answer: RequestListener = (call, response) => {
    perform(call).then(
      (result) => response.end(JSON.stringify({ result })),
      (error: Error) => response.end(JSON.stringify({ problem: error.message })),
    );
  };
  await once(createServer(answer).listen(controlSocketOf(site)).unref(), 'listening');
  if (site.isCluster)
    await once(createServer(answer).listen(site.ports.controls, site.here.address).unref(), 'listening');
}

/** `await askSite(site, 'top', 5, 10)` */
export function askSite<Name extends keyof Controls>(
  site: Site,
  name: Name,
  ...args: Parameters<Controls[Name]>
): Promise<Answer<Name>> {
  return callHost(site, site.here, name, args, ANSWER_DEADLINES[name]);
}

export function askHosts<Name extends keyof HostControls>(
  site: Site,
  hosts: SiteHost[],
  name: Name,
  ...args: Parameters<Controls[Name]>
): Promise<HostAnswer<Answer<Name>>[]> {
  return callHosts(site, hosts, name, args, ANSWER_DEADLINES[name]);
}

/** Fails if any of them does. */
export function orderHosts<Name extends keyof HostControls>(
  site: Site,
  hosts: SiteHost[],
  name: Name,
  ...args: Parameters<Controls[Name]>
): Promise<void> {
  return tellHosts(site, hosts, name, args, ANSWER_DEADLINES[name]);
}

export async function isInEffect(site: Site, traffic: Traffic): Promise<boolean> {
  return JSON.stringify(await askSite(site, 'traffic')) === JSON.stringify(traffic);
}
