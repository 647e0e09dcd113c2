import { chromium } from 'playwright-core';
import which from 'which';
import { installMissing } from '#stack';
import { SITE } from '../support.js';

const PHONE = { width: 390, height: 844 };
/** Scripts arrive late on a slow line, which is when they would move the page. */
const SLOW_LINE = { offline: false, latency: 150, downloadThroughput: 200_000, uploadThroughput: 100_000 };

/** A first visit to the chapter, with nothing in the browser's cache. */
export async function browser(_gauge, { chapter, members }) {
  await installMissing(['chromium-headless-shell'], console.error);
  const chrome = await chromium.launch({
    executablePath: which.sync('chromium-headless-shell'),
    args: ['--disable-background-networking'],
  });
  try {
    for (const [who, cookie] of Object.entries({ guest: 'view_adult=true', member: members[0].cookie })) {
      for (const viewport of [PHONE, { width: 1280, height: 800 }]) {
        const context = await chrome.newContext({ viewport });
        await context.addCookies(
          cookie.split('; ').map((pair) => ({ name: pair.split('=')[0], value: pair.split('=')[1], url: SITE })),
        );
        const page = await context.newPage();
        await (await context.newCDPSession(page)).send('Network.emulateNetworkConditions', SLOW_LINE);
        await page.goto(SITE + chapter.path, { waitUntil: 'networkidle' });
        const { bytes, shift } = await page.evaluate(readFigures);
        console.log(
          `A ${who} at ${viewport.width} px: ${bytes} bytes of CSS and JavaScript as sent, and a layout shift of ${shift.toFixed(4)}`,
        );
      }
    }
  } finally {
    await chrome.close();
  }
}

function readFigures() {
  const shifts = new PerformanceObserver(() => {});
  shifts.observe({ type: 'layout-shift', buffered: true });
  const assets = performance.getEntriesByType('resource').filter(({ name }) => /\.(?:css|js)\b/.test(name));
  return {
    bytes: assets.reduce((sum, { encodedBodySize }) => sum + encodedBodySize, 0),
    shift: shifts.takeRecords().reduce((sum, { value }) => sum + value, 0),
  };
}
