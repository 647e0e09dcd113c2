import { beforeAll, describe, expect, it } from 'vitest';
import { program, programOf } from '../support/api.js';
import { updatesFeedOf } from '../support/feeds.js';
import { Claims } from '#archive/challenges';
import { WorkDeletion } from '#archive/works';
import { Zip } from '#text/zip';
import { givenChallenge, givenEntrant, givenTags, judge } from '../support/collections.js';
import { given, searchPath, site, unique } from '../support/index.js';
import {
  API_LISTS,
  API_OWN_LISTS,
  API_PAGES,
  LISTS,
  MYSTERY_LISTS,
  OWN_LISTS,
  PAGES,
  SIDE_PAGES,
  STATES,
  TRACES,
  VIEWERS,
} from './table.js';

function outcomeOf(page, work) {
  if (page.status === 404) return 'M';
  if (page.path.startsWith('/users/login')) return page.path.includes('restricted=true') ? 'L' : 'D';
  if (page.path === '/' && page.$('.flash.error').length > 0) return 'D';
  if (page.textOf('p.notice').includes('not been revealed')) return 'U';
  return page.textOf('h2.heading').includes(work.title) ? 'S' : `unknown: ${page.status} ${page.path}`;
}

const maySee = (who, viewer) => who === 'everyone' || (who === 'members' && viewer !== 'guest');

function expectNoTraceOfCreator(html, { creator }) {
  expect(html).not.toContain(creator.username);
  expect(html).not.toMatch(new RegExp(`user-${creator.id}\\b`));
}

/** Concealed after it has been public, indexed and cached, which is the hard case. */
async function conceal(work, { restricted, deleted, anonymous, unrevealed, ...states }, creator) {
  if (anonymous) await judge(work.collection, work, 'unname');
  if (unrevealed) await judge(work.collection, work, 'conceal');
  if (restricted) await creator.post(work.path, { _method: 'put', 'work[restricted]': '1' });
  if (Object.keys(states).length > 0) await given.states(work, states);
  if (deleted) await site.app.get(WorkDeletion).delete(work.creator, work.id);
}

