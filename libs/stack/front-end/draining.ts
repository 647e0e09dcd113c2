import { rmSync, writeFileSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import type { Site } from '#platform/config';
import { DRAINING_FILE } from '#platform/maintenance';
import { haproxyStatus } from './haproxy-status.js';
import { RELOADING_FILE } from './nginx.js';

const LAST_REQUEST_DEADLINE = 60_000;

/** Fails the checks of the load balancer and of the other front ends, and returns when they have stopped sending requests. */
export async function drain(site: Site): Promise<void> {
  writeFileSync(site.folder.path(DRAINING_FILE), '');
  if (site.isHere('front-end')) writeFileSync(site.folder.path('nginx', RELOADING_FILE), '');
  await setTimeout(site.settings.cluster.drainTime);
  for (const deadline = Date.now() + LAST_REQUEST_DEADLINE; Date.now() < deadline; await setTimeout(50)) {
    if ((await haproxyStatus(site)).underWay === 0) return;
  }
}

export function endDraining(site: Site): void {
  rmSync(site.folder.path(DRAINING_FILE), { force: true });
}
