import { defineConfig } from 'vitest/config';

const WITHOUT_SERVERS = ['test/text/**/*.test.ts', 'test/project/**/*.test.ts'];
/** These stop a server, empty a cache or read a site-wide list, so they run last and one at a time. */
const ALONE = ['test/**/*.alone.test.ts'];
const TOGETHER = { maxWorkers: 2, sequence: { groupOrder: 1 } };

// Tests import the built code, which Node loads as it is.
const server = { deps: { external: [/\/dist\//] } };

const onTheStack = {
  server,
  globalSetup: 'test/support/global-setup.ts',
  isolate: false,
  testTimeout: 120_000,
  hookTimeout: 120_000,
  expect: { poll: { interval: 25, timeout: 60_000 } },
};

/** One last line that is easy for a CI system to read. */
const tally = {
  onTestRunEnd(modules) {
    const count = (state) => modules.flatMap((module) => [...module.children.allTests(state)]).length;
    console.log(`${count('passed')} passed, ${count('failed')} failed`);
  },
};

export default defineConfig({
  test: {
    reporters: ['default', tally],
    teardownTimeout: 60_000,
    projects: [
      { test: { name: 'units', include: WITHOUT_SERVERS, server, testTimeout: 60_000, ...TOGETHER } },
      {
        test: {
          name: 'site',
          include: ['test/**/*.test.ts'],
          exclude: [...WITHOUT_SERVERS, ...ALONE],
          ...onTheStack,
          ...TOGETHER,
        },
      },
      { test: { name: 'alone', include: ALONE, ...onTheStack, maxWorkers: 1, sequence: { groupOrder: 2 } } },
    ],
  },
});
