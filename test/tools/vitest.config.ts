import { defineConfig } from 'vitest/config';
import everyTest from '../../vitest.config.js';

/** Jobs that need a site and the tests' helpers, and are run by hand. */
const [, { test }] = everyTest.test.projects;

export default defineConfig({
  test: { ...test, include: ['test/tools/*.tool.ts'], maxWorkers: 1, testTimeout: 1_800_000, teardownTimeout: 60_000 },
});
