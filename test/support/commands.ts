import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { parse, stringify } from 'yaml';
import { projectPath } from '#platform/config';
import { NODE_OPTIONS, placeForSites } from './machine.js';

/** Runs `keepsake …` to its end. */
export async function keepsake(args, { input = '', env = {} } = {}) {
  const child = spawn(process.execPath, [...NODE_OPTIONS, projectPath('bin/keepsake'), ...args], {
    env: { ...process.env, ...env },
  });
  child.stdin.end(input);
  const [stdout, stderr, [status]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'exit')]);
  return { status, stdout, stderr };
}

/** Runs `keepsake start …`, and returns once it says that it is ready. */
export async function startSite(data, { port = 0, args = [] as string[], env = {} } = {}) {
  const options = ['--data', data, '--port', String(port || (await freePort())), ...args];
  // With setpriv, the site stops even if the tests are killed.
  const command = [
    '--pdeathsig',
    'TERM',
    process.execPath,
    ...NODE_OPTIONS,
    projectPath('bin/keepsake'),
    'start',
    ...options,
  ];
  const child = spawn('setpriv', command, {
    env: { ...process.env, KEEPSAKE_NODE_OPTIONS: NODE_OPTIONS.join(), ...env },
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  const ended = once(child, 'exit');

  let output = '';
  const url = await new Promise<string>((resolve, reject) => {
    for (const stream of [child.stdout, child.stderr]) {
      stream.on('data', (chunk) => {
        output += chunk;
        const address = /^Ready: (\S+)\n/m.exec(output)?.[1];
        if (address) resolve(address);
      });
    }
    child.on('close', () => reject(new Error(`The site did not start:\n${output}`)));
  });
  return {
    url,
    output: () => output,
    async stop(signal: NodeJS.Signals = 'SIGINT') {
      child.kill(signal);
      return (await ended)[0];
    },
  };
}

/** As awkward as real ones get: its name has a space, and it is inside a folder that only its owner can enter. */
export function newDataFolder(settings = {}) {
  const parent = mkdtempSync(join(placeForSites(), 'keepsake-test-'));
  const path = join(parent, 'site data');
  mkdirSync(path);
  writeFileSync(join(path, 'keepsake.yml'), stringify(settings));
  return { path, remove: () => rmSync(parent, { recursive: true, force: true }) };
}

/** Traffic rules for a site that needs only one web process, and so starts sooner. */
export function onOneProcess(rules = {}) {
  const { queues } = parse(readFileSync(projectPath('config/traffic.yml'), 'utf8'));
  const moved = Object.keys(queues).map((name) => [name, { pool: 'people' }]);
  return stringify({ queues: Object.fromEntries(moved), pools: { people: { processes: 1 } }, ...rules });
}

export async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as { port: number };
  await once(server.close(), 'close');
  return port;
}
