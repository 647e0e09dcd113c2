import { readFileSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { statusOf, takeReadings } from '#stack';

const RECOVERY_DEADLINE = 100_000;

/** Ways to break one of a site's own processes. Each returns once the site has recovered, by itself. */
export function faultsOf(config) {
  const processOf = (name) => statusOf(config.folder).find((process) => process.name === name);
  let faultsUnderWay = 0;

  async function ailments() {
    const { answering, haproxy } = await takeReadings(config);
    const processes = statusOf(config.folder);
    const found = [
      ...Object.keys(answering).filter((name) => !answering[name]),
      ...(haproxy?.queues ?? []).filter(({ isUp }) => !isUp).map(({ name }) => name),
      ...processes.filter(({ state }) => !['running', 'external'].includes(state)).map(({ name }) => name),
    ];
    for (const { name, port } of processes.filter((process) => process.name.startsWith('web-'))) {
      const health = await fetch(`http://127.0.0.1:${port}/health`).catch(() => null);
      await health?.text();
      if (!health?.ok) found.push(name);
    }
    return found;
  }

  async function untilWell() {
    for (const deadline = Date.now() + RECOVERY_DEADLINE; faultsUnderWay === 0; await setTimeout(300)) {
      const found = await ailments();
      if (found.length === 0) return;
      if (Date.now() > deadline) throw new Error(`These did not recover: ${found.join(', ')}`);
    }
  }

  async function whileStopped(pid, work) {
    process.kill(pid, 'SIGSTOP');
    faultsUnderWay++;
    try {
      return await work();
    } finally {
      process.kill(pid, 'SIGCONT');
      faultsUnderWay--;
      await untilWell();
    }
  }

  /** In a local cluster, `worker@a` is run by the process `host@a`. */
  function supervisorOf(name) {
    const [server, host] = name.split('@');
    if (host && server !== 'host') return processOf(`host@${host}`).pid;
    return JSON.parse(readFileSync(config.folder.path('running.json'), 'utf8')).supervisor.pid;
  }

  /** With its group, which has nginx's workers. */
  async function killNow(name) {
    const { pid } = processOf(name);
    process.kill(-pid, 'SIGKILL');
    while (processOf(name).pid === pid) await setTimeout(10);
  }

  return {
    process: processOf,

    whileFrozen: (name, work) => whileStopped(processOf(name).pid, work),

    /** The supervisor is frozen meanwhile, or it would start the process again at once. */
    whileDead: (name, work) => whileStopped(supervisorOf(name), () => killNow(name).then(work)),

    killNow,
    supervisorOf,
    untilWell,

    async kill(...names) {
      await Promise.all(names.map(killNow));
      await untilWell();
    },
  };
}
