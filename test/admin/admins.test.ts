import { describe, expect, it } from 'vitest';
import { keepsake } from '../support/commands.js';
import { REQUIRED_WORK_FIELDS, given, site, unique } from '../support/index.js';

const create = (name, args, input = '') =>
  keepsake(['admins', 'create', name, '--email', `${name}@example.com`, ...args, '--data', site.folder.root], {
    input,
  });
const logIn = (name, password, visitor = site.guest()) =>
  visitor.post('/admin/login', { 'admin[login]': name, 'admin[password]': password });

describe('admins create', () => {
  it('makes an admin who can log in, and can be locked out and given other roles', async () => {
    const admin = { name: unique('admin'), password: 'ten letters' };
    expect((await create(admin.name, ['--password-stdin'], 'too short')).stderr).toContain('10');
    expect(
      await create(admin.name, ['--password-stdin', '--role', 'Policy and Abuse'], `${admin.password}\r\n`),
    ).toMatchObject({ status: 0 });
    const visitor = await site.logInAsAdmin(admin);
    expect((await visitor.visit('/admin/activities')).text).toContain(`create admin: ${admin.name} · policy_and_abuse`);

    const [unsaid, list] = await Promise.all([
      site.command('admins', 'roles', admin.name),
      site.command('admins', 'list'),
    ]);
    expect([unsaid.status, list.stdout]).toEqual([
      1,
      expect.stringMatching(`${admin.name} .* active +policy_and_abuse`),
    ]);
    await site.command('admins', 'roles', admin.name, '--role', 'docs');
    expect((await visitor.visit('/admin/activities')).textOf('.flash.error')).toContain('superadmin, policy_and_abuse');
    await site.command('admins', 'lock', admin.name);
    expect((await visitor.visit('/admin')).path).toBe('/admin/login');
    expect((await logIn(admin.name, admin.password)).status).toBe(422);
  });

  it('mails a link that sets a password once, if none is given', async () => {
    const name = unique('admin');
    await create(name, []);
    await site.settle();
    const [{ link }] = await site.mailTo({ email: `${name}@example.com` });
    const visitor = site.guest();
    await visitor.visit(link);
    await visitor.submit('Change password', {
      'admin[password]': 'a long password',
      'admin[password_confirmation]': 'a long password',
    });
    await site.logInAsAdmin({ name, password: 'a long password' });
    expect((await site.guest().visit(link)).textOf('.flash.error')).toContain('used already');
  });
});

it('keeps admins and members apart', async () => {
  const [admin, user] = [await given.admin(['superadmin']), await given.user()];
  expect((await logIn(user.username, user.password)).status).toBe(422);
  expect((await site.guest().logIn({ username: admin.name, password: admin.password })).status).toBe(422);

  const visitor = await site.logInAs(user);
  const memberCookie = await visitor.cookies.getCookieString(site.url);
  await logIn(admin.name, admin.password, visitor);
  const page = await visitor.visit('/works/new');
  expect([page.textOf('.flash.error'), page.$('body').attr('class')]).toEqual([
    'An admin cannot do that. Log in as a member.',
    'logged-out',
  ]);
  expect((await visitor.post('/works', REQUIRED_WORK_FIELDS)).status).toBe(403);
  expect((await site.guest().send('GET', '/works/new', { headers: { cookie: memberCookie } })).status).toBe(302);

  await visitor.click('Log out');
  await visitor.submit('Log out');
  expect((await visitor.visit('/admin')).path).toBe('/admin/login');
});

it('allows ten attempts in five minutes for a name, and for an address', async () => {
  const [admin, other, guesser] = [await given.admin(), await given.admin(), site.guest()];
  for (let count = 0; count < 10; count++) expect((await logIn(admin.name, 'wrong', guesser)).status).toBe(422);
  for (const reply of [
    await logIn(admin.name.toUpperCase(), admin.password),
    await logIn(other.name, other.password, guesser),
  ]) {
    expect([reply.status, Number(reply.headers['retry-after']) > 0]).toEqual([429, true]);
    expect(reply.html).not.toContain(admin.password);
  }
  expect((await logIn(other.name, other.password)).status).toBe(302);
  // Or the limit would show whose address it is.
  expect((await logIn(admin.email, 'wrong')).status).toBe(422);
});

it('mails a reset link only to an admin, and answers alike', async () => {
  const [admin, stranger] = [await given.admin(), { email: `${unique()}@example.com` }];
  const replies = [];
  for (const { email } of [admin, admin, stranger])
    replies.push((await site.guest().post('/admin/password', { 'admin[email]': email })).headers.location);
  await site.settle();
  expect(new Set(replies).size).toBe(1);
  expect([(await site.mailTo(admin)).length, (await site.mailTo(stranger)).length]).toEqual([1, 0]);
});

it.each([
  [[], ['/admin', '/admin/settings']],
  [['policy_and_abuse'], ['/admin', '/admin/settings', '/admin/activities', '/tag_wranglings']],
  [
    ['tag_wrangling', 'docs'],
    ['/admin', '/admin/settings', '/admin/wranglers', '/tag_wranglings'],
  ],
  [['superadmin'], ['/admin', '/admin/settings', '/admin/activities', '/admin/wranglers', '/tag_wranglings']],
])('opens to the roles %j just their pages', async (roles, open) => {
  const visitor = await site.logInAsAdmin(await given.admin(roles));
  for (const path of ['/admin', '/admin/settings', '/admin/activities', '/admin/wranglers', '/tag_wranglings'])
    expect((await visitor.visit(path)).path === path, path).toBe(open.includes(path));
});

it('lets a wrangling admin appoint and dismiss wranglers', async () => {
  const user = await given.user();
  const [member, admin] = [await site.logInAs(user), await site.logInAsAdmin(await given.admin(['tag_wrangling']))];
  const isLetIn = async () => (await member.visit('/tag_wranglings')).path === '/tag_wranglings';
  expect(await isLetIn()).toBe(false);
  await admin.visit('/admin/wranglers');
  expect((await admin.submit('Make a wrangler', { wrangler: 'nobody at all' })).textOf('#error')).toContain(
    'No member',
  );
  await admin.submit('Make a wrangler', { wrangler: ` ${user.username.toUpperCase()}` });
  expect(await isLetIn()).toBe(true);
  await admin.post('/admin/wranglers', { _method: 'delete', wrangler: user.username });
  expect(await isLetIn()).toBe(false);
});

it('lets a link for a password last five days', async () => {
  const admin = await given.admin();
  await site.guest().post('/admin/password', { 'admin[email]': admin.email });
  await site.settle();
  const [{ link }] = await site.mailTo(admin);
  const pass = (hours) =>
    site.query(
      'UPDATE admin_tokens k JOIN admins a ON a.id = k.adminId SET expiresAt = expiresAt - INTERVAL ? HOUR WHERE a.name = ?',
      hours,
      admin.name,
    );
  const visitor = site.guest();
  await pass(5 * 24 - 1);
  await visitor.visit(link);
  await pass(2);
  const page = await visitor.submit('Change password', {
    'admin[password]': 'a long password',
    'admin[password_confirmation]': 'a long password',
  });
  expect(page.textOf('.flash.error')).toContain('expired');
  await site.logInAsAdmin(admin);
});
