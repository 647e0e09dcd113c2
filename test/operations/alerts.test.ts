import { once } from 'node:events';
import { appendFileSync, readFileSync, statSync } from 'node:fs';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { DataFolder, Site, readSettings } from '#platform/config';
import { Alerts, problemsIn, takeReadings } from '#stack';
import { createWebServer } from '../../dist/apps/web/src/web-server.js';
import { capLogs } from '../../dist/libs/stack/chores.js';
import { capBinaryLog, logFiles, ownServerUrls, turnOverBinaryLog } from '../../dist/libs/stack/database/binary-log.js';
import { askDatabase } from '../../dist/libs/stack/database/clients.js';
import { newCertificate } from '../support/certificates.js';
import { freePort, keepsake, newDataFolder } from '../support/commands.js';
import { REQUIRED_WORK_FIELDS, given, site, unique } from '../support/index.js';
import { Visitor } from '../support/visitor.js';

const scratch = newDataFolder();
const heard: unknown[] = [];
let [hookStatus, lastLogin] = [200, ''];
const hook = createServer((request, response) => {
  void json(request).then((alert) => {
    lastLogin = request.headers.authorization ?? '';
    if (hookStatus === 200) heard.push(alert);
    response.writeHead(hookStatus).end();
  });
});
beforeAll(() => once(hook.listen(0, '127.0.0.1'), 'listening'));
afterAll(() => {
  hook.close();
  scratch.remove();
});

/** The running site, as it would be seen with other settings. Its disk is never low unless a test says so. */
function siteWith(changes) {
  const { settings, folder, address } = site.config;
  const sections = Object.entries({ disk: { low: '0m' }, ...changes }).map(([name, values]) => [
    name,
    { ...settings[name], ...values },
  ]);
  return new Site(folder, { ...settings, ...Object.fromEntries(sections) }, address);
}
const messagesOf = async (config) => problemsIn(config, await takeReadings(config)).map(({ message }) => message);

it('tells of a dead MariaDB by mail and webhook, once, and again when it is back', async () => {
  const [email, said] = [`${unique()}@example.com`, [] as string[]];
  const alerts = new Alerts(
    siteWith({ alerts: { mail: [email], webhook: `http://127.0.0.1:${hook.address().port}/hook` } }),
    (message) => said.push(message),
  );
  await site.whileDead('mariadb', async () => {
    await alerts.check();
    expect(heard).toEqual([]);
    hookStatus = 500;
    await alerts.check();
    hookStatus = 200;
    await alerts.check();
    await alerts.check();
    expect(said).toEqual(['An alert could not be sent to the webhook: It answered 500.']);
    expect(heard).toMatchObject([
      { text: expect.stringContaining('mariadb does not answer.'), problems: [{ kind: 'server' }] },
    ]);
    expect(await site.mailTo({ email })).toMatchObject([{ subject: 'Keepsake: 1 problem' }]);
  });
  await alerts.check();
  expect(heard[1]).toMatchObject({ text: expect.stringContaining('all is well again'), problems: [] });
  expect(await site.mailTo({ email })).toHaveLength(2);
});

it('tells of a start that fails, but not each time that it is tried again', async () => {
  const data = newDataFolder({
    servers: {
      mariadb: `mysql://a:b@127.0.0.1:${await freePort()}/keepsake`,
      search: site.config.searchServerUrl.href,
    },
    alerts: { webhook: `http://name:pass%20word@127.0.0.1:${hook.address().port}/hook` },
  });
  heard.length = 0;
  const { status } = await keepsake(['start', '--data', data.path, '--port', String(await freePort())]);
  const folder = new DataFolder(data.path);
  await new Alerts(new Site(folder, readSettings(folder), site.config.address), () => {}).tellOfFailedStart('Again.');
  data.remove();
  expect([status, lastLogin]).toEqual([1, `Basic ${btoa('name:pass word')}`]);
  expect(heard).toMatchObject([{ text: expect.stringContaining('Could not open the database') }]);
});

it('notices low disk, a certificate near its end, a backup that never began, and stuck mail', async () => {
  const [soon, later] = await Promise.all([newCertificate(scratch.path, 5), newCertificate(scratch.path, 60)]);
  const alerts = { certificates: [soon.certificate, later.certificate, 'lost.pem'], stuckAfter: 0 };
  const config = siteWith({ alerts, disk: { low: '999999g' }, backup: { to: '/somewhere' } });
  const user = await given.user();
  await site.whileMailWaits(
    () => site.guest().post('/users/password', { 'user[email]': user.email }),
    () =>
      expect
        .poll(() => messagesOf(config), { interval: 300 })
        .toEqual([
          expect.stringMatching(/^The disk has only [\d,]+ MB left/),
          expect.stringMatching(/5-days.pem is good only until 20/),
          'The certificate lost.pem cannot be read.',
          expect.stringContaining('have not begun'),
          expect.stringContaining('none has gone out for 1 min'),
        ]),
  );
});

it('refuses writes while the disk is full, with what was typed, and goes on serving works', async () => {
  const [work, config] = [await given.work(), siteWith({ disk: { reserve: '0m' } })];
  const server = await createWebServer(config);
  await server.listen(0, '127.0.0.1');
  try {
    const author = new Visitor(await server.getUrl());
    await author.logIn(work.creator);
    config.settings.disk.reserve = '999999g';
    const refused = await author.post('/works', REQUIRED_WORK_FIELDS);
    expect([refused.status, refused.text]).toEqual([
      503,
      expect.stringMatching(/disk is full, so nothing has been saved.*The ferry was late again/),
    ]);
    expect((await author.visit(work.path)).text).toContain(work.title);
    config.settings.disk.reserve = '0m';
    expect((await author.post('/works', REQUIRED_WORK_FIELDS)).status).toBe(302);
  } finally {
    await server.close();
  }
});

it('caps a log that a server has open, and the binary log', async () => {
  const log = site.folder.path('logs/memcached.log');
  appendFileSync(log, `${'x'.repeat(2 ** 20)}\nthe last line\n`);
  const before = statSync(log).ino;
  await capLogs(siteWith({ disk: { logSize: '1m' } }));
  expect([statSync(log).size, statSync(log).ino, readFileSync(`${log}.1`, 'utf8').slice(-14)]).toEqual([
    0,
    before,
    'the last line\n',
  ]);

  const [url] = ownServerUrls(site.config);
  await turnOverBinaryLog(site.config);
  await capBinaryLog(site.config);
  expect((await logFiles(url)).length).toBeGreaterThan(1);
  await expect
    .poll(() => capBinaryLog(siteWith({ database: { logSize: '0m' } })).then(() => logFiles(url)), { interval: 250 })
    .toHaveLength(1);
});

it('lets the binary log expire on a site that writes too little to fill a file', async () => {
  const [url] = ownServerUrls(site.config);
  const [oldest] = await logFiles(url);
  await askDatabase(url, 'SET GLOBAL binlog_expire_logs_seconds = 1');
  onTestFinished(() => askDatabase(url, 'SET GLOBAL binlog_expire_logs_seconds = 172800'));
  await expect
    .poll(() => turnOverBinaryLog(site.config).then(async () => (await logFiles(url))[0].number), { interval: 300 })
    .toBeGreaterThan(oldest.number);
});
