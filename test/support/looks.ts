import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { expect } from 'vitest';

const AXE = readFileSync(createRequire(import.meta.url).resolve('axe-core/axe.min.js'), 'utf8');

export const DEVICES = [
  ['a phone in the dark', { viewport: { width: 320, height: 640 }, colorScheme: 'dark' }],
  ['a desktop in the light', { viewport: { width: 1280, height: 800 }, colorScheme: 'light' }],
];

/** Returns a check that a path, or the page that is open, meets WCAG 2.2 AA as far as axe can tell, and fits the screen. */
export function looksOf(page) {
  return async function check(path?) {
    if (path) await page.goto(path);
    if (!(await page.evaluate(() => 'axe' in globalThis))) await page.evaluate(AXE);
    const violations = await page.evaluate(async () => {
      const results = await globalThis.axe.run({
        runOnly: ['wcag2a', 'wcag2aa', 'wcag21a', 'wcag21aa', 'wcag22aa'],
        resultTypes: ['violations'],
      });
      return results.violations.map(
        ({ id, nodes }) => `${id}: ${nodes[0].html.slice(0, 150)} ${nodes[0].failureSummary}`,
      );
    });
    const where = `${page.url()} at ${page.viewportSize().width} px`;
    expect.soft(violations, where).toEqual([]);
    expect.soft(await page.evaluate(() => document.documentElement.scrollWidth), where).toBe(page.viewportSize().width);
  };
}

/** The same check on each of the devices, for one loading of the page. No script of ours asks about the screen. */
export function looksEverywhere(page) {
  const [check, devices] = [looksOf(page), DEVICES.map(([, options]) => options)];
  return async function checkOnEach(path?) {
    if (path) await page.goto(path);
    // Beginning with the device that the last page ended on.
    devices.reverse();
    for (const { viewport, colorScheme } of devices) {
      await page.setViewportSize(viewport);
      await page.emulateMedia({ colorScheme });
      await check();
    }
  };
}
