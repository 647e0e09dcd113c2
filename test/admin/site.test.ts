import sharp from 'sharp';
import { afterAll, afterEach, beforeAll, describe, expect, it } from 'vitest';
import { askSite } from '#stack';
import { programOf } from '../support/api.js';
import { newAddress } from '../support/console.js';
import { PAST_THE_CACHE, REQUIRED_WORK_FIELDS, given, site, unique } from '../support/index.js';
import { importedBy } from '../support/stored.js';

let chief;
beforeAll(async () => {
  chief = await given.volunteer('superadmin');
});
afterEach(() => site.resetFace());
afterAll(async () => {
  for (const table of ['news_posts', 'faq_entries']) await site.query(`DELETE FROM ${table} ORDER BY id DESC`);
  await askSite(site.config, 'repaint');
});

const fresh = (path) => site.guest().send('GET', path, PAST_THE_CACHE);
const addLocale = (fields = {}) =>
  chief.post('/admin/locales', {
    'locale[iso]': 'fr',
    'locale[name]': 'Français',
    'locale[language_id]': 'fr',
    'locale[email_enabled]': '1',
    'locale[interface_enabled]': '1',
    ...fields,
  });

it('puts the chosen name, logo and colours on pages, mail, downloads and the front end’s own errors', async () => {
  const [work, logo] = [
    await given.work(),
    await sharp({ create: { width: 64, height: 64, channels: 3, background: 'navy' } })
      .png()
      .toBuffer(),
  ];
  const before = await site.guest().send('GET', work.path);
  await chief.visit('/admin/look');
  for (const [name, typed] of [
    ['lightAccent', 'yellow'],
    ['darkPaper', '#888'],
    ['darkAccent', 'red;}body{display:none'],
  ])
    expect(
      (await chief.post('/admin/look', { _method: 'put', [`admin_setting[${name}]`]: typed })).$(
        `#error a[href$=${name}]`,
      ),
    ).toHaveLength(1);
  await chief.upload('Save', [['logo', 'logo.png', logo]], {
    'admin_setting[siteName]': 'Ink & <Ember>',
    'admin_setting[lightAccent]': ' 5A2D82',
    'admin_setting[headline]': 'Come in',
  });

  site.expireGuestPages();
  const page = await site.guest().send('GET', work.path, { headers: { 'if-none-match': before.headers.etag } });
  expect([page.status, page.textOf('#header h1'), (await fresh('/')).textOf('.welcome h2')]).toEqual([
    200,
    'Ink & <Ember>',
    'Come in',
  ]);
  expect((await fresh(page.$('link[href^="/look/colours"]').attr('href'))).html).toContain(
    '--accent: light-dark(#5a2d82, #8ccdc1)',
  );
  expect((await fresh(page.$('#header img').attr('src'))).headers['content-type']).toBe('image/webp');

  await site.guest().post('/users/password', { 'user[email]': work.creator.email });
  await site.settle();
  const [mail] = await site.mailTo(work.creator);
  const others = await Promise.all(
    [
      `/downloads/${work.id}/w.html`,
      '/assets/none/none.css',
      '/about',
      '/tos',
      '/privacy',
      '/faq',
      '/help/posting',
    ].map(fresh),
  );
  for (const text of [mail.from.text, mail.subject, mail.text, ...others.map((other) => other.$.text())]) {
    expect(text).toContain('Ink & <Ember>');
    expect(text).not.toContain('Keepsake');
  }
});

