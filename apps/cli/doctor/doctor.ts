import type { Command } from 'commander';
import { type DataFolder, SetupProblem, readSettings } from '#platform/config';
import { runningSite, takeReadings } from '#stack';
import { type SiteOptions, existingFolderOf, printJson, printTable, requireExisting, siteCommand } from '../common.js';
import { type Finding, ok, problem } from './finding.js';
import { backlogFindings, queueFindings, serverFindings } from './server-findings.js';
import { flagsFinding, mailFinding, maintenanceFinding, trafficFinding } from './setup-findings.js';
import { diskFinding, upkeepFindings } from './upkeep-findings.js';

export function addDoctor(program: Command): void {
  siteCommand(program, 'doctor', 'ask every server how it is, and say what to do about each problem')
    .option('--json', 'print [{name, level, message}]; the level is ok, note or problem')
    .action(async (options: SiteOptions & { json?: boolean }) => {
      const findings = await examine(requireExisting(existingFolderOf(options)));
      const problems = findings.filter(({ level }) => level === 'problem').length;
      if (problems > 0) process.exitCode = 1;
      if (options.json) return printJson(findings);

      printTable(findings.map(({ name, level, message }) => [level === 'problem' ? 'PROBLEM' : level, name, message]));
      console.log(
        problems > 0
          ? `\nProblems: ${problems}. docs/operations.md and docs/traffic.md say what to do.`
          : '\nNo problems.',
      );
    });
}

async function examine(folder: DataFolder): Promise<Finding[]> {
  try {
    readSettings(folder);
  } catch (error) {
    if (error instanceof SetupProblem) return [problem('settings', error.message)];
    throw error;
  }

  const site = runningSite(folder);
  const setup = [await trafficFinding(folder, site), maintenanceFinding(folder)];
  if (!site)
    return [
      problem('site', 'It is not running, or is still starting. Start it with: keepsake start'),
      ...setup,
      diskFinding(folder),
    ];

  const [readings, flags] = await Promise.all([takeReadings(site), flagsFinding(site)]);
  return [
    ...serverFindings(site, readings),
    ...queueFindings(readings),
    ...backlogFindings(readings),
    ...upkeepFindings(site, readings),
    flags,
    ...setup,
    mailFinding(site),
    ok('metrics', site.metricsUrl),
  ];
}
