import { rmSync, writeFileSync } from 'node:fs';
import { Agent } from 'node:http';
import { shown, until } from './timing.js';

const CLIENTS = 8;
const ROUNDS = 3;
const UNLIMITED = 'safelist: 127.0.0.1\n';
const CHANGES = {
  'a class is blocked': { rules: 'classes:\n  terms: { match: GET /tos, blocked: true }', status: 503 },
  'a pool and a queue are added': {
    rules: `classes: { reading: { queue: aside }, writes: { queue: aside } }
queues: { aside: { pool: aside, minconn: 8, maxconn: 8, fullconn: 8, timeout: 10s } }
pools: { aside: { processes: 1 } }`,
    status: 200,
  },
  'they are removed': { rules: 'classes:\n  terms: { match: GET /tos, blocked: true }', status: 503 },
  'the block is lifted': { rules: '', status: 200 },
};

export async function changingRules(site, { must }) {
  const file = site.config.folder.path('traffic.yml');
  const apply = (rules) => {
    writeFileSync(file, UNLIMITED + rules);
    return site.command('traffic', 'apply');
  };
  await apply('');
  const member = await site.logIn();
  const { path } = await site.post(member);

  const tally = { answered: 0, failed: 0, isOver: false };
  const agent = new Agent({ keepAlive: true });
  const requests = [
    [200, path, { ...member, agent }],
    [404, '/nowhere', { agent, fields: { a: 'b' } }],
    [200, path, {}],
    [200, '/works', { ...member, agent }],
  ];
  const keepAsking = async (_, index) => {
    const [expected, ...request] = requests[index % requests.length];
    while (!tally.isOver) {
      const { status } = await site.send(...request).catch(() => ({}));
      tally[status === expected ? 'answered' : 'failed']++;
      await new Promise((resolve) => setTimeout(resolve, Math.random() * 20));
    }
  };
  const load = Array.from({ length: CLIENTS }, keepAsking);

  const longest = {};
  for (let round = 0; round < ROUNDS; round++) {
    for (const [name, { rules, status }] of Object.entries(CHANGES)) {
      const start = performance.now();
      const [effect, command] = await Promise.all([
        until(async () => (await site.send('/tos')).status === status),
        apply(rules).then(() => performance.now() - start),
      ]);
      longest[name] = {
        effect: Math.max(longest[name]?.effect ?? 0, effect),
        command: Math.max(longest[name]?.command ?? 0, command),
      };
    }
  }
  tally.isOver = true;
  await Promise.all(load).finally(() => agent.destroy());
  for (const [name, { effect, command }] of Object.entries(longest))
    must(
      `${name}: in effect ${shown(effect)} after typing the command, which ends after ${shown(command)}`,
      effect < 5000,
    );
  must(`${tally.failed} of ${tally.answered + tally.failed} requests failed meanwhile`, tally.failed === 0);
  rmSync(file);
  await site.command('traffic', 'apply');
}

export async function switchingFlags(site, { must }) {
  const inEveryProcess = async (status) => {
    const pages = await Promise.all(
      Array.from({ length: 6 }, () => site.send('/signup', { cookie: 'keepsake_wrote=1' })),
    );
    return pages.every((page) => page.status === status);
  };
  const switchOffAndOn = async (circumstance) => {
    const times = [];
    for (const [state, status] of Object.entries({ off: 503, on: 200 })) {
      const start = performance.now();
      await site.command('flags', 'set', 'sign-ups', state);
      times.push({ command: performance.now() - start, effect: await until(() => inEveryProcess(status)) });
    }
    const [command, effect] = ['command', 'effect'].map((part) => Math.max(...times.map((time) => time[part])));
    must(
      `${circumstance}: the command takes ${shown(command)}, and the flag is in effect ${shown(effect)} later`,
      effect < 2000,
    );
  };
  await switchOffAndOn('all well');
  for (const name of ['mariadb', 'redis-flags']) {
    await site.whileFrozen(name, () => switchOffAndOn(`${name} frozen`));
    await site.whileDead(name, () => switchOffAndOn(`${name} killed`));
  }
}
