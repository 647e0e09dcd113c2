import { readFileSync, writeFileSync } from 'node:fs';
import { Agent } from 'node:http';
import { createServer } from 'node:net';
import { getPriority } from 'node:os';
import { setTimeout } from 'node:timers/promises';
import { afterAll, describe, expect, it, vi } from 'vitest';
import { checkTraffic, statusOf } from '#stack';
import { frontEndFiles } from '../../dist/apps/web/src/frame/front-end-files.js';
import { following } from '../../dist/libs/stack/front-end/plan.js';
import { keepsake, newDataFolder } from '../support/commands.js';
import { given, searchPath, site, unique } from '../support/index.js';

const write = (text) => writeFileSync(site.folder.path('traffic.yml'), text);
const classOf = async (path) => (await site.guest().send('GET', `${path}?${unique()}`)).cost.urlClass;
const webProcesses = () =>
  statusOf(site.folder)
    .map(({ name }) => name)
    .filter((name) => name.startsWith('web-'));
const ASIDE = `
classes: { terms: { match: GET /tos, queue: aside } }
queues: { aside: { pool: aside, minconn: 2, maxconn: 4, fullconn: 8, timeout: 30s } }
pools: { aside: { processes: 1 } }`;
afterAll(async () => {
  await site.useTraffic({});
  await vi.waitUntil(() => !webProcesses().includes('web-aside-1'), { interval: 100, timeout: 60_000 });
});

describe('traffic apply', () => {
  it('adds and removes a class, a queue and a pool with no failed request', async () => {
    const work = await given.work();
    const member = await site.logInAs(work.creator);
    await site.useTraffic({ safelist: [member.address] });
    const [agent, statuses] = [new Agent({ keepAlive: true }), new Set()];
    let [isApplying, isDraining] = [true, false];
    const keepAsking = async (method, path) => {
      for (let count = 0; isApplying || count === 0; count++) {
        statuses.add((await member.send(method, path, { agent })).status);
        if (isDraining) await setTimeout(100);
      }
    };
    // A write is never tried again by nginx or HAProxy, so it shows any connection that was dropped.
    const load = [keepAsking('GET', '/tos'), keepAsking('GET', work.path), keepAsking('POST', '/nowhere')];

    try {
      write(`
classes:
  terms: { match: GET /tos, queue: aside }
  writes: { queue: aside }
safelist: ${member.address}
queues:
  aside: { pool: aside, minconn: 2, maxconn: 4, fullconn: 8, timeout: 30s }
pools:
  aside: { processes: 1 }`);
      expect(await site.command('traffic', 'apply')).toMatchObject({
        status: 0,
        stdout: 'The traffic rules are in effect.\n',
      });
      expect((await site.guest().send('GET', '/tos?a')).cost).toMatchObject({
        urlClass: 'terms',
        port: site.process('web-aside-1').port,
      });
      await site.useTraffic({ safelist: [member.address] });
      expect(await classOf('/tos')).toBe('login-pages');
      isDraining = true;
      await expect.poll(webProcesses).not.toContain('web-aside-1');
    } finally {
      isApplying = false;
      await Promise.all(load).finally(() => agent.destroy());
    }
    expect(statuses).toEqual(new Set([200, 404]));
  });

  it('lends a pool that has just been removed no process of low priority', () => {
    const [people, robots, aside] = ['people', 'robots', 'aside'].map((pool) => ({
      pool,
      lowPriority: pool === 'robots',
    }));
    const before = { queues: [], pools: [{ name: 'aside', processes: [aside] }] };
    const next = { traffic: { queues: {}, pools: {} }, ports: { webProcesses: [people, robots] } };
    expect(following(before, next).retired.pools).toEqual([{ name: 'aside', processes: [people] }]);
  });

  it('goes back to the old rules if a new process cannot start', async () => {
    const inUse = webProcesses().map((name) => site.process(name).port);
    const squatter = createServer((socket) => socket.destroy()).listen(Math.max(...inUse) + 1, '127.0.0.1');
    write(ASIDE);
    const { status, stderr } = await site.command('traffic', 'apply').finally(() => squatter.close());
    expect([status, stderr]).toEqual([1, expect.stringMatching(/web-aside-1 did not start[^]*old rules are back/)]);
    expect(await classOf('/tos')).toBe('login-pages');
    expect(webProcesses()).not.toContain('web-aside-1');
  });

  it('does not wait for a new pool’s process before the rules hold', async () => {
    write(ASIDE);
    const applying = site.command('traffic', 'apply');
    await expect.poll(() => site.process('web-aside-1')?.pid, { interval: 10 }).toBeTruthy();
    const { pid, port } = site.process('web-aside-1');
    process.kill(pid, 'SIGSTOP');
    const page = await site
      .guest()
      .send('GET', '/tos?a')
      .finally(() => process.kill(pid, 'SIGCONT'));
    expect([page.status, page.cost.urlClass]).toEqual([200, 'terms']);
    expect((await applying).status).toBe(0);
    expect((await site.guest().send('GET', '/tos?a')).cost.port).toBe(port);
    await site.useTraffic({});
  });

  it('changes nothing for a bad file, and names its line', async () => {
    const configuration = () =>
      ['nginx/nginx.conf', 'haproxy/haproxy.cfg'].map((file) => readFileSync(site.folder.path(file), 'utf8'));
    const before = configuration();
    write('classes:\n  terms: { match: GET /tos, blocked: true }\n  reading:\n    queue: raeding\n');
    for (const verb of ['check', 'apply']) {
      const { status, stderr } = await site.command('traffic', verb);
      expect([status, stderr]).toEqual([
        1,
        expect.stringContaining('traffic.yml, line 4: classes.reading.queue: there is no queue "raeding"'),
      ]);
    }
    expect([configuration(), await classOf('/tos')]).toEqual([before, 'login-pages']);
  });

  it('refuses to change the priority of a running pool', async () => {
    write('pools:\n  people:\n    lowPriority: yes');
    const { status, stderr } = await site.command('traffic', 'apply');
    expect([status, stderr]).toEqual([1, expect.stringContaining('line 3: pools.people.lowPriority: a running pool')]);
  });

  it('asks nginx’s own checker', async () => {
    write('');
    const spoiled = (config) => ({ ...frontEndFiles(config), maxBodyBytes: 'plenty' });
    await expect(checkTraffic(site.folder, spoiled, () => {})).rejects.toThrow(/nginx refuses[^]*client_max_body_size/);
  });

  it('has the doctor list what is closed', async () => {
    const rules = {
      classes: { terms: { match: 'GET /tos', blocked: true }, listings: { membersOnly: true } },
      visitors: { scraper: { agents: 'Greedy', blocked: true } },
    };
    expect((await site.withTraffic(rules, () => site.command('doctor'))).stdout).toMatch(
      /^note +traffic +In effect: terms is blocked; listings is for members only; scraper is blocked\.$/m,
    );
  });
});

