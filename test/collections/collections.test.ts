import sharp from 'sharp';
import { describe, expect, it } from 'vitest';
import {
  answerTo,
  givenChallenge,
  givenCollection,
  givenTags,
  itemIdOf,
  judge,
  subjectsTo,
} from '../support/collections.js';
import { REQUIRED_WORK_FIELDS, given, site, unique } from '../support/index.js';

const worksIn = async (collection, visitor = collection.owner) =>
  (await visitor.visit(`${collection.path}/works`)).listed;
const workIn = (collection, more = {}) => given.work({ links: { collections: collection.name }, ...more });

async function setRole(collection, { account }, role, by = collection.owner) {
  const [{ id }] = await site.query(
    'SELECT id FROM collection_participants WHERE collectionId = ? AND userId = ?',
    collection.id,
    account.id,
  );
  return answerTo(by, `${collection.path}/participants/${id}`, { _method: 'put', role });
}

describe('a collection', () => {
  it('that is large has its fandoms counted once for members and once for guests, and a small one every time', async () => {
    const [collection, open, locked] = [await givenCollection(), unique('Open'), unique('Locked')];
    await workIn(collection, { fandoms: open });
    await workIn(collection, { fandoms: locked, restricted: true });
    await site.settle();
    const path = `${collection.path}/fandoms`;
    const small = (await collection.owner.visit(path)).cost;
    expect(small.memcached).toBe(0);

    await site.query('UPDATE collections SET works = 500 WHERE id = ?', collection.id);
    await expect.poll(async () => (await collection.owner.visit(path)).cost.sql).toBe(small.sql - 1);
    expect(collection.owner.page.text).toContain(locked);
    const { text } = await site.guest().visit(path);
    expect([text.includes(open), text.includes(locked)]).toEqual([true, false]);
  });

  it('is made with its profile and icon, edited by its owner alone, and deleted without its works', async () => {
    const [owner, stranger, name] = [await given.reader(), await given.reader(), unique('Winter_')];
    const icon = await sharp({ create: { width: 40, height: 40, channels: 3, background: 'teal' } })
      .png()
      .toBuffer();
    await owner.visit('/collections/new');
    const home = await owner.upload('Create the collection', [['collection[icon]', 'icon.png', icon]], {
      'collection[name]': name,
      'collection[title]': 'Snow <b>& ice',
      'collection[collection_profile_attributes][rules]': 'Be <em>kind</em><script>x</script>',
    });
    expect([home.path, home.textOf('h2.heading')]).toEqual([`/collections/${name}`, 'Snow <b>& ice']);
    expect((await site.guest().visit(home.$('img.icon').attr('src'))).headers['content-type']).toBe('image/webp');
    expect(
      (await site.guest().visit(`${home.path.toUpperCase().replace('/COLLECTIONS', '/collections')}/profile`))
        .$('#rules .userstuff')
        .html(),
    ).toBe('<p>Be <em>kind</em></p>');
    expect((await owner.visit(owner.account.path)).textOf('#dashboard')).toContain('Collections (1)');

    const work = await workIn({ name });
    const edit = { _method: 'put', 'collection[title]': 'Thaw' };
    expect(await answerTo(stranger, home.path, edit)).toContain('Only an owner');
    await owner.post(home.path, edit);
    expect((await stranger.visit(work.path)).textOf('dd.collections a')).toBe('Thaw');
    expect((await stranger.visit(`/downloads/${work.id}/a.html`)).textOf('dt:contains("Collections:") + dd')).toBe(
      'Thaw',
    );
    expect((await stranger.visit(`${home.path}/works/${work.id}`)).path).toBe(work.path);
    expect((await owner.visit(`${home.path}/profile`)).text).toContain('Be kind');

    await owner.visit(`${home.path}/confirm_delete`);
    await owner.submit('Yes, delete it');
    expect([(await owner.visit(home.path)).status, (await owner.visit(work.path)).$('dd.collections').length]).toEqual([
      404, 0,
    ]);
    await site.settle();
    expect(await site.query('SELECT id FROM collection_items WHERE workId = ?', work.id)).toEqual([]);
  });

  it('names the cause of each bad field, and keeps what was typed', async () => {
    const { name, owner } = await givenCollection();
    const cases = [
      ['name', name.toUpperCase(), 'Another collection has that name'],
      ['name', '_edge', 'no underscore at either end'],
      ['name', 'new', 'reserved'],
      ['title', 'One, two', 'cannot contain a comma'],
      ['description', 'x'.repeat(1251), 'the limit is 1,250'],
      ['tag_string', 'a,b,c,d,e,f,g,h,i,j,k', 'at most 10 tags'],
      ['header_image_url', 'javascript:alert(1)//a.png', 'web address of a picture'],
      ['parent_name', (await givenCollection()).name, 'must be an owner or a moderator'],
    ];
    for (const [field, typed, cause] of cases) {
      const page = await owner.post('/collections', {
        'collection[name]': unique(),
        'collection[title]': 'A title',
        [`collection[${field}]`]: typed,
      });
      expect([page.status, page.textOf('#error').includes(cause), page.valueOf(`collection[${field}]`)], cause).toEqual(
        [422, true, typed],
      );
    }
  });

  it('holds its subcollections’ works, lends them its roles, and goes one level deep', async () => {
    const parent = await givenCollection();
    const child = await givenCollection({ owner: parent.owner, parent: parent.name, moderated: true });
    const member = await given.reader();
    await parent.owner.post(`${parent.path}/participants`, { participants_to_invite: member.account.username });
    const [work, locked] = [
      await workIn(child, { creator: member.account }),
      await workIn(parent, { restricted: true }),
    ];
    await site.settle();

    expect(await worksIn(parent)).toEqual([locked.id, work.id]);
    expect((await member.visit(`${parent.path}/works?work_search[complete]=T`)).listed).toEqual([locked.id, work.id]);
    expect((await member.visit(`/works/search?work_search[collection_ids][]=${child.id}`)).listed).toEqual([work.id]);
    expect((await member.visit(parent.path)).textOf('#dashboard')).toMatch(/Works \(2\).*Subcollections \(1\)/);
    expect((await site.guest().visit(parent.path)).textOf('#dashboard')).toContain('Works (1)');
    expect((await member.visit(`${parent.path}/fandoms`)).textsOf('.fandom-list a').toSorted()).toEqual(
      [work.fandoms, locked.fandoms].toSorted(),
    );
    expect((await member.click(work.fandoms)).listed).toEqual([work.id]);
    await expect(givenCollection({ owner: parent.owner, parent: child.name })).rejects.toThrow(
      'cannot have subcollections',
    );

    await parent.owner.post(child.path, { _method: 'put', 'collection[parent_name]': '' });
    await site.settle();
    expect((await member.visit(`${parent.path}/works?work_search[complete]=T`)).listed).toEqual([locked.id]);
  });

  it('gives each role its powers, and always keeps an owner', async () => {
    const collection = await givenCollection();
    const [helper, applicant] = [await given.reader(), await given.reader()];
    await collection.owner.post(`${collection.path}/participants`, {
      participants_to_invite: helper.account.username,
      role: 'invited',
    });
    await helper.visit(collection.path);
    expect((await helper.submit('Accept the invitation to join')).textOf('.flash')).toContain('You are a member');
    expect(await answerTo(applicant, `${collection.path}/membership`)).toContain('asked to join');
    expect(await setRole(collection, applicant, 'member', helper)).toContain('Only the owners and moderators');

    await setRole(collection, helper, 'moderator');
    expect((await helper.visit(`${collection.path}/manage`)).text).toContain('1 person asks to join');
    expect(await setRole(collection, applicant, 'member', helper)).toContain('has been changed');
    expect(await setRole(collection, applicant, 'moderator', helper)).toContain('Only an owner');
    expect(await setRole(collection, collection.owner, 'none', helper)).toContain('Only an owner');
    expect(await setRole(collection, collection.owner, 'member')).toContain('needs an owner');
    expect(await answerTo(collection.owner, `${collection.path}/membership`, { _method: 'delete' })).toContain(
      'needs an owner',
    );

    const [support, wrangling] = [await given.volunteer('support'), await given.volunteer('tag_wrangling')];
    expect((await support.visit(`${collection.path}/participants`)).$('#main .entries li').length).toBe(3);
    expect(support.page.$('#main form[method=post]').length).toBe(0);
    expect((await wrangling.visit(`${collection.path}/participants`)).path).toBe('/');
  });

  it('shows its settings to support, who cannot change them, and to no other admin', async () => {
    const { path } = await givenChallenge('meme', {}, { email: 'mod@example.com' });
    const [support, wrangling] = [await given.volunteer('support'), await given.volunteer('tag_wrangling')];
    for (const [link, action] of [
      ['Challenge', `${path}/challenge`],
      ['Settings', path],
    ]) {
      await support.visit(`${path}/manage`);
      const form = await support.click(link, '.within');
      expect([form.$('#main fieldset[disabled]').length, form.$('#main form button').length]).toEqual([1, 0]);
      expect((await wrangling.visit(form.path)).path).toBe('/');
      expect(await answerTo(support, action, { _method: 'put' })).toContain('An admin cannot do that');
    }
    expect((await support.visit(`${path}/edit`)).valueOf('collection[email]')).toBe('mod@example.com');
  });

  it('is orphaned or deleted with its last owner’s account, as they choose', async () => {
    for (const [choice, status] of [
      ['orphan', 200],
      ['delete', 404],
    ]) {
      const { path, owner } = await givenChallenge('meme', {}, { email: 'mod@example.com' });
      await owner.visit(`${owner.account.path}/confirm_delete`);
      await owner.submit('Delete my account for good', {
        sole_collections: choice,
        [owner.page.$('input[type=password]').attr('name')]: owner.account.password,
      });
      await site.settle();
      const page = await site.guest().visit(`${path}/profile`);
      expect([page.status, page.text.includes('orphan_account'), page.text.includes('mod@example.com')]).toEqual([
        status,
        status === 200,
        false,
      ]);
      expect(await site.query('SELECT id FROM users WHERE id = ?', owner.account.id)).toEqual([]);
    }
  });
});

