import { describe, expect, it } from 'vitest';
import { given, searchPath, site, unique } from '../support/index.js';

async function change(user, what, button, values) {
  const visitor = await site.logInAs(user);
  await visitor.visit(`${user.path}/change_${what}`);
  await visitor.submit(button, { password_check: user.password, ...values });
  await site.settle();
  return visitor;
}

describe('preferences', () => {
  it('change how a member reads, and nothing for anyone else', async () => {
    const work = await given.work({ rating: 'Explicit', chapters: 2, freeforms: unique('Spoiler') });
    const user = await given.user();
    const [reader, other] = [await site.logInAs(user), await site.logInAs(await given.user())];
    await reader.visit(`${user.path}/preferences`);
    const switches = ['skip_adult_gate', 'entire_works', 'hide_warnings', 'hide_freeforms'].map((name) => [
      `preference[${name}]`,
      1,
    ]);
    await reader.submit('Save', { ...Object.fromEntries(switches), 'preference[work_title_format]': 'FANDOM: TITLE' });

    const page = await reader.visit(work.path);
    expect([page.$('#chapters > .chapter').length, page.textOf('title')]).toEqual([
      2,
      `${work.fandoms}: ${work.title} | Keepsake`,
    ]);
    expect(page.textsOf('dd.tags details:not([open]) a')).toEqual(['No Archive Warnings Apply', work.freeforms]);
    expect((await reader.click('Chapter by Chapter')).$('#chapters > .chapter').length).toBe(1);
    expect((await reader.visit(work.creator.path)).textsOf('.blurb details a')).toEqual([
      'No Archive Warnings Apply',
      work.freeforms,
    ]);
    expect((await other.visit(work.creator.path)).$('.blurb details').length).toBe(0);
    expect((await other.visit(work.path)).$('p.caution').length).toBe(1);
  });

  it('never fold away the tags of one’s own work', async () => {
    const work = await given.work({ creator: await given.user({ preferences: { hideWarnings: true } }) });
    const author = await site.logInAs(work.creator);
    for (const path of [work.path, work.creator.path])
      expect((await author.visit(path)).text).not.toContain('Show warnings');
  });

  it('keep search engines and the Share link from a creator’s works', async () => {
    const shy = await given.work({
      creator: await given.user({ preferences: { noIndex: true, hideShare: true } }),
      links: { seriesTitle: 'Shy' },
    });
    const guest = site.guest();
    for (const path of [
      shy.path,
      `${shy.path}/navigate`,
      shy.seriesPath,
      shy.creator.path,
      `${shy.creator.path}/profile`,
      `/downloads/${shy.id}/a.html`,
    ])
      expect((await guest.visit(path)).$('meta[name=robots]').attr('content'), path).toBe('noindex');
    expect((await guest.visit(shy.path)).$('li.share').length).toBe(0);
    expect((await guest.visit(`${shy.path}/share`)).path).toBe('/');
    expect((await guest.visit((await given.work()).path)).$('meta[name=robots], li.share').length).toBe(1);
  });

  it('refuse an unknown time zone, and belong to their owner', async () => {
    const [user, other] = [await given.user(), await given.user()];
    const visitor = await site.logInAs(user);
    expect(
      (await visitor.post(`${user.path}/preferences`, { _method: 'put', 'preference[time_zone]': 'Mars/Olympus' }))
        .status,
    ).toBe(422);
    expect((await visitor.visit(`${other.path}/preferences`)).textOf('.flash.error')).toContain('another account');
    await visitor.visit(user.path);
    await visitor.submit('Hide these tips');
    expect((await visitor.visit(user.path)).text).not.toContain('Hide these tips');
  });
});

