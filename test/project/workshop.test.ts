import { existsSync } from 'node:fs';
import { setImmediate } from 'node:timers/promises';
import { afterAll, expect, it } from 'vitest';
import { DataFolder, Site, readSettings } from '#platform/config';
import { Workshop } from '#platform/workshop';
import { newDataFolder } from '../support/commands.js';

const data = newDataFolder({ workshop: { threads: 1, memory: '128m' } });
const folder = new DataFolder(data.path);
const site = new Site(folder, readSettings(folder), { port: 1, firstPrivatePort: 2 });
const workshop = new Workshop(site);
afterAll(() => workshop.onApplicationShutdown().then(data.remove));

const run = (body, options = {}, place = workshop) =>
  place
    .run(new URL(`data:text/javascript,export default (input) => { ${body} }`), 20, options)
    .catch((error) => error.limit ?? error.message);

// The process prints Node's own report of a full heap as it dies.
it('goes on to the next task after one has run out of memory', async () => {
  const greedy = 'for (const kept = []; ; ) kept.push(Array(10_000_000).fill(0));';
  expect(await Promise.all([run(greedy), run('return input + 1')])).toEqual(['memory', 21]);
});

it.each(['process', 'thread'])('goes on to the next task after a %s has run out of time, or failed', async (place) => {
  expect(
    await Promise.all([
      run('for (;;);', { place, milliseconds: 1000 }),
      run('return 0', { place, milliseconds: 100 }),
      run('for (;;);', { place, milliseconds: 1100 }),
      run('throw new Error("Broken")', { place }),
      run('return input + 2', { place }),
    ]),
  ).toEqual(['time', 'patience', 'patience', 'Broken', 22]);
});

it('ends its busy and its waiting tasks when it is closed', async () => {
  const closing = new Workshop(site);
  const pid = await run('return process.pid', {}, closing);
  const tasks = [run('for (;;);', {}, closing), run('return 1', {}, closing)];
  await setImmediate();
  await closing.onApplicationShutdown();
  expect(await Promise.all(tasks)).toEqual(Array(2).fill(expect.stringContaining('aborted')));
  await expect.poll(() => existsSync(`/proc/${pid}`), { timeout: 30_000 }).toBe(false);
});

it('replaces a process that was killed while it was idle', async () => {
  const pid = await run('return process.pid');
  process.kill(pid, 'SIGKILL');
  await expect.poll(() => existsSync(`/proc/${pid}`), { timeout: 30_000 }).toBe(false);
  expect(await run('return input')).toBe(20);
});
