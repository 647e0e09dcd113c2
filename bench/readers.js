// Posts to 50,000 subscribers and mails them through a real SMTP server, and times a member's pages at the outliers' sizes.
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { createConnection } from 'mysql2/promise';
import { SMTPServer } from 'smtp-server';
import { DataFolder } from '#platform/config';
import { runningSite } from '#stack';
import { SITE, logIn, percentile, seconds, timed, withDataFolder, withSite } from './support.js';

const SUBSCRIBERS = Number(process.env.BENCH_SUBSCRIBERS ?? 50_000);

const received = new Map();
const smtp = new SMTPServer({
  disabledCommands: ['STARTTLS', 'AUTH'],
  disableReverseLookup: true,
  onData(stream, { envelope }, done) {
    const [{ address }] = envelope.rcptTo;
    stream.resume().on('end', () => done(received.set(address, (received.get(address) ?? 0) + 1) && null));
  },
}).on('error', () => {});
await once(smtp.listen(0, '127.0.0.1'), 'listening');

await withDataFolder((data) => {
  writeFileSync(join(data, 'keepsake.yml'), `mail: { smtp: 'smtp://127.0.0.1:${smtp.server.address().port}' }`);
  return withSite(data, 'Start', async () => {
    const db = await createConnection(runningSite(new DataFolder(data)).databaseUrl);
    const [author, reader] = [await logIn(data, 'demo_author'), await logIn(data, 'demo_reader')];
    await db.query(`INSERT INTO users (username, email, passwordHash, activatedAt)
      SELECT CONCAT('many', seq), CONCAT('many', seq, '@example.com'), '', NOW() FROM seq_1_to_${SUBSCRIBERS}`);
    await measureMailing(db, author);
    await measurePages(db, author, reader);
    await db.end();
  });
});
smtp.close();

async function measureMailing(db, author) {
  const post = (number) =>
    author.post('/works', {
      'work[title]': `Benchmark ${number}`,
      'work[fandom_string]': 'Benchmarks',
      'work[archive_warning_strings][]': 'No Archive Warnings Apply',
      'work[summary]': 'A summary of about the usual length. '.repeat(8),
      'work[chapter_attributes][content]': 'Words enough to post.',
      post_button: '1',
    });
  await series(30, (number) => post(`to warm up ${number}`));
  console.log(`Posting to no subscribers: ${await series(30, (number) => post(`alone ${number}`))}`);
  await db.query(`INSERT INTO subscriptions (userId, creatorUserId)
    SELECT u.id, a.id FROM users u, users a WHERE u.username LIKE 'many%' AND a.username = 'demo_author'`);
  console.log(`Posting to ${SUBSCRIBERS} subscribers: ${await series(30, (number) => post(`followed ${number}`))}`);

  // The mail is of one work, as most are.
  await db.query('DELETE FROM releases');
  await post('told');
  const told = () => [...received.keys()].filter((address) => address.startsWith('many')).length;
  const until = async (isDone, pause) => {
    while (!(await isDone())) await setTimeout(pause);
  };
  await db.query("UPDATE rounds SET begunAt = begunAt - INTERVAL 1 HOUR WHERE name = 'subscriptions.roundBegun'");
  await until(() => told() > 0, 20);
  const mailing = timed(() => until(() => told() === SUBSCRIBERS, 500));

  await until(() => told() > SUBSCRIBERS / 10, 500);
  const resetting = await timed(async () => {
    await fetch(`${SITE}/users/password`, {
      method: 'POST',
      body: new URLSearchParams({ 'user[email]': 'demo_wrangler@demo.example' }),
    });
    await until(() => received.has('demo_wrangler@demo.example'), 10);
  });
  console.log(`A password mail meanwhile: ${seconds(resetting)}`);
  const time = await mailing;
  await until(async () => (await db.query('SELECT 1 FROM mails WHERE doneAt IS NULL LIMIT 1'))[0].length === 0, 500);
  const twice = [...received].filter(([address, count]) => address.startsWith('many') && count > 1).length;
  console.log(
    `${told()} told in ${seconds(time)}: ${Math.round(told() / (time / 1000))} mails a second; ${twice} told twice`,
  );
  if (twice > 0) process.exitCode = 1;
}

async function measurePages(db, author, reader) {
  const [[{ readerId, authorId, workId, chapterId }]] = await db.query(`
    SELECT r.id AS readerId, a.id AS authorId, c.workId, c.id AS chapterId FROM users r, users a, chapters c
    WHERE r.username = 'demo_reader' AND a.username = 'demo_author' ORDER BY c.id DESC LIMIT 1`);
  const many = "FROM users WHERE username LIKE 'many%'";
  const chapter = `/works/${workId}/chapters/${chapterId}?view_adult=true`;
  const pages = {
    'A chapter': chapter,
    'With its comments': `${chapter}&show_comments=true`,
    'The latest works': '/works',
    'A tag’s works': '/tags/No%20Archive%20Warnings%20Apply/works',
    Updates: '/users/demo_reader/updates',
    Bookmarks: '/users/demo_reader/bookmarks',
  };
  const timePages = async (label) => {
    for (const [name, path] of Object.entries(pages)) {
      await series(60, () => reader.get(path));
      console.log(`${name}, ${label}: ${await series(100, () => reader.get(path))}`);
    }
  };
  await timePages('as the demo is');

  for (const statement of [
    `INSERT INTO avoidances (userId, kind, otherUserId) SELECT ${readerId}, 'mute', id ${many} LIMIT 2000`,
    `INSERT INTO subscriptions (userId, creatorUserId) SELECT ${readerId}, id ${many} LIMIT 2000`,
    "INSERT INTO tags (name, sortName, nameKey, type) SELECT CONCAT('blocked', seq), '', CONCAT('blocked', seq), 'freeform' FROM seq_1_to_500",
    `INSERT INTO blocklist_entries (userId, tagId) SELECT ${readerId}, id FROM tags WHERE name LIKE 'blocked%'`,
    `INSERT INTO kudos (workId, userId, isGuest) SELECT ${workId}, id, FALSE ${many}`,
    `INSERT INTO kudos (workId, isGuest) SELECT ${workId}, TRUE FROM seq_1_to_227000`,
    `INSERT INTO comments (workId, chapterId, depth, guestName, content, cleanerVersion, createdAt)
      SELECT ${workId}, ${chapterId}, 0, 'A guest', '<p>A comment.</p>', 1, NOW() - INTERVAL seq SECOND FROM seq_1_to_22000`,
    `INSERT INTO inbox_entries (userId, commentId, createdAt) SELECT ${authorId}, id, createdAt FROM comments WHERE workId = ${workId}`,
    'ANALYZE TABLE avoidances, subscriptions, kudos, comments, inbox_entries',
  ])
    await db.query(statement);
  await timePages('at the outliers');
  console.log(`An inbox of 22,000: ${await series(30, () => author.get('/users/demo_author/inbox'))}`);
}

async function series(count, work) {
  const times = [];
  while (times.length < count) times.push(await timed(() => work(times.length)));
  return `median ${Math.round(percentile(times, 50))} ms, longest ${Math.round(percentile(times, 100))} ms`;
}