describe.each(Object.entries(STATES))('a work that is %s', (_state, row) => {
  const visitors = {};
  let work, fan;

  beforeAll(async () => {
    const [collection, creator, seriesTitle] = [await givenChallenge('meme'), await given.user(), unique('Series')];
    const { account: recipient } = await givenEntrant(collection, [''], [], { description: 'A prompt' });
    const [prompt] = await site.query('SELECT id FROM prompts WHERE collectionId = ?', collection.id);
    await site.app.get(Claims).claim(creator, collection.id, prompt.id);
    const [claim] = await site.query('SELECT id FROM claims WHERE promptId = ?', prompt.id);
    work = await given.work({
      creator,
      fandoms: (await givenTags(1))[0],
      chapters: 2,
      summary: unique('summary'),
      freeforms: unique(),
      links: { seriesTitle, claimIds: [claim.id], recipients: recipient.username },
    });
    const citing = await given.work({ creator: recipient, links: { citedUrl: site.url + work.path } });
    Object.assign(work, {
      collection,
      recipient,
      seriesTitle,
      citing,
      promptPath: `${collection.path}/prompts/${prompt.id}`,
    });
    visitors.admin = await site.logInAsAdmin(await given.admin());
    Object.assign(visitors, {
      guest: site.guest(),
      creator: await site.logInAs(work.creator),
      maintainer: collection.owner,
      member: await given.reader(),
      invited: await given.reader(),
    });
    await given.pass(work, visitors.invited.account, 'invited');
    fan = await given.reader();
    work.comment = await given.comment(work.creator, await given.comment(fan.account, work));
    await fan.post(`${work.path}/bookmarks`);
    await fan.post(`${work.path}/mark_for_later`, { _method: 'patch' });
    await fan.post(`${fan.account.path}/subscriptions`, {
      'subscription[subscribable_type]': 'User',
      'subscription[subscribable_id]': work.creator.id,
    });
    await site.settle();
    for (const visitor of [fan, visitors.guest]) await visitor.visit('/');
    work.feedPath = (await fan.visit(`/tags/${work.fandoms}/works`)).$('a.rss').attr('href');
    work.updatesFeedPath = await updatesFeedOf(fan);
    await conceal(work, row.is, visitors.creator);
    await site.settle();
  });

  it.each(VIEWERS)('gives the %s the right answer on each of its pages', async (viewer) => {
    for (const [surface, pathOf] of Object.entries({ ...PAGES, ...SIDE_PAGES })) {
      const expected = ((surface in SIDE_PAGES && row.side) || row.opens)[VIEWERS.indexOf(viewer)];
      const page = await visitors[viewer].visit(pathOf(work));
      expect(outcomeOf(page, work), surface).toBe(expected);

      if (expected !== 'S') {
        for (const secret of [work.title, work.summary, work.fandoms, work.chapters[1].content, work.comment.content])
          expect(page.html, surface).not.toContain(secret);
      }
      const seesAsCreator = ['creator', 'invited', 'admin'].includes(viewer);
      if (!seesAsCreator && (expected !== 'S' || row.is.anonymous)) expectNoTraceOfCreator(page.html, work);
      if (expected === 'S' && row.is.anonymous && surface.startsWith('comment')) {
        expect(page.textOf(`${work.comment.selector} h4 bdi`)).toBe('Anonymous Creator');
      } else if (expected === 'S' && row.is.anonymous && !['kudos', 'bookmarks', 'collections'].includes(surface)) {
        expect(page.textOf('h3.byline, h2 .by')).toMatch(
          seesAsCreator ? `Anonymous [${work.creator.username}]` : /Anonymous$/,
        );
      }
    }
  });

  it.each(VIEWERS)('is in just the right lists and counts for the %s', async (viewer) => {
    for (const [surface, { rule, path, count }] of Object.entries(LISTS)) {
      const page = await visitors[viewer].visit(path(work));
      const isShown = maySee(row[rule], viewer);

      expect(page.status, surface).toBe(200);
      expect(page.$(`li.work-${work.id}`).length > 0, surface).toBe(isShown);
      if (count) expect(count(page), surface).toMatch(isShown ? /^(Works \()?1\b/ : /^(Works \()?0\b/);
      if (!isShown) expect(page.html, surface).not.toContain(work.summary);
      if (!isShown && !surface.startsWith('tag')) expect(page.html, surface).not.toContain(work.fandoms);
      if (isShown && row.is.anonymous) expectNoTraceOfCreator(page.$.html(`li.work-${work.id}`), work);
    }
  });

  it.each(VIEWERS)('lets the %s download and share it only if they could find it in a list', async (viewer) => {
    for (const path of [
      `/downloads/${work.id}/a.html`,
      `/downloads/series/${work.seriesId}/a.html`,
      `${work.path}/share`,
    ]) {
      const page = await visitors[viewer].visit(path);
      const isShown = maySee(row.listed, viewer);
      expect([page.path === path && page.html.includes(work.summary), page.html.includes(work.title)], path).toEqual([
        isShown,
        isShown,
      ]);
      if (isShown && row.is.anonymous)
        expectNoTraceOfCreator(page.path.endsWith('share') ? page.$.html('#main') : page.html, work);
    }
  });

  it.each(['guest', 'maintainer', 'creator', 'admin'])(
    'stands in a collection, among gifts and under a prompt as the rule allows for the %s',
    async (viewer) => {
      const { draft, hidden, deleted, restricted, unrevealed, anonymous } = row.is;
      const isThere = !draft && !hidden && !deleted && !(restricted && viewer === 'guest');
      const isMystery = Boolean(unrevealed) && viewer !== 'creator';
      for (const [surface, pathOf] of Object.entries(MYSTERY_LISTS)) {
        const page = await visitors[viewer].visit(pathOf(work));
        expect([page.status, page.listed.includes(work.id), page.$('.mystery').length > 0], surface).toEqual([
          200,
          isThere && !isMystery,
          isThere && isMystery,
        ]);
        if (!isThere || isMystery)
          expect(
            [work.title, work.summary, work.fandoms, `${work.path}"`].filter((mark) => page.html.includes(mark)),
            surface,
          ).toEqual([]);
        if (isThere && isMystery) expect(page.$('.mystery a').attr('href'), surface).toBe(work.collection.path);
        if (anonymous || isMystery) expectNoTraceOfCreator(page.$.html('#inner'), work);
      }
    },
  );

  it('leaves a trace on other pages only as the rule allows', async () => {
    for (const viewer of ['guest', 'maintainer']) {
      for (const [surface, { rule, path, mark, isPublic }] of Object.entries(TRACES)) {
        const page = await visitors[viewer].visit(path(work));
        expect([page.status, page.html.includes(mark(work))], `${surface}, for the ${viewer}`).toEqual([
          200,
          maySee(row[rule], isPublic ? 'guest' : viewer),
        ]);
        if (row.credited === 'nobody' && !page.path.includes(work.creator.username))
          expectNoTraceOfCreator(page.html, work);
      }
    }
  });

  it('has a feed of its own, and is in that of its series, only if a guest could find it in a list', async () => {
    for (const visitor of [visitors.guest, visitors.creator]) {
      for (const path of [work.path, work.seriesPath]) {
        const { html } = await visitor.send('GET', `${path}/feed.atom`);
        expect(html.includes(work.title), path).toBe(row.listed === 'everyone');
        if (row.is.anonymous && (visitor === visitors.guest || html.includes('<feed')))
          expectNoTraceOfCreator(html, work);
      }
    }
  });

  it('is given by the API just as by the pages', async () => {
    const accounts = {
      guest: null,
      member: visitors.member.account,
      maintainer: visitors.maintainer.account,
      invited: visitors.invited.account,
      creator: work.creator,
    };
    for (const [viewer, account] of Object.entries(accounts)) {
      const api = account ? await programOf(account) : program();
      for (const [surface, { column, path }] of Object.entries(API_PAGES)) {
        const outcome = (row[column] ?? row.opens)[VIEWERS.indexOf(viewer)];
        const { status, html } = await api.get(path(work).slice(1));
        expect(status, `${surface}, for the ${viewer}`).toBe(
          { S: 200, M: 404, L: 401, U: 403, D: account ? 403 : 401 }[outcome],
        );
        if (outcome !== 'S') expect(html).not.toContain(work.title);
        if (outcome !== 'S' || row.is.anonymous) expectNoTraceOfCreator(html, work);
      }
      if (viewer === 'maintainer' || viewer === 'invited') continue;
      for (const [surface, { rule, path }] of Object.entries(API_LISTS)) {
        const { html, json } = await api.get(path(work));
        expect(
          [html.includes(work.summary), json.total ?? Number(maySee(row[rule], viewer))],
          `${surface}, for the ${viewer}`,
        ).toEqual([maySee(row[rule], viewer), Number(maySee(row[rule], viewer))]);
        if (row.credited === 'nobody') expectNoTraceOfCreator(html, work);
      }
    }
    const own = await programOf(fan.account);
    for (const [list, rule] of Object.entries(API_OWN_LISTS)) {
      const { status, html } = await own.get(`me/${list}`);
      expect([status, html.includes(work.title), html.includes(`${work.path}"`)], list).toEqual([
        200,
        ...Array(2).fill(maySee(row[rule], 'member')),
      ]);
      if (row.credited === 'nobody') expectNoTraceOfCreator(html, work);
    }
  });

  it('is named to its maintainers among their items, and to its creator and admins among collected works', async () => {
    const { draft, hidden, deleted } = row.is;
    const items = await visitors.maintainer.visit(`${work.collection.path}/items?status=approved`);
    expect([work.title, work.creator.username].map((mark) => items.text.includes(mark))).toEqual(
      Array(2).fill(!hidden && !deleted),
    );
    for (const viewer of ['creator', 'admin'])
      expect((await visitors[viewer].visit(`${work.creator.path}/works/collected`)).$('li.work.blurb').length).toBe(
        Number(!draft && !hidden && !deleted),
      );
  });

  it('is on a reader’s own pages, and in their export, only as the rule allows', async () => {
    for (const [surface, { rule, page: name, mystery }] of Object.entries(OWN_LISTS)) {
      const page = await fan.visit(`${fan.account.path}/${name}`);
      expect([page.status, page.html.includes(work.title)], surface).toEqual([200, maySee(row[rule], 'member')]);
      expect(page.html.includes('Mystery Work'), surface).toBe(Boolean(mystery && row.is.unrevealed && !row.is.hidden));
      if (row.credited === 'nobody') expectNoTraceOfCreator(page.html, work);
    }
    const forGuests = await visitors.guest.visit(`${fan.account.path}/bookmarks`);
    expect(forGuests.html.includes(work.title)).toBe(row.listed === 'everyone');
    expect(forGuests.html.includes('has been deleted')).toBe(Boolean(row.is.deleted));
    const zip = await Zip.open((await fan.visit(`${fan.account.path}/export.zip`)).bytes);
    expect((await Promise.all(zip.names.map((name) => zip.read(name)))).join().includes(work.title)).toBe(
      maySee(row.listed, 'member'),
    );
  });

  it('is on the drafts page only if it is a draft, and only for its creator and admins', async () => {
    const path = `/users/${work.creator.username}/works/drafts`;
    for (const viewer of ['creator', 'admin'])
      expect((await visitors[viewer].visit(path)).listed).toEqual(row.is.draft ? [work.id] : []);
    for (const viewer of ['guest', 'member', 'invited'])
      expect((await visitors[viewer].visit(path)).path).not.toBe(path);
  });
});

it('keeps a draft chapter from all but the creator, and leaves no gap in the numbers', async () => {
  const work = await given.work({ chapters: [{}, { draft: true, title: unique('Secret') }, {}] });
  const [first, draft, last] = work.chapters;
  for (const reader of [site.guest(), await site.logInAs(await given.user())]) {
    for (const path of [first.path, last.path, `${work.path}?view_full_work=true`, `${work.path}/navigate`]) {
      expect((await reader.visit(path)).html).not.toMatch(
        new RegExp(`${draft.title}|${draft.content}|${draft.path}\\b`),
      );
    }
    expect((await reader.visit(last.path)).textOf('h3.title')).toBe('Chapter 2');
    for (const path of [draft.path, `/chapters/${draft.id}`])
      expect(outcomeOf(await reader.visit(path), work)).toBe('D');
  }
  expect((await (await site.logInAs(work.creator)).visit(draft.path)).text).toContain('This chapter is a draft');
});

it('finds an anonymous work under Anonymous, and stores no creator for it', async () => {
  const work = await given.work();
  await given.states(work, { anonymous: true });
  await site.settle();
  expect((await site.guest().visit(searchPath(`anonymous ${work.title}`))).listed).toEqual([work.id]);
  expectNoTraceOfCreator(JSON.stringify(await site.searchServer('GET', `/keepsake-works/_doc/${work.id}`)), work);
});

it.each(['hidden', 'unrevealed', 'anonymous'])(
  'takes a work that turns %s out of search at once, before the index knows',
  async (state) => {
    const work = await given.work();
    await site.settle();
    await site.whileFrozen('worker', async () => {
      await given.states(work, { [state]: true });
      const page = await site.guest().visit(searchPath(work.creator.username));
      expect([page.listed, page.textOf('h3.heading')]).toEqual([[], '0 Found']);
    });
    await given.states(work, { [state]: false });
    await site.settle();
    expect((await site.guest().visit(searchPath(work.creator.username))).listed).toEqual([work.id]);
  },
);

it('drops a hit whose concealment counter is out of date', async () => {
  const work = await given.work();
  await site.settle();
  // With no event, as if an old copy of the index had been restored.
  await site.db.read.query(
    'UPDATE works SET anonymous = TRUE, concealments = concealments + 1, version = version + 1 WHERE id = ?',
    [work.id],
  );
  const page = await site.guest().visit(searchPath(work.creator.username));
  expect([page.listed, page.textOf('h3.heading')]).toEqual([[], '0 Found']);
});
