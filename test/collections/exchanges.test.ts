import { describe, expect, it } from 'vitest';
import { Assignments } from '#archive/challenges';
import {
  answerTo,
  givenChallenge,
  givenCollection,
  givenEntrant,
  givenTags,
  judge,
  match,
  reveal,
  subjectsTo,
} from '../support/collections.js';
import { REQUIRED_WORK_FIELDS, given, site, unique } from '../support/index.js';

const settings = (exchange, fields) =>
  answerTo(exchange.owner, `${exchange.path}/challenge`, { _method: 'put', ...fields });
const pairsIn = async ({ owner, path }) =>
  (await owner.visit(`${path}/matching?status=all`)).textsOf('.entries li p a').toSorted();
const pilesIn = async ({ owner, path }) => (await owner.visit(`${path}/assignments`)).textOf('.views');

/** Three people whom only one ring suits: each gives to the next. */
async function givenRing(details = {}) {
  const [exchange, tags] = [await givenChallenge('exchange', {}, details), await givenTags(3)];
  const people = [];
  for (const place of [0, 1, 2])
    people.push(await givenEntrant(exchange, [tags[place]], [tags[(place + 1) % 3]], { description: `Wish ${place}` }));
  return { exchange, tags, people };
}

describe('the settings', () => {
  it('refuse dates that contradict each other, and show each in its viewer’s zone', async () => {
    const exchange = await givenChallenge('exchange');
    const cases = [
      [{ 'challenge[open][at]': '2900-01-01T00:00' }, 'still to come'],
      [{ 'challenge[close][at]': '2001-01-01T00:00' }, 'this date has passed'],
      [
        { 'challenge[reveal][at]': '2001-01-01T00:00', 'challenge[reveal][automatic]': '1' },
        'cannot be made automatic',
      ],
      [{ 'challenge[due][at]': 'next week' }, 'Give a date and a time'],
      [{ 'challenge[request][allowed]': '11' }, 'Requests: At most: Give a whole number from 1 to 10'],
      [
        { 'challenge[offer][fandom][allowed]': '0', 'challenge[offer][fandom][required]': '' },
        'Allow at least one field',
      ],
      [
        { 'challenge[request][allowed]': '1', 'challenge[offer][allowed]': '1', 'challenge[match][prompts]': '2' },
        'too few requests and offers',
      ],
      [
        { 'challenge[request][character][required]': '1', 'challenge[match][character][needed]': '1' },
        'offers cannot have tags of this type',
      ],
    ];
    for (const [fields, cause] of cases) expect(await settings(exchange, fields)).toContain(cause);

    await settings(exchange, { 'challenge[time_zone]': 'America/New_York', 'challenge[due][at]': '2090/1/15 20:00' });
    const reader = await given.reader({ preferences: { timeZone: 'Asia/Tokyo' } });
    expect((await reader.visit(exchange.path)).textOf('time')).toBe('2090-01-16 10:00 (Asia/Tokyo)');
    expect((await site.guest().visit(exchange.path)).$('time[data-local]').attr('datetime')).toBe(
      '2090-01-16T01:00:00.000Z',
    );
    expect(await answerTo(reader, `${exchange.path}/challenge`, { _method: 'put' })).toContain('Only an owner');
  });

  it('carry out the dates that are automatic, each once, and no others', async () => {
    const { exchange, people } = await givenRing({ anonymous: true, unrevealed: true });
    const steps = ['close', 'due', 'reveal', 'name'];
    await settings(
      exchange,
      Object.fromEntries(
        steps.flatMap((step) => [
          [`challenge[${step}][at]`, '2900-01-01T00:00'],
          [`challenge[${step}][automatic]`, Number(step !== 'name')],
        ]),
      ),
    );
    const reach = async (...reached) => {
      await site.query(
        'UPDATE challenge_dates SET moment = NOW() - INTERVAL 1 DAY WHERE collectionId = ? AND step IN (?)',
        exchange.id,
        reached,
      );
      await expect
        .poll(() =>
          site.query(
            'SELECT step FROM challenge_dates WHERE collectionId = ? AND isAutomatic AND NOT isDone AND moment < NOW()',
            exchange.id,
          ),
        )
        .toEqual([]);
    };
    await reach('close');
    expect(await answerTo(people[0], people[0].signUpPath, { _method: 'put' })).toBe('Sign-ups are closed.');
    await match(exchange);
    await exchange.owner.post(`${exchange.path}/assignments/sending`);
    await reach('due', 'reveal', 'name');
    expect(await pilesIn(exchange)).toContain('Defaulted (3)');
    expect((await people[0].visit(exchange.path)).textsOf('.collection.home .state')).toEqual([
      'Gift exchange',
      'Anonymous',
    ]);
  });
});

