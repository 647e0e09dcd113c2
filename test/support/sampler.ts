import { randomInt } from 'node:crypto';
import sharp from 'sharp';
import { expect } from 'vitest';
import { program, programOf } from './api.js';
import { givenChallenge, givenCollection, givenEntrant, match } from './collections.js';
import { act, newAddress, report } from './console.js';
import { follow, rss } from './feeds.js';
import { given, site, unique } from './index.js';
import { mockSite } from './mock-site.js';
import { upload } from './stored.js';

/** Words that no other test uses. They are Greek, so that any Latin word on their pages is the site's own. */
export function greek(words = 2) {
  const word = () => Array.from({ length: 4 + randomInt(5) }, () => 'αβγδεζηθικλμνξοπρστυφχψω'[randomInt(24)]).join('');
  return Array.from({ length: words }, word).join(' ');
}

export const picture = () =>
  sharp({ create: { width: 40, height: 40, channels: 3, background: 'teal' } })
    .png()
    .toBuffer();

/** Sends a form that must be accepted. */
export async function send(visitor, path, fields = {}) {
  const reply = await visitor.post(path, { submission_key: unique(), ...fields });
  const page = reply.headers.location ? await visitor.visit(reply.headers.location.split('#')[0]) : reply;
  expect([page.status, page.textOf('.flash.error, #error')], path).toEqual([200, '']);
  return page;
}

const newest = async (table, condition = 'TRUE') => {
  const [{ id }] = await site.query(`SELECT MAX(id) AS id FROM ${table} WHERE ${condition}`);
  expect(id, table).not.toBeNull();
  return id;
};

export const greekWork = (more = {}) =>
  given.work({ title: greek(), summary: greek(12), chapters: [{ content: greek(80) }], fandoms: greek(), ...more });

/**
 * One of everything that has an address, nearly all of it the `author`'s. `ids` has a value for each parameter of a route.
 * `removeSampler` takes away the parts that other tests would see.
 */
export async function givenSampler() {
  const allowing = { preferences: { allowGifts: true, allowCoCreation: true } };
  const author = await given.reader({ roles: ['tag_wrangler', 'archivist'], ...allowing });
  const [friend, admin] = [await given.reader(allowing), await given.volunteer('superadmin')];
  const sampler = { author, friend, admin, fandom: greek(), ids: { username: author.account.username } };
  for (const add of [addWorks, addReading, addCollections, addWrangling, addConsole, addRescue])
    Object.assign(sampler.ids, await add(sampler));
  await site.settle();
  return sampler;
}

export async function removeSampler({ admin, author, ids }) {
  const own = `news/${ids.newsId} faq/${ids.faqId} faq/${ids.faqCategoryId} public_skins/${ids.publicSkinId} invitation_queue/${ids.queuedId}`;
  for (const path of own.split(' ')) await send(admin, `/admin/${path}`, { _method: 'delete' });
  await send(author, `${author.account.path}/feeds/${ids.followId}`, { _method: 'delete' });
  await site.resetFace();
  await site.settle();
}

async function addWorks({ author, friend, fandom }) {
  const pseud = await given.pseud(author.account, greek());
  await author.visit(`${pseud.path}/edit`);
  await author.upload('Save', [['pseud[icon]', 'icon.png', await picture()]], { 'pseud[icon_alt_text]': greek() });
  await send(author, `${author.account.path}/profile`, { _method: 'put', 'profile[about_me]': greek(20) });
  await send(author, '/skins', { skin_type: 'WorkSkin', 'skin[title]': greek(), 'skin[css]': 'p { color: teal }' });

  const work = await greekWork({
    creator: author.account,
    fandoms: fandom,
    characters: `${greek()}, ${greek()}`,
    relationships: `${greek(1)}/${greek(1)}`,
    freeforms: `${greek()}, ${greek(4)}`,
    categories: ['Gen'],
    notes: greek(8),
    chapters: [1, 2, 3].map((number) => ({ title: greek(), content: greek(120), draft: number === 3 })),
    links: { seriesTitle: greek(), recipients: friend.account.username },
  });
  await send(author, work.chapters[0].path, { _method: 'put', 'chapter[content]': greek(120) });
  const draft = await greekWork({ creator: author.account, fandoms: fandom, draft: true });
  const shared = await greekWork({ creator: author.account, fandoms: fandom });
  await given.coCreator(shared);
  const inspired = await greekWork({
    creator: friend.account,
    fandoms: fandom,
    links: { citedUrl: site.url + work.path, recipients: author.account.username },
  });
  await send(friend, inspired.path, { _method: 'put', 'work[author_attributes][byline]': author.account.username });
  await upload(author, [[`${greek(1)}.txt`, greek(30)]]);
  return {
    workId: work.id,
    chapterId: work.chapters[0].id,
    seriesId: work.seriesId,
    draftId: draft.id,
    draftChapterId: work.chapters[2].id,
    sharedWorkId: shared.id,
    otherWorkId: inspired.id,
    pseud: pseud.name,
    pseudId: pseud.id,
    tag: fandom,
    stagedChapterId: await newest('chapters'),
    skinId: await newest('skins'),
    revisionId: await newest('chapter_revisions'),
    citationId: await newest('citations'),
    creatorshipId: await newest('creator_invitations'),
  };
}

