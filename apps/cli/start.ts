import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout } from 'node:timers/promises';
import type { Command } from 'commander';
import { AdminAccounts, AdminsModule } from '#archive/admins';
import { Indexer, SearchModule } from '#archive/search';
import { SettingsModule, SiteFace } from '#archive/settings';
import type { Site } from '#platform/config';
import { dkimOf } from '#platform/mail';
import { Stack, statusOf } from '#stack';
import { frontEndFiles } from '../web/src/frame/front-end-files.js';
import { type SiteOptions, folderOf, say, siteCommand, wholeNumberUpTo } from './common.js';
import { describeDemoLogins, fillDemo } from './demo/demo.js';
import { withApplication } from './with-archive.js';

const SEARCH_WARM_UP = 25_000;
/** A new demo gives the worker a thousand events at once, and is no good without search. */
const DEMO_WARM_UP = 120_000;

export function addStart(program: Command): void {
  siteCommand(program, 'start', 'run the whole site in the foreground, until Ctrl-C')
    .option('--port <number>', 'the port that visitors use (default: listen.port, or 3000)', wholeNumberUpTo(65_535))
    .option('--demo', 'fill an empty site with sample works and accounts')
    .option(
      '--cluster',
      'run three Galera nodes and two application hosts on loopback, for drills; the data folder then stays a cluster',
    )
    .action(start);
}

async function start(options: SiteOptions & { port?: number; demo?: boolean; cluster?: boolean }): Promise<void> {
  const interrupt = new AbortController();
  const interrupted = once(interrupt.signal, 'abort').then(() => null);
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => interrupt.abort());
  // systemd stops a host with SIGTERM. Someone who presses Ctrl-C does not want to wait.
  let mayTakeItsTime = false;
  process.prependListener('SIGTERM', () => (mayTakeItsTime = true));
  // The terminal may be gone, and the servers must still be stopped.
  for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});

  const stack = new Stack(folderOf(options), say, interrupt.signal);
  const starting = stack.start({
    port: options.port,
    cluster: options.cluster,
    frontEndFiles: (site) =>
      withApplication(site, [SettingsModule], async (app) => frontEndFiles(site, app.get(SiteFace).now)),
    fillDatabase: async (site) => {
      // A key that cannot be used is reported here, and not by a worker that keeps ending.
      dkimOf(site);
      if (options.demo) await fillDemo(site, interrupt.signal);
    },
    warmUp: (site) => waitForSearch(site, options.demo ? DEMO_WARM_UP : SEARCH_WARM_UP),
  });
  try {
    const site = await Promise.race([starting, interrupted]);
    if (site) {
      if (options.demo) console.log(describeDemoLogins(site));
      const token = await withApplication(site, [AdminsModule], (app) => app.get(AdminAccounts).firstAdminToken());
      if (token)
        console.log(
          `This site has no admin. To make the first, open this within a day:\n  ${site.url}/admin/first?token=${token}`,
        );
      if (!site.settings.mail.smtp) say(`No mail server is set, so mail is written to ${site.folder.path('mail')}.`);
      const second = statusOf(site.folder).find(({ name }) => name === 'nginx@b');
      if (second) console.log(`The second front end is on port ${second.port}.`);
      console.log(`Ready: ${site.localUrl}`);
      if (process.env.NOTIFY_SOCKET) execFile('systemd-notify', ['--ready'], () => {});
      await interrupted;
      if (mayTakeItsTime) await stack.handOver();
    }
    say('Stopping…');
  } finally {
    interrupt.abort();
    await stack.stop();
  }
}

/** A small index is filled before the first visitor comes. A large one, or a search server that is down, delays nobody for long. */
function waitForSearch(site: Site, patience: number): Promise<void> {
  return withApplication(site, [SearchModule], async (app) => {
    const indexer = app.get(Indexer);
    const deadline = setTimeout(patience, 'too late' as const);
    for (;;) {
      const filled = await Promise.race([deadline, indexer.isFilled().catch(() => false)]);
      if (filled === true) return;
      if (filled === 'too late')
        return say(`Search is not ready yet. Its server is at ${site.searchServerUrl.host}; see the worker's log.`);
      await setTimeout(100);
    }
  });
}
