import { readdirSync, writeFileSync } from 'node:fs';
import { setPriority } from 'node:os';
import { setTimeout } from 'node:timers/promises';

/** When every core is busy, this gets about a tenth of the time that an ordinary process does. */
const NICENESS = 10;
const ATTEMPTS = 50;

/** Makes a process yield the processor to the others. Where the system will not allow it, the process runs as it was. */
export async function lowerPriority(pid: number): Promise<void> {
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    try {
      // Linux keeps a niceness for each thread, and with autogroups another for each session, which comes first.
      for (const thread of readdirSync(`/proc/${pid}/task`)) lowerThread(Number(thread));
      return writeFileSync(`/proc/${pid}/autogroup`, String(NICENESS));
    } catch (error) {
      // Ordinary users may change one autogroup every 100 ms between them.
      if ((error as NodeJS.ErrnoException).code !== 'EAGAIN') return;
      await setTimeout(110);
    }
  }
}

function lowerThread(id: number): void {
  try {
    setPriority(id, NICENESS);
  } catch {
    // It has ended, or is lower already.
  }
}
