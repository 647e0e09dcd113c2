// Starts a demo site with default settings twice, and measures the start, the memory, and how soon a work is found.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout } from 'node:timers/promises';
import { projectPath } from '#platform/config';

const PORT = process.argv[2] ?? '3999';
const SITE = `http://127.0.0.1:${PORT}`;
const IDLE_SECONDS = 30;
const WORKS_POSTED = 20;

const data = mkdtempSync(join(tmpdir(), 'keepsake-bench-'));
// It searches more often than one visitor may.
writeFileSync(join(data, 'traffic.yml'), 'safelist: 127.0.0.1');
try {
  await withSite('First start, with the demo', () => {});
  await withSite('Second start', async (pid) => {
    await setTimeout(IDLE_SECONDS * 1000);
    console.log(`Resident memory after ${IDLE_SECONDS} s idle: ${Math.round(residentKilobytes(pid) / 1024)} MB`);
    await timeUntilFound();
  });
} finally {
  rmSync(data, { recursive: true });
}

async function withSite(label, measure) {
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

/** The process and all below it. Shared pages count once for each, so this errs on the high side. */
function residentKilobytes(pid) {
  const children = readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').split(' ').filter(Boolean);
  const own = Number(/VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1]);
  return children.reduce((sum, child) => sum + residentKilobytes(child), own);
}

async function timeUntilFound() {
  const password = JSON.parse(readFileSync(join(data, 'demo-logins.json'), 'utf8')).demo_author;
  const login = await post('/users/login', { 'user[login]': 'demo_author', 'user[password]': password });
  const cookie = login.headers.getSetCookie()[0].split(';')[0];
  const { token } = await (await fetch(`${SITE}/token_dispenser.json`, { headers: { cookie } })).json();

  const waits = [];
  for (let count = 0; count < WORKS_POSTED; count++) {
    const title = `benchmark${count}`;
    const work = {
      'work[title]': title,
      'work[fandom_string]': 'Benchmarks',
      'work[archive_warning_strings][]': 'No Archive Warnings Apply',
      'work[chapter_attributes][content]': 'Words enough to post.',
    };
    const start = performance.now();
    await post('/works', { ...work, post_button: '1', authenticity_token: token }, { cookie });
    while (!(await (await fetch(`${SITE}/works/search?work_search[query]=${title}`)).text()).includes('>1 Found'))
      await setTimeout(50);
    waits.push(performance.now() - start);
  }
  waits.sort((a, b) => a - b);
  console.log(
    `From posting to being found: median ${seconds(waits[WORKS_POSTED / 2])}, longest ${seconds(waits.at(-1))}`,
  );
}

async function post(path, fields, headers) {
  const response = await fetch(SITE + path, {
    method: 'POST',
    body: new URLSearchParams(fields),
    headers,
    redirect: 'manual',
  });
  if (response.status !== 302) throw new Error(`${path} answered ${response.status}.`);
  return response;
}

function seconds(milliseconds) {
  return `${(milliseconds / 1000).toFixed(1)} s`;
}
