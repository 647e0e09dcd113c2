import { createHash } from 'node:crypto';
import { expect, it } from 'vitest';
import { given, site, unique } from '../support/index.js';

async function newSkin(visitor, kind, values) {
  const title = unique('Skin');
  await visitor.visit('/skins');
  await visitor.click(`New ${kind} skin`);
  const page = await visitor.submit('Save', { 'skin[title]': title, ...values });
  return { title, id: page.$(`a:contains("${title}")`).attr('href')?.split('/')[2] };
}

it('styles a work under a policy that names the skin’s hash, follows edits, and can be switched off', async () => {
  const work = await given.work();
  const [author, guest] = [await site.logInAs(work.creator), site.guest()];
  const { id } = await newSkin(author, 'work', { 'skin[css]': '.text::after { content: "</style><b>" }' });
  await author.visit(`${work.path}/edit`);
  await author.submit('Save changes', { 'work[work_skin_id]': id });

  const page = await guest.visit(work.path);
  const css = page.$('#main style').html();
  expect([css, page.$('#main b').length]).toEqual([expect.stringMatching(/^#workskin \.text::after/), 0]);
  expect(page.headers['content-security-policy']).toContain(
    `style-src 'self' 'sha256-${createHash('sha256').update(css).digest('base64')}';`,
  );
  const unchanged = await guest.send('GET', `${work.path}?a`, {
    headers: { 'if-none-match': (await guest.send('GET', `${work.path}?a`)).headers.etag },
  });
  expect([unchanged.status, unchanged.headers['content-security-policy']]).toEqual([304, undefined]);
  expect((await guest.click('Hide Creator’s Style')).$('style').length).toBe(0);

  await author.post(`/skins/${id}`, { _method: 'put', 'skin[css]': 'p { color: red }' });
  site.expireGuestPages();
  expect((await guest.visit(work.path)).$('style').html()).toBe('#workskin p{color:red}');
  const plain = await site.logInAs(await given.user({ preferences: { hideWorkSkins: true } }));
  expect([
    (await plain.visit(work.path)).$('style').length,
    (await plain.click('Show Creator’s Style')).$('style').length,
  ]).toEqual([0, 1]);

  await author.post(`/skins/${id}`, { _method: 'delete' });
  expect((await author.post(work.path, { _method: 'put', 'work[title]': 'Still editable' })).status).toBe(302);
  expect((await author.visit(work.path)).$('style, li.style').length).toBe(0);
});

it('refuses bad CSS with its line, and gives it back', async () => {
  const author = await site.logInAs(await given.user());
  const css = 'p { color: red }\n.cover { position: fixed }';
  await newSkin(author, 'work', { 'skin[css]': css });
  expect([author.page.status, author.page.textOf('#error'), author.page.valueOf('skin[css]')]).toEqual([
    422,
    expect.stringContaining('Line 2'),
    css,
  ]);
});

it('is its maker’s alone until an admin approves it, and is then fixed', async () => {
  const [maker, work] = [await site.logInAs(await given.user()), await given.work()];
  const { id, title } = await newSkin(maker, 'work', { 'skin[css]': 'p { color: red }', 'skin[public]': 1 });
  const author = await site.logInAs(work.creator);
  const use = async () => (await author.post(work.path, { _method: 'put', 'work[work_skin_id]': id })).status;
  expect([await use(), (await author.visit(`/skins/${id}`)).status]).toEqual([422, 404]);

  const admin = await site.logInAsAdmin(await given.admin(['support']));
  await admin.click('Site');
  await admin.click('Offered skins');
  await maker.post(`/skins/${id}`, { _method: 'put', 'skin[css]': 'p { color: blue }' });
  expect((await admin.submit(`Approve ${title}`)).textOf('.flash.error')).toContain('changed since you saw it');
  await admin.submit(`Approve ${title}`);
  expect(await use()).toBe(302);
  expect((await maker.visit(`/skins/${id}/edit`)).textOf('.flash.error')).toContain('stays as it was approved');
});

it('puts a site skin on every page of its owner’s but the skins’ own', async () => {
  const member = await site.logInAs(await given.user());
  const { title } = await newSkin(member, 'site', { 'skin[css]': ':root { --paper: #fff }' });
  const sheet = (await member.submit(`Use ${title}`)).$('link[href^="/skins/"]').attr('href');
  expect(await member.visit(sheet)).toMatchObject({
    html: expect.stringContaining('--paper'),
    headers: { 'content-type': 'text/css; charset=utf-8' },
  });
  expect((await (await site.logInAs(await given.user())).visit(sheet)).status).toBe(404);
  expect((await member.visit('/skins')).html).not.toContain(sheet);
  await member.submit(`Stop using ${title}`);
  expect((await member.visit('/')).html).not.toContain(sheet);
});