describe('an item', () => {
  it('waits for review in a moderated collection, whose address is told once it is posted', async () => {
    const email = `${unique()}@example.com`;
    const collection = await givenCollection({ moderated: true, email, mailsItems: true });
    const work = await workIn(collection, { draft: true });
    const creator = await site.logInAs(work.creator);
    await site.settle();
    expect(await subjectsTo({ email })).toEqual([]);
    await creator.post(`${work.path}/post_draft`, { _method: 'put' });
    await site.settle();
    expect([await subjectsTo({ email }), await worksIn(collection)]).toEqual([
      [`A new item in ${collection.title}`],
      [],
    ]);

    await collection.owner.visit(`${collection.path}/items`);
    await collection.owner.submit('Approve', { 'ids[]': await itemIdOf(collection, work) });
    expect(await worksIn(collection)).toEqual([work.id]);

    // Leaving and coming back does not undo a rejection.
    await judge(collection, work, 'reject');
    for (const names of ['', collection.name])
      await creator.post(work.path, { _method: 'put', 'work[collection_names]': names });
    expect((await creator.visit(`${work.creator.path}/collection_items`)).textOf('.views [aria-current]')).toBe(
      'Rejected by collections (1)',
    );
  });

  it('is refused by a closed or unknown collection, with the text kept, and stays when it closes', async () => {
    const collection = await givenCollection();
    const creator = await given.reader();
    const work = await given.work({
      creator: creator.account,
      links: { collections: `${site.url}${collection.path}/works` },
    });
    await collection.owner.post(collection.path, {
      _method: 'put',
      'collection[collection_preference_attributes][closed]': '1',
    });
    for (const [name, cause] of [
      [collection.title, 'is closed'],
      ['Nowhere_at_all', 'no collection called'],
    ]) {
      const page = await creator.post('/works', { ...REQUIRED_WORK_FIELDS, 'work[collection_names]': name });
      expect([page.textOf('#error').includes(cause), page.valueOf('work[title]')]).toEqual([true, 'The Late Ferry']);
    }
    await creator.visit(`${work.path}/edit`);
    await creator.submit('Save changes');
    expect(await worksIn(collection)).toEqual([work.id]);
  });

  it('joins by invitation only if its creator takes them and agrees, and is not invited twice', async () => {
    const [collection, secret] = [await givenCollection(), await givenCollection({ anonymous: true })];
    const creator = await given.reader({ preferences: { allowCollectionInvitations: true } });
    const [work, unwilling] = [await given.work({ creator: creator.account }), await given.work()];
    const invite = ({ path }, to = collection, by = to.owner) =>
      answerTo(by, `${path}/collections`, { collection_names: to.name });
    expect(await invite(unwilling)).toContain('does not take invitations');
    expect(await invite(work, secret)).toContain('while it is anonymous or unrevealed');
    expect(await invite(work, collection, secret.owner)).toContain('must be an owner or a moderator');

    await invite(work);
    await site.settle();
    const [mail] = await site.mailTo(creator.account);
    expect([mail.subject, await worksIn(collection)]).toEqual([
      `An invitation to the collection ${collection.title}`,
      [],
    ]);
    expect((await creator.visit(`${creator.account.path}/inbox`)).text).toContain('1 invitation to a collection waits');
    const ticked = { 'ids[]': await itemIdOf(collection, work) };
    await secret.owner.post(`${secret.owner.account.path}/collection_items`, { ...ticked, verdict: 'approve' });
    await secret.owner.post(`${secret.path}/items`, { ...ticked, verdict: 'remove' });
    await creator.visit(mail.link);
    await creator.submit('Approve', ticked);
    expect(await worksIn(collection)).toEqual([work.id]);

    await creator.post(`${creator.account.path}/collection_items`, { ...ticked, verdict: 'reject' });
    await judge(collection, work, 'remove');
    expect([await worksIn(collection), await invite(work)]).toEqual([[], expect.stringContaining('invited before')]);
  });

  it('is added by an archivist without consent, and by its creator many at a time', async () => {
    const collection = await givenCollection({ owner: await given.reader({ roles: ['archivist'] }) });
    const work = await given.work();
    await collection.owner.post(`${work.path}/collections`, { collection_names: collection.name });
    await site.settle();
    expect([await worksIn(collection), await subjectsTo(work.creator)]).toEqual([
      [work.id],
      [`Added to the collection ${collection.title}`],
    ]);

    const [creator, other] = [await site.logInAs(work.creator), await givenCollection()];
    await creator.post(`${work.creator.path}/works/update_multiple`, {
      _method: 'put',
      'work_ids[]': work.id,
      'work[collections_to_add]': other.name,
      'work[collections_to_remove]': collection.name,
    });
    expect([await worksIn(collection), await worksIn(other)]).toEqual([[], [work.id]]);
    expect((await site.guest().visit(`${work.creator.path}/works/collected`)).textsOf('.views a')).toEqual([
      'All',
      `${other.title} (1)`,
    ]);
  });

  it('can be a bookmark, which is shown only while it is public', async () => {
    const [collection, work, reader] = [await givenCollection(), await given.work(), await given.reader()];
    const { headers } = await reader.post(`${work.path}/bookmarks`, { 'bookmark[collection_names]': collection.name });
    const shown = async () => {
      await site.settle();
      const page = await site.guest().visit(`${collection.path}/bookmarks`);
      return [page.text.includes(work.title), page.textOf('#dashboard a:contains("Bookmarks")')];
    };
    expect(await shown()).toEqual([true, 'Bookmarks (1)']);
    await reader.post(headers.location, { _method: 'put', 'bookmark[private]': '1' });
    expect(await shown()).toEqual([false, 'Bookmarks (0)']);
    expect((await collection.owner.visit(`${collection.path}/items?status=approved`)).html).not.toContain(
      reader.account.username,
    );
    expect((await reader.visit(`${headers.location}/edit`)).valueOf('bookmark[collection_names]')).toBe(
      collection.name,
    );
  });
});

