import { setTimeout } from 'node:timers/promises';
import { DataFolder } from '#platform/config';
import { readRunState, statusOf } from '#stack';
import { SITE, commandLine } from '../support.js';
import { GUEST } from './archive.js';
import { processesOf, withCpu } from './cpu.js';
import { load } from './load.js';
import { unitsFor } from './mirror.js';
import { Mix } from './mix.js';

/** Measures the CPU of a running site, in the units L and Z. */
export class Gauge {
  seconds = Number(commandLine().values.seconds);

  constructor(data, db) {
    this.folder = new DataFolder(data);
    this.db = db;
  }

  /** Java and Node compile what they run, and the caches fill. */
  static async warmedUp(data, db, archive) {
    const gauge = new Gauge(data, db);
    await load(new Mix(archive).next, { seconds: Number(commandLine().values['warm-up']) });
    await gauge.untilIdle();
    gauge.page = await (await fetch(SITE + archive.chapter.path, { headers: GUEST })).text();
    return gauge;
  }

  /** The machine's speed drifts, so they are taken again for each part. */
  async takeUnits() {
    this.units = await unitsFor(this.page, 3);
    console.log(
      `L is ${this.units.L.toFixed(4)} ms and Z ${this.units.Z.toFixed(3)} ms, for ${Buffer.byteLength(this.page)} bytes`,
    );
  }

  get processes() {
    const names = statusOf(this.folder).map(({ pid, name }) => [pid, name.replace(/-.*/, '')]);
    return processesOf(readRunState(this.folder).supervisor.pid, new Map(names));
  }

  /** What the worker has to do about the requests is counted too. */
  async measure(label, work, aim = '') {
    const result = await withCpu(this.processes, async () => {
      const done = await work();
      await this.untilIdle();
      return done;
    });
    const unit = aim.endsWith('L') ? 'L' : 'Z';
    const inUnits = result.each / this.units[unit];
    const verdict = aim && `, ${inUnits <= parseFloat(aim) ? 'within' : 'MISSING'} ${aim}`;
    const shares = Object.entries(result.cpu)
      .filter(([, time]) => time > 0)
      .sort(([, a], [, b]) => b - a)
      .map(([name, time]) => `${name} ${(time / result.answers).toPrecision(2)}`);
    console.log(
      `${label}: ${result.each.toPrecision(3)} ms = ${inUnits.toFixed(2)} ${unit}${verdict}; ${Math.round(result.answers / result.seconds)} a second`,
    );
    console.log(`  ${shares.join(', ')}`);
    return result;
  }

  async untilIdle() {
    while ((await this.db.query('SELECT 1 FROM events WHERE createdAt > NOW() - INTERVAL 1 MINUTE LIMIT 1')).length > 0)
      await setTimeout(100);
  }
}
