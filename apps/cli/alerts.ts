import type { Command } from 'commander';
import { SetupProblem, Site, readSettings } from '#platform/config';
import { useLanguage } from '#platform/i18n';
import { Alerts } from '#stack';
import { type SiteOptions, existingFolderOf, requireExisting, say, siteCommand } from './common.js';

export function addAlerts(program: Command): void {
  const alerts = program.command('alerts').description('look after the alerts');
  siteCommand(alerts, 'test', 'send a test to alerts.mail and alerts.webhook').action(async (options: SiteOptions) => {
    const folder = requireExisting(existingFolderOf(options));
    const settings = readSettings(folder);
    const wanted = settings.alerts.mail.length + Number(Boolean(settings.alerts.webhook));
    if (wanted === 0) throw new SetupProblem('Alerts go nowhere. Set alerts.mail or alerts.webhook in keepsake.yml.');

    const site = new Site(folder, settings, { port: settings.listen.port, firstPrivatePort: 0 });
    useLanguage(site);
    const sent = await new Alerts(site, say).sendTest();
    if (sent.length > 0) console.log(`Sent to ${sent.join(', ')}.`);
    if (sent.length < wanted) process.exitCode = 1;
    if (settings.alerts.mail.length > 0 && !settings.mail.smtp)
      say(`No mail server is set, so the mail was written to ${folder.path('mail')}.`);
  });
}
