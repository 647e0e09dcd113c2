// Starts a demo site with default settings twice, and measures the start, the memory, and how soon a work is found.
import { setTimeout } from 'node:timers/promises';
import {
  logIn,
  percentile,
  postAndFind,
  residentKilobytes,
  seconds,
  timed,
  withDataFolder,
  withSite,
} from './support.js';

const IDLE_SECONDS = 30;
const WORKS_POSTED = 20;

await withDataFolder(async (data) => {
  await withSite(data, 'First start, with the demo', () => {});
  await withSite(data, 'Second start', async (pid) => {
    await setTimeout(IDLE_SECONDS * 1000);
    console.log(`Resident memory after ${IDLE_SECONDS} s idle: ${Math.round(residentKilobytes(pid) / 1024)} MB`);

    const [author, waits] = [await logIn(data, 'demo_author'), []];
    while (waits.length < WORKS_POSTED) waits.push(await timed(() => postAndFind(author)));
    console.log(
      `From posting to being found: median ${seconds(percentile(waits, 50))}, longest ${seconds(percentile(waits, 100))}`,
    );
  });
});