describe('pages', () => {
  it('ships each standard page, and every link in them leads somewhere', async () => {
    const help = await fresh('/faq');
    const linksOf = (page) =>
      [...page.$('#main a, #footer a')].map(({ attribs }) => attribs.href.replace(site.url, ''));
    const pages = await Promise.all(linksOf(help).map(fresh));
    expect(help.$('#main li')).toHaveLength(10);
    for (const page of pages)
      for (const anchor of linksOf(page).filter((link) => link.startsWith('#')))
        expect(page.$(anchor), anchor).toHaveLength(1);
    for (const path of new Set(pages.flatMap(linksOf).filter((link) => !link.startsWith('#'))))
      expect((await site.guest().visit(path)).status, path).toBe(200);
    expect((await fresh('/help/search')).$('.userstuff br')).toHaveLength(0);
  });

  it('lets each be edited by its own team, cleans it, and does not overwrite a newer edit', async () => {
    const support = await given.volunteer('support');
    expect((await support.visit('/admin/pages/tos')).path).toBe('/admin');
    await chief.visit('/admin/pages/known-issues');
    await support.visit('/admin/pages/known-issues');
    await support.submit('Save', {
      'page[content]': 'Search is slow.<script>alert(1)</script><img src="https://example.org/a.png">',
    });
    const page = await fresh('/known_issues');
    expect([page.text, page.$('#main :is(script, img)').length]).toEqual([
      expect.stringContaining('Search is slow.'),
      0,
    ]);
    const conflict = await chief.submit('Save', { 'page[content]': 'Mine.' });
    expect([conflict.status, conflict.valueOf('page[content]'), conflict.textOf('#saved-version')]).toEqual([
      409,
      'Mine.',
      expect.stringContaining('Search is slow'),
    ]);

    await chief.visit('/admin/pages/new');
    expect((await chief.submit('Save', { 'page[title]': 'Our Café’s Rules', 'page[content]': 'Be kind.' })).path).toBe(
      '/pages/our-cafes-rules',
    );
    expect((await fresh('/faq')).text).toContain('Our Café’s Rules');
  });

  it('mails members when the terms change, and asks each to accept them once', async () => {
    const [member, work] = [await given.reader(), await given.work()];
    await chief.post('/admin/pages/tos', { _method: 'put', 'page[content]': 'A small correction.' });
    expect((await member.visit(work.path)).text).toContain(work.title);
    await site.asOnlyMembers([member.account], () =>
      chief.post('/admin/pages/tos', { _method: 'put', 'page[content]': 'New terms.', 'page[must_be_accepted]': '1' }),
    );
    expect((await site.mailTo(member.account)).map(({ link }) => link)).toEqual(['/tos']);

    for (const [path, heading] of [
      ['/tos', 'Terms of use'],
      [`${member.account.path}/export`, 'Your data'],
      [work.path, 'The terms have changed'],
    ])
      expect((await member.visit(path)).textOf('h2')).toContain(heading);
    const api = await programOf(member.account);
    expect((await api.get('me')).json).toMatchObject({ status: 403, detail: expect.stringContaining('terms') });
    expect((await member.submit('I accept the terms')).text).toContain(work.title);
    expect((await api.get('me')).status).toBe(200);
    expect((await (await given.reader()).visit(work.path)).text).toContain(work.title);
  });
});

it('shows one banner until a member dismisses it, and again after any but a minor change', async () => {
  const [member, editor] = [await given.reader(), await given.volunteer('development_and_membership')];
  const shown = async () => (await member.visit('/')).textOf('#admin-banner > div');
  for (const text of ['The old one', 'Gift exchange!'])
    await chief.post('/admin/banners', { 'banner[content]': text, 'banner[banner_type]': 'event' });
  expect([await shown(), (await fresh('/')).textOf('#admin-banner > div')]).toEqual([
    'Gift exchange!',
    'Gift exchange!',
  ]);
  await member.submit('Dismiss', {}, '#admin-banner');
  await member.post(`${member.account.path}/preferences`, { _method: 'put', 'preference[time_zone]': 'Europe/Paris' });
  const path = (await editor.visit('/admin/banners')).$('.row-link').attr('href');
  await editor.post(path, { _method: 'put', 'banner[content]': 'Gift exchange.', 'banner[minor_edit]': '1' });
  expect(await shown()).toBe('');
  for (const active of [0, 1])
    await editor.post(path, { _method: 'put', 'banner[active]': active, 'banner[minor_edit]': '1' });
  expect([await shown(), (await fresh('/')).textOf('#admin-banner > div')]).toEqual(['', 'Gift exchange.']);
  await editor.post(path, { _method: 'put', 'banner[content]': 'Sign-ups are open.' });
  expect(await shown()).toBe('Sign-ups are open.');
  await member.post(`${member.account.path}/preferences`, { _method: 'put', 'preference[site_banner]': '0' });
  expect(await shown()).toBe('');
});

