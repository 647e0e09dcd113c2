import { once } from 'node:events';
import { chmodSync, mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { dirname, join } from 'node:path';
import type { Site } from '#platform/config';
import { type Program, findProgram } from '../install/debian-packages.js';
import type { Command } from '../run-program.js';
import type { ServiceUser } from '../supervision/service-user.js';

export const LAYERS = ['front end', 'application', 'database proxy', 'store'] as const;

/** How to run one server. */
export interface Server {
  name: string;
  /** They stop in this order. */
  layer: (typeof LAYERS)[number];
  port: number | null;
  command: Command;
  cwd: string;
  environment?: NodeJS.ProcessEnv;
  beforeLaunch?: () => void;
  /** Worked out again for each launch. */
  moreArguments?: () => Promise<string[]>;
  /** Once it has started, it gets only the processor time that the others leave. */
  lowPriority?: boolean;
  /** Our own programs leave this out, and send a message when they are ready. */
  isReady?: () => Promise<boolean>;
  /** Milliseconds to wait for it to answer, and for a clean stop. */
  startDeadline?: number;
  stopGrace?: number;
  stopSignal?: NodeJS.Signals;
}

export interface Host {
  site: Site;
  user: ServiceUser;
}

/** Writes a server's files into its own folder, which only it can read. */
export async function serverFolder(
  { site, user }: Host,
  name: string,
  files: Record<string, string | Buffer>,
): Promise<string> {
  const folder = site.folder.path(name);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  writeFiles(folder, files);
  await user.takeOver(folder);
  return folder;
}

/** A name ending in `/` is an empty folder. A server that is reading a file sees the old one or the new, never a part. */
export function writeFiles(folder: string, files: Record<string, string | Buffer>): void {
  for (const [file, content] of Object.entries(files)) {
    const path = join(folder, file);
    mkdirSync(file.endsWith('/') ? path : dirname(path), { recursive: true });
    if (file.endsWith('/')) continue;
    writeFileSync(`${path}.new`, content);
    // Whatever the umask. The folder around it keeps others out.
    chmodSync(`${path}.new`, 0o644);
    renameSync(`${path}.new`, path);
  }
}

export function programPath(name: Program): string {
  return findProgram(name) ?? name;
}

export function listens(port: number): Promise<boolean> {
  const socket = connect(port, '127.0.0.1');
  return once(socket, 'connect')
    .then(
      () => true,
      () => false,
    )
    .finally(() => socket.destroy());
}

/** Whether the server at a port sends anything back. */
export function answers(port: number, request = '', host = '127.0.0.1'): Promise<boolean> {
  return new Promise((resolve) => {
    const socket = connect({ host, port, timeout: 2000 }, () => socket.write(request));
    const finish = (answered: boolean): void => {
      socket.destroy();
      resolve(answered);
    };
    socket.on('data', () => finish(true));
    for (const failure of ['error', 'timeout', 'close']) socket.on(failure, () => finish(false));
  });
}

/**
 * glibc's allocator asks for huge pages, and keeps what has been freed. Otherwise each request faults in fresh memory,
 * which is slow in a virtual machine.
 */
export const MALLOC_TUNING = {
  GLIBC_TUNABLES: 'glibc.malloc.hugetlb=1:glibc.malloc.mmap_threshold=4194304:glibc.malloc.trim_threshold=33554432',
};
