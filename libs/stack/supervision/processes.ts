import { readFileSync, readdirSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';

/** Process ids are used again, so a process is known by its id together with the moment that it started. */
export interface ProcessId {
  pid: number;
  started: string;
}

export function identify(pid: number): ProcessId | null {
  const [state, ...fields] = statusFields(pid);
  return !state || state === 'Z' ? null : { pid, started: `${bootId()} ${fields[18]}` };
}

export function childrenOf(parent: number): ProcessId[] {
  const pids = readdirSync('/proc').map(Number).filter(Number.isInteger);
  return pids.filter((pid) => statusFields(pid)[1] === String(parent)).flatMap((pid) => identify(pid) ?? []);
}

/** What `ps` shows for it. */
export function titleOf(pid: number): string {
  return readProcessFile(pid, 'cmdline');
}

export function isAlive({ pid, started }: ProcessId): boolean {
  return identify(pid)?.started === started;
}

/** Asks a process to stop, kills it if it takes too long, and kills whatever it leaves in its group. */
export async function stopProcess(
  target: ProcessId,
  graceMilliseconds: number,
  request: NodeJS.Signals = 'SIGTERM',
): Promise<void> {
  const current = identify(target.pid);
  const isSomeoneElse = current ? current.started !== target.started : !target.started.startsWith(bootId());
  if (isSomeoneElse) return;

  signal(target.pid, request);
  signal(target.pid, 'SIGCONT');
  const deadline = Date.now() + graceMilliseconds;
  while (isAlive(target) && Date.now() < deadline) await setTimeout(25);
  killGroup(target.pid);
  while (isAlive(target)) await setTimeout(25);
}

/** nginx's workers outlive a master that was killed, and would keep its port. */
export function killGroup(leader: number): void {
  signal(-leader, 'SIGKILL');
}

function signal(pid: number, name: NodeJS.Signals): void {
  try {
    process.kill(pid, name);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ESRCH') throw error;
  }
}

function bootId(): string {
  return readFileSync('/proc/sys/kernel/random/boot_id', 'utf8').trim();
}

/** Those after the name: the state, the parent, and so on. */
function statusFields(pid: number): string[] {
  const stat = readProcessFile(pid, 'stat');
  return stat.slice(stat.lastIndexOf(')') + 2).split(' ');
}

/** Empty if the process has gone. */
function readProcessFile(pid: number, name: string): string {
  try {
    return readFileSync(`/proc/${pid}/${name}`, 'utf8');
  } catch {
    return '';
  }
}