it('leaves sending, purging, revealing and the settings to owners, and not to moderators', async () => {
  const [{ exchange }, moderator] = [await givenRing({ unrevealed: true }), await given.reader()];
  await moderator.post(`${exchange.path}/membership`);
  await site.query("UPDATE collection_participants SET role = 'moderator' WHERE userId = ?", moderator.account.id);
  await match(exchange);
  expect((await moderator.visit(`${exchange.path}/signups`)).path).toBe(`${exchange.path}/signups`);
  for (const [end, _method] of [
    ['/assignments/sending', 'post'],
    ['/assignments/purging', 'post'],
    ['/assignments/defaulting', 'post'],
    ['/reveals/unrevealed', 'post'],
    ['/challenge', 'put'],
    ['/challenge', 'delete'],
    ['', 'put'],
    ['', 'delete'],
  ])
    expect(await answerTo(moderator, exchange.path + end, { _method }), end).toContain('Only an owner');
});

describe('a sign-up', () => {
  it('that is invalid names each prompt and rule, and keeps all that was typed', async () => {
    const rules = {
      'request.fandom.unique': true,
      'offer.fandom.any': true,
      'request.url': 'allowed',
      'request.rating.allowed': '1',
      'request.description': 'required',
    };
    const [exchange, [one, two], entrant] = [
      await givenChallenge('exchange', rules),
      await givenTags(2),
      await given.reader(),
    ];
    await entrant.visit(`${exchange.path}/signups/new`);
    await entrant.submit('Add another request', {
      'signup[request][0][fandom]': one,
      'signup[request][0][description]': 'Snow <3',
    });
    await entrant.submit('Add another request');
    const typed = {
      'signup[request][1][fandom]': one.toLowerCase(),
      'signup[request][2][url]': 'not a link',
      'signup[request][2][fandom]': 'Never Heard Of It',
      'signup[request][2][description]': 'Rain',
      'signup[offer][0][fandom]': two,
    };
    const page = await entrant.submit('Sign up', {
      ...typed,
      'signup[offer][0][any_fandom]': '1',
      'signup[request][0][rating][]': ['Mature', 'Explicit'],
    });
    expect(page.textsOf('#error li').map((problem) => problem.split(/\.(?: |$)/)[0])).toEqual([
      'Request 1: Rating: Give at most 1',
      `Request 2: Fandom: “${one}” is in Request 1 too, and each must be different`,
      'Request 2: Description: Fill this in',
      'Request 3: Fandom: “Never Heard Of It” is not a canonical tag for this field',
      'Request 3: Link: Give a web address, such as https://example.org/story, of up to 2,000 characters',
      'Offer 1: Fandom: Choose either “Any” or tags, and not both',
    ]);
    for (const [name, value] of Object.entries({ ...typed, 'signup[request][0][description]': 'Snow <3' }))
      expect(page.valueOf(name)).toBe(value);

    const saved = await entrant.submit('Sign up', {
      'signup[request][1][remove]': '1',
      'signup[request][2][fandom]': two,
      'signup[request][2][url]': '',
      'signup[offer][0][fandom]': '',
      'signup[request][0][rating][]': 'Mature',
    });
    expect(saved.textsOf('.prompt.blurb')).toEqual([
      `Request 1 Fandom ${one} Rating Mature Snow <3`,
      `Request 2 Fandom ${two} Rain`,
      'Offer 1 Fandom Any',
    ]);
    await entrant.click('Edit');
    expect((await entrant.submit('Save')).textsOf('.prompt.blurb')).toEqual(saved.textsOf('.prompt.blurb'));

    // The first form, sent again after the Back button.
    entrant.page = await entrant.post(`${exchange.path}/signups`, {
      'signup[request][0][description]': 'Hail',
      'signup[offer][0][fandom]': ' any',
    });
    expect([entrant.page.status, entrant.page.textOf('#saved-version')]).toEqual([
      409,
      expect.stringContaining('Snow <3'),
    ]);
    expect((await entrant.submit('Save', { 'signup[request][0][fandom]': one })).textOf('.prompt.index')).toMatch(
      /Hail.*Offer 1 Fandom Any$/,
    );
  });

  it('is for its owner and the maintainers, whose spreadsheet keeps text as text', async () => {
    const { exchange, tags, people } = await givenRing();
    const stranger = people[1];
    for (const path of [
      people[0].signUpPath,
      `${people[0].signUpPath}/edit`,
      ...['signups', 'signups.csv', 'requests', 'matching', 'assignments', 'manage'].map(
        (page) => `${exchange.path}/${page}`,
      ),
    ])
      expect((await stranger.visit(path)).path, path).toBe('/');
    expect(await answerTo(stranger, people[0].signUpPath, { _method: 'delete' })).toContain(
      'Only the owners and moderators',
    );

    await givenEntrant(exchange, [tags[0]], [tags[0]], { description: '=HYPERLINK("x"), 雪' });
    expect((await exchange.owner.visit(`${exchange.path}/signups.csv`)).html).toContain('"\'=HYPERLINK(""x""), 雪"');
    expect((await stranger.visit(`${exchange.path}/signups/summary`)).text).toContain('appears once 5');
    await givenEntrant(exchange, [tags[0]], [tags[1]]);
    expect((await stranger.visit(`${exchange.path}/signups/summary`)).textsOf('tbody tr')[0]).toBe(`${tags[0]}32`);

    await settings(exchange, { 'challenge[requests_public]': '1' });
    const filtered = await site.guest().visit(`${exchange.path}/requests?tags=${tags[1].toUpperCase()}`);
    expect(filtered.textsOf('.prompt h3')).toEqual([`Request by ${people[1].name}`]);
  });

  it('is warned, while it can still change, that it would be left out', async () => {
    const { exchange, tags } = await givenRing();
    const [rare] = await givenTags(1);
    await givenEntrant(exchange, tags, tags);
    const lonely = await givenEntrant(exchange, [rare], [rare]);
    await site.settle();
    expect((await exchange.owner.visit(`${exchange.path}/manage`)).text).toContain('1 person could not be matched');
    expect((await exchange.owner.click('See who and why')).textOf('.entries')).toMatch(
      new RegExp(`^${lonely.name} No giver.*Nobody else has offered: ${rare}.*No recipient`),
    );
    expect((await lonely.visit(lonely.signUpPath)).textOf('.warnings')).toContain(`Nobody else has requested: ${rare}`);

    await lonely.post(lonely.signUpPath, {
      _method: 'put',
      'signup[request][0][fandom]': tags[0],
      'signup[offer][0][fandom]': tags[1],
    });
    await site.settle();
    expect((await exchange.owner.visit(`${exchange.path}/matching`)).text).toContain('everyone could be matched');
  });
});

