import { describe, expect, it } from 'vitest';
import { program, programOf } from '../support/api.js';
import { givenCollection } from '../support/collections.js';
import { discipline } from '../support/console.js';
import { given, site, unique } from '../support/index.js';
import { pathFor, routes } from '../support/routes.js';

const WORK = {
  title: 'The Late Ferry',
  language: 'en',
  warnings: ['No Archive Warnings Apply'],
  fandoms: ['Original Work'],
  content: 'The ferry was late again.',
};
const causesOf = ({ status, json }) => [status, json.errors?.map(({ field }) => field)];

describe('a token', () => {
  it('is shown once, stored hashed, and stops working when it is revoked', async () => {
    const member = await given.reader();
    await member.visit(`${member.account.path}/tokens`);
    expect(
      (await member.submit('Make a token', { 'token[name]': 'Mine', 'token[scopes][]': [] })).textOf('#error'),
    ).toContain('Choose at least one');
    const shown = await member.submit('Make a token', { 'token[scopes][]': ['bookmarks:read'] });
    const api = program(shown.textOf('#secret'));
    expect([shown.headers['cache-control'], (await api.get('me')).json]).toMatchObject([
      'no-store',
      { username: member.account.username, scopes: ['bookmarks:read'] },
    ]);

    const again = await member.post(`${member.account.path}/tokens`, {
      'token[name]': 'Mine',
      'token[scopes][]': 'works:read',
    });
    expect(again.textOf('#error')).toContain('a token of that name');
    const list = await member.visit(`${member.account.path}/tokens`);
    expect(list.textOf('.entries')).toMatch(/Mine.*bookmarks:read.*Last used/);
    const [row] = await site.query(
      'SELECT *, HEX(tokenHash) AS hex FROM access_tokens WHERE userId = ?',
      member.account.id,
    );
    expect(list.html + JSON.stringify(row).toLowerCase()).not.toContain(api.token.slice(4));

    const stranger = await given.reader();
    await stranger.post(`${stranger.account.path}/tokens/${row.id}`, { _method: 'delete' });
    expect((await api.get('me')).status).toBe(200);
    await member.submit('Revoke Mine');
    const refused = await api.get('works');
    expect([refused.status, refused.headers['www-authenticate']]).toEqual([401, 'Bearer error="invalid_token"']);
  });

  it('ends when it expires, and when the password is changed', async () => {
    const member = await given.reader();
    const [expired, live] = [await programOf(member.account), await programOf(member.account)];
    await site.query(
      'UPDATE access_tokens SET expiresAt = NOW() - INTERVAL 1 SECOND WHERE userId = ? ORDER BY id LIMIT 1',
      member.account.id,
    );
    expect([(await expired.get('me')).status, (await live.get('me')).status]).toEqual([401, 200]);
    const page = await member.visit(`${member.account.path}/change_password`);
    const names = [...page.$('#main [type=password]')].map(({ attribs }) => attribs.name);
    await member.submit(
      page.textOf('#main button'),
      Object.fromEntries(
        names.map((name) => [name, /check|current/.test(name) ? member.account.password : 'another password']),
      ),
    );
    expect((await live.get('me')).status).toBe(401);
  });

  it('opens only what its scopes allow, and no write is open without one', async () => {
    const work = await given.work({ draft: true });
    const api = await programOf(work.creator, ['updates:read']);
    const guarded = routes.filter(
      ({ access, method, pattern }) => access === 'api' && (method !== 'GET' || /\/me\/(?!updates)/.test(pattern)),
    );
    expect(guarded.length).toBeGreaterThan(12);
    for (const route of guarded) {
      const [method, path] = [route.method.toLowerCase(), site.url + pathFor(route, work)];
      expect([(await program()[method](path, {})).status, (await api[method](path, {})).json.detail], path).toEqual([
        401,
        expect.stringContaining('scope'),
      ]);
    }
    expect((await api.get(`works/${work.id}`)).json).toMatchObject({
      status: 403,
      detail: expect.stringContaining('works:read'),
    });
  });
});

