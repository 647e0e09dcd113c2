import ipaddr from 'ipaddr.js';
import { isIP } from 'node:net';

/** An address or a range in one spelling, such as `203.0.113.0/24`, or null if it is neither. */
export function parseRange(text: string): string | null {
  const [, address = '', length] = /^\[?([^\]/\s]+)\]?\s*(?:\/\s*(\d+))?$/.exec(text.trim()) ?? [];
  if (!isIP(address) || address.includes('%')) return null;
  const allBits = isIP(address) === 4 ? 32 : 128;
  const bits = Number(length ?? allBits);
  if (bits > allBits) return null;
  // An IPv4 address written as IPv6 would never match, since nginx sees it as IPv4.
  const plain = ipaddr.process(address);
  const plainBits = plain.kind() === 'ipv4' ? bits - (allBits - 32) : bits;
  return plainBits < 0 ? null : networkOf(address, { ipv4: plainBits, ipv6: plainBits });
}

export function isInRange(address: string, range: string): boolean {
  const bits = Number(range.split('/')[1]);
  return networkOf(address, { ipv4: Math.min(bits, 32), ipv6: bits }) === range;
}

/** The range of the given size that holds an address. */
export function networkOf(address: string, bits: { ipv4: number; ipv6: number }): string {
  if (!isIP(address)) return 'unknown';
  const parsed = ipaddr.process(address.split('%')[0]!);
  const length = bits[parsed.kind()];
  const family = parsed.kind() === 'ipv4' ? ipaddr.IPv4 : ipaddr.IPv6;
  return `${family.networkAddressFromCIDR(`${parsed.toString()}/${length}`).toString()}/${length}`;
}

/** What counts as one visitor. A home is given a whole IPv6 /64, and can use any address in it. */
export function visitorNetworkOf(address: string): string {
  return networkOf(address, { ipv4: 32, ipv6: 64 });
}
