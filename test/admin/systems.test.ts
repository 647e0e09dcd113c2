import { beforeAll, expect, it } from 'vitest';
import { newAddress } from '../support/console.js';
import { PAST_THE_CACHE, REQUIRED_WORK_FIELDS, given, searchPath, site, unique } from '../support/index.js';

let systems;
beforeAll(async () => {
  systems = await given.volunteer('systems');
});

const cellsOf = (page, table, name) => page.textsOf(`${table} tr:has(th:contains("${name}")) td`);

it('shows which servers answer', async () => {
  const states = async () => (await systems.visit('/admin/systems')).textsOf('#servers li');
  expect(await states()).toEqual(
    expect.arrayContaining(
      ['nginx', 'haproxy', 'worker', 'mariadb', 'search', 'memcached', 'redis-jobs'].map((name) => `${name} answers`),
    ),
  );
  await site.whileFrozen('memcached', async () => expect(await states()).toContain('memcached does not answer'));
});

it('switches a feature, and charts its requests and refusals beside its limits', async () => {
  const figures = async () =>
    cellsOf(await systems.visit('/admin/systems/traffic?class=people-search'), '#classes', 'people-search');
  const [requests, refusals] = (await figures()).map(Number);
  await systems.visit('/admin/systems/switches');
  await systems.submit('Switch off people-search');
  const whileOff = await site.guest().send('GET', '/people/search', PAST_THE_CACHE);
  await systems.submit('Switch on people-search');
  expect([whileOff.status, (await site.guest().send('GET', '/people/search', PAST_THE_CACHE)).status]).toEqual([
    503, 200,
  ]);

  await expect
    .poll(figures)
    .toEqual([String(requests + 2), String(refusals + 1), expect.any(String), expect.any(String), '150/5m', '300/5m']);
  expect(
    [...systems.page.$('figure')].map((chart) =>
      [...systems.page.$(chart).find('rect')].some(({ attribs }) => parseFloat(attribs.height) > 0),
    ),
  ).toEqual([true, true, true]);
});

it('asks before making the site read-only, and can switch that off again', async () => {
  const member = await given.reader();
  await systems.visit('/admin/systems/switches');
  await systems.click('Switch on… Read-only mode');
  await systems.submit('Yes, make it read-only');
  const refused = await member.post('/works', REQUIRED_WORK_FIELDS);
  await systems.submit('Switch off Read-only mode');
  expect([refused.status, (await member.post('/works', REQUIRED_WORK_FIELDS)).status]).toEqual([503, 302]);
});

it('shows the backlog of a paused queue', async () => {
  await systems.post('/admin/systems/switches/flags/jobs-spam', { _method: 'put', percent: '0' });
  try {
    await given.work();
    await expect
      .poll(async () =>
        cellsOf(await systems.visit('/admin/systems/jobs'), '#queues', 'spam Paused').reduce(
          (sum, cell) => sum + Number(cell),
          0,
        ),
      )
      .toBeGreaterThan(0);
    expect(systems.page.textOf('#events')).toContain('work.changed');
  } finally {
    await systems.post('/admin/systems/switches/flags/jobs-spam', { _method: 'put', percent: '100' });
  }
});

it('lists a failed job and a refused mail, and tries each again', async () => {
  const [user, email] = [await given.user(), newAddress()];
  await site.settle();
  const [{ id }] = await site.query(
    "INSERT INTO events (name, payload, attempts) VALUES ('user.passwordChanged', 'null', 9) RETURNING id",
  );
  await site.query(
    "INSERT INTO mails (mailKey, recipient, subject, html, doneAt, failure) VALUES (?, ?, 'Again', '<p>Hi</p>', NOW(), '550 No such <user>')",
    unique(),
    email,
  );
  await expect
    .poll(async () => (await systems.visit('/admin/systems/jobs')).textOf('#failed-jobs'))
    .toContain('user.passwordChanged mail: TypeError');
  expect(systems.page.textOf('#mail')).toContain(`${email} 550 No such <user>`);

  await site.query(
    "UPDATE events SET payload = ?, dueAt = '9000-01-01' WHERE id = ?",
    JSON.stringify({ userId: user.id }),
    id,
  );
  await systems.submit('Try again user.passwordChanged');
  await systems.submit(`Try again ${email}`);
  await site.settle();
  expect([(await site.mailTo(user)).length, (await site.mailTo({ email })).length]).toEqual([1, 1]);
});

it('reindexes one work, or a tag with its works', async () => {
  const work = await given.work();
  await site.settle();
  await systems.visit('/admin/systems/reindex');
  for (const fields of [{ work: site.url + work.chapters[0].path }, { tag: work.fandoms.toUpperCase() }]) {
    const title = unique('Retitled');
    await site.query('UPDATE works SET title = ? WHERE id = ?', title, work.id);
    await systems.submit('Reindex', fields);
    await site.settle();
    expect((await site.guest().visit(searchPath(title))).listed).toEqual([work.id]);
  }
  for (const fields of [
    { work: '0', tag: '' },
    { work: '', tag: unique() },
  ])
    expect((await systems.submit('Reindex', fields)).status).toBe(422);
});
