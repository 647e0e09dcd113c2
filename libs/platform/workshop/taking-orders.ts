// What each of the workshop's threads and processes runs.
import { parentPort } from 'node:worker_threads';
import { DataFolder, Site } from '#platform/config';
import { inLanguage, useLanguage } from '#platform/i18n';
import type { Answer, Order } from './hand.js';

let site: Site | undefined;

async function perform({ root, settings, address, file, input, language }: Order): Promise<unknown> {
  if (!site) useLanguage((site = new Site(new DataFolder(root), settings, address)));
  const { default: task } = (await import(file)) as { default: (input: unknown, site?: Site) => unknown };
  return inLanguage(
    () => language,
    () => task(input, site),
  );
}

function answer(message: Answer): void {
  if (parentPort) parentPort.postMessage(message);
  else process.send!(message);
}

(parentPort ?? process).on('message', (order: Order) => {
  perform(order).then(
    (result) => answer({ result }),
    (error: unknown) => answer({ error }),
  );
});
