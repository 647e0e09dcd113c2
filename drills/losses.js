import { closeSync, copyFileSync, mkdirSync, openSync, rmSync, writeFileSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { DataFolder } from '#platform/config';
import { statusOf, withDatabase } from '#stack';
import { contentsOf } from '../dist/libs/stack/backup/verify.js';
import { withConnection } from '../dist/libs/stack/database/clients.js';
import { isRoot, runProgram } from '../dist/libs/stack/run-program.js';
import { keepsake, withScratchFolder, withSiteIn } from './demo-site.js';
import { failuresIn, judgeFollowUps, judgeWrites, underLoad } from './steady-load.js';
import { shown, until } from './timing.js';

export function restoredFromBackup(report) {
  return withScratchFolder(async (scratch) => {
    const [data, backup, key] = ['site', 'backup', 'key'].map((name) => join(scratch, name));
    const restore = async (name, ...options) => {
      const start = performance.now();
      await keepsake('restore', '--data', join(scratch, name), '--from', backup, '--key', key, ...options);
      return { folder: join(scratch, name), took: performance.now() - start };
    };
    const { mistake, loss } = await withSiteIn(data, ['--demo'], async (site) => {
      await underLoad(site, async () => {
        await site.command('backup', '--to', backup);
        const { stdout } = await site.command('backup', 'verify');
        report.must(`taken and verified under load: ${stdout.trim()}`, stdout.includes('is good'));
      });
      copyFileSync(join(data, 'backup.key'), key);
      return { mistake: await deleteByMistake(site), loss: await loseMachine(site) };
    });
    rmSync(data, { recursive: true });

    const before = await restore('before', '--to', new Date(mistake.at).toISOString());
    const contents = await withDatabase(new DataFolder(before.folder), () => {}, everyValueIn);
    const differing = Object.keys(mistake.contents).filter(
      (table) => JSON.stringify(contents[table]) !== JSON.stringify(mistake.contents[table]),
    );
    report.must(
      `${mistake.deleted} works deleted by mistake: restored in ${shown(before.took)}, and ${differing.length} of ${Object.keys(contents).length} tables differ from the moment before ${differing.join()}`,
      mistake.deleted > 0 && differing.length === 0,
    );

    const latest = await restore('latest');
    await withSiteIn(latest.folder, [], async (site) => {
      const titles = new Set((await site.query('SELECT title FROM works')).map(({ title }) => title));
      const missing = loss.posts.filter(({ isGood, title }) => isGood && !titles.has(title));
      const window = loss.at - Math.min(loss.at, ...missing.map(({ answeredAt }) => answeredAt));
      report.must(
        `the machine lost: restored in ${shown(latest.took)}, without the ${missing.length} posts of its last ${shown(window)}`,
        window < site.config.settings.backup.interval + 1000,
      );
      const kept = loss.posts.findLast(({ title }) => titles.has(title));
      await until(() => site.finds(kept));
      const { html } = await site.send(kept.headers.location, loss.member);
      report.must(
        'search is rebuilt, and a login from before still holds',
        html.includes(kept.title) && html.includes('logged-in'),
      );
    });
  });
}

/** The site is held still for two seconds before the mistake, so that there is one known state to compare with. */
async function deleteByMistake(site) {
  await underLoad(site, () => setTimeout(2000));
  await site.settle();
  await site.command('maintenance', 'on');
  await setTimeout(2000);
  const contents = await everyValueIn(site.config);
  await setTimeout(2000);
  const at = Date.now();
  await site.command('maintenance', 'off');

  let deleted = 0;
  await underLoad(site, async ({ member }) => {
    for (const { id } of await site.query("SELECT id FROM works WHERE title LIKE 'drill%' ORDER BY id LIMIT 20")) {
      const fields = { _method: 'delete', authenticity_token: member.token };
      deleted += Number((await site.send(`/works/${id}`, { ...member, fields })).status === 302);
    }
  });
  return { at, contents, deleted };
}

async function loseMachine(site) {
  let at;
  const load = await underLoad(site, async () => {
    await setTimeout(6000);
    const pids = statusOf(site.config.folder).map(({ pid }) => pid);
    process.kill(site.supervisorOf('mariadb'), 'SIGKILL');
    for (const pid of pids) process.kill(-pid, 'SIGKILL');
    at = Date.now();
  });
  return { ...load, at };
}

function everyValueIn(config) {
  return withConnection(config.databaseUrl, (database) => contentsOf(database, 'keepsake'));
}

export function diskFilled(report) {
  if (!isRoot()) return report.must('this drill mounts a small volume, and so needs root', false);
  return withScratchFolder(async (scratch) => {
    const data = join(scratch, 'site');
    mkdirSync(data);
    await runProgram(['mount', '-t', 'tmpfs', '-o', 'size=600m', 'keepsake-drill', data]);
    writeFileSync(join(data, 'keepsake.yml'), 'disk: { low: 100m }\n');
    await withSiteIn(data, ['--demo'], (site) => fillAndFree(site, report)).finally(() =>
      runProgram(['umount', '--lazy', data]),
    );
  });
}

async function fillAndFree(site, report) {
  const filler = site.config.folder.path('filler');
  let [fullAt, freedAt] = [0, 0];
  const fault = async () => {
    fillUp(filler);
    fullAt = Date.now();
    await setTimeout(20_000);
    const { stdout } = await site.command('doctor').catch((failure) => failure);
    report.must('doctor says that the disk is full', /PROBLEM +disk +The disk is full/.test(stdout));
    freedAt = Date.now();
    rmSync(filler);
    await setTimeout(5000);
  };
  const load = await underLoad(site, fault, { withMail: true });
  const whileFull = (replies) => replies.filter(({ sentAt, answeredAt }) => sentAt > fullAt && answeredAt < freedAt);
  const refused = whileFull(load.posts).filter(
    ({ status, html, title }) => status === 503 && html.includes('disk is full') && html.includes(title),
  );
  report.must(
    `${refused.length} of ${whileFull(load.posts).length} posts are refused with the cause and with what was typed`,
    refused.length > 0 && refused.length === whileFull(load.posts).length,
  );
  const reading = failuresIn({ posts: [], reads: whileFull(load.reads) });
  report.aim(
    `reading goes on: ${reading.text}`,
    reading.failed.every(({ sentAt }) => sentAt < fullAt + 1000),
  );
  const after = load.posts.filter(({ sentAt }) => sentAt > freedAt + 1000);
  report.must(
    'with room again, posting goes on with no restart',
    after.length > 0 && after.every(({ isGood }) => isGood),
  );
  await judgeWrites(site, load, report);
  await site.untilWell();
  await judgeFollowUps(site, load, report);
  const tables = (await site.query('SHOW TABLES')).flatMap(Object.values);
  const checks = await site.query(`CHECK TABLE ${tables.join(', ')} EXTENDED`);
  report.must(
    `${checks.filter(({ Msg_text }) => Msg_text === 'OK').length} of ${tables.length} tables pass CHECK TABLE`,
    checks.every(({ Msg_text }) => Msg_text === 'OK'),
  );
}

/** To the last byte, and in one go, so that the reserve is no help. */
function fillUp(path) {
  const [file, block] = [openSync(path, 'w'), Buffer.alloc(2 ** 20)];
  try {
    for (;;) writeSync(file, block);
  } catch (error) {
    if (error.code !== 'ENOSPC') throw error;
  } finally {
    closeSync(file);
  }
}
