import { Validator } from '@seriousme/openapi-schema-validator';
import { describe, expect, it } from 'vitest';
import { program, programOf } from '../support/api.js';
import { givenCollection, givenTags } from '../support/collections.js';
import { given, site, unique } from '../support/index.js';
import { routes } from '../support/routes.js';
import { logInToWrangle } from '../support/wrangling.js';

const idsOf = (items) => items.map(({ id }) => id);

it('describes every route in a valid OpenAPI document, and on a page', async () => {
  const { json } = await program().get('openapi.json');
  expect(await new Validator().validate(structuredClone(json))).toEqual({ valid: true });
  const described = Object.entries(json.paths).flatMap(([path, methods]) =>
    Object.keys(methods).map((method) => `${method.toUpperCase()} ${path}`),
  );
  const served = routes
    .filter(({ access, pattern }) => access === 'api' && !pattern.endsWith('.json'))
    .map(({ method, pattern }) => `${method} ${pattern.replace('/api/v1', '').replace(/:(\w+)/g, '{$1}')}`);
  expect(described.sort()).toEqual(served.sort());
  for (const [, name] of JSON.stringify(json).matchAll(/"\$ref":"([^"]*)"/g))
    expect(json.components.schemas, name).toHaveProperty(name.split('/').at(-1));
  expect(json.paths['/works'].post.requestBody.content['application/json'].schema.required.sort()).toEqual([
    'content',
    'fandoms',
    'language',
    'title',
    'warnings',
  ]);
  expect((await site.guest().visit('/api/v1/docs')).textsOf('.endpoint summary code').sort()).toEqual(served);
});

it('gives a work with just the fields that are documented, and its chapters, series, creator and collection', async () => {
  const collection = await givenCollection({ rules: 'Be kind.' });
  const work = await given.work({
    chapters: [{ title: 'One' }, { notes: 'A note.' }],
    expectedChapters: '?',
    summary: '<b>Bold</b>',
    warnings: ['Choose Not To Use Archive Warnings'],
    relationships: 'Ann/Bea',
    links: { seriesTitle: 'Ferries', collections: collection.name },
  });
  await site.settle();
  const api = program();
  const { json } = await api.get(`works/${work.id}`);
  expect(Object.keys(json)).toEqual(
    Object.keys((await api.get('openapi.json')).json.components.schemas.Work.properties),
  );
  expect(json).toMatchObject({
    url: site.url + work.path,
    title: work.title,
    creators: [{ username: work.creator.username }],
    summary: '<p><b>Bold</b></p>',
    warnings: ['Creator Chose Not To Use Archive Warnings'],
    relationships: ['Ann/Bea'],
    words: 6,
    postedChapters: 2,
    expectedChapters: null,
    complete: false,
    series: [{ id: work.seriesId, title: 'Ferries', part: 1 }],
    collections: [{ name: collection.name }],
  });
  expect(json.stats).toEqual({ hits: 0, kudos: 0, comments: 0, bookmarks: 0 });

  const chapters = await api.all(`works/${work.id}/chapters?limit=1`);
  expect(chapters).toMatchObject([{ number: 1, title: 'One', words: 3 }, { number: 2 }]);
  expect((await api.get(chapters[1].apiUrl)).json).toMatchObject({
    notes: '<p>A note.</p>',
    content: null,
    contentWithheld: 'token_needed',
  });
  expect((await api.get(`series/${work.seriesId}`)).json).toMatchObject({
    title: 'Ferries',
    works: 1,
    words: 6,
    byline: work.creator.username,
  });
  expect((await api.get(`collections/${collection.name}`)).json).toMatchObject({
    title: collection.title,
    works: 1,
    rules: '<p>Be kind.</p>',
  });
  expect((await api.all(`collections?title=${collection.name}`)).map(({ name }) => name)).toEqual([collection.name]);
  const user = await api.get(`users/${work.creator.username}`);
  expect(user.json).toMatchObject({
    id: work.creator.id,
    counts: { works: 1, series: 1 },
    pseuds: [{ name: work.creator.username }],
  });
  expect(user.html).not.toMatch(/example\.com|drafts/);
});

