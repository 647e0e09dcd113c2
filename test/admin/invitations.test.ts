import { afterAll, beforeAll, expect, it } from 'vitest';
import { newAddress } from '../support/console.js';
import { given, site, unique } from '../support/index.js';

let abuse;
beforeAll(async () => {
  abuse = await given.volunteer('policy_and_abuse');
  await site.query('DELETE FROM invitation_queue');
  await given.settings({ invitationRequired: '1', invitationsPerBatch: '2' });
  site.expireGuestPages();
});
afterAll(() => site.resetFace());

function signUp(token, login = unique('new'), email = newAddress()) {
  const fields = {
    login,
    email,
    password: 'long enough',
    password_confirmation: 'long enough',
    age_over_13: 1,
    terms_of_service: 1,
    data_processing: 1,
  };
  return site.guest().post('/users', {
    invitation_token: token,
    ...Object.fromEntries(Object.entries(fields).map(([name, value]) => [`user_registration[${name}]`, value])),
  });
}
const join = (email) =>
  site.guest().post('/invite_requests', { 'invite_request[email]': email, submission_key: unique() });
const lastMailTo = async (email) => (await site.settle(), (await site.mailTo({ email })).at(-1));

it('makes one account from one invitation, however many try at once, and none without', async () => {
  const email = newAddress();
  expect((await site.guest().visit('/signup')).path).toBe('/invite_requests');
  await abuse.visit('/admin/invitations');
  await abuse.submit('Invite', { 'invitation[invitee_email]': email });
  const mail = await lastMailTo(email);
  expect(mail.html).not.toContain(abuse.account.name);
  const form = await site.guest().visit(mail.link);
  expect(form.valueOf('user_registration[email]')).toBe(email);

  const token = form.valueOf('invitation_token');
  for (const wrong of ['', token.replace(/^\d+/, '1$&')])
    expect((await signUp(wrong)).textOf('#error')).toContain('invitation');
  const names = Array.from({ length: 6 }, () => unique('new'));
  await Promise.all(names.map((name) => signUp(token, name)));
  const made = await site.query('SELECT username FROM users WHERE username IN (?)', names);
  expect(made).toHaveLength(1);
  for (const typed of [email, made[0].username, site.url + mail.link])
    expect((await abuse.visit(`/admin/invitations?q=${encodeURIComponent(typed)}`)).textsOf('.entries li')).toEqual([
      expect.stringMatching(`from ${abuse.account.name}.*by ${made[0].username}`),
    ]);
});

it('uses an invitation up even if the address has an account, so that its giver learns nothing', async () => {
  const [member, email] = [await given.user(), newAddress()];
  await abuse.post('/admin/invitations', { 'invitation[invitee_email]': email });
  const token = (await site.guest().visit((await lastMailTo(email)).link)).valueOf('invitation_token');
  expect((await signUp(token, unique('new'), member.email)).headers.location).toBe('/signup/sent');
  expect((await signUp(token)).textOf('#error')).toContain('has been used');
});

it('queues an address once, tells only its owner where it stands, and invites the oldest in batches', async () => {
  const [member, name] = [await given.user(), unique()];
  const [first, second, third, blocked] = [`${name}.a@example.com`, newAddress(), newAddress(), newAddress()];
  const replies = [];
  for (const email of [first, `${name}A+again@example.com`, member.email, second, blocked, third])
    replies.push((await join(email)).headers.location);
  expect(new Set(replies)).toEqual(new Set(['/invite_requests/sent']));
  expect((await lastMailTo(member.email)).subject).toContain('You already have an account');
  await abuse.post('/admin/blocked_emails', { email: blocked.toUpperCase() });
  expect((await join(blocked)).status).toBe(422);
  expect((await abuse.visit('/admin/invitation_queue')).textsOf('.entries b')).toEqual([first, second, third]);

  const { link } = await lastMailTo(third);
  expect((await site.guest().visit(link)).text).toContain('You are number 3.');
  await site.round('invitations');
  expect((await site.guest().visit(link)).text).toContain('You are number 1.');
  for (const email of [first, second]) expect((await lastMailTo(email)).link).toContain('/signup?invitation_token=');
  await abuse.submit('Invite the first ones now', { count: '5' });
  expect([abuse.page.textOf('.flash'), (await site.guest().visit(link)).text]).toEqual([
    '1 person has been invited.',
    expect.stringContaining('no longer in the queue'),
  ]);
});

it('lets a member ask for invitations, get fewer, and send each at most once a day', async () => {
  const [member, refused, email] = [await given.reader(), await given.reader(), newAddress()];
  for (const asker of [member, refused]) {
    await asker.visit(`${asker.account.path}/invitations`);
    expect(
      (await asker.submit('Ask', { 'user_invite_request[quantity]': '11', 'user_invite_request[reason]': 'Friends' }))
        .status,
    ).toBe(422);
    await asker.submit('Ask', { 'user_invite_request[quantity]': '3' });
  }
  const within = ({ account }) => `li:contains("${account.username}")`;
  await abuse.visit('/admin/invitation_requests');
  await abuse.submit('Grant', { count: '1' }, within(member));
  await abuse.submit('Decline', {}, within(refused));
  expect((await lastMailTo(refused.account.email)).text).toContain('cannot be granted');

  const page = await member.visit((await lastMailTo(member.account.email)).link);
  const { action } = page.formFor('Send');
  await member.submit('Send', { 'invitation[invitee_email]': email });
  await member.post(action, { _method: 'put', 'invitation[invitee_email]': email });
  await refused.post(action.replace(member.account.username, refused.account.username), {
    _method: 'put',
    'invitation[invitee_email]': email,
  });
  const { link, text } = await lastMailTo(email);
  expect([(await site.mailTo({ email })).length, site.url + link, text]).toEqual([
    1,
    page.textOf('.invitation'),
    expect.stringContaining(member.account.username),
  ]);

  await abuse.visit(`/admin/invitations?q=${email}`);
  await abuse.click(`Withdraw… ${email}`);
  await abuse.submit('Yes, withdraw it');
  expect((await site.guest().visit(link)).textOf('.flash.error')).toContain('used or withdrawn');
});

it('gives invitations to all members, or to those with none', async () => {
  const [chief, rich, poor] = [await given.volunteer('superadmin'), await given.user(), await given.user()];
  await site.query('INSERT INTO invitations (userId) VALUES (?)', rich.id);
  await site.asOnlyMembers([rich, poor], async () => {
    expect((await chief.post('/admin/invitations/for_all', { 'invitation[number_of_invites]': '20' })).status).toBe(
      422,
    );
    await chief.post('/admin/invitations/for_all', {
      'invitation[number_of_invites]': '2',
      'invitation[only_without]': '1',
    });
    await site.settle();
    await chief.post('/admin/invitations/for_all', { 'invitation[number_of_invites]': '3' });
  });
  const held = async ({ id }) => (await site.query('SELECT id FROM invitations WHERE userId = ?', id)).length;
  expect([await held(rich), await held(poor), (await site.mailTo(poor)).length]).toEqual([4, 5, 2]);
});
