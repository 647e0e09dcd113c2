import type { Rate, UrlClass } from './traffic-schema.js';

/**
 * What the application enforces for one request. nginx sends it in a header, so a web process never reads traffic.yml,
 * and a change reaches every process in the moment that nginx takes it up.
 */
export interface RequestRules {
  urlClass: string;
  membersOnly: boolean;
  limits: { address?: Rate; member?: Rate };
}

/** A member with no limit of their own gets that of an address. */
export function limitsOf({ limits: { address, member = address } }: UrlClass): RequestRules['limits'] {
  return { address: address === 'none' ? undefined : address, member: member === 'none' ? undefined : member };
}

/** The value of X-Traffic-Rules for a class. */
export function rulesHeaderFor(urlClass: UrlClass): string {
  const { address, member } = limitsOf(urlClass);
  return [rateText(address), rateText(member), urlClass.membersOnly ? 'members' : 'anyone'].join(' ');
}

export function rulesFromHeaders(headers: Record<string, string | string[] | undefined>): RequestRules {
  const [address = '', member = '', who] = String(headers['x-traffic-rules'] ?? '').split(' ');
  return {
    urlClass: String(headers['x-url-class'] ?? ''),
    membersOnly: who === 'members',
    limits: headers['x-safelisted'] === '1' ? {} : { address: rateFrom(address), member: rateFrom(member) },
  };
}

function rateText(rate: Rate | undefined): string {
  return rate ? `${rate.requests}/${rate.seconds}s` : 'none';
}

function rateFrom(text: string): Rate | undefined {
  const [, requests, seconds] = /^(\d+)\/(\d+)s$/.exec(text) ?? [];
  return requests ? { requests: Number(requests), seconds: Number(seconds) } : undefined;
}