describe('matching', () => {
  it('needs closed sign-ups that are all valid, and can be cancelled', async () => {
    const { exchange, people } = await givenRing();
    expect(await answerTo(exchange.owner, `${exchange.path}/matching`)).toBe('Close sign-ups before matching.');
    await settings(exchange, { 'challenge[offer][required]': '2' });
    expect((await match(exchange)).textsOf('.entries li').length).toBe(3);
    expect(await subjectsTo(exchange.owner.account)).toEqual([`Some sign-ups for ${exchange.title} are invalid`]);
    expect((await exchange.owner.visit(people[0].signUpPath)).textOf('.warnings li')).toBe(
      'Offers: Give at least 2. You have 1.',
    );

    await settings(exchange, { 'challenge[offer][required]': '1' });
    await site.settle();
    await site.whileFrozen('worker', async () => {
      await exchange.owner.post(`${exchange.path}/matching`);
      expect((await exchange.owner.visit(`${exchange.path}/matching`)).$('progress').length).toBe(1);
      await exchange.owner.submit('Cancel');
    });
    await site.settle();
    expect(await site.query('SELECT id FROM assignments WHERE collectionId = ?', exchange.id)).toEqual([]);
  });

  it('keeps apart people with a block between them without saying so, and lets the owner fill the gaps', async () => {
    const { exchange, people, tags } = await givenRing();
    const [a, b, c] = people.map(({ name }) => name);
    await match(exchange);
    await site.query(
      "INSERT INTO avoidances (userId, otherUserId, kind) VALUES (?, ?, 'block')",
      people[1].account.id,
      people[0].account.id,
    );
    expect(await answerTo(exchange.owner, `${exchange.path}/assignments/sending`)).toContain('Nothing was sent');
    const page = await match(exchange);
    expect([page.textOf('.views'), page.text.includes('block')]).toEqual([
      'No giver (1) No recipient (1) All pairs (2) Doubled up (0)',
      false,
    ]);
    expect(await answerTo(exchange.owner, `${exchange.path}/assignments/sending`)).toContain(
      '1 lacks a giver, and 1 lacks a recipient',
    );

    const pair = (giver, recipient, more = {}) =>
      answerTo(exchange.owner, `${exchange.path}/matching/pairs`, { giver, recipient, ...more });
    const outsider = (await given.user()).username;
    for (const [giver, recipient] of [
      [a, b],
      [c, b],
      [outsider, b],
    ])
      expect(await pair(giver, recipient)).toContain('is not a potential match');
    expect(await pair(b, b, { pinch_hit: '1' })).toContain('themselves');
    await pair(outsider, b, { pinch_hit: '1' });

    await exchange.owner.post(people[0].signUpPath, { _method: 'put', 'signup[offer][0][fandom]': tags[2] });
    await exchange.owner.visit(people[0].signUpPath);
    await exchange.owner.submit('Find its matches again');
    await site.settle();
    await exchange.owner.visit(`${exchange.path}/matching`);
    await exchange.owner.submit(`Pair ${a}`);
    expect(await pairsIn(exchange)).toEqual(
      [`${b} for ${c}`, `${c} for ${a}`, `${outsider} for ${b}`, `${a} for ${c}`].toSorted(),
    );
    expect(await answerTo(exchange.owner, `${exchange.path}/assignments/sending`)).toContain('on their way');
    expect(await answerTo(exchange.owner, `${exchange.path}/matching`)).toContain('Purge them');
    await exchange.owner.post(`${exchange.path}/assignments/purging`);
    expect(await answerTo(exchange.owner, `${exchange.path}/matching`)).toBe('Matching has begun.');
  });

  it('does not tell an owner who takes part who their own giver is', async () => {
    const [exchange, tags] = [await givenChallenge('exchange'), await givenTags(1)];
    const [owner, other] = [
      await givenEntrant(exchange, tags, tags, { visitor: exchange.owner }),
      await givenEntrant(exchange, tags, tags),
    ];
    await match(exchange);
    expect(await pairsIn(exchange)).toEqual([`Your secret giver for ${owner.name}`, `${owner.name} for ${other.name}`]);
    expect((await owner.visit(`${exchange.path}/matching?status=all&query=${other.name}`)).text).not.toContain(
      'secret giver',
    );
  });
});

