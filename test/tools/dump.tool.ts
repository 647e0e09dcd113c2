// `npm run dump` fills a new site so that every table has a row, and saves it in test/upgrades/ for later releases to read.
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { expect, it } from 'vitest';
import { projectPath } from '#platform/config';
import { givenCollection } from '../support/collections.js';
import { newAddress, turnOnTwoSteps } from '../support/console.js';
import { mockSubscriber } from '../support/feeds.js';
import { given, site } from '../support/index.js';
import { givenSampler, greek, greekWork, picture, send } from '../support/sampler.js';

it('saves a site that uses every table', async () => {
  const sampler = await givenSampler();
  const { author, ids } = sampler;
  await useTheRest(sampler);
  await site.settle();
  const pages = await factsOfPages(sampler);

  await site.whileFrozen('worker', async () => {
    await leaveWorkUndone(sampler);
    await addByHand(ids, author.account);
    const empty = [];
    for (const table of (await site.query('SHOW TABLES')).map((row) => String(Object.values(row)[0])))
      if ((await site.query(`SELECT 1 FROM ${table} LIMIT 1`)).length === 0) empty.push(table);
    expect(empty.join(' ')).toBe('');

    const { version } = JSON.parse(readFileSync(projectPath('package.json'), 'utf8'));
    const { port, username, password } = new URL(site.config.databaseUrl);
    const options = `--no-defaults --host=127.0.0.1 --port=${port} --user=${username} --single-transaction --hex-blob --skip-comments keepsake`;
    const dump = execFileSync('mariadb-dump', options.split(' '), {
      env: { ...process.env, MYSQL_PWD: password },
      maxBuffer: Infinity,
    });
    const login = { username: author.account.username, password: author.account.password };
    writeFileSync(projectPath(`test/upgrades/${version}.sql.gz`), gzipSync(dump, { level: 9 }));
    writeFileSync(projectPath(`test/upgrades/${version}.json`), `${JSON.stringify({ login, pages }, null, 2)}\n`);
  });
});

/** The people's words on some pages, which must be there in every later release. Nothing here expires. */
async function factsOfPages({ author, ids }) {
  const [home, work] = [author.account.path, `/works/${ids.workId}`];
  const paths = [
    `${work}?view_full_work=true&show_comments=true`,
    `${work}/bookmarks`,
    `${work}/chapters/${ids.chapterId}/revisions/${ids.revisionId}`,
    `/works/${ids.draftId}`,
    `/series/${ids.seriesId}`,
    ...['profile', 'pseuds', 'bookmarks', 'gifts', 'related_works', 'blocklist', 'readings?show=to-read'].map(
      (end) => `${home}/${end}`,
    ),
    `/collections/${ids.name}/requests`,
    `/collections/${ids.exchange}/assignments/${ids.assignmentId}`,
    `/tag_sets/${ids.tagSetId}`,
    `/tags/${encodeURIComponent(ids.tag)}`,
    `/news/${ids.newsId}`,
    `/faq/${ids.faqSlug}`,
    `/pages/${ids.slug}`,
  ];
  const pages = {};
  for (const path of paths) {
    const { html } = await author.visit(path);
    pages[path] = [...new Set(html.match(/[α-ω]{4,}/g))].join(' ');
    expect(pages[path], path).not.toBe('');
  }
  return pages;
}

