import { once } from 'node:events';
import { existsSync, readdirSync, writeFileSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { DataFolder, Site } from '#platform/config';
import { Database, sql } from '#platform/database';
import { setMaintenanceMode, shareMaintenance } from '#platform/maintenance';
import { askSite, migrateLive, nodeStates, runningSite, statusOf, takeReadings } from '#stack';
import { withConnection } from '../../dist/libs/stack/database/clients.js';
import { changeOnline } from '../../dist/libs/stack/database/online-change.js';
import { keepsake, newDataFolder, onOneProcess, startSite } from '../support/commands.js';
import { faultsOf } from '../support/faults.js';
import { REQUIRED_WORK_FIELDS, searchPath, site, unique } from '../support/index.js';
import { Visitor } from '../support/visitor.js';

const indexPrefix = `cluster-${Date.now()}`;
const data = newDataFolder({
  servers: { search: site.config.searchServerUrl.href },
  search: { indexPrefix, downAfter: '4s' },
  accounts: { passwordMemoryKib: 64, passwordPasses: 1 },
  pageCache: { freshFor: '30m' },
  database: { downAfter: '10s' },
  counts: { interval: '500ms' },
  diagnostics: { costHeader: true },
});
const folder = new DataFolder(data.path);
const RULES = onOneProcess();
const databases: Database[] = [];
let started, config, faults, frontEnds, author, db;

/** Straight to one address, past the proxy. */
async function databaseAt(address) {
  const mariadb = Object.assign(new URL(config.databaseUrl), { host: address }).href;
  const opened = new Database(
    new Site(folder, { ...config.settings, servers: { redis: {}, mariadb } }, config.address),
  );
  databases.push(opened);
  await opened.onModuleInit();
  return opened;
}

async function post(title = unique('Title')) {
  const { status, headers } = await author.post('/works', {
    ...REQUIRED_WORK_FIELDS,
    'work[title]': title,
    post_button: '1',
  });
  expect(status).toBe(302);
  return { title, path: headers.location, id: Number(headers.location.split('/')[2]) };
}

const onEach = (path, options?) => Promise.all(frontEnds.map((url) => new Visitor(url).send('GET', path, options)));
const statusesOf = async (path) => (await onEach(path)).map(({ status }) => status);

beforeAll(async () => {
  writeFileSync(folder.path('traffic.yml'), RULES);
  // It begins as a site on one MariaDB, and grows.
  await keepsake(
    ['users', 'create', 'early', '--email', 'early@example.com', '--password-stdin', '--data', data.path],
    { input: 'a long password' },
  );
  started = await startSite(data.path, { args: ['--cluster'] });
  config = runningSite(folder);
  faults = faultsOf(config);
  frontEnds = ['a', 'b'].map((host) => `http://127.0.0.1:${faults.process(`nginx@${host}`).port}`);
  author = new Visitor(frontEnds[0]);
  await author.logIn({ username: 'early', password: 'a long password' });
  db = await databaseAt(new URL(config.databaseUrl).host);
  await db.read.query('CREATE TABLE trials (id BIGINT AUTO_INCREMENT PRIMARY KEY, kind VARCHAR(50) NOT NULL)');
}, 300_000);

afterAll(async () => {
  await Promise.all(databases.map((opened) => opened.onApplicationShutdown()));
  await started?.stop();
  await site.searchServer('DELETE', `/${indexPrefix}-*`);
  data.remove();
});

describe('across hosts', () => {
  it('runs three nodes, two front ends and two workers', async () => {
    const running = (prefix) =>
      statusOf(folder).filter(({ name, state }) => name.startsWith(prefix) && state === 'running').length;
    expect(['mariadb', 'nginx', 'worker', 'memcached', 'redis-sentinel'].map(running)).toEqual([3, 2, 2, 2, 3]);
    await faults.untilWell();
    expect(Object.keys((await takeReadings(config)).answering)).toEqual(
      expect.arrayContaining(['host@b', 'worker@a', 'mariadb-3']),
    );
    await expect
      .poll(() => sql`SELECT holder FROM leases`.rows(db.read))
      .toEqual([{ holder: expect.stringMatching(/^[ab]$/) }]);
  });

  it('sends one front end’s requests to the web processes of both hosts', async () => {
    const ports = new Set();
    await expect.poll(async () => ports.add((await author.visit('/works')).cost.port).size).toBe(2);
  });

  it('counts hits on both, indexes a work, and takes it out of both caches at once', async () => {
    const work = await post();
    for (const url of frontEnds) await new Visitor(url).send('POST', `${work.path}/hit_count`);
    await expect
      .poll(() => sql`SELECT hits FROM work_counters WHERE workId = ${work.id}`.row(db.read))
      .toEqual({ hits: 2 });
    await expect
      .poll(async () => (await author.visit(searchPath(work.title))).listed, { interval: 500 })
      .toEqual([work.id]);
    const books = () =>
      ['a', 'b'].filter((host) => existsSync(folder.path('hosts', host, `downloads/work-${work.id}`)));
    await expect
      .poll(() => author.visit(`/downloads/${work.id}/work.html`).then(books), { interval: 200 })
      .toEqual(['a', 'b']);

    await onEach(work.path);
    expect((await onEach(work.path)).map(({ cache }) => cache)).toEqual(['HIT', 'HIT']);
    await author.post(work.path, { _method: 'delete' });
    expect(await statusesOf(work.path)).toEqual([404, 404]);
    await expect.poll(books).toEqual([]);
    await expect
      .poll(() => sql`SELECT name FROM events UNION SELECT lane FROM mails WHERE doneAt IS NULL`.rows(db.read))
      .toEqual([]);
    expect(readdirSync(folder.path('mail'))).toHaveLength(1);
  });

  it('applies traffic rules and maintenance everywhere, and adds up the traffic', async () => {
    writeFileSync(folder.path('traffic.yml'), `${RULES}classes: { terms: { match: GET /tos, blocked: true } }`);
    await askSite(config, 'apply');
    expect(await statusesOf('/tos')).toEqual([503, 503]);
    await expect
      .poll(async () => (await askSite(config, 'history', 5, 1, null)).classes)
      .toContainEqual(expect.objectContaining({ name: 'terms', refused: 2 }));
    for (const [mode, status] of [
      ['on', 503],
      ['off', 200],
    ] as const) {
      setMaintenanceMode(folder, mode);
      expect([await shareMaintenance(config), await statusesOf('/')]).toEqual([[], [status, status]]);
    }
  });

  it('obeys no control without the site’s key', async () => {
    const body = JSON.stringify({ name: 'maintenance', args: [{ mode: 'on', since: Date.now() + 1000 }] });
    const reply = await fetch(`http://127.0.0.1:${config.otherHosts[0].ports.controls}`, {
      method: 'POST',
      body,
      headers: { authorization: 'guess' },
    });
    expect([await reply.text(), await statusesOf('/')]).toEqual([
      expect.stringContaining('not this site’s key'),
      [200, 200],
    ]);
  });

  it('leaves an event of a newer release for that release’s worker', async () => {
    await db.transaction((tx) => sql`INSERT INTO events (name, payload) VALUES ('yet.toCome', '{}')`.run(tx));
    const stored = sql`SELECT attempts > 0 AS wasTaken FROM events WHERE name = 'yet.toCome'`;
    await expect.poll(() => stored.rows(db.read)).toEqual([{ wasTaken: 1 }]);
    await post();
    await expect.poll(() => sql`SELECT name FROM events`.rows(db.read)).toEqual([{ name: 'yet.toCome' }]);
  });
});

describe('Galera', () => {
  const countOf = async (kind, manager = db.read) =>
    (await sql`SELECT id FROM trials WHERE kind = ${kind}`.ids(manager)).length;
  const add = (kind) => (tx) => sql`INSERT INTO trials (kind) VALUES (${kind})`.run(tx);

  it('shows a write at once on another node', async () => {
    const other = await databaseAt(config.settings.servers.galera[2]);
    for (let count = 1; count <= 100; count++) {
      await db.transaction(add('seen'));
      expect(await countOf('seen', other.read)).toBe(count);
    }
  });

  it('keeps a rule that rests on a row lock while two nodes take writes', async () => {
    const writers = await Promise.all(config.settings.servers.galera.slice(0, 2).map(databaseAt));
    for (let round = 0; round < 4; round++) {
      // Each waits a little for the other to have looked, as it would if the lock held nothing back.
      const addIfNone = async (tx) => {
        await sql`SELECT id FROM users WHERE username = 'early' FOR UPDATE`.row(tx);
        const isThere = await countOf(`only ${round}`, tx);
        await tx.query('DO SLEEP(0.05)');
        if (!isThere) await add(`only ${round}`)(tx);
      };
      await Promise.all(writers.map((writer) => writer.transaction(addIfNone)));
      expect(await countOf(`only ${round}`)).toBe(1);
    }
  });

  it.each([
    ['before it arrives', false, 2],
    ['after it is done', true, 1],
  ])('writes once when the connection is lost with the COMMIT %s', async (kind, isPassedOn, runsExpected) => {
    let isArmed = false;
    const wire = createServer((client) => {
      const node = connect(config.ports.databaseWrites, '127.0.0.1');
      for (const socket of [client, node])
        socket.on('error', () => {}).on('close', () => [client.destroy(), node.end()]);
      node.pipe(client);
      client.on('data', (bytes) => {
        const isCut = isArmed && bytes.includes('COMMIT');
        if (!isCut || isPassedOn) node.write(bytes);
        if (!isCut) return;
        isArmed = false;
        client.destroy();
      });
    });
    await once(wire.listen(0, '127.0.0.1').unref(), 'listening');
    const flaky = await databaseAt(`127.0.0.1:${wire.address().port}`);
    let [runs, followUps] = [0, 0];
    const result = await flaky.transaction(async (tx) => {
      await add(kind)(tx);
      flaky.afterCommit(tx, async () => {
        followUps++;
      });
      isArmed = ++runs === 1;
      return 'saved';
    });
    expect([result, runs, followUps, await countOf(kind)]).toEqual(['saved', runsExpected, 1, 1]);
    wire.close();
  });

  it('changes the works table by copying it, while works are posted and read', async () => {
    const keys = sql`SELECT table_name FROM information_schema.referential_constraints WHERE referenced_table_name = 'works' ORDER BY 1`;
    const before = await keys.rows(db.read);
    let isDone = false;
    const changing = withConnection(config.databaseUrl, (turn) =>
      changeOnline(config, turn, { table: 'works', change: 'ADD KEY tried (title(10))' }, () => {}),
    ).finally(() => (isDone = true));
    do {
      const work = await post();
      expect((await author.visit(work.path)).text).toContain(work.title);
    } while (!isDone);
    await changing;
    expect([await keys.rows(db.read), await db.read.query("SHOW KEYS FROM works WHERE key_name = 'tried'")]).toEqual([
      before,
      [expect.anything()],
    ]);
  });

  it('finishes a swap of tables that was interrupted', async () => {
    await db.read.query('RENAME TABLE trials TO _trials_new');
    await migrateLive(config, () => {});
    expect(await countOf('seen')).toBe(100);
  });

  it('goes on posting when the writing node is killed, and the node rejoins', async () => {
    const works = [await post()];
    await faults.whileDead('mariadb-1', async () => works.push(await post()));
    works.push(await post());
    const first = await databaseAt(config.settings.servers.galera[0]);
    const titles = works.map(({ title }) => title);
    expect(await sql`SELECT id FROM works WHERE title IN (${titles}) ORDER BY id`.ids(first.read)).toEqual(
      works.map(({ id }) => id),
    );
    expect((await nodeStates(config)).map(({ isWell }) => isWell)).toEqual([true, true, true]);
    expect(await askSite(config, 'recoverDatabase')).toBeNull();
  });
});