it('finds collections by title, tag, switch and type, and sorts them', async () => {
  const [word, [tag], owner] = [unique(), await givenTags(1), await given.reader()];
  const synonym = unique();
  await site.query(
    "INSERT INTO tags (name, sortName, nameKey, type, synonymOfId) SELECT ?, ?, ?, 'fandom', id FROM tags WHERE name = ?",
    synonym,
    synonym,
    synonym,
    tag,
  );
  const first = await givenCollection({ owner, title: `B ${word}`, tags: synonym, closed: true });
  const second = await givenChallenge(
    'meme',
    { 'close.at': '2900-01-01 00:00' },
    { owner, title: `C ${word}`, multifandom: true },
  );
  const third = await givenCollection({ owner, title: `A ${word}` });
  await workIn(second, { restricted: true });
  await site.settle();
  const found = async (query, visitor = owner) =>
    (await visitor.visit(`/collections?collection_search[title]=${word}&collection_search${query}`)).textsOf(
      '.collection.blurb .name',
    );
  const cases = {
    '[sort_column]=': [third, second, first],
    '[sort_column]=title': [third, first, second],
    '[sort_column]=works_count': [second, third, first],
    [`[tag]=${tag}`]: [first],
    '[closed]=false': [third, second],
    '[multifandom]=true': [second],
    '[challenge_type]=PromptMeme': [second],
    '[challenge_type]=no_challenge': [third, first],
  };
  for (const [query, expected] of Object.entries(cases))
    expect(await found(query), query).toEqual(expected.map(({ name }) => name));
  expect(await found(`[title]=${site.url}${first.path}`)).toEqual([first.name]);
  expect(await found('[sort_column]=works_count', site.guest())).toEqual([third.name, second.name, first.name]);
  expect(
    JSON.parse((await owner.visit(`/autocomplete/open_collection_names?term=${word}`)).html)
      .map(({ id }) => id)
      .toSorted(),
  ).toEqual([second.name, third.name].toSorted());
  expect((await owner.visit('/collections/list_pm_challenges')).text).toContain(second.title);
  expect((await owner.visit(`${owner.account.path}/collections`)).textsOf('.collection.blurb .name')).toEqual([
    third.name,
    first.name,
    second.name,
  ]);
});

it('cannot be invited while it is anonymous, to an unrevealed collection, or past a block, and needs one willing creator', async () => {
  const collection = await givenCollection();
  const unrevealed = await givenCollection({ owner: collection.owner, unrevealed: true });
  const creator = await given.reader({ preferences: { allowCollectionInvitations: true } });
  const [shared, anonymous, later] = [
    await given.work({ creator: creator.account }),
    await given.work({ creator: creator.account }),
    await given.work({ creator: creator.account }),
  ];
  await given.coCreator(shared);
  await given.states(anonymous, { anonymous: true });
  const invite = ({ path }, to = collection) =>
    answerTo(to.owner, `${path}/collections`, { collection_names: to.name });
  expect(await invite(anonymous)).toContain('An anonymous work cannot be invited');
  expect(await invite(shared, unrevealed)).toContain('while it is anonymous or unrevealed');
  await invite(shared);
  await creator.post(`${creator.account.path}/blocked/users`, { name: collection.owner.account.username });
  expect(await invite(later)).toContain('does not take invitations');
  expect(await site.query('SELECT workId FROM collection_items WHERE collectionId = ?', collection.id)).toEqual([
    { workId: shared.id },
  ]);
});
