import { describe, expect, it } from 'vitest';
import { given, site } from '../support/index.js';

const credentials = (login, password) => ({ 'user[login]': login, 'user[password]': password });
const isLoggedIn = async (visitor) => (await visitor.visit('/')).$('body').hasClass('logged-in');

describe('logging in', () => {
  it('takes the name or the address, in any case and with stray spaces', async () => {
    const user = await given.user();
    for (const login of [user.username.toUpperCase(), ` ${user.email} `]) {
      expect((await site.guest().post('/users/login', credentials(login, user.password))).status).toBe(302);
    }
  });

  it('takes the fields from the query string too', async () => {
    const user = await given.user();
    const query = new URLSearchParams(credentials(user.username, user.password)).toString();
    expect((await site.guest().send('POST', `/users/login?${query}`)).status).toBe(302);
  });

  it('says the same for a wrong password as for an unknown name', async () => {
    const wrong = await site.guest().logIn({ ...(await given.user()), password: 'not this one' });
    const unknown = await site.guest().logIn({ username: 'nobody_at_all', password: 'not this one' });
    expect([wrong.status, wrong.text]).toEqual([422, unknown.text]);
  });

  it.each([
    ['0', 14],
    ['1', 92],
  ])('with remember_me=%s lasts %i days', async (remember, days) => {
    const user = await given.user();
    const page = await site
      .guest()
      .post('/users/login', { ...credentials(user.username, user.password), 'user[remember_me]': remember });
    expect(page.headers['set-cookie'][0]).toMatch(new RegExp(`Max-Age=${days * 86_400};.*HttpOnly; SameSite=Lax`));
  });

  it.each(['//elsewhere.example', 'https://elsewhere.example', '/\\elsewhere.example', '/\t/elsewhere.example'])(
    'never returns to %j',
    async (address) => {
      const user = await given.user();
      const page = await site
        .guest()
        .post('/users/login', { ...credentials(user.username, user.password), return_to: address });
      expect(page.headers.location).toBe(`/users/${user.username}`);
    },
  );

  it('stops a stranger guessing, from one address or many, without locking the owner out', async () => {
    const user = await given.user();
    const guess = (stranger, password = 'a wrong guess') =>
      stranger.post('/users/login', credentials(user.username, password));
    const strangers = [site.guest(), site.guest(), site.guest()];
    for (const stranger of strangers)
      for (let count = 0; count < 10; count++) expect((await guess(stranger)).status).toBe(422);

    const refused = await guess(strangers[0], user.password);
    expect(refused.status).toBe(429);
    expect(Number(refused.headers['retry-after'])).toBeGreaterThan(0);

    const latecomer = site.guest();
    expect([(await guess(latecomer)).status, (await guess(latecomer)).status, (await guess(latecomer)).status]).toEqual(
      [422, 422, 429],
    );
    expect(await isLoggedIn(await site.logInAs(user))).toBe(true);
  });

  it('does not show, by its limit, which address is a member’s, nor give more tries to an odd spelling', async () => {
    const [user, stranger] = [await given.user(), site.guest()];
    const statusOf = async (login, password = 'a wrong guess') =>
      (await stranger.post('/users/login', credentials(login, password))).status;
    for (let count = 0; count < 10; count++) await statusOf(user.username);
    expect([
      await statusOf(user.email),
      await statusOf(user.username.toUpperCase().replace('U', 'Ｕ'), user.password),
      await statusOf(user.username.replace('u', 'u\u200b'), user.password),
    ]).toEqual([422, 429, 422]);
  });

  it('ends when the session expires', async () => {
    const user = await given.user();
    const member = await site.logInAs(user);
    await site.db.read.query('UPDATE sessions SET expiresAt = NOW() - INTERVAL 1 SECOND WHERE userId = ?', [user.id]);
    expect(await isLoggedIn(member)).toBe(false);
  });
});

it('logs out by a form and not by a link, and the old cookie is then useless', async () => {
  const member = await site.logInAs(await given.user());
  const cookie = await member.cookies.getCookieString(site.url);
  await member.click('Log out');
  expect(await isLoggedIn(member)).toBe(true);

  await member.click('Log out');
  expect((await member.submit('Log out')).html).not.toContain('href="/users/logout');
  expect((await site.guest().send('GET', '/', { headers: { cookie } })).$('body').attr('class')).toBe('logged-out');
});

describe('resetting a password', () => {
  async function askForReset(email) {
    const visitor = site.guest();
    await visitor.visit('/users/password/new');
    const page = await visitor.submit('Send the link', { 'user[email]': email });
    await site.settle();
    return page;
  }
  const newPassword = { 'user[password]': 'a new password', 'user[password_confirmation]': 'a new password' };

  it('works once, ends every session, and tells the owner', async () => {
    const user = await given.user();
    const elsewhere = await site.logInAs(user);
    await askForReset(user.email);
    const [{ link }] = await site.mailTo(user);

    const visitor = site.guest();
    await visitor.visit(link);
    expect((await visitor.submit('Change password', { ...newPassword, 'user[password]': 'mistyped one' })).status).toBe(
      422,
    );
    expect((await visitor.submit('Change password', newPassword)).text).toContain('has been changed');
    await site.settle();

    expect(await isLoggedIn(elsewhere)).toBe(false);
    expect((await visitor.visit(link)).text).toContain('used already');
    expect((await visitor.logIn(user)).status).toBe(422);
    await site.logInAs({ ...user, password: 'a new password' });
    expect((await site.mailTo(user))[1].subject).toContain('has changed');
  });

  it('refuses a link after seven days', async () => {
    const user = await given.user();
    await askForReset(user.email);
    await site.db.read.query('UPDATE account_tokens SET expiresAt = expiresAt - INTERVAL 7 DAY WHERE userId = ?', [
      user.id,
    ]);
    expect((await site.guest().visit((await site.mailTo(user))[0].link)).text).toContain('has expired');
  });

  it.each(['no_resets', 'protected_user'])(
    'answers alike for any address, sends three at most, and none to an account with %s',
    async (role) => {
      const [user, guarded] = [await given.user(), await given.user({ roles: [role] })];
      const pages = [];
      for (const email of [...Array(4).fill(user.email), guarded.email, 'unknown@example.com'])
        pages.push((await askForReset(email)).html);

      expect(new Set(pages).size).toBe(1);
      expect(await site.mailTo(user)).toHaveLength(3);
      expect(await site.mailTo(guarded)).toHaveLength(0);
    },
  );
});

it('lets a member, and nobody else, edit their profile', async () => {
  const user = await given.user();
  const member = await site.logInAs(user);
  await member.click('Profile');
  await member.click('Edit your profile');
  await member.submit('Save', {
    'profile[title]': '<b>Hello</b>',
    'profile[about_me]': 'I <em>write</em>.<script>go()</script>',
  });

  const stranger = await site.logInAs(await given.user());
  await stranger.post(`/users/${user.username}/profile`, { _method: 'put', 'profile[title]': 'Taken over' });
  const page = await stranger.visit(`/users/${user.username}/profile`);
  expect(page.textOf('.profile > h3')).toBe('<b>Hello</b>');
  expect(page.$('div.bio.module blockquote.userstuff').html()).toBe('<p>I <em>write</em>.</p>');
  expect(page.html).not.toContain(user.email);
});
