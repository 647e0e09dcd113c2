// Runs the demo, and builds and restarts it whenever the code changes. `npm run dev -- --port 3001` passes options on.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { watch } from 'node:fs';
import { setTimeout } from 'node:timers/promises';

const WATCHED = ['apps', 'config', 'haproxy', 'libs', 'locales', 'migrations', 'nginx'];
/** An editor saves a file in several steps. */
const SETTLING = 300;

const changes = new EventTarget();
for (const folder of WATCHED) watch(folder, { recursive: true }, () => changes.dispatchEvent(new Event('change')));
const interrupted = Promise.race(['SIGINT', 'SIGTERM'].map((signal) => once(process, signal))).then(() => 'stop');

for (let next; next !== 'stop';) {
  const changed = once(changes, 'change').then(() => setTimeout(SETTLING));
  const site = spawn('bin/keepsake', ['start', '--demo', '--data', '.demo', ...process.argv.slice(2)], {
    stdio: 'inherit',
  });
  const ended = once(site, 'exit').then(([status]) => status && console.error('Waiting for a change…'));
  next = await Promise.race([changed, interrupted]);
  site.kill('SIGINT');
  await ended;
}
process.exit();
