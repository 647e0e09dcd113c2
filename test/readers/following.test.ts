import { describe, expect, it } from 'vitest';
import { given, searchPath, site, unique } from '../support/index.js';

const subscribe = (visitor, type, id) =>
  visitor.post(`${visitor.account.path}/subscriptions`, {
    'subscription[subscribable_type]': type,
    'subscription[subscribable_id]': id,
  });
const subjectsTo = async ({ account }) =>
  (await site.mailTo(account)).map(({ subject }) => subject.replace(/user\w+/, 'X'));
const updatesOf = async (visitor) => (await visitor.visit(`${visitor.account.path}/updates`)).listed;
const addChapter = (creator, work) =>
  creator.post(`${work.path}/chapters`, {
    'chapter[content]': 'More and more words.',
    'chapter[wip_length]': '?',
    post_button: '1',
  });

/** A work in a series, and a subscriber to each of the three things, and one to all. */
async function followed() {
  const creator = await given.reader();
  const links = { seriesTitle: unique('Series') };
  const work = await given.work({ creator: creator.account, title: 'First', links });
  const readers = {
    Work: await given.reader(),
    Series: await given.reader(),
    User: await given.reader(),
    all: await given.reader(),
  };
  for (const [type, id] of Object.entries({ User: creator.account.id, Series: work.seriesId, Work: work.id }))
    for (const reader of [readers[type], readers.all]) await subscribe(reader, type, id);
  const told = async () => {
    await site.round('subscriptions');
    return Promise.all(Object.values(readers).map(subjectsTo));
  };
  return {
    creator,
    work,
    readers,
    told,
    another: (fields = {}) => given.work({ creator: creator.account, title: 'Second', links, ...fields }),
  };
}

it('subscribes and unsubscribes by the buttons on a work, a series and a dashboard', async () => {
  const [work, reader] = [await given.work({ links: { seriesTitle: 'Followed' } }), await given.reader()];
  for (const path of [work.path, work.seriesPath, work.creator.path]) {
    await reader.visit(path);
    const page = await reader.submit('Subscribe');
    expect([page.path, page.$('form[data-create-value=Subscribe] [name=commit]').val()]).toEqual([path, 'Unsubscribe']);
  }
  expect(
    (await reader.visit(`${reader.account.path}/subscriptions`)).textsOf('dl.subscription dt > a:first-child'),
  ).toEqual([work.creator.username, 'Followed', work.title]);
  await reader.visit(work.creator.path);
  await reader.submit('Unsubscribe');
  await given.states(work, { hidden: true });
  const page = await reader.visit(`${reader.account.path}/subscriptions`);
  expect([
    page.$('dl.subscription dt').length,
    page.html.includes(work.title),
    page.html.includes(work.creator.username),
  ]).toEqual([2, false, false]);
});

