import { readFileSync, writeFileSync } from 'node:fs';
import fc from 'fast-check';
import { afterEach, beforeEach, expect, it } from 'vitest';
import { DataFolder, projectPath } from '#platform/config';
import { assignPorts, networkOf, parseRange, readTraffic, routeOf, visitorNetworkOf } from '#platform/traffic';
import { robotsText } from '../../dist/libs/stack/front-end/robots.js';
import { newDataFolder } from '../support/commands.js';

let data, folder;

beforeEach(() => {
  data = newDataFolder();
  folder = new DataFolder(data.path);
});
afterEach(() => data.remove());

function trafficFrom(text) {
  writeFileSync(folder.path('traffic.yml'), text);
  return readTraffic(folder);
}

it('merges traffic.yml over the defaults, and tries its new classes first', () => {
  const traffic = trafficFrom(
    "classes:\n  reading: { queue: writes }\n  terms: { match: ['GET /tos'], queue: search }\nqueues:\n  search: { maxconn: 6 }",
  );
  expect([Object.keys(traffic.classes).at(0), Object.keys(traffic.classes).at(-1)]).toEqual(['terms', 'reading']);
  expect(traffic.queues.search).toEqual({
    pool: 'costly',
    minconn: 2,
    maxconn: 6,
    fullconn: 8,
    timeout: 8000,
    maxqueue: 60,
  });
});

it.each([
  [
    'as Notepad saves it',
    '\ufeffclasses:\r\n  slow:\r\n    match: GET /a\r\n    queue: search\r\n    limits:\r\n      address: 60/5m\r\n\r\n',
  ],
  [
    'loosely',
    '# Tonight\n---\nsafelist:\nclasses:\n  slow: { match: ["get  /a/"], queue: search, blocked: no, limits: { address: 60 / 5 Minutes } }',
  ],
  [
    'with a pasted address',
    'classes: { slow: { match: "GET https://archive.example/a#top", queue: search, limits: { address: 60/300s } } }',
  ],
])('reads rules that are written %s', (_how, text) => {
  const rate = { requests: 60, seconds: 300 };
  expect(routeOf(trafficFrom(text), 'GET', '/a', {})).toMatchObject({
    class: 'slow',
    limits: { address: rate, member: rate },
  });
});

it.each([
  ["classes:\n  odd:\n    match: ['GET /a']\n    queue: none", 'line 4: classes.odd.queue: there is no queue "none"'],
  [
    'classes:\n  odd:\n    queue: search\n    match:\n      - GET /a\n      - works',
    'line 6: classes.odd.match.1: expected a method and a path',
  ],
  [
    'classes:\n  odd: { queue: search, match: "GET /a, GET /b" }',
    'line 2: classes.odd.match.0: expected a method and a path',
  ],
  [
    'classes:\n  odd: { queue: search, match: "GET /a\\n}" }',
    'line 2: classes.odd.match.0: expected a method and a path',
  ],
  [
    '\nclasses:\n  work-serch:\n    blocked: true',
    'line 3: classes.work-serch: a new one needs "match". The shipped ones are: ',
  ],
  ['queues:\n  serach: { maxconn: 2 }', 'line 2: queues.serach: a new one needs "pool"'],
  ['classes:\n  reading:\n    limits: {address:20/5m}', 'A name needs a colon and a space after it at line 3'],
  [
    'visitors:\n  a:\n    agents: [Mozilla (KHTML, like Gecko) Bot]',
    'line 3: visitors.a.agents.0: this has half a pair',
  ],
  ['visitors:\n  a:\n    agents: "*Greedy*"', 'line 3: visitors.a.agents.0: leave out the *'],
  [
    `classes:\n  a: { match: GET /${'long'.repeat(80)}, blocked: true }`,
    'line 2: classes.a.match.0: this rule is too long',
  ],
  [
    'classes:\n  reading:\n    limits:\n      address: 60',
    'line 4: classes.reading.limits.address: expected requests and a time',
  ],
  ['classes:\n  reading:\n    limit: { address: 6/s }', 'line 3: classes.reading.limit: there is no such setting'],
  [
    'classes:\n  login:\n    membersOnly: true',
    'line 3: classes.login.membersOnly: this class holds POST /users/login',
  ],
  ['queues:\n  search:\n    minconn: 9', 'line 3: queues.search.minconn: must not be above maxconn'],
  ['queues:\n  search:\n    timeout: 8', 'line 3: queues.search.timeout: expected a length of time with its unit'],
  ['queues:\n  search:\n    pool: bots', 'line 3: queues.search.pool: there is no pool "bots"'],
  ['pools:\n  people: { processes: 41 }', 'line 1: pools: at most 40 processes'],
  ['safelist:\n  - 10.0.0.1\n  - 10.0.0.256', 'line 3: safelist.1: expected an address or a range'],
  ['visitors:\n  scraper:\n    agents: Greedy', 'line 2: visitors.scraper: expected a queue, or blocked: true'],
  ['classes:\n  a: 1\n b: 2', 'line 3'],
  ['safelist: []\nsafelist: []', 'line 2 is there twice'],
  ['classes:\n  odd:\n    match: * /a', 'line 3'],
])('names the line that is wrong in %j', (text, message) => {
  expect(() => trafficFrom(text)).toThrow(message);
});

