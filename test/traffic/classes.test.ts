import fc from 'fast-check';
import { beforeAll, expect, it } from 'vitest';
import { SavedSearches } from '#archive/subscriptions';
import { SearchServer } from '#platform/search';
import { readTraffic, routeOf } from '#platform/traffic';
import { givenChallenge } from '../support/collections.js';
import { PAST_THE_CACHE, given, searchPath, site, unique } from '../support/index.js';
import { pathFor, routes } from '../support/routes.js';
import { oddSpellings } from '../support/spellings.js';

const SEARCH_QUEUES = ['search', 'autocomplete', 'feeds', 'wrangling'];
const traffic = readTraffic(site.folder);
let work;

beforeAll(async () => {
  work = await given.work({ chapters: 2, freeforms: unique(), creator: await given.user({ roles: ['tag_wrangler'] }) });
  work.collectionName = (await givenChallenge('meme')).name;
  work.searchId = await site.app
    .get(SavedSearches)
    .save(work.creator, { tagId: 21, criteria: {} }, { name: 'Followed', isMailed: false });
  await site.settle();
});

function needs(type, wanted) {
  return (
    type === wanted || (Reflect.getMetadata('design:paramtypes', type) ?? []).some((inner) => needs(inner, wanted))
  );
}

it('puts every route that uses search in a search queue', async () => {
  const member = await site.logInAs(work.creator);
  const searching = new Set();
  for (const route of routes.filter(({ method }) => method === 'GET')) {
    const queries = [
      '',
      '?page=2',
      '?work_search%5Bquery%5D=a',
      '?tag_search%5Bname%5D=a',
      '?people_search%5Bname%5D=a',
      '?tag_id=Gen',
      '?term=a',
    ];
    const tried = needs(route.controller, SearchServer) ? queries : [''];
    for (const path of new Set([
      ...tried.map((query) => pathFor(route, work) + query),
      pathFor(route, { ...work, fandoms: work.freeforms }),
    ])) {
      const { search, urlClass } = (await member.send('GET', path)).cost;
      if (search === 0) continue;
      searching.add(route.controller);
      expect(SEARCH_QUEUES, path).toContain(traffic.classes[urlClass].queue);
    }
  }

  // Otherwise a new page could search only with a parameter, or by a method, that the walk does not try.
  const ableToSearch = routes.filter(({ controller }) => needs(controller, SearchServer));
  expect(ableToSearch.length).toBeGreaterThan(1);
  expect(ableToSearch.filter(({ controller }) => !searching.has(controller))).toEqual([]);
  const writes = ableToSearch.filter(({ method }) => method !== 'GET');
  expect(
    writes.filter(
      (route) => !SEARCH_QUEUES.includes(routeOf(traffic, route.method, pathFor(route, work), {}).queue!.name),
    ),
  ).toEqual([]);
});

it.each([
  ['a search', () => searchPath('words'), 'work-search', (page) => page.cost.search > 0],
  [
    'a tag’s works',
    () => `/tags/${work.fandoms}/works`,
    'tag-listing',
    (page) => page.html.includes('id="work-filters"'),
  ],
  [
    'an entire work',
    () => `${work.path}?view_full_work=true`,
    'entire-work',
    (page) => page.html.includes('id="chapter-2"'),
  ],
])('lets no spelling of %s out of its class', async (_page, url, urlClass, isThatPage) => {
  let served = 0;
  const staysInClass = async (spelled) => {
    const page = await site.guest().send('GET', spelled, PAST_THE_CACHE);
    expect(page.status).toBeLessThan(500);
    if (page.status !== 200 || !isThatPage(page)) return;
    served++;
    expect(page.cost.urlClass).toBe(urlClass);
  };
  await fc.assert(fc.asyncProperty(oddSpellings(url()), staysInClass), { seed: 7, numRuns: 250 });
  expect(served).toBeGreaterThan(30);
});

it('gives a tag and a member one address each, but for letter case', async () => {
  const { fandoms, creator } = await given.work({ fandoms: `Café ${work.id}` });
  const ship = await given.work({ fandoms: `Dr. A/B ${work.id}` });
  await site.settle();
  const decomposed = `/tags/${encodeURIComponent(fandoms.normalize('NFD'))}/works?page=1`;
  expect((await site.guest().send('GET', decomposed)).headers.location).toBe(
    `/tags/${encodeURIComponent(fandoms)}/works?page=1`,
  );

  expect((await site.guest().send('GET', `/tags/${encodeURIComponent(ship.fandoms)}/works`)).headers.location).toBe(
    `/tags/Dr*d*%20A*s*B%20${work.id}/works`,
  );
  const fullWidth = encodeURIComponent(creator.username.replace('u', 'ｕ'));
  expect((await site.guest().send('GET', `/users/${fullWidth}`)).status).toBe(404);
});

it('troubles neither a guest nor a member who opens thirty tabs of each kind', async () => {
  const paths = [
    work.chapters[1].path,
    `${work.path}?view_full_work=true`,
    `/tags/${work.fandoms}/works?x`,
    searchPath(work.title),
    `/users/${work.creator.username}`,
  ];
  for (const visitor of [site.guest(), await site.logInAs(await given.user())]) {
    for (const path of paths) {
      const tabs = await Promise.all(Array.from({ length: 30 }, () => visitor.send('GET', path)));
      expect(new Set(tabs.map(({ status }) => status)), path).toEqual(new Set([200]));
    }
  }
});
