import { readdir, rm, stat } from 'node:fs/promises';
import type { Site } from '#platform/config';

const MARGIN = 60_000;

/**
 * While a work has a marker its cached pages go unused, and nginx drops them after `keepFor`. Well after that the marker
 * can go. One that is put again just as it goes is no loss, since by then nothing old is left for it to hide.
 */
export async function removeOldMarkers(site: Site): Promise<void> {
  const oldest = Date.now() - 2 * site.settings.pageCache.keepFor - MARGIN;
  for (const name of await readdir(site.folder.path('nginx/markers'))) {
    const marker = site.folder.path('nginx/markers', name);
    if ((await stat(marker)).mtimeMs < oldest) await rm(marker);
  }
}