it('renames an account with its pseud, once a week, and tells its holder', async () => {
  const { creator, ...work } = await given.work();
  const name = unique('new_');
  const wrong = await change(creator, 'username', 'Change username', {
    new_login: name,
    password_check: 'a wrong guess',
  });
  expect([wrong.page.status, wrong.page.html.includes('a wrong guess')]).toEqual([422, false]);

  const visitor = await change(creator, 'username', 'Change username', { new_login: name });
  expect((await site.guest().visit(work.path)).textOf('h3.byline')).toBe(name);
  expect((await site.guest().visit(creator.path)).status).toBe(404);
  expect([
    (await visitor.visit(searchPath(name))).listed,
    (await visitor.visit(searchPath(creator.username))).listed,
  ]).toEqual([[work.id], []]);
  expect((await site.mailTo(creator)).map(({ subject }) => subject)).toEqual(['Your username on Keepsake has changed']);

  await visitor.visit(`/users/${name}/change_username`);
  expect(
    (await visitor.submit('Change username', { new_login: unique('u'), password_check: creator.password })).textOf(
      '#error',
    ),
  ).toContain('once in 7 days');
});

describe('a change of address', () => {
  const ask = (user, email) =>
    change(user, 'email', 'Change email address', { new_email: email, email_confirmation: email });

  it('takes effect when the new address confirms, once', async () => {
    const [user, email] = [await given.user(), `${unique()}@example.com`];
    await ask(user, email);
    expect((await site.mailTo(user))[0].text).toContain(email);
    expect((await site.guest().logIn({ ...user, username: email })).status).toBe(422);

    const [{ link }] = await site.mailTo({ email });
    const [first, second] = [await site.logInAs(user), await site.logInAs(user)];
    for (const member of [first, second]) await member.visit(link);
    for (const [member, outcome] of [
      [first, 'has been changed'],
      [second, 'has been used'],
    ]) {
      expect((await member.submit('Use this address from now on')).textOf('.flash')).toContain(outcome);
    }
    expect((await site.guest().logIn({ ...user, username: email })).path).toBe(user.path);
  });

  it('looks the same when the address has an account, whose holder gets no link', async () => {
    const [user, holder] = [await given.user(), await given.user()];
    expect((await ask(user, holder.email)).page.textOf('.flash.notice')).toContain(
      'We have written to the new address',
    );
    expect(await site.mailTo(holder)).toMatchObject([
      { link: undefined, text: expect.stringContaining('nothing has changed') },
    ]);
  });
});

it('changes a password, and ends every session', async () => {
  const user = await given.user();
  const elsewhere = await site.logInAs(user);
  const { page } = await change(user, 'password', 'Change password', {
    password: 'a new long one',
    password_confirmation: 'a new long one',
  });
  expect([page.path, (await elsewhere.visit('/')).$('body').attr('class')]).toEqual(['/users/login', 'logged-out']);
  await site.logInAs({ ...user, password: 'a new long one' });
});

it('lets a change of address lapse if its link is not followed within seven days', async () => {
  const [member, email] = [await given.reader(), `${unique()}@example.com`];
  const { account } = member;
  await member.visit(`${account.path}/change_email`);
  await member.submit('Change email address', {
    new_email: email,
    email_confirmation: email,
    password_check: account.password,
  });
  await site.settle();
  const [{ link }] = await site.mailTo({ email });
  const pass = (hours) =>
    site.query('UPDATE account_tokens SET expiresAt = expiresAt - INTERVAL ? HOUR WHERE userId = ?', hours, account.id);
  await pass(7 * 24 - 1);
  await member.visit(link);
  await pass(2);
  expect((await member.submit('Use this address from now on')).textOf('.flash')).toContain('expired');
  expect((await site.guest().visit(link)).textOf('.flash')).toContain('expired');
  expect((await site.guest().logIn({ ...account, username: email })).status).toBe(422);
});

it('refuses a username that would leave the old one on a pseud, and an address that only changes case', async () => {
  const member = await given.reader();
  const { path, password: password_check, email } = member.account;
  const { name } = await given.pseud(member.account, unique('Pen'));
  await member.visit(`${path}/change_username`);
  expect((await member.submit('Change username', { new_login: name, password_check })).textOf('#error')).toContain(
    'has a pseud of that name',
  );
  await member.visit(`${path}/change_email`);
  const fields = { new_email: email.toUpperCase(), email_confirmation: email.toUpperCase(), password_check };
  expect((await member.submit('Change email address', fields)).textOf('#error')).toContain('your address already');
});