async function addReading({ author, friend, fandom, ids }) {
  const [own, theirs, home] = [{ path: `/works/${ids.workId}` }, await greekWork(), author.account.path];
  const remark = await given.comment(friend.account, own, greek(15));
  const reply = await given.comment(author.account, remark, greek(8));
  await send(friend, '/kudos', { 'kudo[commentable_id]': ids.workId, 'kudo[commentable_type]': 'Work' });
  await send(friend, `${own.path}/bookmarks`, { 'bookmark[bookmarker_notes]': greek(6), 'bookmark[rec]': '1' });
  await send(author, '/external_works', {
    'external_work[url]': `https://example.org/${unique()}`,
    'external_work[title]': greek(),
    'external_work[author]': greek(),
    'external_work[fandom_string]': fandom,
  });
  await send(author, `${theirs.path}/bookmarks`, { 'bookmark[tag_string]': greek(), 'bookmark[private]': '1' });
  await send(author, `${theirs.path}/mark_for_later`, { _method: 'patch' });
  await send(author, `${home}/subscriptions`, {
    'subscription[subscribable_type]': 'User',
    'subscription[subscribable_id]': friend.account.id,
  });
  await site.settle();
  await send(author, `/tags/${encodeURIComponent(fandom)}/favourite`);
  await send(author, `${home}/updates`, { 'saved_search[name]': greek(), 'saved_search[tag]': fandom });
  await send(author, `${home}/blocklist`, { work_id: (await greekWork()).id });
  await send(author, `${home}/blocked/users`, { name: theirs.creator.username });
  await programOf(author.account);

  const journal = await mockSite({ '/feed': rss([greek()]).replace('A journal', greek()) });
  await follow(author, `${journal.url}/feed`).finally(journal.close);
  return {
    commentId: reply.id,
    remarkId: remark.id,
    userId: theirs.creator.id,
    bookmarkId: await newest('bookmarks'),
    externalId: await newest('external_works'),
    subscriptionId: await newest('subscriptions'),
    searchId: await newest('saved_searches'),
    tokenId: await newest('access_tokens'),
    followId: await newest('outside_follows'),
  };
}

async function addCollections({ author, friend, fandom, ids }) {
  const details = () => ({ owner: author, title: greek(), description: greek(10) });
  const set = await send(author, '/tag_sets', {
    'tag_set[title]': greek(),
    'tag_set[nominated]': '1',
    'tag_set[fandom_nomination_limit]': '2',
  });
  await send(author, `${set.path}/associations`, { associations: `${fandom}, ${greek()}` });
  await send(friend, `${set.path}/nominations`, { _method: 'put', 'nominations[fandom][0]': greek() });

  const due = { 'due.at': '2090-01-01 12:00', tagSets: set.textOf('h2.heading') };
  const exchange = await givenChallenge('exchange', due, { ...details(), unrevealed: true, anonymous: true });
  for (const visitor of [author, friend])
    await givenEntrant(exchange, [fandom], [fandom], { visitor, description: greek(10) });
  await match(exchange);
  await send(author, `${exchange.path}/assignments/sending`);

  const meme = await givenChallenge('meme', {}, details());
  await givenEntrant(meme, [fandom], [], { visitor: author, description: greek(10) });
  const promptId = await newest('prompts', `collectionId = ${meme.id}`);
  await send(author, `${meme.path}/prompts/${promptId}/claims`);
  await send(author, `/works/${ids.workId}/collections`, { collection_names: meme.name });
  await givenCollection({ ...details(), parentName: meme.name, tags: fandom });
  await send(friend, `${meme.path}/membership`);
  const unjoined = await givenChallenge('exchange', {}, details());
  return {
    name: meme.name,
    exchange: exchange.name,
    unjoined: unjoined.name,
    promptId,
    flag: 'unrevealed',
    type: 'fandom',
    signUpId: await newest('sign_ups', `collectionId = ${meme.id}`),
    claimId: await newest('claims', `userId = ${author.account.id}`),
    assignmentId: await newest('assignments', `userId = ${author.account.id}`),
    participantId: await newest('collection_participants'),
    tagSetId: await newest('tag_sets'),
  };
}

async function addWrangling({ author, admin, fandom }) {
  const [medium, path] = [greek(), `/tags/${encodeURIComponent(fandom)}`];
  await send(admin, '/tags', { 'tag[name]': medium, 'tag[type]': 'media', 'tag[canonical]': '1' });
  await send(author, path, { _method: 'put', 'tag[media_string]': medium, 'tag[merger_string]': greek() });
  await send(author, `${path}/comments`, { 'comment[comment_content]': greek(6) });
  await send(author, '/tag_wranglers', {
    'assignment[wrangler]': author.account.username,
    'assignment[fandoms]': fandom,
  });
  return { medium };
}

