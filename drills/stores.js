import { once } from 'node:events';
import { appendFileSync, readdirSync } from 'node:fs';
import { connect } from 'node:net';
import { setTimeout } from 'node:timers/promises';
import { Redis } from 'ioredis';
import { REDIS_NAMES } from '#platform/config';
import { statusOf } from '#stack';
import { atRate, percentile, shown, until } from './timing.js';

export async function memoryStoresDown(site, { must }) {
  const faults = {
    frozen: site.whileFrozen,
    killed: site.whileDead,
    emptied: (name, work) => whileEmptied(site, name, work),
  };
  const member = await site.logIn('demo_reader');
  for (const name of ['memcached', ...REDIS_NAMES.map((redis) => `redis-${redis}`)]) {
    for (const [how, fault] of Object.entries(faults)) {
      const [pages, work, address] = await fault(name, () =>
        Promise.all([atRate(20, 2, () => site.send('/works', member)), site.logIn().then(site.post), site.causeMail()]),
      );
      const took = await until(async () => site.mailsTo(address) > 0 && (await site.finds(work)));
      const isWell =
        pages.every(({ status, html }) => status === 200 && html.includes('logged-in')) && site.mailsTo(address) === 1;
      must(
        `${name} ${how}: a member’s pages work within ${shown(percentile(pages, 1))}; mail and index follow in ${shown(took)}`,
        isWell,
      );
    }
  }
}

/** Empties it again and again while `work` runs. */
async function whileEmptied(site, name, work) {
  const empty = async () => {
    if (name !== 'memcached') {
      const redis = new Redis(site.config.redisUrl(name.replace('redis-', '')));
      return redis.flushall().finally(() => redis.disconnect());
    }
    const socket = connect(site.config.ports.memcached, '127.0.0.1');
    socket.write('flush_all\r\n');
    await once(socket, 'data');
    return socket.destroy();
  };
  return (await Promise.all([work(), atRate(50, 2, empty)]))[0];
}

export async function workerKilled(site, { must }) {
  const [author, HITS, KILLS] = [await site.logIn(), 3_000_000, 4];
  const [works, addresses] = [[], []];
  await site.whileFrozen('worker', async () => {
    for (let count = 0; count < 100; count++) works.push(await site.post(author));
    for (let count = 0; count < 50; count++) addresses.push(await site.causeMail());
    appendFileSync(
      site.config.folder.path('counts/hits.log'),
      `2026-01-01 ${works[0].path.split('/')[2]}\n`.repeat(HITS),
    );
    process.kill(site.process('worker').pid, 'SIGKILL');
  });

  const logs = () => readdirSync(site.config.folder.path('counts'));
  let killedInABatch = 0;
  for (let count = 0; count < KILLS; count++) {
    await setTimeout(600);
    killedInABatch += Number(logs().some((name) => name.endsWith('.batch')));
    await site.kill('worker');
  }
  const took = await until(() => logs().length === 0).then(async (counting) => counting + (await site.settle()));
  await until(() => site.finds(works.at(-1)));
  await setTimeout(1500);

  const hits = /<dd class="hits">([\d,]+)/.exec((await site.send(works[0].path, author)).html)[1];
  must(
    `killed ${KILLS} times, ${killedInABatch} of them inside a batch, and done ${shown(took)} later`,
    killedInABatch > 0,
  );
  must(`${hits} hits are counted, of ${HITS.toLocaleString('en')}`, hits === HITS.toLocaleString('en'));
  must(
    `each of ${addresses.length} mails is sent once`,
    addresses.every((address) => site.mailsTo(address) === 1),
  );
  const found = [];
  for (const work of works) found.push(await site.finds(work));
  must(`each of ${works.length} works is found`, found.every(Boolean));
}

export async function databaseDown(site, { must }) {
  const pids = () =>
    statusOf(site.config.folder)
      .flatMap(({ name, pid }) => (name === 'mariadb' ? [] : pid))
      .join();
  for (const [how, fault] of Object.entries({ frozen: site.whileFrozen, killed: site.whileDead })) {
    const [author, before] = [await site.logIn(), pids()];
    const [kept, concealed] = [await site.post(author), await site.post(author)];
    for (const { path } of [kept, concealed]) await site.send(path);
    await site.send(concealed.path, { ...author, fields: { _method: 'delete', authenticity_token: author.token } });
    await setTimeout(site.config.settings.pageCache.freshFor + 1000);

    let endedAt;
    await fault('mariadb', async () => {
      const [guests, members, gone] = await Promise.all(
        [[kept.path], [kept.path, author], [concealed.path]].map((request) =>
          atRate(20, 6, () => site.send(...request)),
        ),
      );
      const served = [...guests, ...members];
      const times = `at first in up to ${shown(percentile(served, 1))}, then in ${shown(percentile(guests.slice(-40), 1))}`;
      must(
        `${how}: guests and members get a cached work, ${times}`,
        served.every(({ status, html }) => status === 200 && html.includes(kept.title)),
      );
      must(
        `${how}: a deleted work is never served`,
        gone.every(({ status }) => status === 503),
      );
      endedAt = performance.now();
    });
    const recovery = performance.now() - endedAt;
    const work = await site.post(author);
    await until(() => site.finds(work));
    must(`${how}: all is well ${shown(recovery)} after, and no other process was restarted`, pids() === before);
  }
}
