import { once } from 'node:events';
import {
  copyFileSync,
  existsSync,
  mkdirSync,
  readFileSync,
  readdirSync,
  readlinkSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { Redis } from 'ioredis';
import { simpleParser } from 'mailparser';
import { createConnection } from 'mysql2/promise';
import { SMTPServer } from 'smtp-server';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { DataFolder } from '#platform/config';
import { runningSite, statusOf } from '#stack';
import { freePort, keepsake, newDataFolder, onOneProcess, startSite } from '../support/commands.js';
import { given, searchPath, site, unique } from '../support/index.js';
import { Visitor } from '../support/visitor.js';

const isRunning = (pid) => existsSync(`/proc/${pid}/cmdline`) && readFileSync(`/proc/${pid}/cmdline`).length > 0;

/** The addresses that a process listens on for TCP, in the kernel's hexadecimal. */
function listeningAddresses(pid) {
  const links = readdirSync(`/proc/${pid}/fd`).map((fd) => {
    try {
      return readlinkSync(`/proc/${pid}/fd/${fd}`);
    } catch {
      return 'closed since it was listed';
    }
  });
  const tables = ['/proc/net/tcp', '/proc/net/tcp6'].filter((table) => existsSync(table));
  const rows = tables
    .flatMap((table) => readFileSync(table, 'utf8').split('\n'))
    .map((line) => line.trim().split(/\s+/));
  return rows
    .filter((row) => row[3] === '0A' && links.includes(`socket:[${row[9]}]`))
    .map((row) => row[1].split(':')[0]);
}

describe('the shared site', () => {
  it('lists every process as running', async () => {
    const processes = JSON.parse(
      (await keepsake(['status', '--json'], { env: { KEEPSAKE_DATA: site.folder.root } })).stdout,
    );
    expect(processes.map(({ name }) => name).sort((a, b) => a.localeCompare(b))).toEqual(
      'haproxy mariadb memcached nginx redis-activity redis-flags redis-jobs redis-limits search web-costly-1 web-people-1 web-people-2 web-robots-1 worker'.split(
        ' ',
      ),
    );
    for (const { name, pid, port, state } of processes)
      expect([isRunning(pid), state, port > 0], name).toEqual([true, 'running', name !== 'worker']);
  });

  it('listens on loopback alone, and keeps its passwords to itself', async () => {
    const addresses = statusOf(site.folder).flatMap(({ pid }) => listeningAddresses(pid));
    expect(addresses.length).toBeGreaterThan(10);
    expect(addresses.filter((address) => !address.endsWith('0100007F'))).toEqual([]);

    expect(statSync(site.folder.path('secrets.json')).mode & 0o077).toBe(0);
    const redis = new Redis(site.config.ports.redis.flags, '127.0.0.1', { enableReadyCheck: false, protocol: 2 });
    await expect(redis.get('anything').finally(() => redis.disconnect())).rejects.toThrow('NOAUTH');
  });

  it('is not mistaken for a copy of its data folder', () => {
    const copy = newDataFolder();
    copyFileSync(site.folder.path('running.json'), join(copy.path, 'running.json'));
    expect([runningSite(new DataFolder(copy.path)), statusOf(new DataFolder(copy.path))]).toEqual([null, []]);
    copy.remove();
  });

  it('cannot be started twice', async () => {
    const { status, stderr } = await keepsake([
      'start',
      '--data',
      site.folder.root,
      '--port',
      String(await freePort()),
    ]);
    expect([status, stderr]).toEqual([1, expect.stringMatching(/^Keepsake is already running from .*\n$/)]);
  });
});

describe('a start that cannot work fails with one message', () => {
  it.each([
    ['a busy port', {}, () => `Port ${site.config.address.port} is already in use`],
    [
      'a bad value',
      { 'keepsake.yml': 'listen:\n  port: eighty' },
      () => 'keepsake.yml: listen.port: expected a whole number',
    ],
  ])('for %s', async (_case, files, message) => {
    const data = newDataFolder();
    for (const [name, content] of Object.entries(files)) writeFileSync(join(data.path, name), String(content));
    const { status, stderr } = await keepsake([
      'start',
      '--data',
      data.path,
      '--port',
      String(site.config.address.port),
    ]);
    data.remove();
    expect([status, stderr.trim().split('\n')]).toEqual([1, [expect.stringContaining(message())]]);
  });
});

describe('a second site beside it, with the demo, its own traffic rules, and addresses for search, memcached and mail', () => {
  const received = [];
  let refusals = 1;
  const smtp = new SMTPServer({
    disabledCommands: ['STARTTLS', 'AUTH'],
    onRcptTo({ address }, _session, done) {
      const refusal = address.startsWith('inkwell@')
        ? '5.1.1 No such mailbox'
        : refusals-- > 0 && '5.7.1 Relaying denied';
      done(refusal ? Object.assign(new Error(refusal), { responseCode: 550 }) : null);
    },
    onData: (stream, _session, done) =>
      simpleParser(stream, (error, mail) => done(error, received.push(mail) && 'Queued')),
  });
  let data, folder, second, port;

  beforeAll(async () => {
    await once(smtp.listen(0, '127.0.0.1'), 'listening');
    data = newDataFolder({
      site: { name: 'Second <Shelf>' },
      servers: { search: site.config.searchServerUrl.href, memcached: site.config.memcachedAddresses },
      search: { indexPrefix: unique('second') },
      mail: { smtp: `smtp://127.0.0.1:${smtp.server.address().port}` },
      events: { firstRetry: '200ms' },
      listen: { trustedProxies: ['127.0.0.0/8'] },
      accounts: { passwordMemoryKib: 64, loginFailuresPerName: 1 },
      diagnostics: { costHeader: true },
    });
    writeFileSync(
      join(data.path, 'traffic.yml'),
      onOneProcess({ classes: { terms: { match: ['GET /tos'], queue: 'search' } } }),
    );
    folder = new DataFolder(data.path);
    port = await freePort();
    second = await startSite(data.path, { port, args: ['--demo'] });
  }, 240_000);

  afterAll(async () => {
    await second?.stop();
    smtp.close();
    data.remove();
  });

  const demoLogin = () => ({ username: 'demo_author', password: /demo_author +(\w+)/.exec(second.output())[1] });

  it('has a few hundred works to find and read, and prints a login that works', async () => {
    const visitor = new Visitor(second.url);
    expect((await visitor.visit(searchPath(''))).textOf('h3.heading')).toMatch(/^[23]\d\d Found$/);
    await visitor.visit(searchPath('landlady’s method'));
    expect((await visitor.click('The Landlady’s Method')).text).toContain('Mrs. Hudson');
    expect((await visitor.logIn(demoLogin())).textOf('#header h1, #greeting .account')).toBe(
      'Second <Shelf>demo_author',
    );
  });

  it('starts no server that has an address, and follows its traffic.yml', async () => {
    const states = Object.fromEntries(statusOf(folder).map(({ name, state }) => [name, state]));
    expect(states).toMatchObject({
      search: 'external',
      memcached: 'external',
      mariadb: 'running',
      'web-people-1': 'running',
    });
    expect(Object.keys(states).filter((name) => name.startsWith('web-'))).toEqual(['web-people-1']);
    expect((await new Visitor(second.url).visit('/tos')).cost.urlClass).toBe('terms');
  });

  it('keeps a mail until the SMTP server accepts it, unless there is no such mailbox', async () => {
    await new Visitor(second.url).post('/users/password', { 'user[email]': 'inkwell@demo.example' });
    await new Visitor(second.url).post('/users/password', { 'user[email]': 'demo_reader@demo.example' });
    await expect.poll(() => received.map((mail) => mail.to.text)).toEqual(['demo_reader@demo.example']);
    expect(refusals).toBeLessThan(0);
    await expect.poll(() => readFileSync(folder.path('logs/worker.log'), 'utf8')).toContain('refused a recipient');
    expect(received[0].html).toContain('Second &lt;Shelf&gt;');
    expect(existsSync(folder.path('mail'))).toBe(false);
  });

  it('tells visitors apart behind a proxy that it trusts, where the shared site believes no such claim', async () => {
    const [user, proxy, direct] = [await given.user(), new Visitor(second.url), site.guest()];
    const guess = async (visitor, login, address) =>
      (
        await visitor.post(
          '/users/login',
          { 'user[login]': login, 'user[password]': 'wrong' },
          { 'x-forwarded-for': address },
        )
      ).status;

    const statuses = [];
    for (const address of ['192.0.2.1', '192.0.2.1', '192.0.2.2'])
      statuses.push(await guess(proxy, 'demo_reader', address));
    expect(statuses).toEqual([422, 429, 422]);
    for (let count = 1; count <= 10; count++) await guess(direct, user.username, `192.0.2.${count}`);
    expect(await guess(direct, user.username, '192.0.2.99')).toBe(429);
  });

  it('recovers from kill -9 with no manual step, in another language', async () => {
    const login = demoLogin();
    expect(second.output()).not.toContain('/admin/first');
    const db = await createConnection(runningSite(folder).databaseUrl);
    // For the next test.
    await db.query('SET STATEMENT foreign_key_checks = 0 FOR DELETE FROM admins');
    await db.end();
    const before = statusOf(folder).flatMap(({ pid }) => pid ?? []);
    // A frozen server cannot stop itself when its supervisor dies, so the next start has to deal with it.
    process.kill(statusOf(folder).find(({ name }) => name === 'mariadb').pid, 'SIGSTOP');
    await second.stop('SIGKILL');
    expect(runningSite(folder)).toBeNull();

    mkdirSync(folder.path('locales'));
    writeFileSync(folder.path('locales/fr.yml'), 'Browse: Parcourir');
    second = await startSite(data.path, { port, args: ['--demo'], env: { KEEPSAKE_SITE_LANGUAGE: 'fr' } });
    expect(before.filter(isRunning)).toEqual([]);
    const page = await new Visitor(second.url).logIn(login);
    expect([page.listed.length, page.$('html').attr('lang'), page.textOf('#header .menu')]).toEqual([
      5,
      'fr',
      'Parcourir Fandoms Collections Reading Post',
    ]);
  });

  it('has printed a link that makes one superadmin, since it had no admin', async () => {
    const link = /http:\/\/[^/]+(\/admin\/first\S+)/.exec(second.output())[1];
    const [first, late, password] = [new Visitor(second.url), new Visitor(second.url), 'a long password'];
    expect((await first.visit(link.slice(0, -3))).text).toContain('That link is not whole');
    const makeAdmin = (visitor, name) =>
      visitor.submit('Make the account', {
        'admin[login]': name,
        'admin[email]': `${name}@example.com`,
        'admin[password]': password,
        'admin[password_confirmation]': password,
      });
    for (const visitor of [first, late]) await visitor.visit(link);
    await makeAdmin(first, 'founder');
    expect((await first.submit('Log in', { 'admin[login]': 'founder', 'admin[password]': password })).text).toContain(
      'superadmin',
    );
    expect((await makeAdmin(late, 'latecomer')).text).toContain('This site has an admin already');
  });

  it('leaves nothing running on Ctrl-C', async () => {
    const after = statusOf(folder).flatMap(({ pid }) => pid ?? []);
    expect(await second.stop('SIGINT')).toBe(0);
    expect(after.filter(isRunning)).toEqual([]);
    await expect(fetch(second.url)).rejects.toThrow('fetch failed');
  });

  it('lends its database to a command while it is stopped', async () => {
    const { status, stdout } = await keepsake(['migrate', '--data', data.path]);
    expect([status, stdout]).toEqual([0, 'The database is up to date.\n']);
    expect(statusOf(folder).filter(({ pid }) => pid)).toEqual([]);
  });
});
