import { execFile, spawn } from 'node:child_process';
import { randomBytes, randomInt } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, mkdtempSync, readFileSync, readdirSync, rmSync } from 'node:fs';
import { request } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { promisify } from 'node:util';
import { DataFolder, projectPath } from '#platform/config';
import { runningSite, takeReadings } from '#stack';
import { askDatabase } from '../dist/libs/stack/database/clients.js';
import { faultsOf } from '../test/support/faults.js';
import { until } from './timing.js';

const PORT = process.env.PORT ?? '3998';

export async function withScratchFolder(work) {
  const folder = mkdtempSync(join(tmpdir(), 'keepsake-drills-'));
  return work(folder).finally(() => rmSync(folder, { recursive: true, force: true }));
}

/** Starts a new demo site on loopback, and removes it afterwards. */
export function withDemoSite(work, options = []) {
  return withScratchFolder((data) => withSiteIn(data, ['--demo', ...options], work));
}

export function keepsake(...args) {
  return promisify(execFile)(projectPath('bin/keepsake'), args);
}

export async function withSiteIn(data, options, work) {
  const command = [projectPath('bin/keepsake'), 'start', ...options, '--data', data, '--port', PORT];
  const child = spawn('setpriv', ['--pdeathsig', 'TERM', ...command], { stdio: ['ignore', 'pipe', 'pipe'] });
  const [ended, messages] = [once(child, 'exit'), text(child.stderr)];
  try {
    for await (const line of createInterface(child.stdout)) {
      if (line.startsWith('Ready:')) return await work(await siteIn(new DataFolder(data)));
    }
    throw new Error(`The site did not start:\n${await messages}`);
  } finally {
    child.kill('SIGINT');
    await ended;
  }
}

export async function siteIn(folder) {
  const config = runningSite(folder);
  const passwords = JSON.parse(readFileSync(folder.path('demo-logins.json'), 'utf8'));
  const site = {
    config,
    ...faultsOf(config),
    command: (...args) => keepsake(...args, '--data', folder.root),
    query: (statement) => askDatabase(config.databaseUrl, statement, 60_000),

    /** Each request comes from an address of its own, as a crowd's would, so that no rate limit helps the site. */
    async send(path, { method = 'GET', cookie, fields, agent = false, url = config.url } = {}) {
      const headers = {
        ...(cookie && { cookie }),
        ...(fields && { 'content-type': 'application/x-www-form-urlencoded' }),
      };
      const localAddress = agent ? undefined : `127.${randomInt(1, 255)}.${randomInt(256)}.${randomInt(1, 255)}`;
      const start = performance.now();
      const call = request(url + path, { method: fields ? 'POST' : method, headers, localAddress, agent });
      const [response] = await once(call.end(fields && new URLSearchParams(fields).toString()), 'response');
      const html = await text(response);
      return { status: response.statusCode, headers: response.headers, html, took: performance.now() - start };
    },

    async logIn(name = 'demo_author') {
      const { headers } = await site.send('/users/login', {
        fields: { 'user[login]': name, 'user[password]': passwords[name] },
      });
      const cookie = headers['set-cookie'].find((sent) => sent.includes('keepsake_session=')).split(';')[0];
      return { cookie, token: JSON.parse((await site.send('/token_dispenser.json', { cookie })).html).token };
    },

    async post(member, content) {
      const { status, title, headers } = await site.tryPosting(member, content);
      if (status !== 302) throw new Error(`Posting answered ${status}.`);
      return { title, path: headers.location };
    },

    async tryPosting({ cookie, token, url }, content) {
      const title = newWord();
      const fields = { ...workFields(title, content), authenticity_token: token };
      return { title, ...(await site.send('/works', { cookie, fields, url }).catch(() => ({ status: 'no answer' }))) };
    },

    /** Signs someone up, which sends them one mail. Returns their address. */
    async causeMail(url) {
      const name = newWord();
      const values = { login: name, email: `${name}@demo.example`, password: name, password_confirmation: name };
      const agreed = { age_over_13: '1', terms_of_service: '1', data_processing: '1' };
      const fields = Object.entries({ ...values, ...agreed }).map(([field, value]) => [
        `user_registration[${field}]`,
        value,
      ]);
      const { status } = await site.send('/users', { fields, url });
      if (status !== 302) throw new Error(`Signing up answered ${status}.`);
      return values.email;
    },

    mailsTo(address) {
      const files = existsSync(folder.path('mail')) ? readdirSync(folder.path('mail')) : [];
      return files.filter(
        (file) => file.endsWith('.eml') && readFileSync(folder.path('mail', file), 'utf8').includes(address),
      ).length;
    },

    search: (words) => site.send(`/works/search?work_search%5Bquery%5D=${words}`),
    finds: async ({ title }) => (await site.search(title)).html.includes('>1 Found'),
    settle: () => until(async () => (await takeReadings(config)).backlog?.events === 0),
  };
  await site.settle();
  return site;
}

export function workFields(title, content = 'Words enough to post.') {
  return {
    'work[title]': title,
    'work[fandom_string]': 'Drills',
    'work[archive_warning_strings][]': 'No Archive Warnings Apply',
    'work[chapter_attributes][content]': content,
    post_button: '1',
  };
}

function newWord() {
  return `drill${randomBytes(6).toString('hex')}`;
}
