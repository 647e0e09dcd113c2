import { readFileSync } from 'node:fs';
import { SITE, percentile } from '../support.js';
import { load, loadAtRate, wrk } from './load.js';
import { Mix, formOf } from './mix.js';

export async function crowd(_gauge, { works }) {
  for (const path of ['/', `/users/${works[0].username}/profile`]) {
    const { answers } = await wrk(SITE + path, 1000, { seconds: 60, connections: 2500 });
    console.log(`2,500 connections on ${path} for 60 s: ${answers} answers, and no error`);
  }
}

/** All press the button at the same moment. */
export async function posting(gauge, archive) {
  const [mix, title] = [new Mix(archive), `Crowd ${Date.now()}`];
  const forms = archive.members.map((member) => ({
    kind: 'post',
    ...formOf(member, '/works', {
      'work[title]': title,
      'work[fandom_string]': 'Benchmarks',
      'work[archive_warning_strings][]': 'No Archive Warnings Apply',
      'work[chapter_attributes][content]': mix.text(),
      post_button: '1',
    }),
  }));
  const [{ last }] = await gauge.db.query('SELECT MAX(id) AS last FROM works');
  const { answers, seconds, faults } = await load(() => forms.pop(), { connections: forms.length });
  const [{ stored }] = await gauge.db.query(
    'SELECT COUNT(*) AS stored FROM works WHERE id > ? AND title = ? AND NOT draft',
    [last, title],
  );
  console.log(
    `${archive.members.length} members post at once: ${answers} answered in ${seconds.toFixed(1)} s, ${stored} stored; refused: ${JSON.stringify([...faults])}`,
  );
  await gauge.untilIdle();
}

export async function overload(gauge, archive) {
  const { next } = new Mix(archive);
  const calm = await load(next, { seconds: 2 * gauge.seconds });
  const [capacity, seconds] = [calm.answers / calm.seconds, 6 * gauge.seconds];
  const {
    inTime,
    unsent,
    faults,
    times,
    listings,
    seconds: untilDrained,
  } = await loadAtRate(next, { seconds, rate: 2 * capacity, connections: 6000 });
  console.log(
    `At twice a capacity of ${Math.round(capacity)} a second: right answers are ${Math.round((100 * inTime) / seconds / capacity)}% of it, with a median of ${Math.round(percentile(times, 50))} ms`,
  );
  console.log(`  Not sent, for want of a connection: ${unsent}; refused: ${JSON.stringify([...faults])}`);
  console.log(`  Listings without facets: ${listings.withoutFacets} of the ${listings.read} that were read`);
  const drained = untilDrained - seconds;
  const recovered = drained + (await secondsUntilNormal(next, calm));
  console.log(
    `  The last was answered ${drained.toFixed(1)} s after the load ended, and the first normal second began at ${recovered.toFixed(1)} s`,
  );
}

/** In a normal second no page is refused, and the median is at most twice the calm one. */
async function secondsUntilNormal(next, calm) {
  let waited = 0;
  while (waited < 60) {
    const { faults, times, seconds } = await load(next, { seconds: 1 });
    const isServed = [...faults.keys()].every((fault) => fault === 'write: refused');
    if (isServed && percentile(times, 50) <= 2 * percentile(calm.times, 50)) return waited;
    waited += seconds;
  }
  return Infinity;
}

export async function soak(gauge, archive) {
  const { next } = new Mix(archive);
  for (let minute = 1; minute <= 10; minute++) {
    const { answers, faults } = await load(next, { seconds: 60 });
    const megabytes = gauge.processes
      .filter(({ name }) => ['web', 'worker'].includes(name))
      .map(
        ({ pid, name }) =>
          `${name} ${Math.round(/VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1] / 1024)}`,
      );
    console.log(
      `Minute ${minute}: ${Math.round(answers / 60)} a second, wrong: ${JSON.stringify([...faults])}; resident MB: ${megabytes.join(', ')}`,
    );
  }
}