it('runs from the assignments through a gift, a default and a pinch hit to the reveal', async () => {
  const { exchange, tags, people } = await givenRing({
    anonymous: true,
    unrevealed: true,
    moderated: true,
    assignmentMessage: 'Good luck',
  });
  const [giver, recipient, third] = people;
  await match(exchange);
  expect((await giver.visit(`${giver.account.path}/assignments`)).$('.entries li').length).toBe(0);
  await exchange.owner.post(`${exchange.path}/assignments/sending`);
  await site.settle();
  const [mail] = await site.mailTo(giver.account);
  expect(mail.text).toMatch(new RegExp(`gift for\\s+${recipient.name}[^]*Good luck[^]*${tags[1]}[^]*Wish 1`));
  expect((await recipient.visit(mail.link)).status).toBe(404);

  // Neither the preference, which is off, nor a block stops an assigned gift.
  await site.query(
    "INSERT INTO avoidances (userId, otherUserId, kind) VALUES (?, ?, 'block')",
    recipient.account.id,
    giver.account.id,
  );
  const postGift = async () => {
    await giver.visit(mail.link);
    await giver.click('Post your gift');
    return (await giver.submit('Post', REQUIRED_WORK_FIELDS)).path;
  };
  await giver.post(await postGift(), { _method: 'delete' });
  const path = await postGift();
  const work = { path, id: Number(path.split('/')[2]) };
  const again = await giver.post('/works', {
    ...REQUIRED_WORK_FIELDS,
    'work[challenge_assignment_ids][]': mail.link.split('/').at(-1),
  });
  expect(again.textOf('#error')).toContain('You have saved a work for this already');
  await giver.post(path, { _method: 'put', 'work[recipients]': '', 'work[collection_names]': '' });
  expect(await pilesIn(exchange)).toBe('Defaulted (0) Open (3) Pinch hits (0) Complete (0)');
  await judge(exchange, work, 'approve');
  expect((await recipient.visit(`${recipient.account.path}/gifts`)).textOf('.mystery')).toContain(exchange.title);
  const stolen = await third.post('/works', {
    ...REQUIRED_WORK_FIELDS,
    'work[challenge_assignment_ids][]': mail.link.split('/').at(-1),
  });
  expect(stolen.textOf('#error')).toContain('no longer yours');
  expect(stolen.textOf('label:has([name="work[challenge_assignment_ids][]"][checked])')).toBe(
    'One that is no longer yours to fill',
  );

  await third.visit((await site.mailTo(third.account))[0].link);
  await third.click('Default');
  await third.submit('Yes, default');
  const hitter = await given.user();
  await exchange.owner.visit(`${exchange.path}/manage`);
  await exchange.owner.click('Name pinch hitters');
  await exchange.owner.submit(`Assign ${third.name} for ${giver.name}`, { giver: hitter.username });
  await site.settle();
  expect(await pilesIn(exchange)).toBe('Defaulted (0) Open (2) Pinch hits (1) Complete (1)');
  expect(await subjectsTo(hitter)).toEqual([`Your pinch hit for ${exchange.title}`]);
  expect((await subjectsTo(exchange.owner.account)).map((subject) => subject.replace(exchange.title, 'X'))).toEqual([
    'The matches for X are ready',
    'The assignments of X have been sent',
    'A default in X',
  ]);
  expect(await site.app.get(Assignments).defaultAll(exchange.owner.account, exchange.id)).toBe(2);

  await reveal(exchange, 'unrevealed');
  await site.settle();
  expect((await site.mailTo(recipient.account)).at(-1).text).toContain('by Anonymous is a gift for you');
  await reveal(exchange, 'anonymous');
  expect((await recipient.visit(`${path}?view_adult=true`)).textOf('h3.byline')).toBe(giver.name);

  await exchange.owner.post(`${exchange.path}/challenge`, { _method: 'delete' });
  await site.settle();
  expect(await site.query('SELECT id FROM sign_ups WHERE collectionId = ?', exchange.id)).toEqual([]);
  expect((await recipient.visit(`${exchange.path}/works`)).listed).toEqual([work.id]);
});

