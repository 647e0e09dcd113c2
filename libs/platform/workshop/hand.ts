// What each of the workshop's threads and processes runs.
import { worker } from 'workerpool';
import { DataFolder, Site } from '#platform/config';
import { inLanguage, useLanguage } from '#platform/i18n';

export interface Order extends Pick<Site, 'settings' | 'address'> {
  root: string;
  file: string;
  input: unknown;
  language: string;
}

let site: Site | undefined;

async function perform({ root, settings, address, file, input, language }: Order): Promise<unknown> {
  if (!site) useLanguage((site = new Site(new DataFolder(root), settings, address)));
  const { default: task } = (await import(file)) as { default: (input: unknown, site?: Site) => unknown };
  return inLanguage(
    () => language,
    () => task(input, site),
  );
}

worker({ perform });
