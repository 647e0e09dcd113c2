import { load } from 'cheerio';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { ADMIN_ROLES } from '#archive/admins';
import { ROLES } from '#archive/users';
import { FLAGS } from '#platform/flags';
import { TIME_ZONES, languages } from '#platform/i18n';
import { site } from '../support/index.js';
import { PSEUDO_LOCALE, addPseudoLocale } from '../support/pseudo-locale.js';
import { givenSampler, greek, greekWork, removeSampler, send } from '../support/sampler.js';
import { linksOn, patternOf, tourOf } from '../support/tour.js';

const wordsIn = (text) => text.match(/(?<![\w@./:#=-])[A-Za-z]{2,}(?![\w@/=-]|[.:]\S)/g) ?? [];

/** Names, which are the same in every language. */
const NAMES = [
  'Keepsake Español UTC AZW3 EPUB MOBI PDF HTML TITLE AUTHOR FANDOM',
  ...TIME_ZONES.map((zone) => zone.replace(/[_/-]/g, ' ')),
  ...languages.map(({ code, name }) => `${code} ${name}`),
  ...ADMIN_ROLES,
  ...ROLES,
  ...Object.keys(FLAGS),
].flatMap(wordsIn);

/** These list the systems team's own names for servers, queues and events, and the API's for its fields. */
const TECHNICAL = /^\/(?:admin\/systems|api)/;

const REACHED_OTHERWISE = [
  // From a mail, or after a form.
  '/imported_works /support/conversation /unsubscribe /users/email/confirm /users/password/edit',
  '/invite_requests/sent /signup/sent /users/password/sent',
  // Linked to only in a state that the toured records are not in, though other tests' records may be.
  '/admin/admins/:adminId/lock /admin/cases/:caseId/seal /admin/items/external/:externalId/edit /admin/users/:userId/purge',
  '/collections/:name/assignments/sending /collections/:name/collections /gifts',
  '/works/:workId/comments /works/:workId/comments/unreviewed /works/:workId/kudos /works/:workId/leave /works/:workId/schedule',
  // A second address for its bookmarks.
  '/external_works/:externalId',
].flatMap((patterns) => patterns.split(' '));

let sampler, tour;

beforeAll(async () => {
  await addPseudoLocale();
  sampler = await givenSampler();
  tour = await tourOf(sampler, (visitor) => send(visitor, '/language', { locale: PSEUDO_LOCALE }));
});
afterAll(() => removeSampler(sampler));

/** What people have typed, here and in other tests. */
async function storedWords() {
  const columns = await site.query(`
    SELECT table_name AS name, GROUP_CONCAT('LEFT(\`', column_name, '\`, 2000)') AS list FROM information_schema.columns
    WHERE table_schema = DATABASE() AND data_type RLIKE 'char|text' AND table_name NOT RLIKE '^(locales|mail|cop|chapter_|submissions|migrations)'
    GROUP BY table_name`);
  const words = new Set(NAMES);
  for (const { name, list } of columns)
    for (const { text } of await site.query(`SELECT CONCAT_WS(' ', ${list}) AS text FROM ${name}`))
      for (const word of text.match(/[A-Za-z]{2,}/g) ?? []) words.add(word);
  return words;
}

function escapedFrom(html, known) {
  const $ = load(html.replaceAll('<', ' <'));
  $('script, style, code, kbd, pre, textarea, .userstuff[data-chapter], .userstuff[role=article]').remove();
  const attributes = [...$('*')].flatMap(({ attribs }) => [attribs.alt, attribs.placeholder, attribs['aria-label']]);
  return [...new Set(wordsIn([$.text(), ...attributes].join(' ')))].filter((word) => !known.has(word));
}

it('tours every kind of page', () => {
  expect(tour.stops.length).toBeGreaterThan(250);
  expect(tour.missed).toEqual([]);
});

it('has a link to each from another, and none that leads nowhere', async () => {
  const links = tour.stops.flatMap(({ page, path, who }) =>
    linksOn(page).map((to) => ({ to, who, from: path, pattern: patternOf(to) })),
  );
  const linked = new Set(
    links.filter(({ from, pattern }) => pattern !== patternOf(from)).map(({ pattern }) => pattern),
  );
  const unlinked = tour.stops.map(({ path }) => patternOf(path)).filter((pattern) => !linked.has(pattern));
  expect(unlinked.filter((pattern) => !REACHED_OTHERWISE.includes(pattern))).toEqual([]);

  const toured = new Set(tour.stops.map(({ who, path }) => `${who} ${path}`));
  for (const { to, who, from } of new Map(
    links.map((link) => [`${link.who} ${link.pattern ?? link.to}`, link]),
  ).values()) {
    if (!toured.has(`${who} ${to}`))
      expect.soft((await tour.visitors[who].send('GET', to)).status, `${to} on ${from}`).toBeLessThan(400);
  }
});

it('shows no English on any of them, and runs each right to left', async () => {
  const known = await storedWords();
  expect(escapedFrom('<p>Forgotten wording</p>', new Set())).toEqual(['Forgotten', 'wording']);
  for (const { path, page } of tour.stops.filter(({ pattern }) => !TECHNICAL.test(pattern))) {
    expect.soft(escapedFrom(page.html, known).join(' '), path).toBe('');
    expect.soft(page.$('html').attr(), path).toEqual({ lang: PSEUDO_LOCALE, dir: 'rtl' });
  }
});

it('shows none when it refuses an empty form', async () => {
  const known = await storedWords();
  const forms = ['/works', '/users', '/collections', '/tag_sets', '/skins', '/external_works', '/support', '/tags'];
  for (const path of forms) {
    const page = await tour.visitors[path === '/users' ? 'guest' : 'author'].post(path);
    expect.soft([page.status, escapedFrom(page.html, known).join(' ')], path).toEqual([422, '']);
  }
});

it('has none in mail', async () => {
  const { author, friend, ids } = sampler;
  const earlier = (await site.mailTo(author.account)).length;
  const work = await greekWork({
    creator: friend.account,
    links: { recipients: ids.username, citedUrl: `${site.url}/works/${ids.workId}` },
  });
  await send(friend, `/works/${ids.workId}/comments`, { 'comment[comment_content]': greek(5) });
  await send(friend, work.path, { _method: 'put', 'work[author_attributes][byline]': ids.username });
  await send(sampler.admin, `/admin/users/${author.account.id}/measures/warn`, { 'measure[note]': greek(5) });
  await send(author, `/works/${ids.workId}`, { _method: 'delete' });
  await site.guest().post('/users/password', { 'user[email]': author.account.email });
  await site.round('subscriptions');

  const [mails, known] = [(await site.mailTo(author.account)).slice(earlier), await storedWords()];
  expect(mails.length).toBeGreaterThanOrEqual(5);
  for (const { subject, html } of mails) {
    expect.soft(escapedFrom(`${subject} ${html}`, known).join(' '), subject).toBe('');
    expect.soft(html, subject).toContain(`lang="${PSEUDO_LOCALE}" dir="rtl"`);
  }
});
