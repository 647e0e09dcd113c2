import { setTimeout } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import { runningSite } from '#stack';
import { SITE, percentile } from '../support.js';
import { GUEST } from './archive.js';
import { allRight, load, wrk } from './load.js';
import { Mix } from './mix.js';

export async function costs(gauge, archive) {
  await gauge.takeUnits();
  const { chapter, members, tags } = archive;
  const [{ seconds }, mix] = [gauge, new Mix(archive)];
  const asMembers = (request) => async () =>
    allRight(await load(() => ({ cookie: mix.dice.pick(members).cookie, ...request() }), { seconds }));

  const before = await cacheCounts(gauge, 'page');
  const { answers } = await gauge.measure(
    'Guest, from the page cache',
    () => wrk(SITE + chapter.path, 0.9 * gzipSync(gauge.page).length, { seconds }),
    '2 L',
  );
  console.log(
    `  The metrics’ sample makes ${(await cacheCounts(gauge, 'page')).hit - before.hit} hits of these ${answers}`,
  );
  await guestsPastTheCache(gauge, chapter);
  await gauge.measure(
    'Member',
    asMembers(() => chapter),
    '4.5 Z',
  );

  await gauge.measure(
    'The least that a member can ask: their form token',
    asMembers(() => ({ path: '/token_dispenser.json', text: 'token' })),
  );

  const [tag, fandom] = ['freeform', 'fandom'].map((wanted) => tags.find(({ type }) => type === wanted));
  await gauge.measure(
    `First page of a tag on ${tag.works} works, member`,
    asMembers(() => ({ path: tag.path, text: 'class="count">(' })),
    '7 Z',
  );
  await gauge.measure(
    `A new filter in a fandom of ${fandom.works} works`,
    asMembers(() => mix.newFilterIn(fandom)),
    '40 Z',
  );
}

/** A chapter ignores `page`, so each number is the same page under a new key. */
async function guestsPastTheCache(gauge, chapter) {
  const first = (Math.floor(Date.now() / 60_000) % 20) * 45_000 + 2;
  let [stored, asked] = [0, 0];
  const request = (index) => ({ ...GUEST, ...chapter, path: `${chapter.path}?page=${first + index}` });
  const allWith = (status, result) => {
    if (allRight(result).cache[status] !== result.answers)
      throw new Error(`Not all were ${status}: ${JSON.stringify(result.cache)}`);
    return result;
  };
  await gauge.measure(
    'Guest, not in the page cache',
    async () => allWith('MISS', await load(() => request(stored++), { seconds: gauge.seconds })),
    '4 Z',
  );
  await setTimeout(runningSite(gauge.folder).settings.pageCache.freshFor + 1500);
  await gauge.measure(
    'Guest, revalidated',
    async () => allWith('REVALIDATED', await load(() => asked < stored && request(asked++))),
    '1.5 Z',
  );
}

export async function mix(gauge, archive) {
  await gauge.takeUnits();
  const requests = new Mix(archive);
  const before = await cacheCounts(gauge, 'fragment');
  const result = await gauge.measure('The mix', () => load(requests.next, { seconds: 4 * gauge.seconds }), '5 Z');
  const after = await cacheCounts(gauge, 'fragment');
  const percent = (part, whole) => `${Math.round((100 * part) / whole)}%`;
  const { BYPASS: _, ...ofGuests } = result.cache;
  const guests = Object.values(ofGuests).reduce((sum, count) => sum + count);

  console.log(
    `  Median ${percentile(result.times, 50).toFixed(1)} ms, p99 ${percentile(result.times, 99).toFixed(0)} ms; wrong answers: ${JSON.stringify([...result.faults])}`,
  );
  console.log(
    `  Guests’ pages: ${Object.entries(ofGuests)
      .map(([status, count]) => `${status} ${percent(count, guests)}`)
      .join(', ')}`,
  );
  console.log(
    `  Listings without facets: ${result.listings.withoutFacets} of the ${result.listings.read} that were read`,
  );
  console.log(
    `  Fragments found: ${percent(after.hit - before.hit, after.hit + after.miss - before.hit - before.miss)}`,
  );
  for (const kind of ['chapter', 'listing', 'search', 'other', 'write'])
    await gauge.measure(`Its kind “${kind}” alone`, () =>
      load(() => requests.next(kind), { seconds: gauge.seconds / 2 }),
    );
}

async function cacheCounts({ folder }, kind) {
  const { host, port } = runningSite(folder).metricsAddress;
  const metrics = await (await fetch(`http://${host}:${port}/metrics`)).text();
  return Object.fromEntries(
    [...metrics.matchAll(new RegExp(`${kind}_cache_total\\{result="(\\w+)"\\} (\\d+)`, 'g'))].map(
      ([, result, count]) => [result, Number(count)],
    ),
  );
}
