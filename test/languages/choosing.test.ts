import { expect, it } from 'vitest';
import { given, site, unique } from '../support/index.js';

const choose = (visitor, name) => visitor.submit(name, {}, '#footer');

it('lets a guest choose Spanish, with its own dates and numbers, and a place of its own in the page cache', async () => {
  const work = await given.work({
    content: 'palabra '.repeat(12_345),
    backdated: true,
    publishedOn: ['2024', '3', '9'],
  });
  await site.settle();
  const [english, spanish, another] = [site.guest(), site.guest(), site.guest()];
  const facts = (page) => [page.$('html').attr('lang'), ...page.textsOf('dd.published, dd.words, dd.rating')];

  await spanish.visit(work.path);
  expect(facts(await choose(spanish, 'Español'))).toEqual(['es', 'Todos los públicos', '9 mar 2024', '12.345']);
  expect(spanish.page.path).toBe(work.path);

  const asChosen = { headers: { cookie: 'keepsake_language=es' } };
  const [first, second] = [
    await another.send('GET', work.path, asChosen),
    await another.send('GET', work.path, asChosen),
  ];
  expect([first.cache, second.cache, facts(second)[0]]).toEqual(['MISS', 'HIT', 'es']);
  expect([facts(await english.visit(work.path)), english.page.cache]).toEqual([
    ['en', 'General Audiences', '2024-03-09', '12,345'],
    'HIT',
  ]);
  expect(second.headers.etag).not.toBe(english.page.headers.etag);
  expect(facts(await choose(spanish, 'English'))[0]).toBe('en');
});

it('keeps feeds, downloads and the API the same in every language', async () => {
  const work = await given.work();
  await given.states(work, { anonymous: true });
  await site.settle();
  for (const path of [`${work.path}/feed.atom`, `/downloads/${work.id}/a.html`, `/api/v1${work.path}`]) {
    const spanish = await site.guest().send('GET', path, { headers: { cookie: 'keepsake_language=es' } });
    expect([spanish.status, spanish.html], path).toEqual([200, (await site.guest().send('GET', path)).html]);
    expect(spanish.html, path).toContain('Anonymous');
  }
});

it('refuses a language that the site lacks, and ignores one in a cookie', async () => {
  expect((await site.guest().post('/language', { locale: 'xx' })).status).toBe(404);
  const page = await site.guest().send('GET', '/about', { headers: { cookie: 'keepsake_language=__proto__' } });
  expect([page.status, page.$('html').attr('lang')]).toEqual([200, 'en']);
});

it('writes to a newcomer in the language that they signed up in, and keeps it until they choose the site’s own', async () => {
  const [guest, username, password] = [site.guest(), unique('user'), unique('password')];
  const fields = { login: username, email: `${username}@example.com`, password, password_confirmation: password };
  const consents = { age_over_13: 1, terms_of_service: 1, data_processing: 1 };
  await guest.visit('/signup');
  await choose(guest, 'Español');
  await guest.submit(
    'Registrarse',
    Object.fromEntries(
      Object.entries({ ...fields, ...consents }).map(([name, value]) => [`user_registration[${name}]`, value]),
    ),
  );
  await site.settle();
  const [mail] = await site.mailTo(fields);
  expect(mail.subject).toBe('Activa tu cuenta en Keepsake');
  await guest.visit(mail.link);

  const elsewhere = await site.logInAs({ username, password });
  expect((await elsewhere.visit('/about')).textOf('h2')).toBe('Acerca de este archivo');
  await choose(elsewhere, 'English');
  await choose(elsewhere, 'Español');
  await elsewhere.visit(`/users/${username}/preferences`);
  await elsewhere.submit('Guardar', { 'preference[locale]': '' });
  expect((await elsewhere.visit('/about')).textOf('h2')).toBe('About this archive');
});
