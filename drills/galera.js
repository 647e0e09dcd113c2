import { cpSync, readdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { DataFolder, projectPath } from '#platform/config';
import { nodeStates, withDatabase } from '#stack';
import { contentsOf } from '../dist/libs/stack/backup/verify.js';
import { askDatabase, withConnection } from '../dist/libs/stack/database/clients.js';
import { runProgram } from '../dist/libs/stack/run-program.js';
import { keepsake, withScratchFolder } from './demo-site.js';
import { failuresIn, judgeFollowUps, judgeWrites, longestPause, underLoad } from './steady-load.js';
import { shown, until } from './timing.js';

const NODES = ['mariadb-1', 'mariadb-2', 'mariadb-3'];
const WORKS_TO_COPY = 12_000;

export async function writerKilled(site, report) {
  const load = await underLoad(site, () => site.whileDead('mariadb-1', () => setTimeout(15_000)), { withMail: true });
  report.must(`writes resume after ${shown(longestPause(load.posts))}`, longestPause(load.posts) < 10_000);
  report.aim(`${failuresIn(load).text}, counting the node’s return`, failuresIn(load).count === 0);
  await judgeWrites(site, load, report);
  await judgeFollowUps(site, load, report);
  await judgeNodes(site, report);
}

export async function writerFrozen(site, report) {
  const load = await underLoad(site, () => site.whileFrozen('mariadb-1', () => setTimeout(15_000)));
  report.must(`writes resume after ${shown(longestPause(load.posts))}`, longestPause(load.posts) < 10_000);
  report.aim(`${failuresIn(load).text}, counting the node’s return`, failuresIn(load).count === 0);
  await judgeWrites(site, load, report);
  await judgeNodes(site, report);
}

/** The first node is the one that is backed up, so the log of that time reaches the backup only when it has caught up. */
export function restoredToAnOutage(site, { must }) {
  return withScratchFolder(async (scratch) => {
    const [backup, restored] = [join(scratch, 'backup'), join(scratch, 'restored')];
    await site.command('backup', '--to', backup);
    let moment;
    const { posts } = await underLoad(site, () =>
      site.whileDead('mariadb-1', async () => {
        await setTimeout(13_000);
        moment = Math.floor(Date.now() / 1000) * 1000;
        await setTimeout(3000);
      }),
    );
    const { stdout } = await site.command('backup', 'verify');
    await keepsake(
      'restore',
      '--data',
      restored,
      '--from',
      backup,
      '--key',
      site.config.folder.path('backup.key'),
      '--to',
      new Date(moment).toISOString(),
    );
    const rows = await withDatabase(
      new DataFolder(restored),
      () => {},
      ({ databaseUrl }) => askDatabase(databaseUrl, 'SELECT title FROM works'),
    );
    const isThere = ({ title }) => rows.some((row) => row.title === title);
    const [before, after] = [
      posts.filter(({ isGood, answeredAt }) => isGood && answeredAt < moment),
      posts.filter(({ sentAt }) => sentAt >= moment),
    ];
    must(
      `restored to a moment when that node was dead, with ${before.filter(isThere).length} of the ${before.length} posts before it and ${after.filter(isThere).length} of the ${after.length} after`,
      stdout.includes('is good') && before.every(isThere) && !after.some(isThere),
    );
    rmSync(site.config.folder.path('backup/state.json'));
  });
}

export async function nodeEmptied(site, report) {
  let took;
  const load = await underLoad(site, async () => {
    const start = performance.now();
    await site.whileDead('mariadb-3', () => rmSync(site.config.folder.path('mariadb-3/data'), { recursive: true }));
    took = performance.now() - start;
  });
  report.must(
    `a node that has lost its files is back in ${shown(took)}, and ${failuresIn(load).text}`,
    failuresIn(load).count === 0,
  );
  await judgeWrites(site, load, report);
  await judgeNodes(site, report);
}

/** The first node dies first, so it is behind when the cluster begins again. The second never comes back. */
export async function quorumLost(site, report) {
  const quorums = async () => (await nodeStates(site.config)).filter(({ isWell }) => isWell).length;
  const supervisor = site.supervisorOf('mariadb-1');
  const load = await underLoad(site, async ({ posts }) => {
    process.kill(supervisor, 'SIGSTOP');
    try {
      await site.killNow('mariadb-1');
      await setTimeout(10_000);
      await site.killNow('mariadb-2');
      const aloneSince = Date.now();
      await until(async () => (await quorums()) === 0);
      const answered = () => posts.filter(({ sentAt }) => sentAt > aloneSince);
      await until(() => answered().length >= 50);
      const since = answered();
      report.must(
        `with two of three nodes lost, ${since.filter(({ status }) => status === 503).length} of ${since.length} posts are refused, the first after ${shown(since[0].answeredAt - aloneSince)}`,
        since.length > 0 && since.every(({ status }) => status === 503),
      );
      await site.killNow('mariadb-3');
      rmSync(site.config.folder.path('mariadb-2/data'), { recursive: true });
    } finally {
      process.kill(supervisor, 'SIGCONT');
    }
    await setTimeout(15_000);
    report.must('with all three lost and started again, none founds a cluster by itself', (await quorums()) === 0);

    const start = performance.now();
    const { stdout } = await site.command('cluster', 'recover');
    report.must(
      `keepsake cluster recover takes ${shown(performance.now() - start)}: ${stdout.trim()}`,
      stdout.includes('mariadb-3'),
    );
    await site.untilWell();
  });
  report.must('posting works again', load.posts.at(-1).isGood);
  await judgeWrites(site, load, report);
  await judgeNodes(site, report);
}

/** The site runs this release, and the next one's `keepsake migrate` changes the table under it. */
export async function worksTableChanged(site, report) {
  await site.command('seed', '--works', String(WORKS_TO_COPY), '--short-texts', '--no-outliers');
  await site.settle();
  const keysTo =
    "SELECT COUNT(*) AS count FROM information_schema.referential_constraints WHERE referenced_table_name = 'works'";
  const [before] = await site.query(keysTo);
  let [output, took] = ['', 0];
  const load = await underLoad(site, () =>
    withScratchFolder(async (release) => {
      makeNextRelease(release);
      const start = performance.now();
      output = await runProgram([
        process.execPath,
        join(release, 'dist/run/cli.js'),
        'migrate',
        '--data',
        site.config.folder.root,
      ]);
      took = performance.now() - start;
    }),
  );
  const [[after], [{ 'Create Table': table }]] = await Promise.all([
    site.query(keysTo),
    site.query('SHOW CREATE TABLE works'),
  ]);
  report.must(
    `a column is added at once and a key by copying, in ${shown(took)}, and ${after.count} of ${before.count} foreign keys still point at the table`,
    output.match(/Copying the table works/g)?.length === 1 &&
      table.includes('KEY `drilled`') &&
      after.count === before.count,
  );
  report.must(
    `${failuresIn(load).text}; writes paused for ${shown(longestPause(load.posts))} at most`,
    failuresIn(load).count === 0,
  );
  await judgeWrites(site, load, report);
  await judgeNodes(site, report);
}

export async function nodesRestarted(site, report) {
  const load = await underLoad(site, async () => {
    for (const name of NODES) {
      const { pid } = site.process(name);
      process.kill(pid, 'SIGTERM');
      await until(() => site.process(name).pid !== pid);
      await site.untilWell();
    }
  });
  report.must(
    `each Galera node in turn: ${failuresIn(load).text}; writes paused for ${shown(longestPause(load.posts))} at most`,
    failuresIn(load).count === 0,
  );
  await judgeWrites(site, load, report);
}

function makeNextRelease(folder) {
  for (const name of readdirSync(projectPath())) {
    if (name === 'dist' || name === 'package.json') cpSync(projectPath(name), join(folder, name), { recursive: true });
    else symlinkSync(projectPath(name), join(folder, name));
  }
  const migration = `export class Drill9000000000000 {
    async up(runner) {
      await runner.query('ALTER TABLE works ADD COLUMN IF NOT EXISTS drilled INT NOT NULL DEFAULT 0');
      await runner.query('ALTER TABLE works ADD KEY drilled (drilled, id)');
    }
  }`;
  writeFileSync(join(folder, 'dist/migrations/9000000000000-drill.js'), migration);
}

/** The workers are paused meanwhile, so that nothing is being written. */
async function judgeNodes(site, { must }) {
  const contentsOn = (address) =>
    withConnection(Object.assign(new URL(site.config.databaseUrl), { host: address }).href, async (database) => {
      await database.query('SET wsrep_sync_wait = 1');
      return JSON.stringify(await contentsOf(database, 'keepsake'));
    });
  await site.settle();
  await site.command('maintenance', 'on');
  await setTimeout(2000);
  const contents = await Promise.all(site.config.settings.servers.galera.map(contentsOn));
  await site.command('maintenance', 'off');
  must('the three nodes hold the same rows', new Set(contents).size === 1);
}