describe('a work', () => {
  it('is saved as a draft, cleaned, posted, edited in part and deleted', async () => {
    const [author, collection] = [await given.user(), await givenCollection()];
    const [api, pseud] = [await programOf(author), await given.pseud(author)];
    const created = await api.post('works', {
      ...WORK,
      summary: 'One.\n\nTwo <3<script>x()</script>',
      freeforms: ['Fluff', unique()],
      expectedChapters: null,
      publishedOn: '2020-02-29',
      pseudIds: [pseud.id],
      seriesTitle: 'Ferries',
      collections: [collection.name],
    });
    const { json: draft } = created;
    expect([created.status, created.headers.location, created.headers['set-cookie']]).toEqual([
      201,
      draft.apiUrl,
      undefined,
    ]);
    expect(draft).toMatchObject({
      draft: true,
      byline: pseud.byline,
      summary: expect.stringMatching(/^<p>One\.<\/p>\s*<p>Two &lt;3<\/p>$/),
      expectedChapters: null,
      series: [{ title: 'Ferries' }],
    });
    expect((await program().get(draft.apiUrl)).status).toBe(401);

    const { json: posted } = await api.patch(draft.apiUrl, { draft: false, title: 'The Early Ferry' });
    expect(posted).toEqual({ ...draft, draft: false, title: 'The Early Ferry', version: draft.version + 1 });
    expect([posted.publishedAt.slice(0, 10), posted.collections.length]).toEqual(['2020-02-29', 1]);
    expect((await site.guest().visit(`/works/${draft.id}?view_adult=true`)).text).toContain(WORK.content);

    expect((await api.patch(draft.apiUrl, { title: 'Stale', version: draft.version })).status).toBe(409);
    expect((await api.patch(draft.apiUrl, { freeforms: [], collections: [] })).json).toMatchObject({
      title: 'The Early Ferry',
      freeforms: [],
      collections: [],
    });
    expect([(await api.delete(draft.apiUrl)).status, (await api.get(draft.apiUrl)).status]).toEqual([204, 404]);
  });

  it('keeps its gifts, and a collection that has yet to accept it, when its lists are sent back', async () => {
    const collection = await givenCollection({ moderated: true, anonymous: true });
    const api = await programOf(await given.user());
    const { json: work } = await api.post('works', {
      ...WORK,
      draft: false,
      collections: [collection.name],
      recipients: ['A friend'],
    });
    const lists = {
      collections: work.collections.map(({ name }) => name),
      recipients: [...work.recipients, 'Another'],
    };
    expect((await api.patch(work.apiUrl, lists)).json).toMatchObject({
      anonymous: true,
      recipients: ['A friend', 'Another'],
    });
    expect((await program().get(work.apiUrl)).json).toMatchObject({ anonymous: true, collections: [] });
  });

  it('gains, edits, moves and loses chapters', async () => {
    const work = await given.work();
    const [api, path] = [await programOf(work.creator), `works/${work.id}/chapters`];
    const { json: added } = await api.post(path, {
      title: 'Two',
      content: '<em>a\n\nb</em> and more',
      notes: 'A note.',
      draft: false,
    });
    expect((await api.get(`works/${work.id}`)).json).toMatchObject({ postedChapters: 2, expectedChapters: 2 });
    expect((await api.patch(added.apiUrl, { title: 'First', position: 1 })).json).toEqual({
      ...added,
      title: 'First',
      number: 1,
      version: added.version + 1,
    });
    expect((await api.patch(added.apiUrl, { content: 'Stale words here.', version: added.version })).status).toBe(409);

    await api.post(path, { content: 'Still a draft.' });
    expect([(await api.all(path)).length, (await program().all(path)).length]).toEqual([3, 2]);
    expect((await api.delete(added.apiUrl)).status).toBe(204);
    expect((await api.delete(work.chapters[0].path.slice(1))).json).toMatchObject({
      status: 403,
      detail: expect.stringContaining('only posted chapter'),
    });
  });

  it('is refused with every cause, and nothing is saved', async () => {
    const api = await programOf(await given.user());
    for (const [body, expected, headers] of [
      [{ ...WORK, title: 7, fandom: 'x' }, [422, ['title', 'fandom']]],
      [
        { ...WORK, title: ' ', rating: 'PG', content: 'x' },
        [422, expect.arrayContaining(['title', 'rating', 'content'])],
      ],
      [{ ...WORK, freeforms: ['a, b'] }, [422, ['freeforms.0']]],
      [{ ...WORK, publishedOn: '2999-01-01' }, [422, ['publishedOn']]],
      [{ ...WORK, pseudIds: [0] }, [422, ['pseudIds']]],
      [{ ...WORK, collections: ['no_such_one'] }, [422, ['collections']]],
      ['{"title":', [400, undefined]],
      [{ ...WORK, pseudIds: Array(100_000).fill(1) }, [413, undefined]],
      ['['.repeat(100_000) + ']'.repeat(100_000), [400, undefined]],
      ['title=x', [415, undefined], { 'content-type': 'application/x-www-form-urlencoded' }],
      [WORK, [412, undefined], { 'if-match': '"x"' }],
    ])
      expect(causesOf(await api.post('works', body, headers))).toEqual(expected);
    expect(await api.all('me/works')).toEqual([]);
  });

  it('cannot be changed by anyone but its creators, nor while they are suspended', async () => {
    const work = await given.work({ chapters: 2 });
    const [stranger, owner] = [await programOf(await given.user()), await programOf(work.creator)];
    await discipline(await given.volunteer('policy_and_abuse'), work.creator, 'suspend', { 'measure[days]': '3' });
    const [path, chapterPath] = [work.path.slice(1), work.chapters[1].path.slice(1)];
    for (const api of [stranger, owner]) {
      const replies = [
        await api.patch(path, { title: 'Mine' }),
        await api.delete(path),
        await api.post(`${path}/chapters`, { content: WORK.content }),
        await api.patch(chapterPath, { title: 'Mine' }),
        await api.delete(chapterPath),
      ];
      expect(replies.map(({ status }) => status)).toEqual([403, 403, 403, 403, 403]);
    }
    expect((await owner.get(path)).json).toMatchObject({ title: work.title, postedChapters: 2 });
  });
});

