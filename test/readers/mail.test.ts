import { generateKeyPairSync } from 'node:crypto';
import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { callbackify } from 'node:util';
import { dkimVerify } from 'mailauth/lib/dkim/verify.js';
import { simpleParser } from 'mailparser';
import { SMTPServer } from 'smtp-server';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { PostingFields, PostingModule, WorkPosting } from '#archive/posting';
import { Preferences, Registration, UsersModule } from '#archive/users';
import { openApplication } from '#platform';
import { DataFolder } from '#platform/config';
import { Database } from '#platform/database';
import { Rounds } from '#platform/events';
import { runningSite } from '#stack';
import { freePort, keepsake, newDataFolder, onOneProcess, startSite } from '../support/commands.js';
import { site, unique } from '../support/index.js';
import { Visitor } from '../support/visitor.js';

const keys = generateKeyPairSync('rsa', { modulusLength: 2048 });
const [received, tries] = [[], []];
let [connections, answer] = [0, (_address) => undefined];
let smtp, smtpPort, data, running, app;

/** `answer` gives a refusal for an address, or a promise that holds it up, or nothing to take it. */
async function startSmtp() {
  smtp = new SMTPServer({
    disabledCommands: ['STARTTLS', 'AUTH'],
    disableReverseLookup: true,
    closeTimeout: 1,
    onConnect: (_session, done) => done(++connections && null),
    onRcptTo: callbackify(async ({ address }, _session) => {
      tries.push(address);
      const refusal = await Promise.resolve(answer(address));
      if (refusal) throw Object.assign(new Error(refusal.slice(4)), { responseCode: Number.parseInt(refusal) });
    }),
    onData: callbackify(async (stream, { envelope }) => {
      received.push({ to: envelope.rcptTo[0].address, raw: await buffer(stream) });
    }),
  }).on('error', () => {});
  await once(smtp.listen(smtpPort, '127.0.0.1'), 'listening');
}

const mailsTo = ({ email }) => received.filter(({ to }) => to === email);
const resetPassword = ({ email }) => new Visitor(running.url).post('/users/password', { 'user[email]': email });
const status = async () => JSON.parse((await keepsake(['mail', 'status', '--json', '--data', data.path])).stdout);

async function member() {
  const username = unique('user');
  const account = { username, email: `${username}@example.com`, password: unique() };
  return { ...account, ...(await app.get(Registration).createActivated(account)) };
}

async function postTo(subscribers) {
  const creator = await member();
  await app
    .get(Database)
    .read.query('INSERT INTO subscriptions (userId, creatorUserId) SELECT id, ? FROM users WHERE username LIKE ?', [
      creator.id,
      subscribers,
    ]);
  const details = {
    title: 'Tide',
    language: 'en',
    warnings: ['No Archive Warnings Apply'],
    fandoms: 'Seas',
    content: 'Words enough to post.',
  };
  await app.get(WorkPosting).create(creator, app.get(PostingFields).work(details), { post: true });
  await app.get(Rounds).begin({ name: 'subscriptions.roundBegun' });
}

beforeAll(async () => {
  smtpPort = await freePort();
  await startSmtp();
  data = newDataFolder({
    servers: { search: site.config.searchServerUrl.href, memcached: site.config.memcachedAddresses },
    search: { indexPrefix: unique('mailing') },
    mail: {
      smtp: `smtp://127.0.0.1:${smtpPort}`,
      from: 'post@archive.example',
      connections: 2,
      timeout: '3s',
      dkim: { key: 'dkim.pem', selector: 'one' },
    },
    events: { pollInterval: '30ms', firstRetry: '200ms' },
    accounts: { passwordMemoryKib: 64 },
  });
  mkdirSync(join(data.path, 'locales'));
  writeFileSync(join(data.path, 'locales/fr.yml'), '"Rating:": "Classement :"\nEnd this subscription: Se désabonner');
  writeFileSync(join(data.path, 'dkim.pem'), keys.privateKey.export({ type: 'pkcs8', format: 'pem' }));
  writeFileSync(join(data.path, 'traffic.yml'), onOneProcess());
  running = await startSite(data.path);
  app = await openApplication(runningSite(new DataFolder(data.path)), [UsersModule, PostingModule]);
});