it('gives chapter text to a token that may read, unless its creator has asked not to be indexed', async () => {
  const [open, closed, reader] = [
    await given.work(),
    await given.work({ creator: await given.user({ preferences: { noIndex: true } }) }),
    await given.user(),
  ];
  const textOf = async (api, work) => {
    const { content, contentWithheld } = (await api.get(work.chapters[0].path.slice(1))).json;
    return contentWithheld ?? content.includes(work.chapters[0].content);
  };
  const api = await programOf(reader);
  expect([
    await textOf(api, open),
    await textOf(await programOf(reader, ['history:read']), open),
    await textOf(api, closed),
    await textOf(await programOf(closed.creator), closed),
  ]).toEqual([true, 'token_needed', 'creator_choice', true]);
  expect(await api.all('me/history')).toEqual([]);
});

it('gives a tag by any spelling of its name, with its links', async () => {
  const wrangler = await logInToWrangle();
  const name = await wrangler.tag('freeform', { name: `A. B/${unique()} & Co?` });
  const synonym = await wrangler.tag('freeform', { canonical: '0', syn_string: name });
  const work = await given.work({ freeforms: synonym });
  await site.settle();
  const api = program();
  const { json } = await api.get(`tags/${encodeURIComponent(name)}`);
  expect(json).toMatchObject({ name, type: 'freeform', canonical: true, synonyms: [{ name: synonym }] });
  expect((await api.get(json.apiUrl)).json).toEqual(json);
  expect(await api.all(`tags?name=${synonym}`)).toMatchObject([{ name: synonym, synonymOf: { name } }]);
  expect(idsOf(await api.all(`tags/${synonym}/works`))).toEqual([work.id]);
});

it('lists comments with their replies, and gives no guest’s address', async () => {
  const work = await given.work({ commenting: 'enable_all' });
  const first = await given.comment(null, work);
  const reply = await given.comment(work.creator, first);
  const comments = await program().all(`works/${work.id}/comments?limit=1`);
  expect(comments).toMatchObject([
    { id: first.id, parentId: null, member: null, content: `<p>${first.content}</p>` },
    { id: reply.id, parentId: first.id, author: work.creator.username, member: { username: work.creator.username } },
  ]);
  expect(JSON.stringify(comments)).not.toContain(first.email);
  expect((await program().get(`comments/${reply.id}`)).json).toEqual(comments[1]);
});

describe('a list', () => {
  it('is paged by a cursor that skips and repeats nothing when works are added meanwhile, in few queries', async () => {
    const [[fandoms], collection, seriesTitle] = [await givenTags(1), await givenCollection(), unique()];
    const add = () =>
      given.work({ creator: collection.owner.account, fandoms, links: { seriesTitle, collections: collection.name } });
    const works = [];
    for (let count = 0; count < 5; count++) works.push(await add());
    await site.settle();
    const api = await programOf(works[0].creator);
    const lists = [
      `works?fandomNames=${fandoms}&sortColumn=created_at&`,
      `tags/${fandoms}/works?`,
      `users/${works[0].creator.username}/works?`,
      `collections/${collection.name}/works?`,
      'me/works?',
    ];
    const firsts = await Promise.all(
      [...lists, `series/${works[0].seriesId}/works?`].map((list) => api.get(`${list}limit=2`)),
    );
    const added = await add();
    await site.settle();
    for (const [index, { json, headers }] of firsts.entries()) {
      expect(headers.link).toBe(`<${json.next}>; rel="next"`);
      expect(idsOf([...json.items, ...(await api.all(json.next))])).toEqual(
        idsOf(lists[index] ? works.toReversed() : [...works, added]),
      );
      expect((await api.get(json.next.replace('limit=2', 'limit=100'))).cost.sql).toBeLessThanOrEqual(6);
    }
    expect(firsts[0].json.total).toBe(5);
    expect((await api.get(`me/works?cursor=${firsts[2].json.nextCursor}`)).json.errors).toEqual([
      { field: 'cursor', detail: expect.stringContaining('not from this list') },
    ]);
  });

  it('of my history has the last visited first, and says when history is off', async () => {
    const [reader, works] = [await given.reader(), [await given.work(), await given.work()]];
    await reader.visit(works[0].path);
    await reader.post(`${works[1].path}/mark_for_later`, { _method: 'patch' });
    const api = await programOf(reader.account);
    expect(await api.all('me/history?limit=1')).toMatchObject([
      { work: { id: works[1].id }, toRead: true },
      { work: { id: works[0].id }, visits: 1 },
    ]);
    expect(await api.all('me/history?shelf=to-read')).toHaveLength(1);
    const off = await programOf(await given.user({ preferences: { history: false } }));
    expect((await off.get('me/history')).json).toMatchObject({
      status: 403,
      detail: expect.stringContaining('history is off'),
    });
  });
});