it('adds, lists, edits and deletes my bookmarks, and nobody else’s', async () => {
  const [work, api, stranger] = [
    await given.work({ links: { seriesTitle: 'Ferries' } }),
    await programOf(await given.user()),
    await programOf(await given.user()),
  ];
  const wanted = { workId: work.id, notes: 'Lovely', tags: ['To keep'], isPrivate: true };
  const { json: first } = await api.post('me/bookmarks', wanted);
  expect((await api.post('me/bookmarks', wanted)).json.id).toBe(first.id);
  expect((await api.post('me/bookmarks', { workId: work.id })).json).toMatchObject({
    status: 409,
    bookmarkId: first.id,
  });
  expect(causesOf(await api.post('me/bookmarks', { workId: work.id, seriesId: work.seriesId }))).toEqual([
    422,
    ['workId'],
  ]);
  await api.post('me/bookmarks', { seriesId: work.seriesId });
  const { json: external } = await api.post('me/bookmarks', {
    external: { url: 'https://journal.example/1', title: 'Far', author: 'Ann', fandoms: ['Original Work'] },
  });
  expect(await api.all('me/bookmarks?limit=1')).toMatchObject([
    { external: { title: 'Far' } },
    { series: { title: 'Ferries' } },
    { work: { title: work.title }, isPrivate: true },
  ]);

  for (const bookmark of [first, external]) {
    expect((await api.patch(bookmark.apiUrl, { isRec: true })).json).toEqual({ ...bookmark, isRec: true });
    expect([
      (await stranger.get(bookmark.apiUrl)).status,
      (await stranger.patch(bookmark.apiUrl, {})).status,
      (await stranger.delete(bookmark.apiUrl)).status,
    ]).toEqual([404, 404, 404]);
    expect([(await api.delete(bookmark.apiUrl)).status, (await api.get(bookmark.apiUrl)).status]).toEqual([204, 404]);
  }
});

it('loses neither of two edits of a bookmark that are sent at once, nor a collection that is added to a repeat', async () => {
  const [work, api, collection] = [
    await given.work(),
    await programOf(await given.user()),
    await givenCollection({ moderated: true }),
  ];
  const { json: bookmark } = await api.post('me/bookmarks', { workId: work.id });
  const collections = [collection.name];
  expect((await api.post('me/bookmarks', { workId: work.id, collections })).status).toBe(409);
  await Promise.all(
    [{ isRec: true }, { notes: 'Kept' }, { tags: ['Kept'] }, { collections }].map((edit) =>
      api.patch(bookmark.apiUrl, edit),
    ),
  );
  expect((await api.get(bookmark.apiUrl)).json).toMatchObject({
    isRec: true,
    notes: '<p>Kept</p>',
    tags: ['Kept'],
    collections: [{ name: collection.name }],
  });
});
