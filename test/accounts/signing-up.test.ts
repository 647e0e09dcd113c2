import { expect, it } from 'vitest';
import { AccountExpiry } from '#archive/users';
import { given, site, unique } from '../support/index.js';

function newAccount() {
  const username = unique('new');
  return { username, email: `${username}@example.com`, password: 'a long password' };
}

async function signUp({ username, email, password }, changes = {}) {
  const visitor = site.guest();
  await visitor.visit('/signup');
  const fields = {
    login: username,
    email,
    password,
    password_confirmation: password,
    age_over_13: 1,
    terms_of_service: 1,
    data_processing: 1,
    ...changes,
  };
  const page = await visitor.submit(
    'Sign up',
    Object.fromEntries(Object.entries(fields).map(([name, value]) => [`user_registration[${name}]`, value])),
  );
  await site.settle();
  return page;
}

it('lets someone in only after they follow the mailed link', async () => {
  const account = newAccount();
  expect((await signUp(account)).text).toContain('no mail server');
  const visitor = site.guest();
  expect((await visitor.visit(`/users/${account.username}`)).status).toBe(404);
  expect((await visitor.logIn(account)).text).toContain('not activated yet');

  const [mail] = await site.mailTo(account);
  expect(mail.subject).toBe('Activate your account on Keepsake');
  expect((await visitor.visit(mail.link)).text).toContain('Your account is active');
  expect((await visitor.logIn(account)).path).toBe(`/users/${account.username}`);
  expect((await visitor.click('Profile')).textsOf('dd.pseuds a')).toEqual([account.username]);
  expect((await site.guest().visit(mail.link)).text).toContain('used already');
});

it('stores the password as argon2id, and keeps no link once the mail has gone', async () => {
  const account = newAccount();
  await signUp(account);
  expect(await site.mailTo(account)).toHaveLength(1);
  const [user] = await site.db.read.query('SELECT passwordHash FROM users WHERE username = ?', [account.username]);
  expect(user.passwordHash).toMatch(/^\$argon2id\$/);
  expect(
    await site.db.read.query('SELECT id FROM mails WHERE html LIKE ? OR recipient = ?', [
      `%${account.username}%`,
      account.email,
    ]),
  ).toEqual([]);
});

it('answers alike for an address that has an account, and tells its owner', async () => {
  const owner = await given.user();
  const fresh = await signUp(newAccount());
  const repeated = await signUp({ ...newAccount(), email: owner.email.toUpperCase() });

  expect(repeated.html).toBe(fresh.html);
  expect((await site.mailTo(owner)).map((mail) => mail.subject)).toEqual(['You already have an account on Keepsake']);
});

it.each(['the same name', 'another name'])('lets someone sign up again before activating, under %s', async (which) => {
  const first = newAccount();
  const second = {
    ...first,
    username: which === 'the same name' ? first.username : unique('new'),
    password: 'second thoughts',
  };
  await signUp(first);
  expect((await signUp(second)).text).toContain('Check your email');

  const [old, latest] = await site.mailTo(first);
  expect((await site.guest().visit(old.link)).text).toContain('used already');
  await site.guest().visit(latest.link);
  expect((await site.guest().logIn(first)).status).toBe(422);
  expect((await (await site.logInAs(second)).click('Profile')).textsOf('dd.pseuds a')).toEqual([second.username]);
});

it.each([
  [{ login: 'ab' }, 'Username: Use 3 to 40'],
  [{ login: '_edge' }, 'Username: Use 3 to 40'],
  [{ login: 'Login' }, 'Username: That name is reserved'],
  [{ email: 'nobody' }, 'Email address: Enter an email address'],
  [{ email: 'a@example.com\r\nBcc: b@example.com' }, 'Email address: Enter an email address'],
  [{ password: 'short', password_confirmation: 'short' }, 'Password: Use 8 to 256'],
  [{ password_confirmation: 'something else' }, 'Password again: The two passwords are not the same'],
  [{ age_over_13: 0 }, 'I am 13 or older: Tick this box'],
])('refuses %j, names the field, and keeps all but the password', async (changes, message) => {
  const account = newAccount();
  const page = await signUp(account, changes);

  expect(page.status).toBe(422);
  expect(page.textOf('#error')).toContain(message);
  expect(page.valueOf('user_registration[login]')).toBe(changes.login ?? account.username);
  expect(page.$('#user_registration_terms_of_service').attr('checked')).toBeDefined();
  expect(page.html).not.toContain(account.password);
});

it('refuses a name that differs from another only in case', async () => {
  const { username } = await given.user();
  expect((await signUp({ ...newAccount(), username: username.toUpperCase() })).text).toContain('That name is taken');
});

it('removes an account that is not activated within two weeks, and no other', async () => {
  const [stale, recent, active] = [newAccount(), newAccount(), await given.user()];
  await signUp(stale);
  await signUp(recent);
  await site.db.read.query('UPDATE users SET createdAt = NOW() - INTERVAL 15 DAY WHERE username IN (?)', [
    [stale.username, active.username],
  ]);
  await site.app.get(AccountExpiry).expire();

  const left = await site.db.read.query('SELECT username FROM users WHERE username IN (?) ORDER BY username', [
    [stale, recent, active].map((user) => user.username),
  ]);
  expect(left.map((user) => user.username)).toEqual([recent.username, active.username]);
});

it('gives an activation link that lasts as long as its mail says', async () => {
  const [login, password] = [unique('user'), unique('password')];
  const fields = {
    login,
    email: `${login}@example.com`,
    password,
    password_confirmation: password,
    age_over_13: 1,
    terms_of_service: 1,
    data_processing: 1,
  };
  await given.settings({ weeksToActivate: '5' });
  try {
    await site
      .guest()
      .post(
        '/users',
        Object.fromEntries(Object.entries(fields).map(([name, value]) => [`user_registration[${name}]`, value])),
      );
    await site.settle();
  } finally {
    await site.resetFace();
  }
  const lifetime =
    'SELECT DATEDIFF(expiresAt, u.createdAt) AS days FROM account_tokens JOIN users u ON u.id = userId WHERE username = ?';
  expect((await site.mailTo(fields))[0].text).toContain('35 days');
  expect((await site.query(lifetime, login))[0].days).toBeGreaterThanOrEqual(35);
});
