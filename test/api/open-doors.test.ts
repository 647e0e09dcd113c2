import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { OriginalAuthors } from '#archive/opendoors';
import { program } from '../support/api.js';
import { givenCollection } from '../support/collections.js';
import { logOf, newAddress } from '../support/console.js';
import { given, searchPath, site, unique } from '../support/index.js';
import { mockSite } from '../support/mock-site.js';

let chief, archivist, api, closing, reader;

async function newKey(name = unique('Key')) {
  await chief.visit('/admin/api_keys');
  return (await chief.submit('Make a key', { 'api_key[name]': name })).textOf('#secret');
}

beforeAll(async () => {
  [chief, archivist, reader] = [
    await given.volunteer('superadmin'),
    await given.reader({ roles: ['archivist'] }),
    await given.reader(),
  ];
  api = program(await newKey(), '/api/v2/');
  closing = await mockSite({
    '/old': (response, { url }) =>
      response
        .writeHead(200, { 'content-type': 'text/html' })
        .end(
          Buffer.from(
            `<div><a href="/">Home</a> | <a href="/login">Log in</a></div><h1>Tea</h1><h2>Chapter ${url.at(-1)}</h2><p>At the café again.</p>`,
            'latin1',
          ),
        ),
    '/story': (response, { url }) =>
      response
        .writeHead(200, { 'content-type': 'text/html' })
        .end(`<title>Old title</title><p>The words of ${url.split('?')[1]}.</p>`),
  });
});
afterAll(() => closing.close());

const story = (fields = {}) => ({
  chapter_urls: [`${closing.url}/story?${unique()}`],
  title: unique('Title'),
  fandoms: 'Original Work',
  ...fields,
});
const by = (email, name = 'Ann O’Nym') => ({ external_author_name: name, external_author_email: email });
const send = (works, options = {}) => api.post('works', { archivist: archivist.account.username, works, ...options });
const bylineAt = async (path) => (await reader.visit(`${path}?view_adult=true`)).textOf('h3.byline');

/** Imports a work, tells its authors, and returns its path. */
async function rescue(fields, options = {}) {
  const { json } = await send([story(fields)], { send_claim_emails: true, ...options });
  expect(json.works).toMatchObject([{ status: 'created' }]);
  await site.settle();
  return json.works[0].archive_url.replace(site.url, '');
}

async function choose(visitor, email, fields) {
  await visitor.visit((await site.mailTo({ email })).at(-1).link);
  const page = await visitor.submit('Go on', fields);
  return page.$('#main button.danger').length > 0 ? visitor.submit(page.textOf('#main button.danger')) : page;
}