it('answers 304 to a known ETag, keeps guests’ replies in the page cache, and drops a work from it at once', async () => {
  const work = await given.work();
  await site.settle();
  const [guest, owner, path] = [program(), await programOf(work.creator), `works/${work.id}`];
  const first = await guest.get(path);
  for (const api of [guest, owner])
    expect((await api.get(path, { 'if-none-match': first.headers.etag })).status).toBe(304);
  expect([first.cost.urlClass, (await guest.get(path)).cache, (await owner.get(path)).cache]).toEqual([
    'api',
    'HIT',
    'BYPASS',
  ]);
  await owner.patch(path, { restricted: true });
  expect([
    (await guest.get(path)).status,
    (await owner.get(path, { 'if-none-match': first.headers.etag })).status,
  ]).toEqual([401, 200]);
});

it.each([
  ['works/0', 404, undefined],
  ['nothing/here', 404, undefined],
  ['me/bookmarks', 401, undefined],
  ['works?limit=101', 400, 'limit'],
  ['works?titel=a', 400, 'titel'],
  ['works?title=a&title=b', 400, 'title'],
  ['works?words=many', 400, 'words'],
  ['works?cursor=x', 400, 'cursor'],
])('answers GET %s with a problem of status %i', async (path, status, field) => {
  const { json, headers, ...reply } = await program().get(path);
  expect([reply.status, headers['content-type'], json.status, json.errors?.[0].field]).toEqual([
    status,
    'application/problem+json; charset=utf-8',
    status,
    field,
  ]);
  expect([json.title, json.detail].every(Boolean)).toBe(true);
  expect((await site.guest().visit('/api')).$(new URL(json.type).hash)).toHaveLength(1);
});

it('gives problems for a limit, a blocked class and a flag too', async () => {
  const api = await programOf(await given.user());
  await site.withTraffic(
    { classes: { api: { limits: { member: '1/1m' } }, 'api-search': { blocked: true } } },
    async () => {
      await api.get('me');
      for (const [path, status] of [
        ['me', 429],
        ['works', 503],
      ]) {
        const reply = await api.get(path);
        expect([reply.status, reply.json.status, Number(reply.headers['retry-after']) > 0]).toEqual([
          status,
          status,
          true,
        ]);
      }
    },
  );
  const reply = await site.whileOff('api', () => api.get('me'));
  expect([reply.status, reply.headers['content-type'], reply.json.detail, reply.headers['retry-after']]).toEqual([
    503,
    'application/problem+json',
    'This cannot be answered just now (flag-off). Wait for the seconds in Retry-After.',
    '300',
  ]);
});

it('can be called from a page on any site, and takes no notice of a login cookie', async () => {
  const member = await given.reader();
  const preflight = await member.send('OPTIONS', '/api/v1/works', { headers: { origin: 'https://elsewhere.example' } });
  expect([
    preflight.status,
    preflight.headers['access-control-allow-origin'],
    preflight.headers['access-control-allow-credentials'],
  ]).toEqual([204, '*', undefined]);
  for (const path of ['/api/v1/me', '/%61pi/v1/me']) expect((await member.send('GET', path)).status).toBe(401);
  expect((await member.post('/api/v1/me/bookmarks')).status).toBe(401);
});