async function useTheRest({ author, friend, admin, fandom, ids }) {
  const [work, tag] = [`/works/${ids.workId}`, `/tags/${encodeURIComponent(fandom)}`];
  const broader = greek();
  await send(admin, '/tags', { 'tag[name]': broader, 'tag[type]': 'fandom', 'tag[canonical]': '1' });
  await send(author, tag, { _method: 'put', 'tag[meta_tag_string]': broader });
  await send(site.guest(), '/kudos', { 'kudo[commentable_id]': ids.workId, 'kudo[commentable_type]': 'Work' });
  await site.guest().send('POST', `${work}/hit_count`);
  await send(author, `/works/${ids.sharedWorkId}/chapters`, {
    'chapter[content]': greek(20),
    'chapter[author_attributes][byline]': friend.account.username,
    post_button: '1',
  });
  await send(friend, '/orphans', { work_id: (await greekWork({ creator: friend.account })).id });
  await greekWork({ summary: 'Online casino at https://example.org' });

  const { path } = await givenCollection({ owner: author, title: greek(), intro: greek(9) });
  await author.visit(`${path}/edit`);
  await author.upload('Save', [['collection[icon]', 'icon.png', await picture()]]);
  await admin.visit('/admin/look');
  await admin.upload('Save', [['logo', 'logo.png', await picture()]]);

  const flooder = await given.user();
  await given.comment(flooder, { path: work }, greek(9));
  await admin.visit('/admin/spam/waves');
  await admin.submit('Find', { sender: flooder.username });
  await admin.submit('Remove it');
  await send(admin, '/admin/blocked_emails', { email: newAddress() });
  await send(admin, `/admin/users/${author.account.id}/next_of_kin`, {
    kin: friend.account.username,
    email: friend.account.email,
  });
  await send(admin, '/admin/languages', { 'language[short]': 'grc', 'language[name]': 'Ἑλληνική' });
  await send(admin, '/admin/locales', {
    'locale[iso]': 'fr',
    'locale[name]': 'Français',
    'locale[language_id]': 'fr',
    'locale[email_enabled]': '1',
    'locale[text]': 'Help: Aide',
  });
  await send(admin, '/admin/systems/switches/flags/facets', { _method: 'put', percent: '100' });
  await turnOnTwoSteps(await given.volunteer('docs'));
  await turnOnTwoSteps(await given.reader());
  await site.guest().post('/users/password', { 'user[email]': friend.account.email });
  await site.round('subscriptions');

  const subscriber = await mockSubscriber();
  await subscriber.request(`${work}/feed.atom`);
}

/** A later release must finish what an earlier one had queued. */
async function leaveWorkUndone({ friend, ids }) {
  await greekWork({ creator: friend.account });
  await send(await given.reader(), '/kudos', {
    'kudo[commentable_id]': ids.otherWorkId,
    'kudo[commentable_type]': 'Work',
  });
}

/** These have rows only in a cluster, for a moment, or after something that would take a new site long to reach. */
async function addByHand({ workId, followId }, { id: userId }) {
  const feedId = `(SELECT feedId FROM outside_follows WHERE id = ${followId})`;
  const rows = {
    guest_mail_refusals: `(mark) VALUES (UNHEX(SHA2('a guest', 256)))`,
    hub_requests: `(mode, topicUrl, topic, subject, callback, fingerprint, leaseSeconds, host, dueAt)
      SELECT 'unsubscribe', topicUrl, topic, subject, callback, UNHEX(SHA2(callback, 256)), 60, host, '2100-01-01' FROM hub_subscriptions`,
    invitation_requests: `(userId, quantity, reason) VALUES (${userId}, 2, '${greek()}')`,
    leases: `(name, holder, endsAt) VALUES ('sample', 'local', NOW())`,
    mail_attachments: `(mailKey, filename, content) SELECT mailKey, 'a.txt', '${greek()}' FROM mails LIMIT 1`,
    outside_leases: `(feedId, hubUrl, topicUrl, host, dueAt) VALUES (${feedId}, 'https://hub.example/', 'https://journal.example/', 'hub.example', '2100-01-01')`,
    outside_matches: `SELECT ${followId}, id, NOW() FROM outside_entries WHERE feedId = ${feedId}`,
    potential_matches: `(signUpId, collectionId, givers, recipients) SELECT id, collectionId, '[]', '[]' FROM sign_ups LIMIT 1`,
    schema_needs: 'VALUES (1798200000000)',
    seed_progress: 'VALUES (1, 0)',
    settled_sources: `VALUES (UNHEX(SHA2('https://closed.example/', 256)))`,
    stale_figures: `(workId) VALUES (${workId})`,
    wrangling_snoozes: `(userId, tagId, wakesAt) SELECT ${userId}, tagId, '2100-01-01' FROM taggings LIMIT 1`,
    write_fences: '(id) VALUES (1)',
    write_receipts: `(id, turn) VALUES (UNHEX(MD5('a write')), 0)`,
  };
  for (const [table, values] of Object.entries(rows)) await site.query(`INSERT IGNORE INTO ${table} ${values}`);
}
