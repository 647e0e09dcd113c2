import { existsSync, writeFileSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { askRedis } from '#platform/redis';
import { statusOf } from '#stack';
import { failuresIn, judgeFollowUps, judgeWrites, underLoad } from './steady-load.js';
import { shown, until } from './timing.js';

const DEAD_FOR = 20_000;
/** Requests that were inside the process, or reached it before its check failed, are lost with it. */
const TIME_TO_NOTICE = 3000;

export async function partsKilled(site, report) {
  const leader = async () => `worker@${(await site.query('SELECT holder FROM leases'))[0].holder}`;
  const redisPrimary = async () => {
    const port = Number(/tcp_port:(\d+)/.exec(await askRedis(site.config, 'jobs', (redis) => redis.info('server')))[1]);
    return statusOf(site.config.folder).find((process) => process.port === port).name;
  };
  for (const nameOf of [() => 'nginx@a', () => 'web-people-1@b', leader, redisPrimary, () => 'host@b']) {
    const name = await nameOf();
    let [killedAt, meanwhile] = [0, ''];
    const kill = () =>
      site.whileDead(name, async () => {
        killedAt = Date.now();
        if (name.startsWith('host@')) killAllOn(site, name);
        await setTimeout(DEAD_FOR);
        if (nameOf === leader || nameOf === redisPrimary) meanwhile = await nameOf();
      });
    const load = await underLoad(site, kill, { withMail: true });
    const { failed, text } = failuresIn(load);
    const late = failed.filter(({ sentAt }) => sentAt > killedAt + TIME_TO_NOTICE).length;
    report.must(
      `${name} killed${meanwhile && `, and ${meanwhile} takes over`}: ${text}, ${late} of them after the first ${shown(TIME_TO_NOTICE)}`,
      late === 0 && meanwhile !== name,
    );
    await judgeWrites(site, load, report);
    await judgeFollowUps(site, load, report);
  }
}

/** As when the machine loses its power. */
function killAllOn(site, host) {
  const processes = statusOf(site.config.folder).filter(
    ({ name, pid }) => pid && name.endsWith(host.slice('host'.length)),
  );
  for (const { pid } of processes) {
    try {
      process.kill(-pid, 'SIGKILL');
    } catch {
      // It has ended with its supervisor.
    }
  }
}

export async function hostsRestarted(site, report) {
  const load = await underLoad(site, () => restartEach(site), { withMail: true });
  report.must(`each application host in turn: ${failuresIn(load).text}`, failuresIn(load).count === 0);
  await judgeWrites(site, load, report);
  await judgeFollowUps(site, load, report);
}

async function restartEach(site) {
  for (const name of ['host@a', 'host@b']) {
    const { pid } = site.process(name);
    process.kill(pid, 'SIGTERM');
    await until(() => site.process(name).pid !== pid);
    await site.untilWell();
  }
}

export async function acrossHosts(site, { must }) {
  const urls = ['nginx@a', 'nginx@b'].map((name) => `http://127.0.0.1:${site.process(name).port}`);
  const onEach = (path, options) => Promise.all(urls.map((url) => site.send(path, { ...options, url })));
  const statuses = async (path) => (await onEach(path)).map(({ status }) => status).join(' and ');
  const member = await site.logIn();
  const { path } = await site.post(member);
  const id = path.split('/')[2];

  for (let count = 0; count < 5; count++) await onEach(`${path}/hit_count`, { method: 'POST' });
  const hits = async () => (await site.query(`SELECT hits FROM work_counters WHERE workId = ${id}`))[0]?.hits;
  await until(async () => (await hits()) >= 10);
  must(`5 hits on each front end make ${await hits()}`, (await hits()) === 10);

  const books = () =>
    ['a', 'b'].filter((host) => existsSync(site.config.folder.path('hosts', host, `downloads/work-${id}`)));
  await until(
    async () =>
      (await onEach(`/downloads/${id}/work.epub`)).every(({ status }) => status === 200) && books().length === 2,
  );
  await onEach(path);
  const cached = (await onEach(path)).every(({ headers }) => headers['x-cache-status'] === 'HIT');
  await site.send(path, { ...member, fields: { _method: 'delete', authenticity_token: member.token } });
  const afterDeleting = await statuses(path);
  must(
    `a work that both had cached is deleted, and they answer ${afterDeleting} at once`,
    cached && afterDeleting === '404 and 404',
  );
  const took = await until(() => books().length === 0);
  must(`its downloads leave both hosts in ${shown(took)}`, took < 10_000);

  writeFileSync(site.config.folder.path('traffic.yml'), 'classes: { terms: { match: GET /tos, blocked: true } }');
  await site.command('traffic', 'apply');
  must(
    `after one traffic apply, a blocked page gives ${await statuses('/tos')}`,
    (await statuses('/tos')) === '503 and 503',
  );
  await site.command('maintenance', 'on');
  must(`after one maintenance on, the home page gives ${await statuses('/')}`, (await statuses('/')) === '503 and 503');
  await site.command('maintenance', 'off');
}
