import { afterAll, beforeAll, expect, it } from 'vitest';
import { programOf } from '../support/api.js';
import { REQUIRED_WORK_FIELDS, given, site } from '../support/index.js';
import { routes } from '../support/routes.js';
import { givenSampler, removeSampler, samplerPath } from '../support/sampler.js';

/** What any member may do with something that is another's. Each touches only the member's own records. */
const FOR_ANY_MEMBER = [
  'POST /collections/:name/membership',
  'DELETE /collections/:name/membership',
  'GET /collections/:name/signups/new',
  'POST /collections/:name/signups',
  'GET /autocomplete/challenges/:name/:type',
  'POST /collections/:name/prompts/:promptId/claims',
  'GET /tag_sets/:tagSetId/nominations',
  'PUT /tag_sets/:tagSetId/nominations',
  ...['works/:workId', 'series/:seriesId', 'external_works/:externalId'].flatMap((item) => [
    `GET /${item}/bookmarks/new`,
    `POST /${item}/bookmarks`,
  ]),
  'POST /tags/:tag/favourite',
  'DELETE /tags/:tag/favourite',
  'PATCH /works/:workId/mark_for_later',
  'DELETE /works/:workId/mark_for_later',
  'PATCH /works/:workId/mark_as_read',
  'PUT /works/:workId/reading_status',
  'POST /works/:workId/place',
  // A collection's own moderators can invite a work. Its creator decides.
  'POST /works/:workId/collections',
];

/** Each is a good request, so that only whose record it names can refuse it. */
function apiBodyFor({ method, pattern }) {
  if (method === 'GET') return {};
  if (pattern.includes('bookmarks')) return { notes: 'Mine now' };
  return { title: 'Mine now', ...(pattern.includes('chapters') && { content: 'Words of a stranger.' }) };
}

/** The author's own records, as the fields of a form might name them. */
function fieldsFor({ ids }) {
  return {
    ...REQUIRED_WORK_FIELDS,
    'chapter[content]': 'Words of a stranger.',
    'comment[comment_content]': 'Words of a stranger.',
    'bookmark[bookmarker_notes]': 'Words of a stranger.',
    'work_ids[]': ids.workId,
    'ids[]': ids.remarkId,
    'invitation[invitee_email]': 'stranger@example.com',
    answer: 'accept',
    verdict: 'approve',
    role: 'owner',
    post_button: '1',
  };
}

let sampler, stranger;

beforeAll(async () => {
  [sampler, stranger] = [await givenSampler(), await given.reader()];
});

afterAll(() => removeSampler(sampler));

/** A request notes its form's key, and its token's last use, even when it is refused. */
const COMPARED_APART = /^(?:submissions|access_tokens|users)$/;

async function storedState() {
  const tables = (await site.query('SHOW TABLES'))
    .map((row) => Object.values(row)[0])
    .filter((name) => !COMPARED_APART.test(name));
  const sums = await site.query(`CHECKSUM TABLE ${tables.join(', ')}`);
  const [{ tokens }] = await site.query('SELECT COUNT(*) AS tokens FROM access_tokens');
  const users = await site.query(
    'SELECT * FROM users WHERE id IN (?)',
    [sampler.author, sampler.friend].map(({ account }) => account.id),
  );
  return { tokens, users, ...Object.fromEntries(sums.map(({ Table, Checksum }) => [Table, Checksum])) };
}

const nameOf = ({ method, pattern }) => `${method} ${pattern}`;
const withAnId = routes.filter(
  ({ method, pattern, access }) =>
    pattern.includes(':') &&
    (access === 'member' ||
      access === 'logged in' ||
      (access === 'api' && (method !== 'GET' || pattern.includes('/me/')))),
);

async function tryEveryRoute() {
  const program = await programOf(stranger.account);
  const before = await storedState();
  const [allowed, unreached] = [[], []];
  for (const route of withAnId.filter((one) => !FOR_ANY_MEMBER.includes(nameOf(one)))) {
    const theirs = samplerPath(route, sampler);
    if (!theirs) unreached.push(nameOf(route));
    // Under their own name too, where only the record's id is another's.
    const underOwnName =
      /^\/users\/:username\/.*:\w+Id/.test(route.pattern) &&
      theirs?.replace(sampler.ids.username, stranger.account.username);
    for (const path of [theirs, underOwnName].filter(Boolean)) {
      const reply = await (route.access === 'api'
        ? program[route.method.toLowerCase()](path.replace('/api/v1/', ''), apiBodyFor(route))
        : route.method === 'GET'
          ? stranger.send('GET', path)
          : stranger.post(path, { ...fieldsFor(sampler), _method: route.method }));
      const flash = String(reply.headers['set-cookie']);
      const isRefused = [403, 404].includes(reply.status) || (reply.status === 302 && flash.includes('error'));
      // Removing what is not on one's own list is no error. The stored state shows that it did nothing.
      const isHarmless = path === underOwnName && route.method !== 'GET' && reply.status === 302;
      if (!isRefused && !isHarmless) allowed.push(`${nameOf(route)} ${reply.status}`);
    }
  }
  expect(withAnId.length).toBeGreaterThan(200);
  expect({ allowed, unreached }).toEqual({ allowed: [], unreached: [] });
  expect(await storedState()).toEqual(before);
}

it('shows a stranger no page, and lets them change nothing, by any route that takes an id', () =>
  // So that only these requests can write.
  site.whileFrozen('worker', tryEveryRoute));

it('has records that their owner can open by those same addresses', async () => {
  const pages = withAnId.filter(
    (route) => route.method === 'GET' && route.access !== 'api' && !/\.(?:css|svg)$/.test(route.pattern),
  );
  const refused = [];
  for (const route of pages)
    if ((await sampler.author.visit(samplerPath(route, sampler))).status !== 200) refused.push(route.pattern);
  expect(refused).toEqual([]);
});

it('lists as open to any member only routes that exist', () => {
  expect(FOR_ANY_MEMBER.filter((name) => !withAnId.some((route) => nameOf(route) === name))).toEqual([]);
});
