import { createHmac } from 'node:crypto';
import { once } from 'node:events';
import { type IncomingMessage, createServer, request } from 'node:http';
import { json } from 'node:stream/consumers';
import { SetupProblem, type Site } from '#platform/config';
import type { Traffic } from '#platform/traffic';
import type { TopTraffic } from './monitor/busiest.js';
import type { Readings } from './monitor/readings.js';
import type { TrafficHistory } from './running.js';

/** Applying may have to start web processes. */
const ANSWER_DEADLINES = { apply: 120_000, repaint: 30_000, traffic: 5000, top: 5000, readings: 10_000, history: 5000 };

/** What a command can ask of the running `keepsake start`. */
export interface Controls {
  apply(): Promise<void>;
  /** Writes the pages that nginx and HAProxy serve by themselves again, with the site's present name and look. */
  repaint(): Promise<void>;
  traffic(): Traffic;
  readings(): Promise<Readings>;
  history(count: number, minutesEach: number, urlClass: string | null): TrafficHistory;
  top(minutes: number, limit: number): TopTraffic;
}

export async function serveControls(site: Site, controls: Controls): Promise<void> {
  const perform = async (call: IncomingMessage): Promise<unknown> => {
    if (call.headers.authorization !== keyOf(site)) throw new SetupProblem('That is not this site’s key.');
    const { name, args } = (await json(call)) as { name: keyof Controls; args: unknown[] };
    return (controls[name] as (...args: unknown[]) => unknown)(...args);
  };
  const server = createServer((call, response) => {
    perform(call).then(
      (result) => response.end(JSON.stringify({ result })),
      (error: Error) => response.end(JSON.stringify({ problem: error.message })),
    );
  });
  await once(server.listen(socketOf(site)).unref(), 'listening');
}

/** `await askSite(site, 'top', 5, 10)` */
export async function askSite<Name extends keyof Controls>(
  site: Site,
  name: Name,
  ...args: Parameters<Controls[Name]>
): Promise<Awaited<ReturnType<Controls[Name]>>> {
  const call = request({
    socketPath: socketOf(site),
    method: 'POST',
    headers: { authorization: keyOf(site) },
    agent: false,
    signal: AbortSignal.timeout(ANSWER_DEADLINES[name]),
  }).end(JSON.stringify({ name, args }));
  const [response] = (await once(call, 'response').catch(() => {
    throw new SetupProblem('The `keepsake start` that runs this site does not answer.');
  })) as [IncomingMessage];

  const { result, problem } = (await json(response)) as {
    result: Awaited<ReturnType<Controls[Name]>>;
    problem?: string;
  };
  if (problem !== undefined) throw new SetupProblem(problem);
  return result;
}

export async function isInEffect(site: Site, traffic: Traffic): Promise<boolean> {
  return JSON.stringify(await askSite(site, 'traffic')) === JSON.stringify(traffic);
}

/** A socket with a name and no file, which cannot be reached over a network. */
function socketOf(site: Site): string {
  return `\0keepsake-control-${site.address.firstPrivatePort}`;
}

/** Only those who can read the site's secrets can use the controls. */
function keyOf(site: Site): string {
  return createHmac('sha256', site.secrets.signing).update('controls').digest('hex');
}