it('leaves it to the queues to close their idle connections to the pools', () => {
  const sections = readFileSync(site.folder.path('haproxy/haproxy.cfg'), 'utf8').split(/^listen /m);
  const pools = sections.filter((section) => section.startsWith('pool-'));
  expect(new Set(pools.map((pool) => /timeout http-keep-alive (\S+)/.exec(pool)?.[1]))).toEqual(new Set(['1h']));
});

it('gives readers the processor before search and crawlers', () => {
  const priorities = ['web-people-1', 'mariadb', 'search', 'web-costly-1', 'web-robots-1'].map((name) =>
    getPriority(site.process(name).pid),
  );
  const [ordinary, low] = [getPriority(), Math.max(getPriority(), 10)];
  expect(priorities).toEqual([ordinary, ordinary, low, low, low]);
});

it('checks and explains rules for a site that has never been started', async () => {
  const data = newDataFolder();
  writeFileSync(`${data.path}/traffic.yml`, 'classes:\n  work-search:\n    limits: { address: 10/1m }');
  const check = await keepsake(['traffic', 'check', '--data', data.path]);
  const explain = await keepsake([
    'traffic',
    'explain',
    'get',
    'https://archive.example/works/search?q=café',
    '--data',
    data.path,
  ]);
  data.remove();
  expect([check.status, check.stdout]).toEqual([0, expect.stringContaining('valid')]);
  expect(explain.stdout).toMatch(
    /^Class: +work-search\n.*\nQueue: +search \(minconn 2, maxconn 4, fullconn 8, timeout 8s.*\n.*\nLimits: +address 10\/1m, member 300\/5m\n$/,
  );
});

it('shows the busiest networks and agents, with no whole address and no URL', async () => {
  const [agent, secret] = [`${unique('Greedy')} \u00e9"`, unique()];
  for (let count = 1; count <= 3; count++)
    await site.guest(`127.222.3.${count}`).send('GET', searchPath(secret), { headers: { 'user-agent': agent } });
  const { stdout } = await site.command('traffic', 'top', '--limit', '1000', '--minutes', '1');
  expect(stdout).toMatch(new RegExp(`^3 +0 +work-search +${agent.slice(0, 18)} \\\\xE9\\\\x22$`, 'm'));
  expect(stdout).not.toMatch(new RegExp(`${secret}|127\\.222\\.3\\.1\\b`));
  const { networks } = JSON.parse((await site.command('traffic', 'top', '--limit', '1000', '--json')).stdout);
  expect(networks.length).toBeGreaterThan(0);
  for (const { name } of networks) expect(name).toMatch(/\.0\/24$|::\/48$/);
});
