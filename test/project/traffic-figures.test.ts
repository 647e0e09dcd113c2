import { writeFileSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { roundedDown } from '#archive/counts';
import { isOnFor } from '#platform/flags';
import { readChunk } from '../../dist/libs/archive/counts/count-logs.js';
import { Busiest } from '../../dist/libs/stack/monitor/busiest.js';
import { newDataFolder } from '../support/commands.js';

it('gives a percentage of members a feature, and keeps it for them as the percentage rises', () => {
  const members = Array.from({ length: 2000 }, (_, id) => ({ member: { id: id + 1, username: `m${id}` }, url: '/' }));
  const chosen = (percent) => members.filter((asker) => isOnFor('facets', { percent, members: [] }, asker));
  expect([chosen(0).length, Math.round(chosen(25).length / 100), chosen(100).length]).toEqual([0, 5, 2000]);
  const wider = new Set(chosen(26));
  expect(chosen(25).filter((member) => !wider.has(member))).toEqual([]);
});

it('rounds the home page’s totals', () => {
  expect([0, 7, 99, 306, 9999, 15_432_109].map(roundedDown)).toEqual([0, 7, 99, 300, 9900, 15_400_000]);
});

it('reads each line of a count log once, wherever its chunks end, and passes over damage', async () => {
  const data = newDataFolder();
  const path = join(data.path, 'batch');
  const damage = fc.constantFrom(
    '2026-13-01 5',
    '2026-01-0',
    '2026-01-01 52026-01-01 5',
    '\0'.repeat(300),
    '2026-01-01 -',
  );
  const runs = fc.array(fc.record({ workId: fc.integer({ min: 1, max: 1e9 }), times: fc.nat(3000), after: damage }), {
    maxLength: 8,
  });
  const readsAll = async (written) => {
    writeFileSync(
      path,
      `${written.map(({ workId, times, after }) => `${`2026-01-01 ${workId}\n`.repeat(times)}${after}\n`).join('')}2026-01-01 1`,
    );
    const [file, read] = [await open(path), []];
    for (let start = -1, end = 0; end > start;) {
      const chunk = await readChunk(file, (start = end));
      read.push(...chunk.tallies);
      end = chunk.end;
    }
    await file.close();
    const weigh = (tallies) => tallies.reduce((sum, { workId, count, times }) => sum + workId * (count ?? times), 0);
    expect(weigh(read)).toBe(weigh(written));
  };
  await fc.assert(fc.asyncProperty(runs, readsAll), { seed: 13, numRuns: 40 }).finally(data.remove);
});

it('finds the busiest among a flood of made-up agents, and forgets after a quarter of an hour', () => {
  const busiest = new Busiest();
  const request = (address, agent, weight = 1) => ({ address, agent, weight, urlClass: 'reading', refusal: null });
  for (let count = 0; count < 10_000; count++) {
    busiest.count(request(`2001:db8:1:${count % 9999}::1`, `Made up ${count}`), 0);
    if (count % 200 === 0) busiest.count(request('203.0.113.7', 'Steady', 20), 0);
  }
  const { networks, agents } = busiest.top(5, 100_000, 60_000);
  expect([networks[0], agents[0]]).toMatchObject([
    { name: '2001:db8:1::/48', requests: 10_000 },
    { name: 'Steady', requests: 1000 },
  ]);
  expect(agents.length).toBeLessThanOrEqual(4000);

  busiest.forgetOld(16 * 60_000);
  expect(busiest.top(15, 10, 0).requests).toBe(0);
});