describe('subscription mail', () => {
  it('tells of a chapter and a new work once, in a batch, and never of an edit, a draft or what came before', async () => {
    const { creator, work, told, another } = await followed();
    await creator.post(work.path, { _method: 'put', 'work[summary]': 'Edited' });
    await another({ draft: true });
    expect(await told()).toEqual([[], [], [], []]);

    await addChapter(creator, work);
    await another({ chapters: 2 });
    const [chapter, both] = ['X posted chapter 2 of “First”', 'X posted chapter 2 of “First”, and 1 more'];
    const [ofWork, ofSeries, ofUser, ofAll] = await told();
    expect([ofWork, ofSeries, ofUser, ofAll.sort()]).toEqual([
      [chapter],
      [both],
      [both],
      [chapter, 'X posted “Second”'],
    ]);
    expect((await told()).flat()).toHaveLength(5);
  });

  it('waits for a reveal, and keeps an anonymous work from its creator’s followers until it is named', async () => {
    const { told, another, readers } = await followed();
    const secret = await another();
    await given.states(secret, { unrevealed: true, anonymous: true });
    expect(await told()).toEqual([[], [], [], []]);
    await given.states(secret, { unrevealed: false });
    const anonymous = ['Anonymous posted “Second”'];
    expect(await told()).toEqual([[], anonymous, [], anonymous]);
    expect([
      (await updatesOf(readers.User)).includes(secret.id),
      (await updatesOf(readers.Series)).includes(secret.id),
    ]).toEqual([false, true]);
    await given.states(secret, { anonymous: false });
    expect(await told()).toEqual([[], anonymous, ['X posted “Second”'], anonymous]);
  });

  it('drops what is hidden, deleted, orphaned or made anonymous while its mail waits', async () => {
    const { creator, told, another } = await followed();
    const works = [];
    for (let count = 0; count < 4; count++) works.push(await another({ links: {} }));
    await site.whileMailWaits(
      () => site.beginRound('subscriptions'),
      async () => {
        for (const hidden of [true, false]) await given.states(works[0], { hidden });
        await creator.post(works[1].path, { _method: 'delete' });
        await creator.visit(`/orphans/new?work_id=${works[2].id}`);
        await creator.submit(creator.page.textOf('#main button.danger'));
        await given.states(works[3], { anonymous: true });
      },
    );
    expect(await told()).toEqual([[], [], [], []]);
  });

  it('tells nobody of an import unless asked to', async () => {
    const { creator, told } = await followed();
    for (const [title, notify] of [
      ['Quiet', '0'],
      ['Loud', '1'],
    ]) {
      await creator.visit('/works/import');
      const preview = await creator.upload('Upload and preview', [
        ['files[]', `${title}.txt`, 'Words enough for a story.'],
      ]);
      await creator.submit('Import and post', {
        'work[fandom_string]': 'Imports',
        [preview.$('[type=checkbox][name*=notify]').attr('name')]: notify,
      });
    }
    expect((await told())[2]).toEqual(['X posted “Loud”']);
  });

  it('keeps a title as text, and can be stopped with one click and no login', async () => {
    const { told, another, readers, creator } = await followed();
    const title = '=?utf-8?q?Bcc=3A_x?= <b>夜</b>';
    await another({ title, summary: 'A <i>summary</i>.' });
    await told();
    const [mail] = await site.mailTo(readers.User.account);
    expect([
      mail.subject,
      mail.text.includes('<b>夜</b>'),
      mail.html.includes('&lt;b&gt;夜'),
      mail.html.includes('<i>summary</i>'),
    ]).toEqual([`${creator.account.username} posted “${title}”`, true, true, true]);
    expect(mail.headerLines.map(({ line }) => line)).toContain('List-Unsubscribe-Post: List-Unsubscribe=One-Click');

    const remaining = async () =>
      (await readers.User.visit(`${readers.User.account.path}/subscriptions`)).$('dl.subscription dt').length;
    const click = (path) => site.guest().send('POST', path, { body: 'List-Unsubscribe=One-Click' });
    expect([
      (await site.guest().visit(mail.unsubscribePath)).status,
      (await click(mail.unsubscribePath.replace('token=e', 'token=f'))).status,
      await remaining(),
    ]).toEqual([200, 422, 1]);
    expect([(await click(mail.unsubscribePath)).status, await remaining()]).toEqual([200, 0]);
  });
});

it('lists updates by date, once each, and loses a work that turns anonymous', async () => {
  const { creator, work, readers, another } = await followed();
  const second = await another({ links: {} });
  expect(await updatesOf(readers.all)).toEqual([second.id, work.id]);
  await addChapter(creator, work);
  expect([await updatesOf(readers.all), readers.all.page.textsOf('.news')]).toEqual([
    [work.id, second.id],
    ['New chapter', 'New work'],
  ]);
  await given.states(second, { anonymous: true });
  expect([await updatesOf(readers.User), await updatesOf(readers.Work)]).toEqual([[work.id], [work.id]]);
});

it('follows a tag and a saved search, runs each when opened, and mails a day’s new works once', async () => {
  const [old, reader, word] = [await given.work(), await given.reader(), unique()];
  await site.settle();
  await reader.visit(`/tags/${old.fandoms}/works`);
  const tagPage = await reader.submit('Follow');
  expect([tagPage.textOf('h2.heading'), tagPage.listed]).toEqual([old.fandoms, [old.id]]);
  await reader.visit(searchPath(`${word} -storm`));
  const searchPage = await reader.submit('Save', { 'saved_search[name]': 'Calm', 'saved_search[mailed]': '1' });

  const calm = await given.work({ fandoms: old.fandoms, summary: word });
  const stormy = await given.work({ fandoms: old.fandoms, summary: `${word} storm` });
  await site.round('savedSearches');
  await site.round('savedSearches');
  expect([(await reader.visit(tagPage.path)).listed, (await reader.visit(searchPage.path)).listed]).toEqual([
    [stormy.id, calm.id, old.id],
    [calm.id],
  ]);
  const mails = await site.mailTo(reader.account);
  expect(mails.map(({ subject, text }) => [subject, text.includes(calm.title), text.includes(stormy.title)])).toEqual([
    ['New and updated works: Calm', true, false],
  ]);

  await site.guest().send('POST', mails[0].unsubscribePath);
  await given.work({ summary: word });
  await site.round('savedSearches');
  expect(await site.mailTo(reader.account)).toHaveLength(1);
  expect((await (await given.reader()).visit(searchPage.path)).path).toBe('/');
  await reader.visit(`/tags/${old.fandoms}/works`);
  await reader.submit('Unfollow');
  expect((await reader.visit(tagPage.path)).status).toBe(404);
});
