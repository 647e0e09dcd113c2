import { isInRange } from './addresses.js';
import { type RequestRules, limitsOf } from './request-rules.js';
import type { Traffic, UrlClass, VisitorGroup } from './traffic-schema.js';
import { matches } from './url-rules.js';

/** What nginx decides, worked out here for `keepsake traffic explain`. Tests hold the two together. */

/** Catches whatever no rule does. */
export const LAST_CLASS = 'reading';

/** The router would read these differently from a rule: empty and dot segments, backslashes, and a fragment. */
export const ODD_URL = String.raw`^[^?]*(//|\x5c|(/|%2f)(\.|%2e){1,2}(/|%2f|\?|$))|#`;

/** nginx answers these whatever the rules say. */
const OWN_CLASSES = {
  'hit-beacon': /^\/works\/\d{1,15}\/hit_count\/?(?:\?|$)/,
  assets: /^\/(?:(?:robots\.txt|alive)(?:\?|$)|assets\/\w+\/)/,
};

export interface Route {
  class?: string;
  rule?: string;
  safelisted?: boolean;
  /** The group that the visitor is in. */
  visitors?: string;
  /** For a request that goes no further than nginx. */
  answer?: string;
  queue?: Traffic['queues'][string] & { name: string };
  limits?: RequestRules['limits'];
  membersOnly?: boolean;
}

export function routeOf(traffic: Traffic, method: string, url: string, client: Client): Route {
  if (/^[^?#]*%(?:00|(?![\da-f]{2}))/i.test(url))
    return { answer: '400, since the path has a broken percent-encoding' };
  if (/^\/\/+(?![/\\])/.test(url)) return { answer: `308 to ${url.replace(/^\/+/, '/')}` };
  if (new RegExp(ODD_URL, 'i').test(url))
    return { answer: '400, since the path has an empty or dot segment, or a backslash' };
  const [ownClass] = Object.entries(OWN_CLASSES).find(([, pattern]) => pattern.test(url)) ?? [];
  if (ownClass) return { class: ownClass, answer: 'from nginx itself, with no queue and no limit' };

  const urlClass = classOf(traffic, method, url);
  const [group, safelisted] = [groupOf(traffic, client), isSafelisted(traffic, client)];
  const found = { class: urlClass.name, rule: urlClass.rule, safelisted, visitors: group?.name };
  if (group?.blocked) return { ...found, answer: '403, since the visitor is blocked' };
  if (urlClass.blocked) return { ...found, answer: '503, since the class is blocked' };

  const name = group?.queue ?? urlClass.queue!;
  const limits = safelisted ? {} : limitsOf(urlClass);
  return { ...found, queue: { name, ...traffic.queues[name]! }, limits, membersOnly: urlClass.membersOnly };
}

export function classOf(traffic: Traffic, method: string, url: string): UrlClass & { name: string; rule?: string } {
  for (const [name, urlClass] of Object.entries(traffic.classes)) {
    const rule = urlClass.match.find((candidate) => matches(candidate, method, url));
    if (rule) return { ...urlClass, name, rule: rule.text };
  }
  return { ...traffic.classes[LAST_CLASS]!, name: LAST_CLASS };
}

export interface Client {
  address?: string;
  agent?: string;
}

function isSafelisted(traffic: Traffic, { address = '' }: Client): boolean {
  return traffic.safelist.some((range) => isInRange(address, range));
}

/** A block comes before a diversion, the narrowest range before a wider one, and an address before an agent. */
function groupOf(traffic: Traffic, client: Client): (VisitorGroup & { name: string }) | undefined {
  if (isSafelisted(traffic, client)) return undefined;
  const { address = '', agent = '' } = client;
  const groups = Object.entries(traffic.visitors).map(([name, group]) => ({ ...group, name }));

  const byAddress = groups
    .flatMap((group) => group.addresses.filter((range) => isInRange(address, range)).map((range) => ({ group, range })))
    .sort((a, b) => Number(b.range.split('/')[1]) - Number(a.range.split('/')[1]))
    .map(({ group }) => group);
  const byAgent = groups.filter(({ agents }) =>
    agents.some((part) => agent.toLowerCase().includes(part.toLowerCase())),
  );
  const found = [...byAddress, ...byAgent];
  return found.find(({ blocked }) => blocked) ?? found.find(({ queue }) => queue);
}
