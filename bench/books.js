// Imports a novel in each format, and downloads it in each, at two lengths, while a member goes on reading.
import { setTimeout } from 'node:timers/promises';
import { DataFolder } from '#platform/config';
import { statusOf } from '#stack';
import { manuscriptsOf } from './manuscripts.js';
import { logIn, percentile, residentKilobytes, seconds, timed, withDataFolder, withSite } from './support.js';

const LENGTHS = [100_000, 1_000_000];
const SAMPLE_MILLISECONDS = 20;

await withDataFolder((data) =>
  withSite(data, 'Start', async () => {
    const folder = new DataFolder(data);
    const [author, reader] = [await logIn(data, 'demo_author'), await logIn(data, 'demo_reader')];
    const chapterPath = /\/works\/\d+\/chapters\/\d+/.exec(await reader.get('/works/306/navigate'))[0];
    const read = () => timed(() => reader.get(chapterPath));
    const idle = [];
    while (idle.length < 400) idle.push(await read());
    console.log(`A chapter, with nothing else going on: ${spread(idle.slice(100))}`);

    /** In a new process, so that its workshop has to start and its memory is the job's own. */
    async function measure(label, work) {
      const pid = await restartCostlyProcess(folder);
      await author.get('/works/search');
      const [before, reads] = [residentKilobytes(pid), []];
      let [peak, isDone] = [before, false];
      const sampling = setInterval(() => (peak = Math.max(peak, residentKilobytes(pid))), SAMPLE_MILLISECONDS);
      const reading = (async () => {
        for (; !isDone; await setTimeout(100)) reads.push(await read());
      })();
      const time = await timed(work).finally(() => (isDone = true));
      clearInterval(sampling);
      await reading;
      console.log(
        `${label}: ${seconds(time)}, ${Math.round((peak - before) / 1024)} MB more; a chapter meanwhile: ${spread(reads)}`,
      );
    }

    for (const words of LENGTHS) {
      let workId;
      for (const [extension, content] of Object.entries(await manuscriptsOf(words)))
        await measure(
          `Import ${words} words of ${extension}`,
          async () => (workId = await importWork(author, extension, content)),
        );
      const links = (await author.get(`/works/${workId}?view_full_work=true`)).matchAll(
        /"\/downloads\/[^"]+\.(\w+)\?/g,
      );
      for (const [, format] of links)
        await measure(`Download ${words} words as ${format}`, () =>
          author.download(`/downloads/${workId}/novel.${format}`),
        );
      console.log(
        `The same EPUB again: ${Math.round(await timed(() => author.download(`/downloads/${workId}/novel.epub`)))} ms`,
      );
    }
  }),
);

async function importWork(author, extension, content) {
  await author.upload('/works/import', 'files[]', `novel.${extension}`, content);
  const [, id] = /name="work_ids\[]" value="(\d+)"/.exec(await author.get('/works/import/preview'));
  await author.post('/works/import/confirm', { 'work_ids[]': id, post_button: '1' }, 200);
  return id;
}

async function restartCostlyProcess(folder) {
  const current = () => statusOf(folder).find(({ name }) => name === 'web-costly-1');
  const { pid } = current();
  process.kill(pid);
  while (current().pid === pid || current().state !== 'running') await setTimeout(100);
  // For HAProxy to see that it is back, and for the last job's events.
  await setTimeout(4000);
  return current().pid;
}

function spread(times) {
  return `median ${Math.round(percentile(times, 50))} ms, longest ${Math.round(percentile(times, 100))} ms`;
}
