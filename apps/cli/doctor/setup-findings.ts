import type { DataFolder, Site } from '#platform/config';
import { maintenanceMode } from '#platform/maintenance';
import { type Traffic, readTraffic } from '#platform/traffic';
import { isInEffect } from '#stack';
import { FlagBoard } from '../flag-board.js';
import { describeFlag } from '../flags.js';
import { MAINTENANCE_TEXT } from '../maintenance.js';
import { type Finding, note, ok, problem } from './finding.js';

export async function trafficFinding(folder: DataFolder, site: Site | null): Promise<Finding> {
  try {
    const traffic = readTraffic(folder);
    if (!site) return ok('traffic', 'The rules are valid.');
    if (!(await isInEffect(site, traffic)))
      return note('traffic', 'traffic.yml has changes that are not in effect. Run: keepsake traffic apply');
    const closures = closuresIn(traffic);
    return closures.length > 0
      ? note('traffic', `In effect: ${closures.join('; ')}.`)
      : ok('traffic', 'The rules are valid and in effect.');
  } catch (error) {
    return problem('traffic', (error as Error).message);
  }
}

function closuresIn({ classes, visitors }: Traffic): string[] {
  return [...Object.entries(classes), ...Object.entries(visitors)].flatMap(([name, entry]) => {
    if (entry.blocked) return [`${name} is blocked`];
    return 'membersOnly' in entry && entry.membersOnly ? [`${name} is for members only`] : [];
  });
}

export async function flagsFinding(site: Site): Promise<Finding> {
  try {
    const states = Object.entries(await new FlagBoard(site, () => {}).read());
    const notOn = states.flatMap(([name, state]) =>
      state && state.percent < 100 ? [`${name} is ${describeFlag(state)}`] : [],
    );
    return notOn.length > 0 ? note('flags', `${notOn.join('; ')}.`) : ok('flags', 'All are on.');
  } catch (error) {
    return problem('flags', (error as Error).message);
  }
}

export function maintenanceFinding(folder: DataFolder): Finding {
  const mode = maintenanceMode(folder);
  return (mode === 'off' ? ok : note)('maintenance', MAINTENANCE_TEXT[mode]);
}

export function mailFinding({ settings, folder }: Site): Finding {
  return settings.mail.smtp
    ? ok('mail', `It goes to ${new URL(settings.mail.smtp).host}.`)
    : note('mail', `No mail server is set, so mail is written to ${folder.path('mail')}.`);
}
