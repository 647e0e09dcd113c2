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
    const count = (state?) => modules.flatMap((module) => [...module.children.allTests(state)]).length;
    // No test is skipped on purpose, so one that did not run has had its set-up or its worker fail.
    const notPassed = count() - count('passed');
    const brokenFiles = modules.filter((module) => !module.ok()).length;
    console.log(`${count('passed')} passed, ${Math.max(notPassed, brokenFiles)} failed`);
  },
};

/** These spend much of their time waiting out faults. */
const WAITING = /\/(?:operations|traffic)\/|\/mail\.test/;
/** These start sites, or open every page. */
const LONG = /\/(?:commands|upgrades|tour|visibility)\/|\/(?:two-sites|look|model|permissions)\.test/;

/** Has a file that waits run beside one that works, and ends on short ones, so that no core stands idle. */
class Mixing extends BaseSequencer {
  override async sort(files) {
    const sorted = await super.sort(files);
    const matching = (pattern) => sorted.filter(({ moduleId }) => pattern.test(moduleId));
    const waiting = matching(WAITING);
    const working = [...new Set([...matching(LONG), ...sorted])].filter((file) => !waiting.includes(file));
    return [...waiting.flatMap((file) => [file, ...working.splice(0, 1)]), ...working];
  }
}

export default defineConfig({
  test: {
    sequence: { sequencer: Mixing },
    reporters: ['default', tally],
    teardownTimeout: 60_000,
    maxWorkers: STACKS,
    projects: [
      {
        test: {
          name: 'units',
          include: WITHOUT_SERVERS,
          server,
          isolate: false,
          testTimeout: 60_000,
          sequence: { groupOrder: 1 },
        },
      },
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
          expect: { poll: { interval: 100, timeout: 60_000 } },
          sequence: { groupOrder: 2 },
        },
      },
    ],
  },
});
