import { fork } from 'node:child_process';
import { once } from 'node:events';
import { readTraffic } from '#platform/traffic';
import { atRate, percentile, shown, until } from './timing.js';

const READS_A_SECOND = 100;
const SECONDS = 20;
const CHAPTER = 'The ferry was late again, and nobody on the quay was surprised by it.\n\n'.repeat(300);

export async function searchFlooded(site, { must, aim }) {
  const { path } = await site.post(await site.logIn(), CHAPTER);
  const { maxconn, maxqueue } = readTraffic(site.config.folder).queues.search;
  // With this cookie each page is rendered, where a guest's would come from nginx.
  const read = (seconds) => atRate(READS_A_SECOND, seconds, () => site.send(path, { cookie: 'keepsake_wrote=1' }));

  // Node and Java are slow until they have compiled what is run often.
  await Promise.all([read(40), flood(site, { connections: maxconn, seconds: 40 })]);
  const { served } = await flood(site, { connections: maxconn * 3, seconds: 5 });
  const capacity = Math.round(served / 5);
  await read(10);
  const quiet = await read(SECONDS);
  must(
    `quiet: chapters have a median of ${shown(percentile(quiet, 0.5))}; search can serve ${capacity} a second`,
    capacity > 0,
  );

  const loads = {
    [`${10 * (maxconn + maxqueue)} clients, ten times what its queue holds, each waiting 1 s after a refusal`]: {
      connections: 10 * (maxconn + maxqueue),
      pause: 1000,
    },
    [`${10 * capacity} searches a second, ten times what it can serve`]: { perSecond: 10 * capacity },
  };
  for (const [name, load] of Object.entries(loads)) {
    const [busy, searches] = await Promise.all([read(SECONDS), flood(site, { ...load, seconds: SECONDS })]);
    const [before, during] = [percentile(quiet, 0.99), percentile(busy, 0.99)];
    must(
      `${name}: ${searches.served} served, ${searches.refused} refused, ${searches.other} otherwise`,
      searches.refused > 0 && searches.other === 0,
    );
    must(
      `all ${busy.length} chapters succeed, with a median of ${shown(percentile(busy, 0.5))}`,
      busy.every(({ status }) => status === 200),
    );
    aim(
      `their p99 is ${shown(during)} against ${shown(before)}: ${(during / before).toFixed(1)} times`,
      during <= 2 * before,
    );
  }
}

/** From a process of its own, so that sending it does not hold up the timing of chapters. */
async function flood(site, load) {
  const sender = fork(new URL('flood.js', import.meta.url), [JSON.stringify({ url: site.config.url, ...load })]);
  return (await once(sender, 'message'))[0];
}

export async function searchDown(site, { must }) {
  for (const [how, fault] of Object.entries({ frozen: site.whileFrozen, killed: site.whileDead })) {
    const work = await fault('search', async () => {
      const first = await atRate(10, 3, () => site.search('ferry'));
      const later = await atRate(10, 2, () => site.search('ferry'));
      const isKind = ({ status, headers, html }) =>
        status === 503 && headers['retry-after'] && html.includes('Works can still be read');
      must(
        `${how}: searches get a friendly 503 within ${shown(percentile(first, 1))}`,
        first.every(isKind) && percentile(first, 1) < 2000,
      );
      must(
        `${how}: once the breaker is open, within ${shown(percentile(later, 1))}`,
        later.every(isKind) && percentile(later, 1) < 200,
      );

      const posted = await site.post(await site.logIn());
      must(`${how}: logging in, posting and reading work`, (await site.send(posted.path)).status === 200);
      return posted;
    });
    must(
      `${how}: the work is found ${shown(await until(() => site.finds(work)))} after search is back`,
      await site.finds(work),
    );
  }
}
