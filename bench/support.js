import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { openApplication } from '#platform';
import { DataFolder, projectPath } from '#platform/config';
import { Database } from '#platform/database';
import { runningSite } from '#stack';

const PORT = process.env.BENCH_PORT ?? '3999';
export const SITE = `http://127.0.0.1:${PORT}`;

export async function withDataFolder(work) {
  const data = mkdtempSync(join(tmpdir(), 'keepsake-bench-'));
  // A benchmark searches more often than one visitor may.
  writeFileSync(join(data, 'traffic.yml'), 'safelist: 127.0.0.1');
  try {
    await work(data);
  } finally {
    rmSync(data, { recursive: true });
  }
}

/** Runs a demo site with default settings for as long as `measure` takes. */
export async function withSite(data, label, measure) {
  const start = performance.now();
  const site = spawn(projectPath('bin/keepsake'), ['start', '--demo', '--data', data, '--port', PORT], {
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const ended = once(site, 'exit');
  try {
    for await (const line of createInterface(site.stdout)) {
      if (!line.startsWith('Ready:')) continue;
      console.log(`${label}: ${seconds(performance.now() - start)}`);
      return await measure(site.pid);
    }
    throw new Error('The site did not start.');
  } finally {
    site.kill('SIGINT');
    await ended;
  }
}

export function commandLine() {
  const text = (usual) => ({ type: 'string', ...(usual && { default: usual }) });
  const options = { works: text('100000'), data: text(), seconds: text('10'), 'warm-up': text('30') };
  return parseArgs({ options, allowPositionals: true });
}

/**
 * A demo site with `--works` more. With `--data`, the folder is kept and its works are used again; it must safelist 127.0.0.1.
 * If that site is up already, on this port, it is measured as it is.
 */
export function withSeededSite(seedOptions, measure, configure = () => {}) {
  const options = commandLine().values;
  const withItUp = (data, work) => {
    if (runningSite(new DataFolder(data))) return work();
    configure(data);
    return withSite(data, 'Start', work);
  };
  const run = (data) =>
    withItUp(data, async () => {
      const app = await openApplication(runningSite(new DataFolder(data)), []);
      const db = app.get(Database).read;
      try {
        const [seeded] = await db.query('SELECT works FROM seed_progress');
        const command = ['seed', '--works', options.works, '--data', data, ...seedOptions];
        const seed = () => execFileSync(projectPath('bin/keepsake'), command, { stdio: 'ignore' });
        if (!(seeded?.works >= Number(options.works)))
          console.log(`Seeding and indexing ${String(options.works)} works: ${seconds(await timed(seed))}`);

        while ((await db.query('SELECT 1 FROM events LIMIT 1')).length > 0) await setTimeout(1000);
        await measure(data, db);
      } finally {
        await app.close();
      }
    });
  return options.data ? run(options.data) : withDataFolder(run);
}

/** One of the demo's accounts. Its pages never come from nginx's cache. */
export async function logIn(data, name) {
  const password = JSON.parse(readFileSync(join(data, 'demo-logins.json'), 'utf8'))[name];
  const [kind, path] = name === 'demo_admin' ? ['admin', '/admin/login'] : ['user', '/users/login'];
  const login = await send(path, 302, {
    method: 'POST',
    body: new URLSearchParams({ [`${kind}[login]`]: name, [`${kind}[password]`]: password }),
  });
  const headers = {
    cookie: login.headers
      .getSetCookie()
      .find((cookie) => cookie.includes('_session='))
      .split(';')[0],
  };
  const get = async (page) => (await send(page, 200, { headers })).text();
  const { token } = JSON.parse(await get('/token_dispenser.json'));
  const post = (action, fields, status = 302) =>
    send(action, status, {
      method: 'POST',
      headers,
      body: new URLSearchParams({ ...fields, authenticity_token: token }),
    });

  function upload(action, field, fileName, content) {
    const body = new FormData();
    body.append('authenticity_token', token);
    body.append(field, new Blob([content]), fileName);
    return send(action, 302, { method: 'POST', headers, body });
  }

  /** A long book answers 503 until it has been made. */
  async function download(file) {
    const response = await fetch(SITE + file, { headers });
    const text = await response.text();
    if (response.status === 503 && text.includes('still being made')) return download(file);
    if (response.status !== 200) throw new Error(`${file} answered ${response.status}.`);
  }
  return { get, post, upload, download };
}

async function send(path, status, options) {
  const response = await fetch(SITE + path, { ...options, redirect: 'manual' });
  if (response.status !== status) throw new Error(`${path} answered ${response.status}.`);
  return response;
}

/** Posts a work, and waits until search finds it. */
export async function postAndFind(author) {
  const title = `benchmark${Date.now()}`;
  await author.post('/works', {
    'work[title]': title,
    'work[fandom_string]': 'Benchmarks',
    'work[archive_warning_strings][]': 'No Archive Warnings Apply',
    'work[chapter_attributes][content]': 'Words enough to post.',
    post_button: '1',
  });
  while (!(await author.get(`/works/search?work_search[query]=${title}`)).includes('>1 Found')) await setTimeout(50);
}

export async function timed(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** A third as many requests go first and are not counted, so that Java and Node have compiled what they run. */
export async function report(label, count, request) {
  const times = [];
  for (let done = -Math.ceil(count / 3); done < count; done++) {
    const time = await timed(request);
    if (done >= 0) times.push(time);
  }
  const [median, high] = [50, count < 100 ? 100 : 99].map((percent) => percentile(times, percent).toFixed(1));
  console.log(`${label}: median ${median} ms, ${count < 100 ? 'longest' : 'p99'} ${high} ms, of ${count}`);
}

export function percentile(times, percent) {
  return times.toSorted((a, b) => a - b)[Math.ceil((times.length * percent) / 100) - 1];
}

export function seconds(milliseconds) {
  return `${(milliseconds / 1000).toFixed(1)} s`;
}

/** The process and all below it. Shared pages count once for each, so this errs on the high side. */
export function residentKilobytes(pid) {
  try {
    const children = readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').split(' ').filter(Boolean);
    const own = Number(/VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1] ?? 0);
    return children.reduce((sum, child) => sum + residentKilobytes(child), own);
  } catch {
    // It has just ended.
    return 0;
  }
}