it.each(['Mrs. Hudson & Co', 'Mrs*d*%20Hudson%20*a*%20Co'])('matches a tag that a rule names as %s', (name) => {
  const traffic = trafficFrom(`classes: { one: { match: 'GET /tags/${name}/works', blocked: true } }`);
  expect(routeOf(traffic, 'GET', '/tags/Mrs*d*%20Hudson%20*a*%20Co/works', {}).class).toBe('one');
});

it('accepts every recipe in the manual', () => {
  const recipes = [...readFileSync(projectPath('docs/traffic.md'), 'utf8').matchAll(/```yaml\n([^`]*)```/g)];
  expect(recipes.length).toBeGreaterThan(5);
  for (const [, recipe] of recipes) expect(() => trafficFrom(recipe), recipe).not.toThrow();
});

it('can let AI training crawlers in', () => {
  expect(robotsText(trafficFrom('robots: { allowAiTraining: true }').robots)).toMatch(/^User-agent: \*\n/);
});

it.each([
  ['203.0.113.7', '203.0.113.7/32'],
  [' 203.0.113.7 / 24 ', '203.0.113.0/24'],
  ['[2001:DB8:0:0::1]/64', '2001:db8::/64'],
  ['::ffff:203.0.113.7/120', '203.0.113.0/24'],
  ['203.0.113', null],
  ['203.0.113.7/33', null],
])('reads the range %j', (typed, range) => {
  expect(parseRange(typed)).toBe(range);
});

it('counts an IPv6 /64 as one visitor, and reads back every range that `traffic top` can print', () => {
  const group = fc.nat(0xffff).map((number) => number.toString(16));
  const half = fc.array(group, { minLength: 4, maxLength: 4 }).map((groups) => groups.join(':'));
  const home = half.filter((prefix) => prefix !== '0:0:0:0');
  fc.assert(
    fc.property(home, home, half, half, (one, other, first, second) => {
      expect(visitorNetworkOf(`${one}:${first}`) === visitorNetworkOf(`${other}:${second}`)).toBe(one === other);
      expect(visitorNetworkOf(`${one}:${first}`)).toBe(visitorNetworkOf(`${one}:${second}`));
    }),
    { seed: 11 },
  );
  fc.assert(
    fc.property(
      fc.oneof(
        fc.ipV4(),
        fc.tuple(home, half).map((halves) => halves.join(':')),
      ),
      (address) => {
        const network = networkOf(address, { ipv4: 24, ipv6: 48 });
        expect(parseRange(network)).toBe(network);
      },
    ),
    { seed: 12 },
  );
});

it('moves no queue or process to another port when the rules change', () => {
  const site = { ports: { web: 1010 }, haproxy: { firstPort: 1050 } };
  const queue = '{ pool: people, minconn: 1, maxconn: 1, fullconn: 1, timeout: 1s }';
  const before = assignPorts(site, trafficFrom(`queues: { old: ${queue} }`));
  const after = assignPorts(
    site,
    trafficFrom(`queues: { new: ${queue} }\npools: { people: { processes: 3 } }`),
    before,
  );
  expect(after.webProcesses).toEqual(expect.arrayContaining(before.webProcesses));
  expect(after.queues.get('search')).toBe(before.queues.get('search'));
  expect([...before.queues.values()]).not.toContain(after.queues.get('new'));
});