it('follows the form’s number of tags and of pairs, “All”, “Any” and optional tags', async () => {
  const exchange = await givenChallenge('exchange', {
    'request.fandom.allowed': '2',
    'offer.fandom.any': true,
    'offer.optional': true,
  });
  const [one, two, three] = await givenTags(3);
  const [ann, bo] = [await givenEntrant(exchange, [`${one}, ${two}`, three], [three]), await given.reader()];
  await bo.visit(`${exchange.path}/signups/new`);
  const { path } = await bo.submit('Sign up', {
    'signup[request][0][fandom]': one,
    'signup[offer][0][fandom]': one,
    'signup[offer][0][optional]': two,
  });
  const pairsWith = async (fields) => {
    await exchange.owner.visit(`${exchange.path}/challenge/edit`);
    await exchange.owner.submit('Save', fields);
    await match(exchange);
    return pairsIn(exchange);
  };
  const [boForAnn, annForBo] = [`${bo.account.username} for ${ann.name}`, `${ann.name} for ${bo.account.username}`];

  expect(await pairsWith({ 'challenge[match][fandom][needed]': '1' })).toEqual([boForAnn]);
  expect(await pairsWith({ 'challenge[match][fandom][needed]': 'all' })).toEqual([]);
  expect(await pairsWith({ 'challenge[match][fandom][optional]': '1' })).toEqual([boForAnn]);
  expect(await pairsWith({ 'challenge[match][prompts]': 'all' })).toEqual([]);
  await exchange.owner.visit(`${path}/edit`);
  await exchange.owner.submit('Save', { 'signup[offer][0][fandom]': '', 'signup[offer][0][any_fandom]': '1' });
  expect(await pairsWith({})).toEqual([boForAnn]);
  expect(await pairsWith({ 'challenge[match][fandom][needed]': '0' })).toEqual([boForAnn, annForBo].toSorted());
});