afterAll(async () => {
  await app?.close();
  await running?.stop();
  smtp.close();
  data.remove();
});

it('signs text and HTML in the recipient’s language, with the one-click headers under the signature', async () => {
  const reader = await member();
  await app.get(Preferences).update(reader, { language: 'fr' });
  await postTo(reader.username);
  await expect.poll(() => mailsTo(reader)).toHaveLength(1);

  const [{ raw }] = mailsTo(reader);
  const { text, html } = await simpleParser(raw);
  for (const body of [text, html]) expect(body).toMatch(/Classement\s:[^]*Se\sdésabonner/);
  const record = `v=DKIM1; p=${keys.publicKey.export({ type: 'spki', format: 'der' }).toString('base64')}`;
  const { results } = await dkimVerify(raw, {
    resolver: async (name) => (name === 'one._domainkey.archive.example' ? [[record]] : []),
  });
  expect([results[0].status.result, results[0].signingHeaders.keys]).toEqual([
    'pass',
    expect.stringMatching(/List-Unsubscribe-Post/i),
  ]);
});

it('tries a temporary refusal again, records a permanent one, and retries that by command', async () => {
  const [greylisted, gone] = [await member(), await member()];
  const triesOf = ({ email }) => tries.filter((address) => address === email).length;
  answer = (address) =>
    address === gone.email ? '550 No such user' : triesOf(greylisted) < 3 ? '451 4.7.1 Try later' : undefined;
  for (const user of [gone, greylisted]) await resetPassword(user);
  await expect.poll(() => mailsTo(greylisted)).toHaveLength(1);
  expect([triesOf(greylisted), triesOf(gone), (await status()).failures]).toMatchObject([
    3,
    1,
    [{ recipient: gone.email, failure: '550 No such user' }],
  ]);

  answer = () => undefined;
  await keepsake(['mail', 'retry', '--data', data.path]);
  await expect.poll(() => mailsTo(gone)).toHaveLength(1);
});

it('gives up on a server that stalls, waits out one that is away, and sends once when it is back', async () => {
  const user = await member();
  answer = () => new Promise(() => {});
  await resetPassword(user);
  await expect.poll(() => tries.filter((address) => address === user.email)).toHaveLength(2);
  await new Promise((resolve) => smtp.close(resolve));
  await expect
    .poll(
      async () => (await app.get(Database).read.query('SELECT attempts FROM mails WHERE doneAt IS NULL'))[0].attempts,
    )
    .toBeGreaterThan(2);
  expect((await status()).waiting).toMatchObject([{ lane: 'prompt', mails: 1 }]);

  answer = () => undefined;
  await startSmtp();
  await expect
    .poll(async () => (await app.get(Database).read.query('SELECT id FROM mails WHERE doneAt IS NULL')).length)
    .toBe(0);
  expect(mailsTo(user)).toHaveLength(1);
});

it('sends password mail past a mass mailing that is stuck, and then tells each subscriber once, over few connections', async () => {
  const [user, before] = [await member(), connections];
  await app.get(Database).read.query(`INSERT INTO users (username, email, passwordHash, activatedAt)
    SELECT CONCAT('many', seq), CONCAT('many', seq, '@example.com'), '', NOW() FROM seq_1_to_120`);
  let release;
  const held = new Promise((resolve) => (release = resolve));
  answer = (address) => (address.startsWith('many') ? held : undefined);
  await postTo('many%');
  await expect.poll(() => tries.some((address) => address.startsWith('many'))).toBe(true);
  await resetPassword(user);
  await expect.poll(() => mailsTo(user)).toHaveLength(1);

  const told = () => received.map(({ to }) => to).filter((to) => to.startsWith('many'));
  expect(told()).toEqual([]);
  release();
  await expect
    .poll(async () => (await app.get(Database).read.query('SELECT id FROM mails WHERE doneAt IS NULL')).length)
    .toBe(0);
  expect([told().length, new Set(told()).size, connections - before < 20]).toEqual([120, 120, true]);
});