describe('the import API', () => {
  it('needs an unrevoked key, in either form, and an archivist', async () => {
    const name = unique('Key');
    const key = await newKey(name);
    const search = (headers) =>
      program(null, '/api/v2/').post('works/search', { works: [{ original_urls: ['https://a.example/'] }] }, headers);
    expect([
      (await search({})).status,
      (await search({ authorization: 'Bearer wrong' })).status,
      (await search({ authorization: `Token token=${key}` })).status,
    ]).toEqual([401, 401, 200]);
    await chief.visit('/admin/api_keys');
    await chief.submit(`Revoke ${name}`);
    expect((await search({ authorization: `Bearer ${key}` })).status).toBe(401);
    const [{ id }] = await site.query('SELECT id FROM import_keys WHERE name = ?', name);
    expect((await logOf(`API key ${id}`)).map(({ action }) => action)).toEqual(['create API key', 'revoke API key']);

    for (const path of ['works', 'bookmarks', 'bookmarks/search'])
      expect(
        (await api.post(path, { archivist: reader.account.username, works: [story()], bookmarks: [{}] })).status,
      ).toBe(403);
    for (const works of [[], Array(201).fill(story()), 'none'])
      expect((await send(works)).json).toMatchObject({ status: 'bad_request', works: [] });
  });

  it('imports chapters with their overrides, restricted and under both names, and one failure undoes no other', async () => {
    const [collection, name] = [await givenCollection(), unique('Ann')];
    const good = story({
      id: 7,
      chapter_urls: ['one', 'two'].map((part) => `${closing.url}/story?${part}${name}`),
      ...by(newAddress(), name),
      summary: 'Saved.',
      rating: 'general audiences',
      warnings: 'Major Character Death',
      additional_tags: ['Fluff', 'Angst'],
      characters: null,
    });
    const bad = [
      story({ chapter_urls: [good.chapter_urls[0] + 'x', `${closing.url}/gone`] }),
      story({ external_author_name: 'No address' }),
      story({ chapter_urls: Array(201).fill(closing.url) }),
      null,
    ];
    const { status, json } = await send([good, ...bad], { collection_names: collection.name });
    expect([status, json.works.map(({ status: own }) => own)]).toEqual([
      400,
      ['created', ...Array(4).fill('unprocessable_entity')],
    ]);
    expect(json.works.slice(1, 4).map(({ messages }) => messages[0])).toEqual([
      expect.stringContaining('/gone: That site answered with error 404'),
      expect.stringContaining('external_author_email'),
      expect.stringContaining('at most 200'),
    ]);
    const [created] = json.works;
    expect(created).toMatchObject({ original_id: 7, original_url: good.chapter_urls[0] });

    await site.settle();
    const path = created.archive_url.replace(site.url, '');
    const page = await reader.visit(`${path}?view_full_work=true`);
    expect([
      page.textOf('h2.title'),
      page.textOf('h3.byline'),
      page.textsOf('dd.freeform a'),
      page.textOf('dd.chapters'),
      page.textOf('dd.collections'),
    ]).toEqual([
      good.title,
      `${name} [archived by ${archivist.account.username}]`,
      ['Fluff', 'Angst'],
      '2/2',
      collection.title,
    ]);
    expect((await site.guest().visit(path)).path).toContain('restricted=true');
    expect((await reader.visit(searchPath(name, 'creators'))).textOf('h4.heading')).toContain(`${name} [archived by`);
    expect((await reader.visit(`/downloads/${path.split('/')[2]}/a.html`)).html).toContain(`${name} [archived by`);
    expect(await site.mailTo({ email: good.external_author_email })).toEqual([]);

    const again = await send([good], { send_claim_emails: true });
    expect([again.status, again.json.works[0]]).toMatchObject([
      200,
      { status: 'already_imported', archive_url: created.archive_url },
    ]);
    await send([good], { send_claim_emails: true });
    await site.settle();
    expect(await site.mailTo({ email: good.external_author_email })).toHaveLength(1);
    const found = await api.post('works/search', {
      works: [{ original_urls: [{ id: 'a', url: good.chapter_urls[0] }, closing.url] }],
    });
    expect(found.json.works).toMatchObject([
      { status: 'found', original_id: 'a', archive_url: created.archive_url },
      { status: 'not_found', archive_url: null },
    ]);
  });

  it('makes one chapter of each page of an old site, in the encoding that it is told', async () => {
    const chapter_urls = [1, 2].map((number) => `${closing.url}/old?${unique()}${number}`);
    const { json } = await send([story({ chapter_urls })], { encoding: 'windows-1252' });
    const page = await reader.visit(
      `${json.works[0].archive_url.replace(site.url, '')}?view_full_work=true&view_adult=true`,
    );
    expect([page.textsOf('.chapter h3.title'), page.textsOf('[data-chapter] p')]).toEqual([
      ['Chapter 1', 'Chapter 2'],
      Array(2).fill('At the café again.'),
    ]);
  });

  it('bookmarks works elsewhere once, and finds them', async () => {
    const link = {
      id: 1,
      url: `https://journal.example/${unique()}`,
      title: 1984,
      author: 'Ann',
      fandom_string: 'Original Work',
      rec: 'true',
    };
    const call = async (path, bookmarks) =>
      (await api.post(path, { archivist: archivist.account.username, bookmarks })).json.bookmarks;
    const outcomes = await call('bookmarks', [link, link, { ...link, url: `${link.url}2`, fandom_string: '' }]);
    expect(outcomes.map(({ status }) => status)).toEqual(['created', 'already_imported', 'unprocessable_entity']);
    expect((await site.guest().visit(outcomes[0].archive_url.replace(site.url, ''))).text).toContain('1984');
    expect(await call('bookmarks/search', [link, { url: 'https://a.example' }])).toMatchObject([
      { status: 'found', archive_url: outcomes[0].archive_url },
      { status: 'not_found' },
    ]);
  });
});

