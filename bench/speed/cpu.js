import { readFileSync, readdirSync } from 'node:fs';

const MILLISECONDS_IN_A_TICK = 10;

/** A process and all below it, each with the name that `names` has for it or for its nearest ancestor. */
export function processesOf(pid, names, name = 'supervisor') {
  const own = names.get(pid) ?? name;
  try {
    const children = readdirSync(`/proc/${pid}/task`).flatMap((task) =>
      readFileSync(`/proc/${pid}/task/${task}/children`, 'utf8').split(' ').filter(Boolean),
    );
    return [{ pid, name: own }, ...children.flatMap((child) => processesOf(Number(child), names, own))];
  } catch {
    // It has just ended.
    return [];
  }
}

/** Runs `work`, and adds to its result the milliseconds of CPU that each kind of process used, in user and kernel mode. */
export async function withCpu(processes, work) {
  const before = processes.map(cpuOf);
  const result = await work();
  const cpu = {};
  for (const [index, process] of processes.entries())
    cpu[process.name] = (cpu[process.name] ?? 0) + Math.max(0, cpuOf(process) - before[index]);
  return { ...result, cpu, each: Object.values(cpu).reduce((sum, part) => sum + part) / result.answers };
}

function cpuOf({ pid }) {
  try {
    const fields = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ').at(-1).split(' ');
    // Its own time, and that of its children that have ended.
    return fields.slice(11, 15).reduce((sum, ticks) => sum + Number(ticks), 0) * MILLISECONDS_IN_A_TICK;
  } catch {
    return 0;
  }
}
