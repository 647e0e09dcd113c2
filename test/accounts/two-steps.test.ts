import { describe, expect, it } from 'vitest';
import { CODES_A_DAY } from '#archive/admins';
import { codeFor, turnOnTwoSteps } from '../support/console.js';
import { given, site } from '../support/index.js';
import { RequestLimits } from '#platform/limits';
import { RedisConnections } from '#platform/redis';

async function passwordStep({ username, password }, { query = '', fields = {} } = {}) {
  const visitor = site.guest();
  await visitor.visit(`/users/login${query}`);
  await visitor.submit('Log in', { 'user[login]': username, 'user[password]': password, ...fields });
  return visitor;
}
const codeStep = async (account, code) => (await passwordStep(account)).submit('Log in', { 'user[code]': code });
const isIn = async (visitor, { path }) => (await visitor.send('GET', `${path}/preferences`)).status === 200;
const subjectsTo = async (account) => (await site.mailTo(account)).map(({ subject }) => subject).join();

describe('a member’s two-step login', () => {
  it('needs the password to set up, ends other logins, and tells the member', async () => {
    const member = await given.reader();
    const { account } = member;
    const elsewhere = await passwordStep(account);
    await member.visit(`${account.path}/totp`);
    expect((await member.submit('Set it up', { 'user[password]': 'not the password' })).status).toBe(422);
    const scan = await member.submit('Set it up', { 'user[password]': account.password });
    expect((await member.send('GET', scan.$('#main img').attr('src'))).html).toMatch(/^<svg/);
    expect(await isIn(elsewhere, account)).toBe(true);

    expect((await turnOnTwoSteps(member)).backupCodes).toHaveLength(10);
    expect([await isIn(member, account), await isIn(elsewhere, account)]).toEqual([true, false]);
    await site.settle();
    expect(await subjectsTo(account)).toContain('Two-step login is on');
  });

  it('opens nothing for the password alone, takes each code once, and keeps what the first step asked for', async () => {
    const member = await given.reader();
    const { account } = member;
    const { key, used, backupCodes } = await turnOnTwoSteps(member);
    const halfway = await passwordStep(account, { query: '?return_to=/about', fields: { 'user[remember_me]': '1' } });
    expect(await isIn(halfway, account)).toBe(false);
    expect((await halfway.submit('Log in', { 'user[code]': used })).textOf('#error')).toContain('has been used');
    expect((await halfway.submit('Log in', { 'user[code]': codeFor(key, 1) })).path).toBe('/about');
    expect(await isIn(halfway, account)).toBe(true);
    const lasting = 'SELECT 1 FROM sessions WHERE userId = ? AND expiresAt > NOW() + INTERVAL 90 DAY';
    expect(await site.query(lasting, account.id)).toHaveLength(1);

    expect((await codeStep(account, ` ${backupCodes[0].toUpperCase()}`)).path).toBe(account.path);
    expect((await codeStep(account, backupCodes[0])).status).toBe(422);
  });

  it('refuses a first step that was altered, or whose password has changed since', async () => {
    const [member, other] = [await given.reader(), await given.reader()];
    const { account } = member;
    const [{ backupCodes }, theirs] = [await turnOnTwoSteps(member), await turnOnTwoSteps(other)];
    const pass = (await passwordStep(account)).page.valueOf('pass');
    const finish = async (shown, code) =>
      (await site.guest().post('/users/login', { pass: shown, 'user[code]': code })).textOf('#error');
    expect(await finish(pass.replace(/^\d+/, other.account.id), theirs.backupCodes[0])).toContain('Begin again');
    expect(await finish('nonsense', backupCodes[0])).toContain('Begin again');

    const password = 'lanterns over the estuary';
    await member.visit(`${account.path}/change_password`);
    await member.submit('Change password', {
      password,
      password_confirmation: password,
      password_check: account.password,
    });
    expect(await finish(pass, backupCodes[0])).toContain('Begin again');
    expect((await codeStep({ ...account, password }, backupCodes[0])).path).toBe(account.path);
  });

  it('allows ten guesses at a code in five minutes', async () => {
    const member = await given.reader();
    const { backupCodes } = await turnOnTwoSteps(member);
    const guesser = await passwordStep(member.account);
    for (let count = 0; count < 10; count++) await guesser.submit('Log in', { 'user[code]': 'wrong' });
    const refusal = await guesser.submit('Log in', { 'user[code]': backupCodes[0] });
    expect([refusal.status, refusal.textOf('#error')]).toEqual([429, expect.stringContaining('too many')]);
  });

  it('is turned off by the member, or by Support and by no wrangling admin', async () => {
    const [careful, careless] = [await given.reader(), await given.reader()];
    for (const member of [careful, careless]) await turnOnTwoSteps(member);
    await careful.visit(`${careful.account.path}/totp`);
    await careful.submit('Turn it off', { 'user[password]': careful.account.password });

    const [wrangler, support] = [await given.volunteer('tag_wrangling'), await given.volunteer('support')];
    const path = `/admin/users/${careless.account.id}`;
    await wrangler.post(`${path}/remedies`, { remedy: 'end_two_steps' });
    expect(await isIn(await passwordStep(careless.account), careless.account)).toBe(false);
    await support.visit(path);
    expect((await support.submit('Turn off their two-step login')).html).toContain('Two-step login turned off');

    await site.settle();
    for (const { account } of [careful, careless]) {
      expect(await isIn(await passwordStep(account), account)).toBe(true);
      expect(await subjectsTo(account)).toContain('Two-step login is off');
      expect(await site.query('SELECT 1 FROM backup_codes WHERE userId = ?', account.id)).toEqual([]);
    }
  });
});

it('lists a member’s logins, and ends all but the one that asks', async () => {
  const [member, bystander] = [await given.reader(), await given.reader()];
  const { account } = member;
  const elsewhere = await passwordStep(account);
  expect((await member.visit(`${account.path}/logins`)).textOf('#main')).toMatch(/This browser.*Another browser/);
  expect((await member.submit('Log out everywhere else')).textOf('#main')).not.toContain('Another browser');
  expect([
    await isIn(member, account),
    await isIn(elsewhere, account),
    await isIn(bystander, bystander.account),
  ]).toEqual([true, false, true]);
});

it('allows forty tries at a code in a day', async () => {
  const member = await given.reader();
  const { backupCodes } = await turnOnTwoSteps(member);
  const [{ passwordHash }] = await site.query('SELECT passwordHash FROM users WHERE id = ?', member.account.id);
  // As if they had been spread over the day.
  await site.app.get(RedisConnections).connect();
  for (let count = 0; count < 39; count++)
    await site.app.get(RequestLimits).consume(`second step after ${passwordHash}`, CODES_A_DAY);

  const guesser = site.guest();
  await guesser.logIn(member.account);
  expect((await guesser.submit('Log in', { 'user[code]': 'wrong' })).status).toBe(422);
  const refusal = await guesser.submit('Log in', { 'user[code]': backupCodes[0] });
  expect([refusal.status, Number(refusal.headers['retry-after']) > 80_000]).toEqual([429, true]);
  expect(refusal.text).toContain('Try again in 24 hours.');
});