it('lets an owner and not the giver undo a default, and defaults the assignment of a sign-up that is deleted', async () => {
  const { exchange, people } = await givenRing();
  const [giver, recipient] = people;
  await match(exchange);
  await exchange.owner.post(`${exchange.path}/assignments/sending`);
  await exchange.owner.visit(`${exchange.path}/assignments/defaulting`);
  await exchange.owner.submit('Yes, default them');
  const [{ id }] = await site.query('SELECT id FROM assignments WHERE userId = ?', giver.account.id);
  const path = `${exchange.path}/assignments/${id}`;
  expect(await answerTo(giver, `${path}/default`, { _method: 'delete' })).toContain('Only the owners');
  expect((await giver.visit(path)).text).not.toContain('Post your gift');

  await exchange.owner.visit(`${exchange.path}/assignments?status=defaulted`);
  await exchange.owner.submit(`Undo the default ${giver.name} for ${recipient.name}`);
  expect(await pilesIn(exchange)).toBe('Defaulted (2) Open (1) Pinch hits (0) Complete (0)');
  expect((await giver.visit(path)).text).toContain('Post your gift');

  expect(await answerTo(giver, giver.signUpPath, { _method: 'delete' })).toContain('closed');
  await exchange.owner.post(giver.signUpPath, { _method: 'delete' });
  expect(await pilesIn(exchange)).toBe('Defaulted (2) Open (0) Pinch hits (0) Complete (0)');
  expect((await exchange.owner.visit(`${exchange.path}/assignments?status=defaulted`)).text).toContain(
    `${giver.name} for ${recipient.name}`,
  );
});

it('tells a giver whose recipient has left, and lets a late sign-up be given a pinch hitter', async () => {
  const { exchange, people, tags } = await givenRing();
  const [giver, leaver, third] = people;
  await match(exchange);
  await exchange.owner.post(`${exchange.path}/assignments/sending`);
  await site.settle();
  await leaver.visit(`${leaver.account.path}/confirm_delete`);
  await leaver.submit('Delete my account for good', { password_check: leaver.account.password });
  await site.settle();
  expect([(await subjectsTo(giver.account)).at(-1), (await subjectsTo(exchange.owner.account)).at(-1)]).toEqual([
    `Your recipient has left ${exchange.title}`,
    `A default in ${exchange.title}`,
  ]);
  expect(await subjectsTo(third.account)).toHaveLength(1);

  const late = await givenEntrant(exchange, [tags[0]], [tags[0]], { visitor: exchange.owner });
  await late.visit(`${exchange.path}/manage`);
  await late.click('Name pinch hitters');
  await late.submit(`Assign Your secret giver for ${late.name}`, { giver: giver.name });
  await site.settle();
  expect((await subjectsTo(giver.account)).at(-1)).toBe(`Your pinch hit for ${exchange.title}`);
});

it('uses its parent’s address and messages, unless it has its own', async () => {
  const email = `${unique()}@example.com`;
  const parent = await givenCollection({ email, assignmentMessage: 'Good luck', giftMessage: 'From the parent' });
  const { exchange, people } = await givenRing({ owner: parent.owner, parent: parent.name });
  await match(exchange);
  await exchange.owner.post(`${exchange.path}/assignments/sending`);
  await site.settle();
  expect([(await subjectsTo({ email })).length, await subjectsTo(parent.owner.account)]).toEqual([2, []]);
  expect((await parent.owner.visit(`${exchange.path}/profile`)).text).toContain(email);

  const giftFrom = async (giver, recipient) => {
    const mail = (await site.mailTo(giver.account))[0];
    expect(mail.text).toContain('Good luck');
    await giver.visit(mail.link);
    await giver.click('Post your gift');
    await giver.submit('Post', REQUIRED_WORK_FIELDS);
    await site.settle();
    return /From the \w+/.exec((await site.mailTo(recipient.account)).at(-1).text)?.[0];
  };
  expect(await giftFrom(people[0], people[1])).toBe('From the parent');
  await exchange.owner.post(exchange.path, {
    _method: 'put',
    'collection[collection_profile_attributes][gift_notification]': 'From the child',
  });
  expect(await giftFrom(people[1], people[2])).toBe('From the child');
});