describe('news', () => {
  async function write(admin, fields = {}, publish = true) {
    const title = unique('News ');
    const reply = await admin.post('/admin/news', {
      'admin_post[title]': title,
      'admin_post[content]': 'Something has happened.',
      ...(publish && { post_button: '1' }),
      ...fields,
    });
    const path = reply.headers.location;
    return { reply, title, path, id: Number(path?.split('/')[2]) };
  }

  it('keeps a draft from readers, and publishes and deletes its translations with it', async () => {
    const [abuse, tag] = [await given.volunteer('policy_and_abuse'), unique()];
    expect((await write(abuse)).reply.status).toBe(403);
    const post = await write(abuse, { 'admin_post[tag_list]': `${tag}, Other` }, false);
    const inFrench = { 'admin_post[translated_post_id]': post.id, 'admin_post[language_id]': 'fr' };
    expect((await write(chief, inFrench)).reply.textOf('#error')).toContain('before its original');
    const translation = await write(chief, inFrench, false);
    expect((await write(chief, inFrench, false)).reply.textOf('#error')).toContain('in that language already');
    for (const visitor of [site.guest(), await given.volunteer('docs')])
      expect((await visitor.visit(post.path)).status).toBe(404);
    expect((await fresh('/')).text + (await fresh('/news')).html).not.toMatch(new RegExp(`${post.title}|${tag}`));

    await chief.visit(`/admin/news/${post.id}`);
    await chief.submit('Publish');
    expect((await fresh(`/news?tag=${tag}`)).textsOf('.news h3')).toEqual([post.title]);
    expect((await fresh(`/news?tag=${tag}&language_id=fr`)).textsOf('.news h3')).toEqual([translation.title]);
    expect((await abuse.post(`/admin/news/${post.id}`, { _method: 'delete' })).headers.location).toBe('/admin');
    await chief.post(`/admin/news/${post.id}`, { _method: 'delete' });
    expect((await fresh(translation.path)).status).toBe(404);
  });

  it('lists eight to a page, and the newest three on the home page', async () => {
    const [tag, titles] = [unique(), []];
    for (let count = 0; count < 9; count++) titles.unshift((await write(chief, { 'admin_post[tag_list]': tag })).title);
    expect([
      (await fresh(`/news?tag=${tag}`)).textsOf('.news h3'),
      (await fresh(`/news?tag=${tag}&page=2`)).textsOf('.news h3'),
    ]).toEqual([titles.slice(0, 8), titles.slice(8)]);
    expect((await fresh('/')).textsOf('#latest-news a')).toEqual(titles.slice(0, 3));
  });

  it('takes members’ comments for two weeks, which any admin can approve, and tells its writer', async () => {
    const [writer, member, other] = [
      await given.volunteer('communications'),
      await given.reader(),
      await given.reader(),
    ];
    const post = await write(writer, { 'admin_post[moderated_commenting_enabled]': '1' });
    expect(
      (
        await site.guest().post(`${post.path}/comments`, {
          'comment[comment_content]': 'Hi',
          'comment[name]': 'G',
          'comment[email]': newAddress(),
        })
      ).status,
    ).toBe(403);
    const approveAll = async () => {
      const docs = await given.volunteer('docs');
      await docs.submit('Approve', {
        'ids[]': [...(await docs.visit('/admin/news_comments')).$('[name="ids[]"]')].map(
          ({ attribs }) => attribs.value,
        ),
      });
    };
    await member.visit(post.path);
    const { path } = await member.submit('Comment', { 'comment[comment_content]': 'Good news!' });
    expect((await fresh(post.path)).text).not.toContain('Good news!');
    await approveAll();
    await other.post(`${path}/comments`, { 'comment[comment_content]': 'Is it not?' });
    await approveAll();
    await site.settle();
    expect((await fresh(post.path)).textsOf('.comment blockquote')).toEqual(['Good news!', 'Is it not?']);
    expect((await member.visit(`${member.account.path}/inbox`)).text).toContain('Is it not?');
    expect([(await site.mailTo(writer.account)).length, (await site.mailTo(member.account)).length]).toEqual([2, 1]);

    await site.query('UPDATE news_posts SET publishedAt = NOW() - INTERVAL 15 DAY WHERE id = ?', post.id);
    for (const target of [post.path, path])
      expect((await member.post(`${target}/comments`, { 'comment[comment_content]': 'Late' })).text).toContain(
        'are closed',
      );
    await writer.post(`/admin/news/${post.id}`, { _method: 'delete' });
    await site.settle();
    expect(await site.query('SELECT id FROM comments WHERE newsId = ?', post.id)).toEqual([]);
  });
});

it('orders the FAQ in English, translates its text alone, and keeps an old address working', async () => {
  const [docs, translator] = [await given.volunteer('docs'), await given.volunteer('translation')];
  await addLocale();
  await docs.visit('/admin/faq/new');
  await docs.submit('Save', { 'faq[title]': 'Getting Started' });
  for (const [title, position] of [
    ['Second?', ''],
    ['Is it free?', '1'],
  ]) {
    await docs.click('Add a question Getting Started');
    await docs.submit('Save', { 'faq[title]': title, 'faq[content]': 'Yes.', 'faq[position]': position });
  }
  expect([...(await fresh('/faq/getting-started')).$('#main h3')].map(({ attribs }) => attribs.id)).toEqual([
    'q-is-it-free',
    'q-second',
  ]);

  await translator.visit('/admin/faq?locale=fr');
  await translator.click('Translate Is it free?');
  await translator.submit('Save', { 'faq[title]': 'Est-ce gratuit ?', 'faq[content]': 'Oui.' });
  await docs.click('Edit Getting Started');
  await docs.submit('Save', { 'faq[title]': 'First Steps' });
  const page = await site.guest().visit('/faq/getting-started?language_id=fr');
  expect([page.path, page.textsOf('#main h3')]).toEqual([
    '/faq/first-steps?language_id=fr',
    ['Est-ce gratuit ?', 'Second?'],
  ]);
  expect((await docs.click('Delete… First Steps')).textsOf('.aside li')).toHaveLength(3);
});

