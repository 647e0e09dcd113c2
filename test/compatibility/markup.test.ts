import { beforeAll, describe, expect, it } from 'vitest';
import { givenCollection, givenTags, judge } from '../support/collections.js';
import { given, searchPath, site, today, unique } from '../support/index.js';

/** The hooks that skins, userscripts and downloaders rely on. `[class="…"]` marks a list of classes that they match whole. */

const BLURB_DATE = /^\d\d [A-Z][a-z]{2} \d{4}$/;
let work, oneShot, fan, collection, comment;

const missingFrom = (page, selectors) => selectors.filter((selector) => page.$(selector).length === 0);
const mainClassOf = (page) => page.$('div#main').attr('class');

beforeAll(async () => {
  [fan, collection] = [await given.reader(), await givenCollection()];
  const [creator, [fandoms]] = [await given.user(), await givenTags(1)];
  const notes = { summary: 'A summary.', notes: 'A note.', endNotes: 'An end note.' };
  oneShot = await given.work({ creator, fandoms, links: { seriesTitle: 'Ferries' } });
  work = await given.work({
    ...notes,
    creator,
    fandoms,
    categories: ['F/F'],
    relationships: 'Ann/Bea',
    characters: 'Ann',
    freeforms: 'Fluff',
    expectedChapters: '?',
    chapters: [{ content: 'word '.repeat(1200) }, { title: 'Two', ...notes }, {}],
    links: { seriesTitle: 'Ferries', collections: collection.name, recipients: 'Someone' },
  });
  comment = await given.comment(fan.account, work);
  await given.comment(creator, comment);
  await fan.post('/kudos', { 'kudo[commentable_id]': work.id, 'kudo[commentable_type]': 'Work' });
  await fan.post(`${work.path}/bookmarks`, { 'bookmark[bookmarker_notes]': 'Lovely.', 'bookmark[tag_string]': 'Keep' });
  await given.copiesOf(oneShot, 19);
  await site.settle();
});

it('has the frame, and says who is logged in', async () => {
  const [asGuest, asMember] = [await site.guest().visit('/'), await fan.visit('/')];
  const frame = [
    'meta[name=csrf-token]',
    '#outer.wrapper #header.region h1.heading',
    'ul.primary.navigation.actions li.dropdown > ul.menu',
    'ul.primary.navigation.actions li.search',
    '#inner.wrapper div#main',
    '#outer #footer',
  ];
  expect([
    missingFrom(asGuest, [...frame, 'body.logged-out', '#login']),
    missingFrom(asMember, [...frame, 'body.logged-in', '#greeting']),
  ]).toEqual([[], []]);
  expect([asGuest, asMember].map(({ html }) => html.includes('href="/users/logout'))).toEqual([false, true]);
});

it('serves every address, with or without a trailing slash', async () => {
  const [user, tag] = [work.creator.path, `/tags/${work.fandoms}`];
  const under = (base, pages) => [base, ...pages.split(' ').map((page) => `${base}/${page}`)];
  for (const path of [
    ...under(work.path, 'navigate kudos bookmarks'),
    `/chapters/${work.chapters[1].id}`,
    comment.path,
    work.seriesPath,
    ...under(user, 'profile works series bookmarks collections gifts'),
    ...under(fan.account.path, 'subscriptions stats readings'),
    ...under(`${user}/pseuds/${work.creator.username}`, 'works series bookmarks'),
    ...under(tag, 'works bookmarks'),
    ...under(collection.path, `works works/${work.id} bookmarks profile`),
    ...'/works/search /bookmarks/search /tags/search /media/Uncategorized%20Fandoms/fandoms /languages /token_dispenser.json'.split(
      ' ',
    ),
  ]) {
    const page = await fan.visit(`${path}/`);
    expect([page.status, page.$('.flash.error').length], path).toEqual([200, 0]);
  }
  expect((await site.guest().send('GET', `${work.path}?view_adult=true`)).headers.location).toBe(
    `${work.chapters[0].path}?view_adult=true`,
  );
  expect((await fan.visit(`/downloads/${work.id}/anything.html?updated_at=1`)).html).toContain(work.title);
});

