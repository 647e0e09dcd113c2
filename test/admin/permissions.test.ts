import { beforeAll, expect, it } from 'vitest';
import { ADMIN_ROLES, PERMISSIONS, may } from '#archive/admins';
import { canActOn } from '#archive/moderation';
import { given, site } from '../support/index.js';
import { pathFor, routes } from '../support/routes.js';

const ROLES = {
  PA: 'policy_and_abuse',
  SU: 'support',
  LE: 'legal',
  TW: 'tag_wrangling',
  OD: 'open_doors',
  TR: 'translation',
  DO: 'docs',
  CO: 'communications',
  BO: 'board',
  BA: 'board_assistants_team',
  EL: 'elections',
  DM: 'development_and_membership',
  SY: 'systems',
};
const ANY = Object.keys(ROLES).join(' ');
const allowed = (isAllowed) =>
  Object.keys(ROLES)
    .filter((short) => isAllowed({ roles: [ROLES[short]] }))
    .join(' ');

const consoleRoutes = routes.filter(
  ({ pattern, access }) => pattern.startsWith('/admin') || typeof access === 'object',
);
const guarded = consoleRoutes.filter(({ access }) => typeof access === 'object');
let work;

beforeAll(async () => {
  work = await given.work();
});

/** Its ids name nothing and its form is empty, so a write that is let in does nothing. */
async function outcomeOf(visitor, token, route) {
  const body = route.method === 'GET' ? '' : `_method=${route.method}&authenticity_token=${token}`;
  const { status, headers } = await visitor.send(body ? 'POST' : 'GET', pathFor(route, { ...work, id: 0 }), {
    body,
  });
  expect(status, `${route.method} ${route.pattern}`).toBeLessThan(500);
  if (headers.location?.split('?')[0] === '/admin/login') return 'sent to log in';
  return decodeURIComponent(String(headers['set-cookie'])).includes('That needs one of these roles')
    ? 'refused'
    : 'let in';
}

const tokenOf = async (visitor) => JSON.parse((await visitor.send('GET', '/token_dispenser.json')).html).token;

it('leaves open under /admin only the ways in and out', () => {
  expect(guarded.length).toBeGreaterThan(140);
  expect(
    [...new Set(consoleRoutes.filter((route) => !guarded.includes(route)).map(({ pattern }) => pattern))].sort(),
  ).toEqual(
    ['first', 'login', 'login/code', 'logout', 'password', 'password/edit', 'password/new'].map(
      (page) => `/admin/${page}`,
    ),
  );
});

it.each(['guest', 'member'])('sends a %s from every admin route to log in', async (who) => {
  const visitor =
    who === 'guest' ? site.guest() : await given.reader({ roles: ['tag_wrangler', 'official', 'archivist'] });
  const token = await tokenOf(visitor);
  for (const route of guarded)
    expect(await outcomeOf(visitor, token, route), `${route.method} ${route.pattern}`).toBe('sent to log in');
});

it.each([...ADMIN_ROLES, 'none'])('lets the role %s into just the routes that the table gives it', async (role) => {
  const admin = await given.volunteer(...(role === 'none' ? [] : [role]));
  const token = await tokenOf(admin);
  // Read-only mode is switched on by one of these, and off by the next.
  for (const route of guarded) {
    const roles = PERMISSIONS[route.access.admin];
    const isLetIn = role === 'superadmin' || roles === ADMIN_ROLES || roles.includes(role);
    // The FAQ's English is for its editors, whatever the route lets in.
    const isEnglishFaq = role === 'translation' && route.pattern === '/admin/faq/:entryId';
    expect(await outcomeOf(admin, token, route), `${route.method} ${route.pattern}`).toBe(
      isLetIn && !isEnglishFaq ? 'let in' : 'refused',
    );
  }
  for (const { attribs } of (await admin.visit('/admin')).$('#dashboard a, .within a, .piles a'))
    expect((await admin.send('GET', attribs.href.split('#')[0])).status, attribs.href).toBe(200);
});

// Written out again, so that a slip in the table does not pass for being tested against itself.
it.each([
  ['read the activity log', 'PA'],
  ['see network addresses', 'PA LE'],
  ['see former creators', 'PA LE'],
  ['edit works’ tags', 'PA SU'],
  ['edit external works', 'PA'],
  ['see guests’ addresses', 'PA SU LE'],
  ['find and troubleshoot members', 'PA SU LE TW OD'],
  ['see past names and addresses', 'PA SU TW OD'],
  ['look after accounts', 'PA SU'],
  ['warn, suspend and ban', 'PA'],
  ['rename members and edit profiles', 'PA'],
  ['see inboxes and all creations', 'PA'],
  ['send invitations', 'PA'],
  ['keep the email blocklist', 'PA SU'],
  ['prune the invitation queue', 'PA SU'],
  ['look up invitations', 'PA SU OD'],
  ['edit the wrangling guidelines', 'TW'],
  ['draft news', 'PA SU TR CO BO BA'],
  ['publish news', 'SU TR CO BO BA'],
  ['add and delete banners', 'SU CO BO BA'],
  ['edit banners', 'SU CO BO BA DM'],
  ['edit the FAQ and help', 'SU DO'],
  ['translate the FAQ', 'SU TR DO'],
  ['edit known issues and support notices', 'SU'],
  ['change members’ skins', 'SU'],
  ['add languages and locales', 'TR'],
  ['open sealed copies', 'LE'],
  ['manage site skins', ''],
  ['give invitations to all members', ''],
  ['manage admins', ''],
  ['manage API keys', ''],
])('gives “%s” to: %s', (permission, roles) => {
  expect(allowed((admin) => may(admin, permission))).toBe(roles);
});

it.each([
  ['work', 'hide', 'PA LE'],
  ['work', 'delete', 'PA SU LE'],
  ['work', 'spam', 'PA'],
  ['work', 'strip_pseud', 'PA SU'],
  ['work', 'seal', 'PA LE'],
  ...['series', 'bookmark', 'external'].flatMap((kind) => ['hide', 'delete'].map((action) => [kind, action, 'PA LE'])),
  ['comment work', 'delete', 'PA SU LE BO'],
  ['comment news', 'delete', 'PA SU LE CO BO BA EL'],
  ['comment work', 'spam', 'PA SU BO'],
  ['comment news', 'spam', 'PA SU CO BO BA EL'],
  ['comment work', 'freeze', 'PA'],
  ['comment tag', 'freeze', 'TW'],
  ['comment news', 'freeze', ANY],
  ['comment work', 'hide', 'PA LE'],
  ['comment tag', 'hide', 'LE TW'],
  ['comment news', 'hide', ANY],
  ['user', 'delete', ''],
])('lets a %s get “%s” from: %s', (what, action, roles) => {
  const [kind, on] = what.split(' ');
  expect(allowed((admin) => canActOn(admin, { kind, on, states: ['kept pseud'] }, action).allowed)).toBe(roles);
});
