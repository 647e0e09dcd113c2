import { rmSync, writeFileSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { type Site, SetupProblem } from '#platform/config';
import { type ProcessId, childrenOf, isAlive, titleOf } from '../supervision/processes.js';
import { haproxyGeneration } from './haproxy-status.js';
import { RELOADING_FILE } from './nginx.js';

const RELOAD_DEADLINE = 15_000;
/** Long enough for a busy client to have had one reply that closes its connection. */
const CLOSING_TIME = 400;

// Each returns the workers from before, which go on until their requests are answered.

export async function reloadHaproxy(site: Site, master: ProcessId, generation: string): Promise<ProcessId[]> {
  if ((await haproxyGeneration(site)) === generation) return [];
  const workers = childrenOf(master.pid);
  process.kill(master.pid, 'SIGUSR2');
  await until(site, 'haproxy', async () => (await haproxyGeneration(site)) === generation);
  return workers;
}

export async function reloadNginx(site: Site, master: ProcessId): Promise<ProcessId[]> {
  const notice = site.folder.path('nginx', RELOADING_FILE);
  writeFileSync(notice, '');
  try {
    await setTimeout(CLOSING_TIME);
    const workers = childrenOf(master.pid).filter(({ pid }) => titleOf(pid).includes('worker process'));
    process.kill(master.pid, 'SIGHUP');
    await until(site, 'nginx', () =>
      workers.every((worker) => !isAlive(worker) || titleOf(worker.pid).includes('shutting down')),
    );
    return workers;
  } finally {
    rmSync(notice, { force: true });
  }
}

async function until(site: Site, name: string, isDone: () => boolean | Promise<boolean>): Promise<void> {
  for (const deadline = Date.now() + RELOAD_DEADLINE; !(await isDone()); await setTimeout(25)) {
    if (Date.now() > deadline)
      throw new SetupProblem(`${name} did not take up the new rules. See ${site.folder.path('logs', `${name}.log`)}.`);
  }
}
