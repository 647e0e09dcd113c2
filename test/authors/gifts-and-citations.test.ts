import { describe, expect, it } from 'vitest';
import { Preferences } from '#archive/users';
import { REQUIRED_WORK_FIELDS, given, site, unique } from '../support/index.js';

const CITED = 'work[parent_work_relationships_attributes][0]';
const fresh = (path) => site.guest().visit(`${path}?fresh`);

describe('a gift', () => {
  const recipient = (more = {}) => given.user({ preferences: { allowGifts: true, ...more } });

  it('is announced once, when it is posted, and can be refused and taken back', async () => {
    const [friend, quiet, name] = [await recipient(), await recipient({ giftMail: false }), unique('Aunt & ')];
    const work = await given.work({
      draft: true,
      links: { recipients: `${friend.username}, ${name}, ${quiet.username}` },
    });
    const [author, visitor] = [await site.logInAs(work.creator), await site.logInAs(friend)];
    await site.settle();
    expect([await site.mailTo(friend), (await visitor.click('Gifts (0)')).listed]).toEqual([[], []]);

    for (const button of ['Post', 'Save changes']) {
      await author.visit(`${work.path}/edit`);
      await author.submit(button);
      await site.settle();
    }
    expect([await site.mailTo(friend), await site.mailTo(quiet)]).toMatchObject([[{ link: work.path }], []]);
    expect((await author.click(name)).listed).toEqual([work.id]);

    await visitor.visit(`${friend.path}/gifts`);
    expect((await visitor.submit('Refuse this gift')).listed).toEqual([]);
    expect((await fresh(work.path)).textOf('.associations')).toBe(`For ${name}, ${quiet.username}`);
    expect(
      (await author.post(work.path, { _method: 'put', 'work[recipients]': friend.username })).textOf('#error'),
    ).toContain('has refused');
    expect((await author.visit(`${friend.path}/gifts?refused=true`)).path).toBe('/');
    expect(
      (
        await (
          await site.logInAsAdmin(await given.admin(['policy_and_abuse']))
        ).visit(`${friend.path}/gifts?refused=true`)
      ).listed,
    ).toEqual([work.id]);

    await visitor.click('Refused gifts');
    expect((await visitor.submit('Accept this gift')).listed).toEqual([work.id]);
  });

  it('is announced as the work is when the mail goes out', async () => {
    const [friend, work] = [await recipient(), await given.work()];
    await (await site.logInAs(work.creator)).post(work.path, { _method: 'put', 'work[recipients]': friend.username });
    await site.settle();
    // As if the mail server had not taken it yet.
    const mailKey = `about-work-${work.id}-gift-${friend.id}`;
    await site.db.read.query(
      'UPDATE mails SET doneAt = NULL, dueAt = NOW() + INTERVAL 1 HOUR, html = ? WHERE mailKey = ?',
      [work.creator.username, mailKey],
    );
    await given.states(work, { anonymous: true });
    await site.settle();
    expect((await site.mailTo(friend)).map(({ html }) => /by (\w+) is a gift/.exec(html)[1])).toEqual([
      work.creator.username,
      'Anonymous',
    ]);
  });

  it('needs the member’s consent', async () => {
    const author = await site.logInAs(await given.user());
    const page = await author.post('/works', {
      ...REQUIRED_WORK_FIELDS,
      'work[recipients]': (await given.user()).username,
    });
    expect([page.status, page.textOf('#error')]).toEqual([422, expect.stringContaining('does not take gifts')]);
  });

  it('is not taken for free text when a member’s pseud is misspelt', async () => {
    const [author, { username }] = [await given.reader(), await recipient()];
    const page = await author.post('/works', { ...REQUIRED_WORK_FIELDS, 'work[recipients]': `Nope (${username})` });
    expect(page.textOf('#error')).toContain('has no pseud called “Nope”');
  });

  it('is dropped unseen if that consent has ended by the time it is posted', async () => {
    const people = await Promise.all([1, 2, 3].map(() => given.reader({ preferences: { allowGifts: true } })));
    const [blocker, closed, friend] = people;
    const recipients = people.map(({ account }) => account.username).join();
    const work = await given.work({ draft: true, links: { recipients } });
    await blocker.post(`${blocker.account.path}/blocked/users`, { name: work.creator.username });
    await site.app.get(Preferences).update(closed.account, { allowGifts: false });
    const author = await site.logInAs(work.creator);
    await author.visit(`${work.path}/edit`);
    await author.submit('Post');
    await site.settle();

    expect((await fresh(work.path)).textOf('.associations')).toBe(`For ${friend.account.username}`);
    for (const person of people) {
      const refused = (await person.visit(`${person.account.path}/gifts?refused=true`)).listed;
      expect([refused, (await site.mailTo(person.account)).length]).toEqual([[], person === friend ? 1 : 0]);
    }
  });

  it('is a mystery until it is revealed, and its mail then names no anonymous giver', async () => {
    const friend = await recipient();
    const work = await given.work({ draft: true, links: { recipients: friend.username } });
    await given.states(work, { unrevealed: true, anonymous: true });
    await (await site.logInAs(work.creator)).post(`${work.path}/post_draft`, { _method: 'put' });
    await site.settle();
    const page = await fresh(`${friend.path}/gifts`);
    expect([page.textOf('.blurb h4'), page.html.includes(work.title), await site.mailTo(friend)]).toEqual([
      'Mystery Work',
      false,
      [],
    ]);

    await given.states(work, { unrevealed: false });
    await site.settle();
    expect((await site.mailTo(friend)).map(({ text }) => text.replace(/\s+/g, ' '))).toEqual([
      expect.stringContaining('by Anonymous is a gift'),
    ]);
  });
});

