import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type Site, SetupProblem } from '#platform/config';
import { type Command, runProgram } from '../run-program.js';
import { programPath, writeFiles } from '../servers/server.js';
import { haproxyFiles, haproxyFixedFiles } from './haproxy.js';
import { nginxFiles } from './nginx.js';
import type { FrontEndFiles, Plan } from './plan.js';

/** Has nginx and HAProxy check a plan's configuration, in a scratch folder. A server that runs elsewhere is left out. */
export async function checkPlan(site: Site, plan: Plan, files: FrontEndFiles): Promise<void> {
  const { servers } = site.settings;
  const folder = mkdtempSync(join(tmpdir(), 'keepsake-check-'));
  const check = (name: string, command: Command): Promise<string> =>
    runProgram(command, { cwd: folder }).catch((error: Error) => {
      const cause = error.message.replaceAll(`${folder}/`, '');
      throw new SetupProblem(
        `${site.folder.path('traffic.yml')} gives a configuration that ${name} refuses:\n${cause}`,
      );
    });
  try {
    writeFiles(folder, {
      'temp/': '',
      ...nginxFiles(site, plan, files),
      ...haproxyFixedFiles(files),
      ...haproxyFiles(site, plan),
    });
    if (!servers.nginx && site.isHere('front-end'))
      await check('nginx', [programPath('nginx'), '-t', '-q', '-p', folder, '-c', 'nginx.conf', '-e', 'stderr']);
    if (!servers.haproxy) await check('HAProxy', [programPath('haproxy'), '-c', '-f', 'haproxy.cfg']);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
