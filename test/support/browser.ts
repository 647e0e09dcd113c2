import { chromium } from 'playwright-core';
import { afterAll, beforeAll } from 'vitest';
import which from 'which';
import { site } from './site.js';

/** Runs Chromium for one file of tests. `problems` collects script errors, blocked content and requests to other sites. */
export function useBrowser() {
  let browser;

  beforeAll(async () => {
    browser = await chromium.launch({
      // The same engine with no windows, for less than half the work. Pages live too briefly to gain from optimising.
      executablePath: which.sync('chromium-headless-shell'),
      args: ['--disable-background-networking', '--disable-quic', '--disable-gpu', '--js-flags=--no-opt --no-maglev'],
    });
  });
  afterAll(() => browser?.close());

  return async function newPage(options = {}) {
    const page = await (await browser.newContext({ baseURL: site.url, ...options })).newPage();
    const problems = [];
    page.on('pageerror', (error) => problems.push(error.message));
    page.on('console', (message) => /Content Security Policy/i.test(message.text()) && problems.push(message.text()));
    page.on(
      'request',
      (request) => !request.url().startsWith(site.url) && problems.push(`Request to ${request.url()}`),
    );
    return { page, problems };
  };
}
