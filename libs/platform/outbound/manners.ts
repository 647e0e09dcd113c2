import { isIP } from 'node:net';
import { getDomain } from 'tldts';
import type { Answer } from './outbound.js';
import { isPublicAddress } from './public-addresses.js';

/** Whom a limit by host applies to. The journals of one service each have a name under its domain, and share its servers. */
export function hostOf(url: URL): string {
  return (getDomain(url.hostname) ?? url.host).slice(-300);
}

/** Whom the hub's limits apply to. Strangers whose programs run under one hosting service's domain are told apart. */
export function subscriberAt(url: URL): string {
  const domain = getDomain(url.hostname, { allowPrivateDomains: true });
  const address = url.hostname.replace(/^\[|]$/g, '');
  return (domain ?? (isIP(address) && isPublicAddress(address, []) ? address : url.host)).slice(-300);
}

/** The wait that a 429 or a 503 asks for, which is given in seconds or as a date. */
export function retryAfterOf({ status, headers }: Answer): number | null {
  if (status !== 429 && status !== 503) return null;
  const asked = headers['retry-after'] ?? '';
  const milliseconds = /^\d+$/.test(asked) ? Number(asked) * 1000 : Date.parse(asked) - Date.now();
  return milliseconds > 0 ? milliseconds : null;
}
