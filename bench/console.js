// Times the console's lists on a seeded site with years of volunteers' records, and removes and restores a wave of spam.
import { createConnection } from 'mysql2/promise';
import { DataFolder } from '#platform/config';
import { runningSite } from '#stack';
import { logIn, report, seconds, timed, withSeededSite } from './support.js';

const address = (prefix) => `CONCAT('${prefix}', seq, '@example.com')`;
const minutesAgo = 'NOW() - INTERVAL seq MINUTE';

const RECORDS = [
  `INSERT INTO users (username, email, passwordHash, activatedAt, banned)
    SELECT CONCAT('member', seq), ${address('member')}, '', NOW(), seq % 100 = 0 FROM seq_1_to_100000`,
  `INSERT INTO cases (queue, state, subject, path, title, changedAt)
    SELECT 'abuse', IF(seq % 10, 'closed', 'open'), CONCAT('work ', seq + 1000), CONCAT('/works/', seq + 1000), CONCAT('Report ', seq), ${minutesAgo}
    FROM seq_1_to_50000`,
  `INSERT INTO case_entries (caseId, kind, email, language, summary, text)
    SELECT id, 'report', CONCAT('reporter', id, '.', seq, '@example.com'), 'en', 'A problem', 'It breaks the rules.' FROM cases, seq_1_to_3`,
  `INSERT INTO admin_activities (adminId, action, target, summary, createdAt)
    SELECT (SELECT MIN(id) FROM admins), 'hide work', CONCAT('work ', seq), 'A title', ${minutesAgo} FROM seq_500000_to_1`,
  `INSERT INTO invitation_queue (email, undotted, mailbox, createdAt)
    SELECT ${address('waiting')}, ${address('waiting')}, ${address('waiting')}, ${minutesAgo} FROM seq_1_to_100000`,
  `INSERT INTO invitations (email, sentAt) SELECT ${address('invited')}, NOW() FROM seq_1_to_100000`,
  `INSERT INTO blocked_emails (mailbox) SELECT ${address('blocked')} FROM seq_1_to_10000`,
  'UPDATE works SET hidden = TRUE WHERE id % 50 = 0',
  "INSERT INTO work_spam (workId, verdict) SELECT id, 'suspect' FROM works WHERE id % 50 = 1",
  `INSERT INTO comments (workId, chapterId, depth, guestName, guestEmail, content, cleanerVersion, review, createdAt)
    SELECT c.workId, c.id, 0, 'A guest', ${address('guest')}, IF(seq % 10, '<p>I read this twice, and will again.</p>', '<p>Commission my comics today</p>'), 1,
      IF(seq % 100 = 1, 'held', 'approved'), NOW() - INTERVAL seq SECOND
    FROM seq_1_to_500000 JOIN chapters c ON c.workId = 1 + seq % 99991 AND c.position = 1`,
  'ANALYZE TABLE users, cases, case_entries, admin_activities, invitation_queue, invitations, works, work_spam, comments',
];

const WAVE = { text: 'commission my comics', sender: '', days: '7' };

const PAGES = [
  '',
  '/cases',
  '/cases?view=closed&page=200',
  '/cases?q=no such title',
  '/cases?q=reporter4000.1@example.com',
  '/cases/40000',
  '/items/work/50000',
  '/users',
  '/users?q=member9999',
  '/users?among=banned',
  '/hidden_works',
  '/hidden_works?q=no such title',
  '/spam/works',
  '/spam/comments',
  '/spam/comments?q=no such words',
  `/spam/waves?${new URLSearchParams(WAVE).toString()}`,
  '/spam/waves?sender=guest70@example.com',
  '/blocked_emails?q=nobody',
  '/invitations',
  '/invitations?q=invited9999',
  '/invitation_queue',
  '/invitation_queue?q=nobody',
  '/activities',
  '/activities?target=work 77',
  '/activities?action_name=ban',
  '/systems',
  '/systems/traffic',
  '/systems/jobs',
];

await withSeededSite(['--short-texts'], async (data, db) => {
  // The application's own connections have a deadline, which these statements would miss.
  const loader = await createConnection(runningSite(new DataFolder(data)).databaseUrl);
  if ((await db.query("SELECT 1 FROM users WHERE username = 'member1'")).length === 0)
    for (const statement of RECORDS) await loader.query(statement);
  await loader.end();

  const admin = await logIn(data, 'demo_admin');
  for (const path of PAGES) await report(`/admin${path}`, 15, () => admin.get(`/admin${path}`));
  for (const name of ['seed_0', 'seed_many_pseuds']) {
    const [{ id }] = await db.query('SELECT id FROM users WHERE username = ?', [name]);
    for (const page of ['', '/creations'])
      await report(`${name}${page}`, 15, () => admin.get(`/admin/users/${id}${page}`));
  }

  const removing = await timed(() => admin.post('/admin/spam/waves', WAVE));
  const [{ id, size }] = await db.query('SELECT id, size FROM spam_waves ORDER BY id DESC LIMIT 1');
  const restoring = await timed(() => admin.post(`/admin/spam/waves/${id}/restoration`, {}));
  console.log(`A wave of ${size} comments: removed in ${seconds(removing)}, restored in ${seconds(restoring)}`);
});
