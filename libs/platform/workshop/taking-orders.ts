// What each of the workshop's threads and processes runs.
import { parentPort } from 'node:worker_threads';
import { DataFolder, Site } from '#platform/config';
import { inLanguage, useLanguage, useLanguages, useLocales } from '#platform/i18n';
import type { Answer, Order } from './hand.js';

let site: Site | undefined;

function open({ root, settings, address }: Order): Site {
  const opened = new Site(new DataFolder(root), settings, address);
  useLanguage(opened);
  return opened;
}

async function perform(order: Order): Promise<unknown> {
  const { file, input, language, languages, locales } = order;
  site ??= open(order);
  useLanguages(languages);
  useLocales(locales);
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

process.on('disconnect', () => process.exit());
(parentPort ?? process).on('message', (order: Order) => {
  perform(order).then(
    (result) => answer({ result }),
    (error: unknown) => answer({ error }),
  );
});