it('completes names of every kind in the form that clients read', async () => {
  for (const kind of 'tag fandom character relationship freeform pseud open_collection_names character_in_fandom relationship_in_fandom'.split(
    ' ',
  )) {
    const found = JSON.parse(
      (
        await site
          .guest()
          .visit(
            `/autocomplete/${kind}?term=${kind === 'pseud' ? fan.account.username : work.fandoms}&fandom=${work.fandoms}`,
          )
      ).html,
    );
    expect(found, kind).toEqual(
      {
        tag: [{ id: work.fandoms, name: work.fandoms }],
        fandom: [{ id: work.fandoms, name: work.fandoms }],
        pseud: [{ id: fan.account.username, name: fan.account.username }],
      }[kind] ?? [],
    );
  }
});

it('gives the special responses', async () => {
  const [adult, restricted, unrevealed] = [
    await given.work({ rating: 'Not Rated' }),
    await given.work({ restricted: true }),
    await given.work({ links: { collections: collection.name } }),
  ];
  await judge(collection, unrevealed, 'conceal');
  const guest = site.guest();
  expect([(await guest.visit('/works/0')).status, guest.page.textOf('div#main.error-404 h2.heading')]).toEqual([
    404,
    'Error 404',
  ]);
  expect([
    (await guest.visit(adult.path)).status,
    guest.page.$('div.works-show.region p.caution').length,
    guest.page.textsOf('div.works-show.region ul.actions li a')[0],
  ]).toEqual([200, 1, 'Yes, Continue']);
  expect((await guest.visit(`${adult.path}/navigate`)).$('p.caution')).toHaveLength(0);
  for (const path of [restricted.path, `${restricted.path}/navigate`]) {
    const page = await guest.visit(path);
    expect([page.path, missingFrom(page, ['div#main.sessions-new', '#signin > .heading', 'form#new_user'])]).toEqual([
      `/users/login?restricted=true&return_to=${encodeURIComponent(path)}`,
      [],
    ]);
  }
  expect(
    missingFrom(await fan.visit(restricted.path), ['h2.title.heading img[alt="(Restricted)"][title=Restricted]']),
  ).toEqual([]);
  expect((await guest.visit(unrevealed.path)).$('p.notice a').attr('href')).toBe(collection.path);
});