describe('a citation', () => {
  it.each([
    ['a translation', 1, 'A translation of', '.associations', 'Translated into Deutsch:'],
    ['an inspired work', 0, 'Inspired by', '#children li', ''],
  ])(
    'shows on %s at once, and on its source only while that is approved',
    async (_kind, translation, lead, place, leadBack) => {
      const [source, work] = [await given.work(), await given.work({ language: 'de' })];
      const author = await site.logInAs(work.creator);
      await author.visit(`${work.path}/edit`);
      await author.submit('Save changes', {
        [`${CITED}[url]`]: `${site.url}${source.chapters[0].path}#top`,
        [`${CITED}[translation]`]: translation,
      });
      expect(author.page.textOf('.associations')).toBe(`${lead} ${source.title} by ${source.creator.username}`);
      await site.settle();
      expect(await site.mailTo(source.creator)).toMatchObject([{ link: work.path }]);
      for (const path of [source.path, `${source.creator.path}/related_works`])
        expect((await fresh(path)).text).not.toContain(work.title);

      const cited = await site.logInAs(source.creator);
      const { action } = (await cited.click('Related')).formFor(`Approve a link back ${work.title}`);
      expect((await author.post(action, { _method: 'put', approved: 1 })).headers.location).toBe('/');
      await cited.submit(`Approve a link back ${work.title}`);
      expect((await fresh(source.path)).textOf(place)).toBe(
        `${leadBack} ${work.title} by ${work.creator.username}`.trim(),
      );
      await cited.submit(`Remove the link back ${work.title}`);
      expect((await fresh(source.path)).text).not.toContain(work.title);
    },
  );

  it('follows the state of the cited work, on the page and in the download', async () => {
    const source = await given.work();
    const work = await given.work({ links: { citedUrl: source.path } });
    const owner = await site.logInAs(source.creator);
    for (const [change, note] of [
      [() => given.states(source, { anonymous: true }), `Inspired by ${source.title} by Anonymous`],
      [
        () => owner.post(source.path, { _method: 'put', 'work[restricted]': 1 }),
        'Inspired by a work for members only by Anonymous',
      ],
      [() => given.states(source, { unrevealed: true }), 'Inspired by a work that has not been revealed'],
      [() => given.states(source, { hidden: true }), ''],
      [() => owner.post(source.path, { _method: 'delete' }), 'Inspired by a deleted work'],
    ]) {
      await change();
      site.expireGuestPages();
      expect((await site.guest().visit(work.path)).textOf('.associations')).toBe(note);
      expect((await owner.visit(`/downloads/${work.id}/a.html`)).textOf('#preface li')).toBe(note);
    }
  });

  it('follows the state of the citing work, in the link back and on the page of related works', async () => {
    const source = await given.work();
    const work = await given.work({ links: { citedUrl: source.path } });
    const owner = await site.logInAs(source.creator);
    await owner.visit(`${source.creator.path}/related_works`);
    await owner.submit(`Approve a link back ${work.title}`);
    for (const [states, named] of [
      [{}, [true, true]],
      [{ anonymous: true }, [true, false]],
      [{ unrevealed: true }, [false, false]],
      [{ anonymous: false, unrevealed: false, hidden: true }, [false, false]],
    ]) {
      await given.states(work, states);
      site.expireGuestPages();
      for (const visitor of [owner, site.guest()])
        for (const path of [source.path, `${source.creator.path}/related_works`]) {
          const { html } = await visitor.visit(path);
          expect(
            [work.title, work.creator.username].map((name) => html.includes(name)),
            path,
          ).toEqual(named);
        }
    }
  });

  it('of a work elsewhere needs its title and author, and can be removed', async () => {
    const work = await given.work();
    const author = await site.logInAs(work.creator);
    await author.visit(`${work.path}/edit`);
    expect(
      (await author.submit('Save changes', { [`${CITED}[url]`]: 'javascript:alert(1)' })).textOf('#error'),
    ).toContain('Give a web address');
    expect((await author.submit('Save changes', { [`${CITED}[url]`]: 'example.org/tale' })).textOf('#error')).toContain(
      'Give the title',
    );
    const page = await author.submit('Save changes', {
      [`${CITED}[title]`]: 'A <Tale>',
      [`${CITED}[author]`]: 'Someone',
    });
    expect([page.textOf('.associations'), page.$('.associations a').attr('href')]).toEqual([
      'Inspired by A <Tale> by Someone',
      'https://example.org/tale',
    ]);

    const field = 'work[removed_citation_ids][]';
    const id = (await author.visit(`${work.path}/edit`)).$(`[type=checkbox][name="${field}"]`).attr('value');
    expect((await author.submit('Save changes', { [field]: id })).$('.associations').length).toBe(0);
  });

  it('is refused for a draft, a hidden work, and the work of a protected user', async () => {
    const [author, hidden] = [await site.logInAs(await given.user()), await given.work()];
    await given.states(hidden, { hidden: true });
    for (const source of [
      hidden,
      await given.work({ draft: true }),
      await given.work({ creator: await given.user({ roles: ['protected_user'] }) }),
    ])
      expect(
        (await author.post('/works', { ...REQUIRED_WORK_FIELDS, [`${CITED}[url]`]: site.url + source.path })).status,
      ).toBe(422);
  });
});

it('gives text to share that names no anonymous creator, even to them', async () => {
  const work = await given.work({ title: 'Salt & <Iron>', summary: 'A <em>short</em> one.' });
  const author = await site.logInAs(work.creator);
  await author.visit(work.path);
  const page = await author.click('Share');
  expect(page.$('#share_html').val()).toContain(
    `<a href="${site.url}${work.path}"><strong>Salt &amp; &lt;Iron&gt;</strong></a>`,
  );
  expect(page.$('#share_text').val()).toMatch(
    new RegExp(`^Salt & <Iron> \\(3 words\\) by ${work.creator.username}\n[^]*\nA short one.$`),
  );
  await given.states(work, { anonymous: true });
  expect((await author.visit(`${work.path}/share`)).text).not.toContain(work.creator.username);
});
