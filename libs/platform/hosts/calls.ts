import { createHmac } from 'node:crypto';
import { once } from 'node:events';
import { type IncomingMessage, request } from 'node:http';
import { json } from 'node:stream/consumers';
import { SetupProblem, type Site, type SiteHost } from '#platform/config';

const DEADLINE = 5000;

export type HostAnswer<Result> = { host: SiteHost } & ({ result: Result } | { problem: string });

/** Calls a control of the `keepsake start` on one host. libs/stack/control.ts is the other end. */
export async function callHost<Result>(
  site: Site,
  host: SiteHost,
  name: string,
  args: unknown[],
  deadline = DEADLINE,
): Promise<Result> {
  const call = request({
    ...(host === site.here ? { socketPath: controlSocketOf(site) } : { host: host.address, port: host.ports.controls }),
    method: 'POST',
    headers: { authorization: controlKeyOf(site) },
    agent: false,
    signal: AbortSignal.timeout(deadline),
  }).end(JSON.stringify({ name, args }));
  const answer = await once(call, 'response')
    .then(([response]) => json(response as IncomingMessage))
    .catch(() => ({
      problem: `The \`keepsake start\` that runs this ${site.isCluster ? 'host' : 'site'} does not answer.`,
    }));

  const { result, problem } = answer as { result: Result; problem?: string };
  if (problem !== undefined) throw new SetupProblem(problem);
  return result;
}

/** Calls them all at once, and never fails. */
export function callHosts<Result>(
  site: Site,
  hosts: SiteHost[],
  name: string,
  args: unknown[],
  deadline?: number,
): Promise<HostAnswer<Result>[]> {
  return Promise.all(
    hosts.map((host) =>
      callHost<Result>(site, host, name, args, deadline).then(
        (result) => ({ host, result }),
        ({ message }: Error) => ({ host, problem: message }),
      ),
    ),
  );
}

/** Fails, once all have been tried, with what each host that failed has said. */
export async function tellHosts(
  site: Site,
  hosts: SiteHost[],
  name: string,
  args: unknown[],
  deadline?: number,
): Promise<void> {
  const problems = (await callHosts(site, hosts, name, args, deadline)).flatMap((answer) =>
    'problem' in answer ? `${site.isCluster ? `Host ${answer.host.name}: ` : ''}${answer.problem}` : [],
  );
  if (problems.length > 0) throw new SetupProblem(problems.join('\n'));
}

/** A socket with a name and no file, which cannot be reached over a network. */
export function controlSocketOf(site: Site): string {
  return `\0keepsake-control-${site.address.firstPrivatePort}`;
}

/** Only those who can read the site's secrets can use the controls. */
export function controlKeyOf(site: Site): string {
  return createHmac('sha256', site.secrets.signing).update('controls').digest('hex');
}
