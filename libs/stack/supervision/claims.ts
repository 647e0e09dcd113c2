import { createHash, randomInt } from 'node:crypto';
import { once } from 'node:events';
import { realpathSync } from 'node:fs';
import { type ListenOptions, type Server, createServer } from 'node:net';
import { type DataFolder, PORT_BLOCK_SIZE, type Settings, SetupProblem } from '#platform/config';

/** A claim is a socket with a name and no file, so the kernel releases it however its process ends. */
export interface Claim {
  close(): void;
}

/** Null if another process has the folder for that purpose. */
export function claimFolder(folder: DataFolder, purpose = ''): Promise<Claim | null> {
  return claim(createHash('sha256').update(realpathSync(folder.root)).digest('hex') + purpose);
}

/** Finds a free block of loopback ports, below the range that the kernel hands to outgoing connections. */
export async function claimPrivatePorts({ listen }: Settings): Promise<{ first: number; claim: Claim }> {
  for (let attempt = 0; attempt < 50; attempt++) {
    const first = listen.privatePorts ?? randomInt(200, 320) * PORT_BLOCK_SIZE;
    const claimed = await claim(`ports-${first}`);
    const ports = Array.from({ length: PORT_BLOCK_SIZE }, (_, index) => first + index);
    const busy = claimed ? await firstBusy(listen.privatePorts ? ports.slice(0, 50) : ports, listen.port) : first;
    if (claimed && busy === undefined) return { first, claim: claimed };

    claimed?.close();
    if (listen.privatePorts)
      throw new SetupProblem(`Port ${busy} is already in use. Change listen.privatePorts in keepsake.yml.`);
  }
  throw new SetupProblem(
    'No free block of ports was found between 20000 and 32000. Set listen.privatePorts in keepsake.yml.',
  );
}

export async function checkPublicPort(host: string, port: number): Promise<void> {
  try {
    await once((await listen({ host, port })).close(), 'close');
  } catch (error) {
    const causes: Record<string, string> = {
      EADDRINUSE: `Port ${port} is already in use. Stop what is using it, or choose another with --port.`,
      EACCES: `Port ${port} needs root. Choose one above 1023 with --port.`,
      EADDRNOTAVAIL: `listen.host: ${host} is not an address of this machine.`,
    };
    const cause = causes[(error as NodeJS.ErrnoException).code ?? ''];
    throw cause ? new SetupProblem(cause) : error;
  }
}

export async function isPortFree(port: number): Promise<boolean> {
  const probe = await listen({ host: '127.0.0.1', port }).catch(() => null);
  if (probe) await once(probe.close(), 'close');
  return probe !== null;
}

async function firstBusy(ports: number[], publicPort: number): Promise<number | undefined> {
  for (const port of ports) {
    if (port === publicPort || !(await isPortFree(port))) return port;
  }
  return undefined;
}

function claim(name: string): Promise<Claim | null> {
  return listen({ path: `\0keepsake-${name}` }).then(
    (server) => server.unref(),
    () => null,
  );
}

async function listen(options: ListenOptions): Promise<Server> {
  const server = createServer((socket) => socket.destroy()).listen(options);
  await once(server, 'listening');
  return server;
}
