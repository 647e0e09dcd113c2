import { METHODS } from 'node:http';
import { isIP } from 'node:net';
import { type Command, InvalidArgumentError } from 'commander';
import { SetupProblem } from '#platform/config';
import { maintenanceMode } from '#platform/maintenance';
import { type Client, type Route, rateText, readTraffic, routeOf } from '#platform/traffic';
import { isInEffect, runningSite } from '#stack/running';
import { type SiteOptions, existingFolderOf, oneOf, printJson, printTable, say, siteCommand } from '../common.js';
import { MAINTENANCE_TEXT } from '../maintenance.js';

export function addExplain(traffic: Command): void {
  siteCommand(traffic, 'explain', 'show the class, queue and limits that traffic.yml gives a request')
    .argument('<method>', 'GET, POST and so on', oneOf(METHODS))
    .argument('<url>', 'a path or a whole address')
    .option('--address <address>', 'the visitor’s IP address', parseAddress)
    .option('--agent <text>', 'the visitor’s user agent')
    .option('--json', 'print it as JSON')
    .action(explain);
}

async function explain(method: string, url: string, options: SiteOptions & Client & { json?: boolean }): Promise<void> {
  const folder = existingFolderOf(options);
  const traffic = readTraffic(folder);
  const route = routeOf(traffic, method, asSent(url), options);
  if (options.json) printJson(route);
  else printTable(linesFor(route));

  if (maintenanceMode(folder) !== 'off') say(MAINTENANCE_TEXT[maintenanceMode(folder)]);
  const site = runningSite(folder);
  if (site && !(await isInEffect(site, traffic)))
    say('traffic.yml has changes that are not in effect. Run: keepsake traffic apply');
}

/** What a browser would put in its request. */
function asSent(typed: string): string {
  const path = typed
    .trim()
    .replace(/^https?:\/\/[^/?#]*\/?/i, '/')
    .replace(/#.*/s, '');
  if (!path.startsWith('/'))
    throw new SetupProblem(`Give a path that begins with /, or a whole address, not "${typed}".`);
  return path.replace(/[^!-~]+/g, encodeURIComponent);
}

function linesFor(route: Route): string[][] {
  const { rule, visitors, answer, queue, limits } = route;
  const lines = {
    Class: route.class,
    Rule: rule,
    Visitor: route.safelisted ? 'on the safelist' : visitors && `in the group ${visitors}`,
    Answer: answer,
    Queue:
      queue &&
      `${queue.name} (minconn ${queue.minconn}, maxconn ${queue.maxconn}, fullconn ${queue.fullconn}, timeout ${queue.timeout / 1000}s, maxqueue ${queue.maxqueue})`,
    Pool: queue?.pool,
    Limits: limits && `address ${rateText(limits.address)}, member ${rateText(limits.member)}`,
    Access: route.membersOnly && 'members only',
  };
  return Object.entries(lines).flatMap(([label, text]) => (text ? [[`${label}:`, text]] : []));
}

function parseAddress(typed: string): string {
  if (!isIP(typed.trim())) throw new InvalidArgumentError('Give an IP address, such as 203.0.113.7.');
  return typed.trim();
}