describe('an author', () => {
  it('who has an account gets the works at once, under their pseud of that name', async () => {
    const author = await given.user();
    const pseud = await given.pseud(author);
    expect(await bylineAt(await rescue(by(author.email.toUpperCase(), pseud.name)))).toBe(pseud.byline);
    expect((await site.mailTo(author)).map(({ subject }) => subject)).toEqual([
      expect.stringContaining('now on your account'),
    ]);
  });

  it('is told once if their account and their works arrive together', async () => {
    let author;
    await site.whileFrozen('worker', async () => {
      author = await given.user();
      await send([story(by(author.email, 'Pen'))], { send_claim_emails: true });
    });
    await site.settle();
    expect(await site.mailTo(author)).toHaveLength(1);
  });

  it('claims from the link, and the archivist leaves once the co-author has too', async () => {
    const [emails, members] = [
      [newAddress(), newAddress()],
      [await given.reader(), await given.reader()],
    ];
    const path = await rescue({
      ...by(emails[0], 'Ann'),
      external_coauthor_name: 'Bea',
      external_coauthor_email: emails[1],
    });
    const names = members.map(({ account }) => account.username);
    expect(await bylineAt(path)).toBe(`Ann, Bea [archived by ${archivist.account.username}]`);
    await choose(members[0], emails[0], { fate: 'claim' });
    expect((await bylineAt(path)).split(', ').sort()).toEqual([
      `Bea [archived by ${archivist.account.username}]`,
      names[0],
    ]);
    expect((await members[1].visit((await site.mailTo({ email: emails[0] }))[0].link)).textOf('.flash')).toContain(
      'used already',
    );
    await choose(members[1], emails[1], { fate: 'claim' });
    expect(await bylineAt(path)).toBe(names.sort().join(', '));
    expect((await archivist.visit(`${path}/edit`)).textOf('.flash')).toContain('Only its creators');
  });

  it('is let in by the link where invitations are needed, and claims by activating the account', async () => {
    const [email, guest, login] = [newAddress(), site.guest(), unique('ann')];
    const path = await rescue(by(email));
    await given.settings({ invitationRequired: '1' });
    try {
      await guest.visit((await site.mailTo({ email }))[0].link);
      await guest.click('Make an account');
      const fields = {
        login,
        password: 'a long password',
        password_confirmation: 'a long password',
        age_over_13: '1',
        terms_of_service: '1',
        data_processing: '1',
      };
      await guest.submit(
        'Sign up',
        Object.fromEntries(Object.entries(fields).map(([name, value]) => [`user_registration[${name}]`, value])),
      );
    } finally {
      await given.settings({ invitationRequired: '0' });
    }
    await site.settle();
    expect(await bylineAt(path)).toContain('archived by');
    await guest.visit((await site.mailTo({ email })).at(-1).link);
    await site.settle();
    expect(await bylineAt(path)).toBe(login);
  });

  it.each([
    ['orphan_keeping_name', 'Ann ONym (orphan_account)'],
    ['orphan', 'orphan_account'],
    ['delete', ''],
  ])('can choose %s with no account', async (fate, byline) => {
    const email = newAddress();
    const path = await rescue(by(email), { post_without_preview: fate !== 'orphan' });
    await choose(site.guest(), email, { fate });
    await site.settle();
    expect([await bylineAt(path), reader.page.status]).toEqual([byline, byline ? 200 : 404]);
  });

  it('is shown only the works that they have been told of, and one that they delete is not imported again', async () => {
    const [email, guest] = [newAddress(), site.guest()];
    const [told, unchecked] = [story(by(email)), story(by(email))];
    await send([unchecked], { post_without_preview: false });
    await rescue(told);
    const { text } = await guest.visit((await site.mailTo({ email }))[0].link);
    expect([text.includes(told.title), text.includes(unchecked.title)]).toEqual([true, false]);
    expect(text).toContain(`copied from ${new URL(closing.url).hostname} by ${archivist.account.username}`);
    await choose(guest, email, { fate: 'delete' });
    await site.settle();
    expect((await send([told])).json.works).toMatchObject([{ status: 'already_imported', archive_url: null }]);
  });

  it('is forgotten, with their invitation, once no work is waiting', async () => {
    const email = newAddress();
    await rescue(by(email));
    await choose(site.guest(), email, { fate: 'orphan' });
    const traces = () =>
      site.query(
        'SELECT id FROM invitations WHERE email = ? UNION ALL SELECT id FROM original_authors WHERE email = ?',
        email,
        email,
      );
    expect(await traces()).toHaveLength(2);
    await new OriginalAuthors(site.db, null).forgetThoseWithoutWorks();
    expect(await traces()).toEqual([]);
  });

  it('can leave the works, keep the link, and refuse more mail and imports', async () => {
    const email = newAddress();
    const path = await rescue(by(email));
    expect((await choose(site.guest(), email, { fate: 'leave', refuses_mail: '1' })).textOf('.flash')).toContain(
      'still works',
    );
    await rescue(by(email));
    expect([await bylineAt(path), (await site.mailTo({ email })).length]).toEqual([
      expect.stringContaining('archived by'),
      1,
    ]);
    await choose(site.guest(), email, { fate: 'leave', refuses_imports: '1' });
    expect((await send([story(by(email))])).json.works[0].messages).toEqual([
      expect.stringContaining('no more of their works'),
    ]);
  });
});

