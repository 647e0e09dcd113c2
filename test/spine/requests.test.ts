import { describe, expect, it } from 'vitest';
import { PERMISSIONS } from '#archive/admins';
import { PAST_THE_CACHE, REQUIRED_WORK_FIELDS, given, searchPath, site } from '../support/index.js';
import { pathFor, routes } from '../support/routes.js';

/** Opened without the token that was sent for them, these answer with a message. */
const NEEDS_A_LINK =
  /activate|password\/edit|email\/confirm|admin\/first|support\/conversation|invite_requests\/status|imported_works/;

describe('every route', () => {
  it('declares who may reach it', () => {
    expect(routes.length).toBeGreaterThan(30);
    expect(
      routes.filter(
        (route) =>
          !['anyone', 'logged in', 'member', 'guest', 'wrangler', 'api', 'import key'].includes(route.access) &&
          !(route.access?.admin in PERMISSIONS),
      ),
    ).toEqual([]);
  });

  it('that is for members turns a guest away, and takes no write without the token', async () => {
    const work = await given.work({ chapters: 2 });
    const member = await site.logInAs(work.creator);
    for (const route of routes.filter(({ access }) => access === 'member' || access === 'logged in')) {
      const path = pathFor(route, work);
      const asGuest = await site.guest().send(route.method, path);
      if (route.method === 'GET') expect(asGuest.headers.location, path).toMatch(/^\/users\/login\?/);
      else
        expect(
          [asGuest.status, (await member.send(route.method, path, { body: 'authenticity_token=guest' })).status],
          path,
        ).toEqual([401, 403]);
    }
  });

  it('that is for wranglers or admins turns everyone else away, and takes no write without the token', async () => {
    const work = await given.work();
    const [member, admin] = [
      await site.logInAs(work.creator),
      await site.logInAsAdmin(await given.admin(['superadmin'])),
    ];
    const forVolunteers = routes.filter(({ access }) => access === 'wrangler' || access.admin);
    expect(forVolunteers.length).toBeGreaterThan(20);
    for (const { method, ...route } of forVolunteers) {
      const path = pathFor(route, work);
      for (const visitor of [site.guest(), member]) {
        const reply = await (method === 'GET' ? visitor.send('GET', path) : visitor.post(path, { _method: method }));
        expect(reply.status === 401 ? '/users/login' : reply.headers.location, path).toMatch(
          /^\/(?:$|users\/login|admin\/login)/,
        );
      }
      // These need a record to show, and test/admin opens them.
      if (method === 'GET' && /^\/admin\/.*(?::|code\.svg)/.test(route.pattern)) continue;
      expect((await admin.send(method, path)).status, path).toBe(method === 'GET' ? 200 : 403);
    }
  });

  it('that a guest can read sets no cookie, is the same for every guest, and has the security headers', async () => {
    const work = await given.work({ chapters: 2 });
    await site.settle();
    const paths = routes.filter(
      ({ method, access, pattern }) => method === 'GET' && access === 'anyone' && !NEEDS_A_LINK.test(pattern),
    );
    for (const path of [
      ...paths.map((route) => pathFor(route, work)),
      searchPath(work.title),
      '/nowhere',
      '/works/../x',
    ]) {
      const one = await site.guest().send('GET', path);
      const other = await site.guest().send('GET', path, PAST_THE_CACHE);
      expect(one.headers['set-cookie'], path).toBeUndefined();
      expect(one.html, path).toBe(other.html);
      expect(one.headers, path).toMatchObject({
        'x-content-type-options': 'nosniff',
        'referrer-policy': 'same-origin',
      });
      expect(one.headers['content-security-policy'], path).toMatch(
        /^default-src 'none'; script-src 'self'; style-src 'self';/,
      );
    }
  });
});

describe('a write', () => {
  it.each([
    { origin: 'https://elsewhere.example' },
    { origin: 'null' },
    { 'sec-fetch-site': 'cross-site' },
    { 'sec-fetch-site': 'same-site' },
  ])('with %j is refused', async (headers) => {
    const user = await given.user();
    const member = await site.logInAs(user);
    expect((await member.post('/works', REQUIRED_WORK_FIELDS, headers)).status).toBe(403);
    expect(
      (
        await site
          .guest()
          .post('/users/login', { 'user[login]': user.username, 'user[password]': user.password }, headers)
      ).status,
    ).toBe(403);
  });

  it('can be a real DELETE, with the token in a header', async () => {
    const work = await given.work();
    const member = await site.logInAs(work.creator);
    const headers = { 'x-csrf-token': member.page.$('meta[name=csrf-token]').attr('content'), origin: site.url };
    expect((await member.send('DELETE', work.path, { headers })).status).toBe(303);
    expect((await member.visit(work.path)).status).toBe(404);
  });
});

describe('nginx', () => {
  it.each([
    ['GET', '/', 'reading'],
    ['GET', '/works/search', 'work-search'],
    ['GET', '/works/%73earch/', 'work-search'],
    ['HEAD', '/tags/Gen/works', 'tag-listing'],
    ['GET', '/tags/a%2Fb%0A/works', 'tag-listing'],
    ['POST', '/users/login', 'login'],
    ['POST', '/works', 'writes'],
  ])('tags %s %s as %s, whatever the client claims', async (method, path, urlClass) => {
    expect((await site.guest().send(method, path, { headers: { 'x-url-class': 'forged' } })).cost.urlClass).toBe(
      urlClass,
    );
  });

  it('redirects a doubled leading slash, but never to another site', async () => {
    expect((await site.guest().send('GET', '//works/1?a=b')).headers.location).toBe('/works/1?a=b');
    expect((await site.guest().send('GET', '///elsewhere.example')).headers.location).toBe('/elsewhere.example');
    expect((await site.guest().send('GET', '//\\elsewhere.example')).status).toBe(400);
  });

  it('serves assets to be kept for good', async () => {
    const page = await site.guest().visit('/');
    const styles = await site.guest().send('GET', page.$('link[rel=stylesheet]').attr('href'));
    expect(styles.headers).toMatchObject({
      'content-type': 'text/css',
      'cache-control': expect.stringContaining('immutable'),
    });
  });
});
