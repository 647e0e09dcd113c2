import type { Command } from 'commander';
import { MailQueue } from '#platform/mail';
import { singleLine } from '#text';
import { type SiteOptions, existingFolderOf, requireExisting, siteCommand } from './common.js';
import { withArchive } from './with-archive.js';

export function addMail(program: Command): void {
  const mail = program.command('mail').description('look after outgoing mail');
  siteCommand(mail, 'status', 'show how much mail is waiting, and the latest that the mail server refused for good')
    .option('--json', 'print JSON')
    .action(showStatus);
  siteCommand(mail, 'retry', 'try all refused and postponed mail again now').action(async (options: SiteOptions) => {
    await withQueue(options, (queue) => queue.retry());
    console.log('All refused and postponed mail will be tried again.');
  });
}

async function showStatus(options: SiteOptions & { json?: boolean }): Promise<void> {
  const status = await withQueue(options, (queue) => queue.status());
  if (options.json) return console.log(JSON.stringify(status, null, 2));
  if (status.waiting.length === 0) console.log('No mail is waiting.');
  for (const { lane, mails, oldest } of status.waiting)
    console.log(`Waiting in the ${lane} lane: ${mails}, the oldest since ${oldest.toISOString()}`);
  for (const { doneAt, recipient, failure } of status.failures)
    console.log(singleLine(`Refused ${doneAt.toISOString()} ${recipient}: ${failure}`));
}

function withQueue<Result>(options: SiteOptions, work: (queue: MailQueue) => Promise<Result>): Promise<Result> {
  return withArchive(requireExisting(existingFolderOf(options)), [], (app) => work(app.get(MailQueue)));
}
