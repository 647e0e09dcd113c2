import { fileNameOf, formatsOn } from '#archive/downloads';
import type { Site } from '#platform/config';

export function downloadLinks(
  site: Site,
  title: string,
  pathTo: (file: string) => string,
): { label: string; path: string }[] {
  const { name } = fileNameOf(title, 'work');
  return formatsOn(site).map((format) => ({ label: format.toUpperCase(), path: pathTo(`${name}.${format}`) }));
}
