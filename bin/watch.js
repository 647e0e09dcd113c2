// Runs the demo, and builds and restarts it whenever the code changes. `npm run dev -- --port 3001` passes options on.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, watch } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';

const WATCHED = ['apps', 'config', 'haproxy', 'libs', 'locales', 'migrations', 'nginx'];
/** An editor saves a file in several steps. */
const SETTLING = 300;

const changes = new EventTarget();
const interrupted = Promise.race(['SIGINT', 'SIGTERM'].map((signal) => once(process, signal))).then(() => 'stop');

for (let next; next !== 'stop';) {
  // Node's recursive watch loses a file once an editor has saved it by renaming.
  const watchers = WATCHED.flatMap(foldersIn).map((folder) =>
    watch(folder, () => changes.dispatchEvent(new Event('change'))),
  );
  const changed = once(changes, 'change').then(() => setTimeout(SETTLING));
  const site = spawn('bin/keepsake', ['start', '--demo', '--data', '.demo', ...process.argv.slice(2)], {
    stdio: 'inherit',
  });
  const ended = once(site, 'exit').then(([status]) => status && console.error('Waiting for a change…'));
  next = await Promise.race([changed, interrupted]);
  site.kill('SIGINT');
  for (const watcher of watchers) watcher.close();
  await ended;
}
process.exit();

function foldersIn(top) {
  const entries = readdirSync(top, { recursive: true, withFileTypes: true }).filter((entry) => entry.isDirectory());
  return [top, ...entries.map(({ parentPath, name }) => join(parentPath, name))];
}
