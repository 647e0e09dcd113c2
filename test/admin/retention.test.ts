import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { projectPath } from '#platform/config';
import { act, newAddress, report } from '../support/console.js';
import { given, site, unique } from '../support/index.js';

it('names every table in docs/privacy.md', async () => {
  const text = readFileSync(projectPath('docs/privacy.md'), 'utf8');
  const tables = await site.query(
    'SELECT TABLE_NAME AS name FROM information_schema.TABLES WHERE TABLE_SCHEMA = DATABASE()',
  );
  expect(tables.length).toBeGreaterThan(80);
  expect(tables.map(({ name }) => name).filter((name) => !text.includes(`\`${name}\``))).toEqual([]);
});

it('removes each thing a day after its limit, and not a day before', async () => {
  const abuse = await given.volunteer('policy_and_abuse');
  async function records(slack) {
    const [work, email, name] = [await given.work({ commenting: 'enable_all' }), newAddress(), unique()];
    await site.guest().post(`${work.path}/comments`, {
      'comment[comment_content]': name,
      'comment[name]': 'G',
      'comment[email]': email,
    });
    const spam = await given.comment(null, work);
    await act(abuse, 'comment', spam.id, 'spam');
    const [closed, open] = [await report(work.path), await report(`/tags/${name}`)];
    const junk = await report(`/tags/${name}x`);
    await abuse.post(closed.casePath, { _method: 'put', state: 'closed' });
    await abuse.post(junk.casePath, { _method: 'put', state: 'spam' });
    await abuse.post(`/admin/users/${work.creator.id}/email`, { email: newAddress() });
    await abuse.post('/admin/invitations', { 'invitation[invitee_email]': email });
    await site.query('INSERT INTO invitation_queue (email, undotted, mailbox) VALUES (?)', [email, email, email]);
    await site.query(
      "INSERT INTO wrangling_changes (wrangler, summary, steps, works, forAdmins, isUndo) VALUES (?, '', '[]', 0, 0, 0)",
      name,
    );
    await site.settle();

    const kept = {
      address: [30, 'traces', 'createdAt', `workId = ${work.id}`],
      guestEmail: [365, 'comments', 'createdAt', `guestEmail = '${email}'`],
      spam: [90, 'comments', 'spamAt', `id = ${spam.id}`],
      closedCase: [730, 'cases', 'changedAt', `id = ${closed.caseId}`],
      spamCase: [90, 'cases', 'changedAt', `id = ${junk.caseId}`],
      copy: [730, 'copies', 'createdAt', `subject = 'work ${work.id}'`],
      openCase: [3000, 'cases', 'changedAt', `id = ${open.caseId}`],
      pastAddress: [730, 'account_history', 'createdAt', `detail = '${work.creator.email}'`],
      invitation: [365, 'invitations', 'sentAt', `email = '${email}'`],
      queue: [365, 'invitation_queue', 'createdAt', `email = '${email}'`],
      activity: [1825, 'admin_activities', 'createdAt', `target = 'comment ${spam.id}'`],
      wrangling: [730, 'wrangling_changes', 'createdAt', `wrangler = '${name}'`],
      guestComment: [365, 'comments', 'createdAt', `content LIKE '%${name}%' AND workId = ${work.id}`],
    };
    for (const [days, table, column, where] of Object.values(kept))
      await site.query(`UPDATE ${table} SET ${column} = NOW() - INTERVAL ? DAY WHERE ${where}`, days + slack);
    const left = async () => {
      const found = await Promise.all(
        Object.values(kept).map(([, table, , where]) => site.query(`SELECT 1 FROM ${table} WHERE ${where}`)),
      );
      return Object.keys(kept).filter((_, place) => found[place].length > 0);
    };
    return { all: Object.keys(kept), left };
  }
  const [young, old] = [await records(-1), await records(1)];
  await site.round('retention');
  expect([await young.left(), await old.left()]).toEqual([young.all, ['openCase', 'guestComment']]);
});

it('folds old days’ figures into their months, and loses none', async () => {
  const work = await given.work();
  const days = ['2020-01-01', '2020-01-02', '2020-01-31', '2020-02-15', new Date().toISOString().slice(0, 10)];
  await site.query(
    'INSERT INTO work_daily_counts (workId, day, hits, downloads, kudos) VALUES ?',
    days.map((day) => [work.id, day, 5, 2, 1]),
  );
  await site.round('retention');
  const rows = await site.query(
    "SELECT CONCAT_WS(' ', day, hits, downloads, kudos) AS line FROM work_daily_counts WHERE workId = ? ORDER BY day",
    work.id,
  );
  expect(rows.map(({ line }) => line)).toEqual(['2020-01-01 15 6 3', '2020-02-01 5 2 1', `${days[4]} 5 2 1`]);
});