describe('a work', () => {
  it('has its navigation, tags, figures, preface and feedback', async () => {
    const page = await fan.visit(`${work.chapters[1].path}?show_comments=true`);
    const navigation = [
      'li.chapter.entire',
      'li.chapter.previous',
      'li.chapter.next',
      'select#selected_id',
      'li.bookmark',
      'li.mark form',
      'li.comments',
      'li.subscribe form[data-create-value=Subscribe]',
      'li.download ul li a',
    ];
    expect(
      missingFrom(page, [
        ...navigation.map((item) => `ul[class="work navigation actions"] ${item}`),
        ...['rating', 'warning', 'category', 'fandom', 'relationship', 'character', 'freeform'].map(
          (type) =>
            `dl[class="work meta group"] dd[class="${type} tags"] ul.commas > li > a[class=tag][href$="/works"]`,
        ),
        'dd.language',
        'dd.collections a',
        'dd.series > span.series > a.previous',
        'dd.stats > dl.stats dd.bookmarks a',
        '#workskin > div[class="preface group"] > h2[class="title heading"]',
        `h3[class="byline heading"] a[rel=author][href="${work.creator.path}/pseuds/${work.creator.username}"]`,
        '#workskin > #chapters > div[class=chapter]#chapter-2 > div[class="chapter preface group"] > h3[class=title] > a',
        '#chapter-2 div#summary[class="summary module"] blockquote.userstuff',
        '#chapter-2 div#notes[class="notes module"] blockquote.userstuff',
        '#chapter-2 div[class="userstuff module"][role=article] > h3[class="landmark heading"] + p',
        '#chapter-2 div[class="chapter preface group"] div#chapter_2_endnotes[class="end notes module"] blockquote.userstuff',
        ...[
          'form#new_kudo',
          '#kudos p.kudos',
          '#add_comment',
          'div#bookmark-form',
          '#bookmark_notes',
          '#bookmark_tag_string',
          '#bookmark_private',
          '#bookmark_rec',
          '#comments_placeholder',
        ].map((part) => `#feedback ${part}`),
      ]),
    ).toEqual([]);
    expect([mainClassOf(page), page.textOf('h3.title'), page.$('span.position').contents()[0].data]).toEqual([
      'chapters-show region',
      'Chapter 2: Two',
      'Part 2 of ',
    ]);
    expect(page.textsOf('li.download ul li a')).toEqual(expect.arrayContaining(['EPUB', 'PDF', 'HTML']));
    expect(
      [...page.$('dl.stats').first().children()]
        .slice(0, 16)
        .map((node) => `${node.attribs.class} ${page.$(node).text()}`)
        .join('|'),
    ).toBe(
      `published Published:|published ${today()}|status Updated:|status ${today()}|words Words:|words 1,206|chapters Chapters:|chapters 3/?|comments Comments:|comments 2|kudos Kudos:|kudos 1|bookmarks Bookmarks:|bookmarks 1|hits Hits:|hits 0`,
    );
  });

  it('shown whole has its title and summary first, every chapter, its end notes and its comments', async () => {
    const page = await site.guest().visit(`${work.path}?view_full_work=true&show_comments=true`);
    const item = `#comments_placeholder ol.thread > li.comment#comment_${comment.id}[role=article]`;
    expect([
      mainClassOf(page),
      page.textsOf('h2')[0],
      page.textsOf('blockquote.userstuff')[0],
      page.$('p.caution').length,
    ]).toEqual(['works-show region', work.title, 'A summary.', 0]);
    expect([...page.$('div[id*=chapter-]')].map(({ attribs }) => attribs.id)).toEqual([
      'chapter-1',
      'chapter-2',
      'chapter-3',
    ]);
    expect(
      missingFrom(page, [
        'div.preface.group > div[class="summary module"]',
        'div.preface.group > div[class="notes module"] ul.associations',
        'div#work_endnotes blockquote.userstuff',
        ...[
          'h4.heading.byline a',
          'h4.heading.byline span.posted.datetime',
          'blockquote.userstuff',
          `ul#navigation_for_comment_${comment.id}`,
        ].map((part) => `${item} ${part}`),
        `${item} + li:not([role]) > ol.thread > li.comment`,
      ]),
    ).toEqual([]);
  });

  it('of one chapter is bare at its own address, and has the whole markup at its chapter’s', async () => {
    expect(
      missingFrom(await site.guest().visit(oneShot.path), [
        '#chapters > div[class=userstuff] > p',
        'dl.stats:not(:has(.status))',
      ]),
    ).toEqual([]);
    expect(
      missingFrom(await site.guest().visit(oneShot.chapters[0].path), [
        '#chapter-1 h3.title',
        '#chapter-1 div[class="userstuff module"][role=article]',
      ]),
    ).toEqual([]);
  });

  it('has a chapter index with no other work, chapter or pseud link', async () => {
    const page = await fan.visit(`${work.path}/navigate`);
    const links = [...page.$('a')]
      .map(({ attribs }) => attribs.href)
      .filter((href) => /\/works\/\d|\/chapters\/\d|\/pseuds\//.test(href));
    expect(links).toEqual([
      work.path,
      `${work.creator.path}/pseuds/${work.creator.username}`,
      ...work.chapters.map(({ path }) => path),
    ]);
    expect([mainClassOf(page), page.textsOf('ol[class="chapter index group"] > li')[1]]).toEqual([
      'works-navigate region',
      `2. Two (${today()})`,
    ]);
  });
});

describe('a list', () => {
  it('has blurbs, a heading, a pager, filters and a feed', async () => {
    const page = await site.guest().visit(`/tags/${work.fandoms}/works`);
    const blurb = `ol[class="work index group"] > li#work_${work.id}[class="work blurb group work-${work.id} user-${work.creator.id}"][role=article]`;
    const parts = [
      `div[class="header module"] > h4.heading > a:first-child[href="${work.path}"]`,
      'div.header h4.heading a[rel=author]',
      'div.header h5[class="fandoms heading"] a.tag',
      ...[
        'rating.rating-general-audience',
        'warnings.warning-no',
        'category.category-femslash',
        'iswip.complete-no[title="Work in Progress"]',
      ].map((symbol) => `ul.required-tags li span[title].${symbol} span.text`),
      ...['warnings', 'relationships', 'characters', 'freeforms'].map(
        (type) => `ul[class="tags commas"] li[class=${type}] a.tag`,
      ),
      'blockquote[class="userstuff summary"]',
      'ul.series li a',
      ...['language', 'words', 'chapters', 'comments', 'kudos', 'bookmarks a', 'hits'].map(
        (figure) => `dl.stats dd.${figure}`,
      ),
    ];
    expect(
      missingFrom(page, [
        ...parts.map((part) => `${blurb} ${part}`),
        'ol[class="pagination actions"][title=pagination] li.previous',
        'ol.pagination li.next a',
        '#work-filters',
        'a.rss',
      ]),
    ).toEqual([]);
    expect([
      mainClassOf(page),
      page.textsOf('h2.heading')[0],
      page.listed.length,
      page.textsOf('ol.pagination:first li').slice(1, -1),
    ]).toEqual(['works-index filtered region', `1 - 20 of 21 Works in ${work.fandoms}`, 20, ['1', '2']]);
    expect(page.textOf(`${blurb} div.header p.datetime`)).toMatch(BLURB_DATE);
  });

  it('of a member, a search, bookmarks or a history has its own heading and parts', async () => {
    await fan.visit(work.chapters[0].path);
    const pages = [];
    for (const path of [
      `${work.creator.path}/works`,
      `${fan.account.path}/bookmarks`,
      searchPath(unique()),
      `${fan.account.path}/readings`,
    ])
      pages.push(await fan.visit(path));
    const [works, bookmarks, search, history] = pages;
    expect([works, bookmarks, search].map(mainClassOf)).toEqual([
      'works-index dashboard filtered region',
      'bookmarks-index dashboard filtered region',
      'works-search region',
    ]);
    expect([
      works.textsOf('h2.heading')[0],
      bookmarks.textsOf('h2.heading')[0],
      search.textsOf('h3.heading')[0],
    ]).toEqual([`1 - 20 of 21 Works by ${work.creator.username}`, `1 Bookmark by ${fan.account.username}`, '0 Found']);
    const own = `ol[class="bookmark index group"] > li[id^=bookmark_][class^="bookmark blurb group"].work-${work.id}[role=article] div.user.module.group`;
    expect(
      missingFrom(bookmarks, [
        '#dashboard.region',
        ...['h5.byline', 'p.datetime', 'ul.meta.tags a.tag', 'blockquote.notes'].map((part) => `${own} ${part}`),
      ]),
    ).toEqual([]);
    expect(
      history.textOf(
        `ol[class="reading work index group"] > li#work_${work.id} div.user.module.group h4[class="viewed heading"]`,
      ),
    ).toMatch(/^Last visited: \d\d \w{3} \d{4} .*Visited (?:once|\d+ times)/);
  });

  it('of a series has its facts in order, and no heading link but its works', async () => {
    const page = await site.guest().visit(work.seriesPath);
    expect([
      mainClassOf(page),
      page.textsOf('h2.heading')[0],
      page.textsOf('div.wrapper > dl[class="series meta group"] dt'),
    ]).toEqual([
      'series-show region',
      'Ferries',
      ['Creator:', 'Series Begun:', 'Series Updated:', 'Stats:', 'Words:', 'Works:', 'Complete:', 'Bookmarks:'],
    ]);
    expect([...page.$('h4.heading a:first-child')].map(({ attribs }) => attribs.href)).toEqual([
      oneShot.path,
      work.path,
    ]);
    expect(page.$('ul[class="series work index group"] > li.work.blurb')).toHaveLength(2);
  });
});

describe('a script', () => {
  it('logs in with everything in the query string, and gets a 302 only if it has', async () => {
    const logIn = (password) =>
      site
        .guest()
        .send(
          'POST',
          `/users/login?${new URLSearchParams({ 'user[login]': fan.account.email, 'user[password]': password, authenticity_token: 'guest' })}`,
        );
    expect([(await logIn(fan.account.password)).status, (await logIn('wrong password')).status === 302]).toEqual([
      302,
      false,
    ]);
  });

  it('leaves kudos once, subscribes and unsubscribes, and marks with a real PATCH', async () => {
    const member = await given.reader();
    const kudos = () =>
      member.post('/kudos.js', { 'kudo[commentable_id]': oneShot.id, 'kudo[commentable_type]': 'Work' });
    const [first, second] = [await kudos(), await kudos()];
    expect([first.status, second.status, JSON.parse(second.html)]).toMatchObject([
      201,
      422,
      { error_message: expect.any(String), errors: { user_id: expect.anything() } },
    ]);

    const button = async () => (await member.visit(oneShot.path)).$('li.subscribe form');
    const path = `${member.account.path}/subscriptions`;
    expect([(await button()).attr('action'), (await button()).find('input[name=commit]').val()]).toEqual([
      path,
      'Subscribe',
    ]);
    expect(
      (
        await member.post(path, {
          'subscription[subscribable_id]': oneShot.id,
          'subscription[subscribable_type]': 'Work',
        })
      ).status,
    ).toBe(302);
    const form = await button();
    expect([form.attr('action'), form.find('input[name=commit]').val()]).toEqual([
      expect.stringMatching(`^${path}/\\d+$`),
      'Unsubscribe',
    ]);
    expect((await member.post(form.attr('action'), { _method: 'delete' })).status).toBe(302);

    const headers = { 'x-csrf-token': member.page.$('meta[name=csrf-token]').attr('content') };
    const marked = await member.send('PATCH', `${oneShot.path}/mark_for_later`, { headers });
    expect([marked.status, (await member.visit(marked.headers.location)).status]).toEqual([303, 200]);
    expect((await member.visit(`${member.account.path}/readings?show=to-read`)).listed).toEqual([oneShot.id]);
    expect((await site.guest().send('POST', `${oneShot.path}/hit_count`)).status).toBe(204);
  });

  it('finds every field that it posts on the site’s own forms', async () => {
    const [author, wrangler] = [
      await site.logInAs(work.creator),
      await site.logInAsAdmin(await given.admin(['tag_wrangling'])),
    ];
    const named = (prefix, names) => names.split(' ').map((name) => `${prefix}[${name}]`);
    const dates = 'published_at(1i) published_at(2i) published_at(3i)';
    await given.pseud(work.creator);
    for (const [visitor, path, names] of [
      [site.guest(), '/users/login', named('user', 'login password remember_me')],
      [site.guest(), '/admin/login', named('admin', 'login password')],
      [
        site.guest(),
        '/signup',
        named(
          'user_registration',
          'login email password password_confirmation age_over_13 terms_of_service data_processing',
        ),
      ],
      [
        author,
        '/works/new',
        [
          ...named(
            'work',
            'title rating_string fandom_string relationship_string character_string freeform_string collection_names recipients summary notes endnotes language_id wip_length backdate restricted moderated_commenting_enabled comment_permissions',
          ),
          ...named(
            'work',
            'archive_warning_strings][ category_strings][ author_attributes][ids][ series_attributes][id series_attributes][title',
          ),
          ...named('work[chapter_attributes]', `title content ${dates}`),
          'preview_button',
          'save_button',
          'post_button',
        ],
      ],
      [
        author,
        `${work.path}/chapters/new`,
        named('chapter', `title position wip_length summary notes endnotes content ${dates}`),
      ],
      [
        author,
        oneShot.path,
        [
          ...named('comment', 'comment_content pseud_id'),
          ...named('bookmark', 'pseud_id bookmarker_notes tag_string collection_names private rec'),
        ],
      ],
      [
        author,
        '/collections/new',
        [
          ...named('collection', 'name title description parent_name tag_string'),
          ...named('collection[collection_preference_attributes]', 'moderated closed unrevealed anonymous'),
        ],
      ],
      [
        wrangler,
        `/tags/${work.fandoms}/edit`,
        named('tag', 'name canonical merger_string meta_tag_string sub_tag_string media_string'),
      ],
    ])
      expect(
        missingFrom(
          await visitor.visit(path),
          names.map((name) => `[name="${name}"]`),
        ),
        path,
      ).toEqual([]);
  });
});
