import { load } from 'cheerio';
import { beforeAll, describe, expect, it } from 'vitest';
import { given, site, unique } from '../support/index.js';
import { logInToWrangle, tagPath, tagRow } from '../support/wrangling.js';

let admin;

beforeAll(async () => {
  admin = await logInToWrangle('admin');
});

it('says what a tag is, in the markup that other programs read', async () => {
  const fandom = await admin.tag('fandom');
  const character = await admin.tag('character', { fandom_string: fandom });
  await site.settle();
  const page = await site.guest().visit(tagPath(fandom));
  expect(page.textOf('div.tag.home.profile h2')).toBe(fandom);
  expect(page.textOf('div.tag.home.profile > p')).toMatch(
    /^This tag belongs to the Fandom Category\. It's a canonical tag\./,
  );
  expect(page.textsOf('.child > div.characters ul.tags > li > a.tag')).toEqual([character]);
  expect(page.textsOf('.parent ul.tags > li > a.tag')).toEqual(['Uncategorized Fandoms']);
});

it.each(['A. B. Cole/D. Eve & Co?', '#1 + 夜 (x)', 'new', 'search'])(
  'lists on its own page the works of the unwrangled tag %s',
  async (name) => {
    const work = await given.work({ freeforms: name });
    await site.settle();
    const guest = site.guest();
    await guest.visit(work.path);
    const page = await guest.click(name);
    expect([page.textOf('h2'), page.listed.includes(work.id), page.$('#work-filters').length]).toEqual([name, true, 0]);
  },
);

it('lists a medium’s fandoms by letter, with the counts that the viewer may see', async () => {
  const [medium, stem] = [await admin.tag('media'), unique()];
  const [zoo, eclair, empty] = [`The Zoo ${stem}`, `Éclair ${stem}`, `Empty ${stem}`];
  for (const name of [zoo, eclair, empty]) await admin.tag('fandom', { name, media_string: medium });
  const [synonym, subtag] = [
    await admin.tag('fandom', { canonical: '0', syn_string: zoo }),
    await admin.tag('fandom', { meta_tag_string: zoo }),
  ];
  for (const fandoms of [`${zoo}, ${synonym}`, synonym, subtag]) await given.work({ fandoms });
  await given.work({ fandoms: zoo, draft: true });
  await given.work({ fandoms: eclair, restricted: true });
  await site.settle();

  const lettersFor = async (visitor) => (await visitor.visit(`/media/${medium}/fandoms`)).textsOf('li.letter');
  expect(await lettersFor(site.guest())).toEqual([`Z ${zoo} (3)`]);
  expect(await lettersFor(await site.logInAs(await given.user()))).toEqual([`E ${eclair} (1)`, `Z ${zoo} (3)`]);
  const index = await site.guest().visit('/media');
  expect(index.textOf(`.medium:contains("${medium}") .fandom-list`)).toBe(`${zoo} (3)`);
  expect(index.textsOf('.medium h3').at(-1)).toBe('Uncategorized Fandoms');

  const isUncategorized = async () => (await admin.visit('/media/Uncategorized%20Fandoms/fandoms')).text.includes(zoo);
  expect(await isUncategorized()).toBe(false);
  await admin.unlink(zoo, 'parents', medium);
  expect(await isUncategorized()).toBe(true);
});

it('puts in the cloud the canonical freeforms of No Fandom that have no metatag', async () => {
  const general = await admin.tag('freeform', { fandom_string: 'No Fandom' });
  const others = [
    await admin.tag('freeform', { fandom_string: 'No Fandom', meta_tag_string: general }),
    await admin.tag('freeform', { fandom_string: await admin.tag('fandom') }),
    await admin.tag('freeform', { fandom_string: 'No Fandom', canonical: '0' }),
  ];
  await given.work({ freeforms: others.join(', ') });
  await site.settle();
  for (const path of ['/tags', '/tags?show=random'])
    expect(
      (await site.guest().visit(path)).textsOf('.cloud a').filter((name) => [general, ...others].includes(name)),
    ).toEqual([general]);
});

it('keeps up to twenty canonical favourites on a member’s home page, each once', async () => {
  const member = await site.logInAs(await given.user());
  const tags = [];
  for (let count = 0; count < 21; count++) tags.push(await admin.tag('freeform'));
  for (const tag of [tags[0], ...tags.slice(0, 20)]) await member.post(tagPath(tag, '/favourite'));
  await member.visit(tagPath(tags[20], '/works'));
  expect((await member.submit('Favourite')).textOf('.flash.error')).toContain('20 favourite tags');
  await member.visit(tagPath(tags[0]));
  await member.submit('Unfavourite');
  await member.post(tagPath(await admin.tag('freeform', { canonical: '0' }), '/favourite'));
  expect((await member.visit('/')).textsOf('#favourite-tags a').sort()).toEqual(tags.slice(1, 20).sort());
});

describe('a feed', () => {
  async function feedOf(name, visitor = site.guest()) {
    await site.settle();
    const reply = await visitor.send('GET', `/tags/${(await tagRow(name)).id}/feed.atom`);
    expect(reply.headers['content-type']).toContain('application/atom+xml');
    const $ = load(reply.html, { xml: true });
    return { $, ids: [...$('entry > link')].map(({ attribs }) => Number(attribs.href.split('/').at(-1))) };
  }

  it('has the 25 newest public works, and a new chapter does not bring one up', async () => {
    const [fandoms, creator, works] = [unique(), await given.user(), []];
    for (let count = 0; count < 26; count++) works.unshift(await given.work({ fandoms, creator }));
    await given.work({ fandoms, restricted: true });
    const author = await site.logInAs(creator);
    await author.post(`${works.at(-1).path}/chapters`, { 'chapter[content]': 'A further chapter.', post_button: '1' });
    expect((await feedOf(fandoms, author)).ids).toEqual(works.slice(0, 25).map(({ id }) => id));
    expect((await author.visit(tagPath(fandoms, '/works'))).$('a.rss').attr('href')).toBe(
      `/tags/${(await tagRow(fandoms)).id}/feed.atom`,
    );
  });

  it('is its canonical’s for a synonym, and its own for an unwrangled tag', async () => {
    const canonical = await admin.tag('freeform');
    const synonym = await admin.tag('freeform', { canonical: '0', syn_string: canonical });
    const work = await given.work({ freeforms: canonical, characters: unique() });
    expect([(await feedOf(synonym)).ids, (await feedOf(work.characters)).ids]).toEqual([[work.id], [work.id]]);
  });

  it('keeps people’s text as text, has whole addresses, and names no anonymous creator', async () => {
    const work = await given.work({
      title: '<b>A & B</b> ]]>',
      summary: '<a href="/works/1" title="]]> ]]>">See</a> ]]> \uFFFF',
    });
    await given.states(work, { anonymous: true });
    const { $ } = await feedOf(work.fandoms);
    const summary = load($('entry > summary').text());
    expect(load($('entry > title').text()).text()).toBe(work.title);
    expect([...summary('a')].every(({ attribs }) => attribs.href.startsWith(`${site.url}/`))).toBe(true);
    expect(summary.text()).toMatch(/See ]]>.*Words: \d+, Chapters: 1\/1, Language: English/s);
    expect([
      $('entry author name').text(),
      $.xml().includes(work.creator.username),
      $.xml().includes('\uFFFF'),
    ]).toEqual(['Anonymous', false, false]);
  });
});
