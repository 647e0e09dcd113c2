import { defineConfig } from 'vitest/config';
import { BaseSequencer } from 'vitest/node';
import { NODE_OPTIONS } from './test/support/machine.js';

/** Files run this many at a time, and each has a site to itself while it does. */
const STACKS = 2;
const WITHOUT_SERVERS = ['test/text/**/*.test.ts', 'test/project/**/*.test.ts'];

// Tests import the built code, which Node loads as it is.
const server = { deps: { external: [/\/dist\//] } };

/** One last line that is easy for a CI system to read. */
const tally = {
  onTestRunEnd(modules) {
    const count = (state) => modules.flatMap((module) => [...module.children.allTests(state)]).length;
    // No test is skipped on purpose, so one that is has had its set-up fail.
    console.log(`${count('passed')} passed, ${count('failed') + count('skipped')} failed`);
  },
};

/** These start sites or wait out faults. Begun last, one would keep the run going with a core idle. */
const SLOW = /\/(?:operations|traffic|commands|upgrades)\/|\/two-sites|\/mail\.test/;

class SlowFirst extends BaseSequencer {
  override async sort(files) {
    return (await super.sort(files)).toSorted((a, b) => Number(SLOW.test(b.moduleId)) - Number(SLOW.test(a.moduleId)));
  }
}

export default defineConfig({
  test: {
    sequence: { sequencer: SlowFirst },
    reporters: ['default', tally],
    teardownTimeout: 60_000,
    maxWorkers: STACKS,
    projects: [
      { test: { name: 'units', include: WITHOUT_SERVERS, server, testTimeout: 60_000, sequence: { groupOrder: 1 } } },
      {
        test: {
          name: 'site',
          include: ['test/**/*.test.ts'],
          exclude: WITHOUT_SERVERS,
          server,
          globalSetup: 'test/support/global-setup.ts',
          isolate: false,
          execArgv: NODE_OPTIONS,
          testTimeout: 120_000,
          hookTimeout: 120_000,
          expect: { poll: { interval: 25, timeout: 60_000 } },
          sequence: { groupOrder: 2 },
        },
      },
    ],
  },
});
