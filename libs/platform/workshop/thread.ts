import { workerData } from 'piscina';
import { DataFolder, Site } from '#platform/config';
import { inLanguage, useLanguage } from '#platform/i18n';

export type WorkshopData = Pick<Site, 'settings' | 'address'> & { root: string };

export interface Order {
  file: string;
  input: unknown;
  language: string;
}

const { root, settings, address } = workerData as WorkshopData;
const site = new Site(new DataFolder(root), settings, address);
useLanguage(site);

export default async function perform({ file, input, language }: Order): Promise<unknown> {
  const { default: task } = (await import(file)) as { default: (input: unknown, site: Site) => unknown };
  return inLanguage(
    () => language,
    () => task(input, site),
  );
}