it('adds a language that works can be in, and offers each form only its own', async () => {
  const [translator, support, abuse, author] = [
    await given.volunteer('translation'),
    await given.volunteer('support'),
    await given.volunteer('policy_and_abuse'),
    await given.reader(),
  ];
  for (const [code, name] of [
    ['fr', 'New'],
    ['sjn', 'FRANÇAIS'],
    ['toolong', 'New'],
  ])
    expect(
      (await translator.post('/admin/languages', { 'language[short]': code, 'language[name]': name })).status,
    ).toBe(422);
  await translator.post('/admin/languages', { 'language[short]': 'SJN', 'language[name]': 'Sindarin' });
  const work = await author.post('/works', { ...REQUIRED_WORK_FIELDS, 'work[language_id]': 'sjn', post_button: '1' });
  expect((await fresh(work.headers.location)).textOf('dd.language')).toBe('Sindarin');
  const { html } = await fresh(`${work.headers.location.replace('works', 'downloads')}/a.html`);
  expect((await importedBy(await given.user(), [['a.html', html]])).works[0].language).toBe('sjn');

  const flag = (admin, code, name, value = '1') =>
    admin.post(`/admin/languages/${code}`, { _method: 'put', [`language[${name}]`]: value });
  await flag(support, 'sjn', 'abuse_support_available');
  await flag(abuse, 'de', 'support_available');
  await flag(support, 'sjn', 'support_available');
  expect((await flag(abuse, 'en', 'abuse_support_available', '0')).status).toBe(422);
  await flag(abuse, 'de', 'abuse_support_available');
  const offered = async (path) => (await fresh(path)).textsOf('#main select option');
  expect([await offered('/support'), await offered('/abuse_reports/new')]).toEqual([
    ['English', 'Sindarin'],
    ['Deutsch', 'English'],
  ]);
});

it('takes a locale’s translations in the console, for mail first and then for pages', async () => {
  const member = await given.reader();
  for (const [text, problem] of [
    ['a: [b', 'YAML'],
    ['- a', 'one message to a line'],
    ['"Hello {username},": "Bonjour {nom},"', 'braces'],
  ])
    expect((await addLocale({ 'locale[text]': text })).textOf('#error')).toContain(problem);
  expect((await addLocale({ 'locale[email_enabled]': '0' })).status).toBe(422);
  await addLocale({
    'locale[interface_enabled]': '0',
    'locale[text]': 'Log out: Déconnexion\r\n"Hello {username},": "Bonjour {username},"\r\nNo: Non',
  });
  await member.post(`${member.account.path}/preferences`, { _method: 'put', 'preference[locale]': 'fr' });
  await site.guest().post('/users/password', { 'user[email]': member.account.email });
  await site.settle();
  expect([(await site.mailTo(member.account))[0].text, (await member.visit('/')).textOf('[data-log-out]')]).toEqual([
    expect.stringContaining('Bonjour'),
    'Log out',
  ]);
  await chief.visit('/admin/locales/fr');
  await chief.submit('Save', { 'locale[interface_enabled]': '1' });
  expect((await member.visit('/')).textOf('[data-log-out]')).toBe('Déconnexion');
});

it('offers a public site skin to every member, which support can take off them', async () => {
  const [member, support, title] = [await given.reader(), await given.volunteer('support'), unique('Skin')];
  const sheet = async () => (await member.visit('/')).$('link[href^="/skins/"]').attr('href');
  await chief.post('/admin/public_skins', { 'skin[title]': title, 'skin[css]': 'body { color: navy }' });
  await member.visit('/skins');
  await member.submit(`Use ${title}`);
  const path = await sheet();
  expect((await member.visit(path)).html).toContain('navy');
  await support.post(`/admin/users/${member.account.id}/skin`, { skin_id: '' });
  expect(await sheet()).toBeUndefined();
  await chief.visit('/admin/public_skins');
  await chief.click(`Withdraw… ${title}`);
  await chief.submit('Yes, withdraw it');
  expect((await member.visit(path)).status).toBe(404);
});