it('lets volunteers correct an address and write to it, and archivists only for their own imports', async () => {
  const [dead, alive, path] = [newAddress(), newAddress(), '/opendoors/external_authors'];
  await rescue(by(dead, 'Ann'));
  const [volunteer, other] = [
    await given.reader({ roles: ['opendoors'] }),
    await given.reader({ roles: ['archivist'] }),
  ];
  expect([(await reader.visit(path)).path, (await other.visit(path)).textOf('.empty')]).toEqual([
    '/',
    'No author is waiting.',
  ]);
  await volunteer.visit('/works/import');
  await volunteer.click('Authors of works imported through Open Doors');
  const action = (await volunteer.submit('Find', { query: dead })).$('.entries form.one-line').attr('action');
  expect((await other.post(action, { email: other.account.email })).status).toBe(404);

  await volunteer.submit('Change Ann', { email: alive }, '.entries');
  await volunteer.visit(`${path}?query=${alive}`);
  await volunteer.submit('Tell them Ann');
  const notice = (await volunteer.visit(`${path}?query=${alive}`))
    .$('.entries form.one-line')
    .attr('action')
    .replace('address', 'notice');
  await volunteer.post(notice);
  expect((await volunteer.visit(path)).textOf('.flash')).toContain('after a day');
  await site.settle();
  const pages = [];
  for (const email of [dead, alive])
    pages.push((await site.guest().visit((await site.mailTo({ email }))[0].link)).text.includes('by Ann'));
  expect(pages).toEqual([false, true]);
});
