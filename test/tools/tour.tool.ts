// `npm run tour` has axe check every kind of page, and leaves a picture of each in .tour/.
import { mkdirSync, writeFileSync } from 'node:fs';
import { beforeAll, expect, it } from 'vitest';
import { projectPath } from '#platform/config';
import { useBrowser } from '../support/browser.js';
import { site } from '../support/index.js';
import { DEVICES, looksOf } from '../support/looks.js';
import { givenSampler } from '../support/sampler.js';
import { tourOf } from '../support/tour.js';

const newPage = useBrowser();
const ONLY = new RegExp(process.env.ONLY ?? '');
let tour;

beforeAll(async () => {
  tour = await tourOf(await givenSampler());
});

it.each(DEVICES)('every kind of page meets WCAG 2.2 AA on %s, as far as axe can tell', async (device, options) => {
  const folder = projectPath('.tour', device.replaceAll(' ', '-'));
  mkdirSync(folder, { recursive: true });
  for (const [who, visitor] of Object.entries(tour.visitors)) {
    const { page, problems } = await newPage(options);
    const cookies = await visitor.cookies.getCookies(site.url);
    await page.context().addCookies(cookies.map(({ key, value }) => ({ name: key, value, url: site.url })));
    for (const { pattern, path } of tour.stops.filter((stop) => stop.who === who && ONLY.test(stop.pattern))) {
      await looksOf(page)(path);
      writeFileSync(`${folder}/${pattern.replace(/\W+/g, '-')}.png`, await page.screenshot({ fullPage: true }));
    }
    expect(problems).toEqual([]);
  }
});
