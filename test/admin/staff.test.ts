import { afterAll, describe, expect, it } from 'vitest';
import { codeFor, logOf, newAddress, turnOnTwoSteps } from '../support/console.js';
import { given, site, unique } from '../support/index.js';

afterAll(() => site.resetFace());

async function passwordStep({ name, password }) {
  const visitor = site.guest();
  await visitor.visit('/admin/login');
  await visitor.submit('Log in', { 'admin[login]': name, 'admin[password]': password });
  return visitor;
}
const codeStep = async (account, code) => (await passwordStep(account)).submit('Log in', { 'admin[code]': code });

describe('two-step login', () => {
  it('needs the password and then a code to turn on, and ends other logins', async () => {
    const admin = await given.volunteer();
    const elsewhere = await site.logInAsAdmin(admin.account);
    await admin.visit('/admin/totp');
    expect((await admin.submit('Set it up', { 'admin[password]': 'not the password' })).status).toBe(422);
    const scan = await admin.submit('Set it up', { 'admin[password]': admin.account.password });
    const picture = scan.$('#main img').attr('src');
    expect((await admin.send('GET', picture)).html).toMatch(/^<svg/);
    expect((await elsewhere.send('GET', '/admin/totp/code.svg?pass=guess')).status).toBe(404);

    const key = scan.textOf('#totp-key');
    expect((await admin.submit('Turn it on', { 'admin[code]': codeFor(key, 5) })).textOf('#error')).toContain(
      'not right',
    );
    const codes = (await admin.submit('Turn it on', { 'admin[code]': codeFor(key).replace(/^.../, '$& ') })).textsOf(
      '#backup-codes li',
    );
    expect([new Set(codes).size, codes.every((code) => code.length === 16)]).toEqual([10, true]);
    expect([(await admin.visit('/admin')).path, (await elsewhere.visit('/admin')).path]).toEqual([
      '/admin',
      '/admin/login',
    ]);
    expect((await admin.send('GET', picture)).status).toBe(404);
    expect(JSON.stringify(await site.query('SELECT * FROM admins WHERE name = ?', admin.account.name))).not.toContain(
      key.replaceAll(' ', ''),
    );
  });

  it('takes each code once, and the password alone opens nothing', async () => {
    const admin = await given.volunteer();
    const { key, used, backupCodes } = await turnOnTwoSteps(admin);
    const halfway = await passwordStep(admin.account);
    const cookie = `keepsake_session=${halfway.page.valueOf('token')}`;
    expect((await site.guest().send('GET', '/admin', { headers: { cookie } })).headers.location).toBe('/admin/login');
    expect((await halfway.submit('Log in', { 'admin[code]': used })).textOf('#error')).toContain('has been used');
    expect((await halfway.submit('Log in', { 'admin[code]': codeFor(key, 1) })).path).toBe('/admin');

    expect((await codeStep(admin.account, ` ${backupCodes[0].toUpperCase()}`)).path).toBe('/admin');
    expect((await codeStep(admin.account, backupCodes[0])).status).toBe(422);
    await admin.visit('/admin/totp');
    const fresh = (await admin.submit('Make new backup codes', { 'admin[password]': admin.account.password })).textsOf(
      '#backup-codes li',
    );
    expect([
      (await codeStep(admin.account, backupCodes[1])).status,
      (await codeStep(admin.account, fresh[0])).path,
    ]).toEqual([422, '/admin']);

    await admin.visit('/admin/totp');
    await admin.submit('Turn it off', { 'admin[password]': admin.account.password });
    expect((await passwordStep(admin.account)).page.path).toBe('/admin');
    expect(
      await site.query(
        'SELECT 1 FROM admin_backup_codes JOIN admins a ON a.id = adminId WHERE name = ?',
        admin.account.name,
      ),
    ).toEqual([]);
  });

  it('allows ten guesses at a code in five minutes', async () => {
    const admin = await given.volunteer();
    const { backupCodes } = await turnOnTwoSteps(admin);
    const guesser = await passwordStep(admin.account);
    for (let count = 0; count < 10; count++) await guesser.submit('Log in', { 'admin[code]': 'wrong' });
    expect((await guesser.submit('Log in', { 'admin[code]': backupCodes[0] })).status).toBe(429);
  });

  it('leads on to the page that was asked for', async () => {
    const [admin, visitor] = [await given.volunteer(), site.guest()];
    const { backupCodes } = await turnOnTwoSteps(admin);
    await visitor.visit('/admin/roles');
    await visitor.submit('Log in', { 'admin[login]': admin.account.name, 'admin[password]': admin.account.password });
    expect((await visitor.submit('Log in', { 'admin[code]': backupCodes[0] })).path).toBe('/admin/roles');
  });

  it('is turned off by a command, for an admin who has lost their codes', async () => {
    const admin = await given.volunteer();
    await turnOnTwoSteps(admin);
    expect((await site.command('admins', 'reset-totp', admin.account.name)).status).toBe(0);
    expect((await passwordStep(admin.account)).page.path).toBe('/admin');
  });

  it('can be required, and an admin then sees nothing else until it is set up', async () => {
    const [admin, draft] = [await given.volunteer('policy_and_abuse'), await given.work({ draft: true })];
    await given.settings({ totpRequired: '1' });
    try {
      for (const path of ['/admin/cases', draft.path]) expect((await admin.visit(path)).path).toBe('/admin/totp');
      await turnOnTwoSteps(admin);
      expect((await admin.visit(draft.path)).text).toContain(draft.title);
    } finally {
      await site.resetFace();
    }
  });
});

it('lets a superadmin add, change and lock other admins, but never leave the site without one', async () => {
  const [chief, other] = [
    await given.volunteer('superadmin'),
    { name: unique('new'), email: newAddress(), password: 'a long password' },
  ];
  await chief.visit('/admin/admins/new');
  await chief.submit('Add the admin', {
    'admin[login]': other.name,
    'admin[email]': other.email,
    'admin[roles][]': ['docs', 'legal'],
  });
  await site.settle();
  const newcomer = site.guest();
  await newcomer.visit((await site.mailTo(other))[0].link);
  await newcomer.submit(newcomer.page.textOf('#main button'), {
    'admin[password]': other.password,
    'admin[password_confirmation]': other.password,
  });
  const admin = await site.logInAsAdmin(other);
  expect(admin.page.text).toContain('legal, docs');

  await chief.visit(`/admin/admins?q=${other.name}`);
  await chief.click(`Roles ${other.name}`);
  await chief.submit('Save', { 'admin[roles][]': ['support'] });
  expect((await admin.visit('/admin')).text).toContain('these roles: support.');
  await chief.click(`Lock ${other.name}`);
  await chief.submit('Yes, lock them out');
  expect((await admin.visit('/admin')).path).toBe('/admin/login');
  expect((await logOf(other.name)).map(({ action }) => action)).toEqual([
    'create admin',
    'set password',
    'set admin roles',
    'lock admin',
  ]);

  await chief.click(`Roles ${chief.account.name}`);
  const own = chief.page.path;
  expect((await chief.submit('Save', { 'admin[roles][]': ['docs'] })).textOf('#error')).toContain(
    'Only another superadmin',
  );
  await chief.post(`${own}/lock`);
  expect((await chief.visit('/admin')).textOf('.flash.error')).toContain('your own account');
});

it('gives an admin their text back when their login has ended', async () => {
  const page = await site.guest().post('/admin/news', { 'admin_post[content]': 'An hour of writing.' });
  expect([page.status, page.valueOf('admin_post[content]')]).toEqual([401, 'An hour of writing.']);
});
