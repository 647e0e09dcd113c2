import { existsSync, readFileSync, readdirSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { once } from 'node:events';
import { simpleParser } from 'mailparser';
import { expect, inject, vi } from 'vitest';
import { setTimeout } from 'node:timers/promises';
import { Flags } from '#platform/flags';
import { RedisConnections } from '#platform/redis';
import { stringify } from 'yaml';
import { CommentsModule } from '#archive/comments';
import { CountsModule } from '#archive/counts';
import { PostingModule } from '#archive/posting';
import { SearchModule } from '#archive/search';
import { SiteFace } from '#archive/settings';
import { UsersModule } from '#archive/users';
import { WranglingModule } from '#archive/wrangling';
import { openApplication } from '#platform';
import { DataFolder } from '#platform/config';
import { Database } from '#platform/database';
import { Rounds } from '#platform/events';
import { askSite, runningSite } from '#stack';
import { claimOneOf } from './claim.js';
import { keepsake } from './commands.js';
import { faultsOf } from './faults.js';
import { expireGuestPages } from './page-cache.js';
import { Visitor } from './visitor.js';

const folder = new DataFolder(await claimOneOf(inject('dataFolders' as never)));
const config = runningSite(folder)!;
const app = await openApplication(config, [
  UsersModule,
  CountsModule,
  CommentsModule,
  PostingModule,
  WranglingModule,
  SearchModule,
]);
const db = app.get(Database);
const headersOfMail = new Map();

/** The running site, which one file of tests at a time has to itself. */
export const site = {
  config,
  folder,
  url: config.url,
  /** The archive's own verbs, for setting a test up. */
  app,
  db,

  guest: (address?) => new Visitor(config.url, address),

  async logInAs(user) {
    const visitor = site.guest();
    expect((await visitor.logIn(user)).$('body').attr('class')).toBe('logged-in');
    return visitor;
  },

  async logInAsAdmin({ name, password }) {
    const visitor = site.guest();
    await visitor.visit('/admin/login');
    const page = await visitor.submit('Log in', { 'admin[login]': name, 'admin[password]': password });
    expect([page.status, page.path]).toEqual([200, '/admin']);
    return visitor;
  },

  /** Waits until every event has been handled, and search and the guests' pages show the result. */
  async settle() {
    const refresh = () => site.searchServer('POST', '/_refresh');
    const drained = async () => {
      const pending = await db.read.query(`
        SELECT name FROM events UNION SELECT CONCAT('mail ', lane) FROM mails WHERE doneAt IS NULL`);
      // Indexing a concealment waits for a refresh, which would otherwise come only every few seconds.
      if (pending.some(({ name }) => /concealed|series/.test(name))) await refresh();
      expect(pending).toEqual([]);
    };
    await vi.waitFor(drained, { interval: 40, timeout: 60_000 });
    await refresh();
    site.expireGuestPages();
  },

  /** Begins the hourly or daily round of `subscriptions`, `kudos`, `retention` and so on now, and waits for its mail. */
  async round(name) {
    await site.settle();
    await site.beginRound(name);
    await site.settle();
  },

  beginRound: (name) => app.get(Rounds).begin({ name: `${name}.roundBegun` }),

  /** Mail that `cause` leads to is queued but not due, as in an outage, until `meanwhile` is done. */
  async whileMailWaits(cause, meanwhile) {
    const dueFrom = (time) => db.read.query(`ALTER TABLE mails MODIFY dueAt DATETIME(3) NOT NULL DEFAULT ${time}`);
    await site.settle();
    await dueFrom("'9000-01-01'");
    try {
      await cause();
      await expect.poll(() => db.read.query('SELECT name FROM events')).toEqual([]);
      expect(await db.read.query('SELECT id FROM mails WHERE doneAt IS NULL')).not.toEqual([]);
      await meanwhile();
    } finally {
      await dueFrom('NOW(3)');
      await db.read.query('UPDATE mails SET dueAt = NOW() WHERE doneAt IS NULL');
    }
    await site.settle();
  },

  /** Takes back all that admins have set up, and returns when every process knows. */
  async resetFace() {
    await db.transaction(async (tx) => {
      for (const table of ['site_settings', 'site_logo', 'site_pages', 'banners', 'languages', 'locales'])
        await tx.query(`DELETE FROM ${table}`);
      await app.get(SiteFace).renew(tx);
    });
    site.expireGuestPages();
  },

  /** For what goes to every member, of whom other tests have made thousands. The rest count as not activated meanwhile. */
  async asOnlyMembers(members, work) {
    const ids = (
      await site.query(
        'SELECT id FROM users WHERE activatedAt IS NOT NULL AND id NOT IN (?)',
        members.map(({ id }) => id),
      )
    ).map(({ id }) => id);
    const setActivated = (time) => site.query(`UPDATE users SET activatedAt = ${time} WHERE id IN (?)`, [0, ...ids]);
    await setActivated('NULL');
    try {
      await work();
      await site.settle();
    } finally {
      await setActivated('createdAt');
    }
  },

  query: (statement, ...values) => db.read.query(statement, values),

  expireGuestPages: () => expireGuestPages(folder),

  /** Oldest first. `link` is the path of the first link in the text. */
  async mailTo({ email }) {
    const files = existsSync(folder.path('mail'))
      ? readdirSync(folder.path('mail')).filter((file) => file.endsWith('.eml'))
      : [];
    const read = (file) => readFileSync(folder.path('mail', file));
    for (const file of files.filter((name) => !headersOfMail.has(name)))
      headersOfMail.set(
        file,
        read(file)
          .toString('latin1')
          .split(/\r?\n\r?\n/, 1)[0]
          .toLowerCase(),
      );
    const own = files
      .filter((file) => headersOfMail.get(file).includes(email.split('@')[0].toLowerCase()))
      .sort((a, b) => a.localeCompare(b, 'en', { numeric: true }));
    return (await Promise.all(own.map((file) => simpleParser(read(file)))))
      .filter((mail) => mail.to.text === email)
      .map((mail) => ({
        ...mail,
        link: /http:\/\/[^/]+(\S+)/.exec(mail.text)?.[1],
        unsubscribePath: mail.headers.get('list')?.unsubscribe?.url.replace(config.url, ''),
      }));
  },

  async searchServer(method, path, body?) {
    const options = {
      method,
      headers: { 'content-type': 'application/json' },
      ...(body && { body: JSON.stringify(body) }),
    };
    return (await fetch(new URL(path, config.searchServerUrl), options)).json();
  },

  async emptyMemcached() {
    const socket = connect(config.ports.memcached, '127.0.0.1');
    socket.write('flush_all\r\n');
    await once(socket, 'data');
    socket.destroy();
  },

  /** `site.command('flags', 'set', 'facets', 'off')` */
  command: (...args) => keepsake([...args, '--data', folder.root]),

  /** Runs `work` once every process has had time to notice, and returns once they have had time again. */
  async whileOff(flag, work) {
    const set = async (percent) => {
      await app.get(Flags).set(flag, percent);
      // The rest of the two seconds that a flag may take.
      await setTimeout(1400);
    };
    await app.get(RedisConnections).connect();
    await set(0);
    return work().finally(() => set(100));
  },

  async useTraffic(rules) {
    writeFileSync(folder.path('traffic.yml'), stringify(rules));
    await askSite(config, 'apply');
  },

  async withTraffic(rules, work) {
    await site.useTraffic(rules);
    return work().finally(() => site.useTraffic({}));
  },

  ...faultsOf(config),
};
