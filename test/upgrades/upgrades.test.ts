import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { afterAll, describe, expect, it } from 'vitest';
import { DataFolder, projectPath } from '#platform/config';
import { ensureSchema, migrateLive, runningSite, withDatabase } from '#stack';
import { backUpBeforeUpgrade } from '../../dist/libs/stack/backup/before-upgrade.js';
import { askDatabase } from '../../dist/libs/stack/database/clients.js';
import { keepsake, newDataFolder, onOneProcess, startSite } from '../support/commands.js';
import { site as shared, unique } from '../support/index.js';
import { Visitor } from '../support/visitor.js';

const FOLDER = projectPath('test/upgrades');
const RELEASES = readdirSync(FOLDER).flatMap((name) => /^(.*)\.sql\.gz$/.exec(name)?.[1] ?? []);

/** The lines that the statements print. */
function ask({ databaseUrl }, statements) {
  const { port, username, password } = new URL(databaseUrl);
  const options = `--no-defaults --host=127.0.0.1 --port=${port} --user=${username} --skip-column-names keepsake`;
  const env = { ...process.env, MYSQL_PWD: password };
  return execFileSync('mariadb', options.split(' '), { env, input: statements, maxBuffer: Infinity })
    .toString()
    .split('\n')
    .filter(Boolean);
}

/** Gives a check that lists the tables which have since lost a row or a value. A migration that reshapes one must be allowed for here. */
function rememberValues(site) {
  const readings = ask(
    site,
    `SELECT CONCAT('SELECT ', QUOTE(table_name), ', ', GROUP_CONCAT('HEX(\`', column_name, '\`)'), ' FROM ', table_name, ';')
     FROM information_schema.columns WHERE table_schema = DATABASE() GROUP BY table_name`,
  );
  expect(readings.length).toBeGreaterThan(100);
  const before = ask(site, readings.join('\n'));
  return () => {
    const now = new Set(ask(site, readings.join('\n')));
    return [...new Set(before.filter((row) => !now.has(row)).map((row) => row.split('\t')[0]))];
  };
}

describe.each(RELEASES)('a site that was saved by release %s', (release) => {
  const data = newDataFolder({
    servers: { search: shared.config.searchServerUrl.href },
    search: { indexPrefix: unique('upgraded') },
    database: { downAfter: '10s' },
  });
  const { login, pages } = JSON.parse(readFileSync(join(FOLDER, `${release}.json`), 'utf8'));
  const messages = [];
  const withItsDatabase = (work) => withDatabase(new DataFolder(data.path), () => {}, work);
  afterAll(() => data.remove());

  it('is backed up and then migrated, with every stored value kept', () =>
    withItsDatabase(async (site) => {
      ask(site, gunzipSync(readFileSync(join(FOLDER, `${release}.sql.gz`))));
      // So that the newest release has a migration to run too. Each can run twice.
      ask(site, 'DELETE FROM migrations ORDER BY id DESC LIMIT 1');
      const changedTables = rememberValues(site);

      // The first try ends just after its backup.
      const backups = () => readdirSync(join(data.path, 'before-upgrade'), { recursive: true }).length;
      await backUpBeforeUpgrade(site, () => {});
      const afterTheFirstTry = backups();

      expect((await ensureSchema(site, (message) => messages.push(message))).length).toBeGreaterThan(0);
      expect([backups(), existsSync(join(data.path, 'unfinished-upgrade.txt'))]).toEqual([afterTheFirstTry, false]);
      expect(changedTables()).toEqual([]);
      ask(site, `UPDATE chapter_texts SET content = CONCAT(content, ' ') LIMIT 1`);
      expect(changedTables()).toEqual(['chapter_texts']);
    }));

  it('can be restored to before that, by the command that was printed', async () => {
    const [, key, place] = /--key "(.*)" --from "(.*)"$/.exec(messages.join('\n'));
    const { status, stdout } = await keepsake(['backup', 'verify', '--from', place, '--key', key, '--data', data.path]);
    expect([status, stdout]).toEqual([0, expect.stringContaining('The backup restores to')]);
  });

  it('starts, finishes the work that was queued, and shows its members what they wrote', async () => {
    writeFileSync(join(data.path, 'traffic.yml'), onOneProcess());
    const site = await startSite(data.path);
    try {
      const member = new Visitor(site.url);
      await member.logIn(login);
      for (const [path, words] of Object.entries(pages)) {
        const { status, html } = await member.visit(path);
        expect([status, words.split(' ').filter((word) => !html.includes(word))], path).toEqual([200, []]);
      }
      await expect.poll(() => ask(runningSite(new DataFolder(data.path)), 'SELECT name FROM events')).toEqual([]);
    } finally {
      await site.stop();
    }
  });

  it('is refused, and left as it is, once a later release has taken something away', () =>
    withItsDatabase(async (site) => {
      await askDatabase(
        site.databaseUrl,
        "INSERT INTO migrations (timestamp, name) VALUES (9000000000000, 'Later9000000000000')",
      );
      expect(await ensureSchema(site, () => {})).toEqual([]);
      await askDatabase(site.databaseUrl, 'INSERT INTO schema_needs VALUES (9000000000000)');
      for (const open of [ensureSchema, migrateLive])
        await expect(open(site, () => {})).rejects.toThrow('A newer release');
    }));
});
