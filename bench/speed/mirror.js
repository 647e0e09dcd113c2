import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { availableParallelism, tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import { programPath } from '#stack';
import { SITE } from '../support.js';
import { processesOf, withCpu } from './cpu.js';
import { wrk } from './load.js';

const ADDRESS = `127.0.0.1:${Number(new URL(SITE).port) - 1}`;
const CONFIGURATION = `
  daemon off; worker_processes ${Math.min(availableParallelism(), 8)}; pid nginx.pid; error_log stderr;
  events {}
  http {
    access_log off;
    default_type text/html;
    ${['client_body', 'proxy', 'fastcgi', 'scgi', 'uwsgi'].map((kind) => `${kind}_temp_path temp;`).join(' ')}
    server {
      listen ${ADDRESS};
      root .;
      location /packed { gzip_static on; sendfile on; tcp_nopush on; }
      location /plain { gzip on; gzip_comp_level 1; }
    }
  }`;

/** The milliseconds of CPU that nginx alone takes to send this page: L from a packed file, and Z packing a plain one. */
export async function unitsFor(html, seconds) {
  const [folder, packed] = [mkdtempSync(join(tmpdir(), 'keepsake-mirror-')), gzipSync(html, { level: 1 })];
  chmodSync(folder, 0o755);
  for (const [name, content] of Object.entries({ 'nginx.conf': CONFIGURATION, plain: html, 'packed.gz': packed }))
    writeFileSync(join(folder, name), content);

  const nginx = spawn(programPath('nginx'), ['-p', folder, '-c', 'nginx.conf', '-e', 'stderr'], { stdio: 'inherit' });
  const ended = once(nginx, 'exit');
  try {
    await setTimeout(500);
    const cost = async (file) =>
      (
        await withCpu(processesOf(nginx.pid, new Map()), () =>
          wrk(`http://${ADDRESS}/${file}`, 0.9 * packed.length, { seconds }),
        )
      ).each;
    return { L: await cost('packed'), Z: await cost('plain') };
  } finally {
    nginx.kill();
    await ended;
    rmSync(folder, { recursive: true });
  }
}