async function addConsole({ author, admin, ids }) {
  const words = { summary: greek(3), text: greek(20) };
  const sealed = await greekWork();
  await report(sealed.path, words);
  await act(admin, 'work', sealed.id, 'seal');
  const sealedCopyId = await newest('copies');
  const { caseId, email: reporterEmail } = await report(`/works/${ids.workId}`, words);
  const spammer = await given.user();
  await send(admin, `/admin/users/${spammer.id}/measures/ban`, { 'measure[note]': greek(5) });
  await site.query('INSERT INTO invitation_queue (email, undotted, mailbox) VALUES (?)', Array(3).fill(newAddress()));

  await send(admin, '/admin/news', {
    'admin_post[title]': greek(),
    'admin_post[content]': greek(9),
    'admin_post[tag_list]': greek(1),
    post_button: '1',
  });
  const faqSlug = unique('0');
  await send(admin, '/admin/faq', { 'faq[title]': faqSlug, 'faq[content]': greek(8) });
  const question = { 'faq[title]': greek(4), 'faq[anchor]': unique(), 'faq[content]': greek(20) };
  const faqCategoryId = await newest('faq_entries');
  await send(admin, '/admin/faq', { ...question, 'faq[category_id]': faqCategoryId });
  const { path } = await send(admin, '/admin/pages', { 'page[title]': unique('0'), 'page[content]': greek(30) });
  await send(admin, '/admin/notices', { 'banner[content]': greek(6), 'banner[active]': '0' });
  const noticeId = await newest('banners');
  await send(admin, '/admin/banners', { 'banner[content]': greek(6), 'banner[active]': '0' });
  await send(admin, '/admin/public_skins', { 'skin[title]': greek(), 'skin[css]': 'body { color: navy }' });
  await send(admin, '/admin/invitations', { 'invitation[invitee_email]': newAddress() });
  await site.query('UPDATE invitations SET userId = ? WHERE id = ?', author.account.id, await newest('invitations'));
  return {
    caseId,
    reporterEmail,
    spammerId: spammer.id,
    queuedId: await newest('invitation_queue'),
    sealedCopyId,
    noticeId,
    faqSlug,
    faqCategoryId,
    slug: path.split('/').at(-1),
    code: 'es',
    itemKind: 'work',
    itemId: ids.workId,
    action: 'delete',
    measure: 'suspend',
    adminId: await newest('admins'),
    copyId: await newest('copies'),
    sealId: await newest('seals'),
    newsId: await newest('news_posts'),
    faqId: await newest('faq_entries'),
    bannerId: await newest('banners'),
    publicSkinId: await newest('skins'),
    invitationId: await newest('invitations'),
  };
}

async function addRescue({ author, admin, fandom }) {
  const key = (await send(admin, '/admin/api_keys', { 'api_key[name]': greek() })).textOf('#secret');
  const [closing, rescuedEmail] = [await mockSite({ '/story': `<p>${greek(40)}</p>` }), newAddress()];
  const work = { chapter_urls: [`${closing.url}/story?${unique()}`], title: greek(), fandoms: fandom };
  const works = [{ ...work, external_author_name: greek(), external_author_email: rescuedEmail }];
  await program(key, '/api/v2/')
    .post('works', { archivist: author.account.username, works, send_claim_emails: true })
    .finally(closing.close);
  return { authorId: await newest('original_authors'), rescuedEmail };
}

/** Where routes use one name for different things: the start of a pattern, and the ids that stand in there. */
const OTHER_MEANINGS = [
  [/^\/collections\/:name\/(?:matching|assignments|reveals|signups\/summary)/, { name: 'exchange' }],
  [/signups\/new/, { name: 'unjoined' }],
  [/^\/works\/import/, { chapterId: 'stagedChapterId' }],
  [/^\/creatorships/, { invitationId: 'creatorshipId' }],
  [/^\/media/, { tag: 'medium' }],
  [/^\/faq/, { slug: 'faqSlug' }],
  [/^\/works\/:workId\/schedule/, { workId: 'draftId' }],
  [/^\/works\/:workId\/leave/, { workId: 'sharedWorkId' }],
  [/:chapterId\/(?:schedule|post)/, { chapterId: 'draftChapterId' }],
  [/^\/admin\/users\/:userId\/purge/, { userId: 'spammerId' }],
  [/^\/admin\/invitation_queue/, { entryId: 'queuedId' }],
  [/^\/admin\/faq/, { entryId: 'faqId' }],
  [/^\/admin\/banners/, { entryId: 'bannerId' }],
  [/^\/admin\/notices/, { entryId: 'noticeId' }],
  [/^\/admin\/public_skins/, { skinId: 'publicSkinId' }],
  [/^\/admin\/seals/, { copyId: 'sealedCopyId' }],
];

/** The route's address for the sampler's records, or null if it has none for one of its parameters. */
export function samplerPath({ pattern }, { ids, author }) {
  const [, names = {}] = OTHER_MEANINGS.find(([start]) => start.test(pattern)) ?? [];
  const values = pattern.startsWith('/admin/users') ? { ...ids, userId: author.account.id } : ids;
  const path = pattern.replace(/:(\w+)/g, (_, name) => encodeURIComponent(values[names[name] ?? name]));
  return path.includes('undefined') ? null : path;
}
