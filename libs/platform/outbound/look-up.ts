import type { LookupAddress } from 'node:dns';
import { lookup, NODATA, NOTFOUND, Resolver } from 'node:dns/promises';
import { isIP } from 'node:net';

/**
 * Asks the name servers directly. The system's look-up runs on two threads and cannot be cancelled, so two names whose
 * servers never answer would hold up all others. It gets only the names that may be in the hosts file.
 */
export async function addressesOf(name: string, signal: AbortSignal): Promise<LookupAddress[]> {
  if (isIP(name) || !/\../.test(name)) return lookup(name, { all: true });

  const resolver = new Resolver({ timeout: 2000, tries: 2 });
  const cancel = (): void => resolver.cancel();
  signal.addEventListener('abort', cancel);
  const answers = await Promise.allSettled([resolver.resolve4(name), resolver.resolve6(name)]);
  signal.removeEventListener('abort', cancel);

  const addresses = answers.flatMap((answer) => (answer.status === 'fulfilled' ? answer.value : []));
  if (addresses.length > 0) return addresses.map((address) => ({ address, family: isIP(address) }));

  const errors = answers.flatMap((answer) =>
    answer.status === 'rejected' ? (answer.reason as NodeJS.ErrnoException) : [],
  );
  const failure = errors.find(({ code }) => code !== NOTFOUND && code !== NODATA);
  if (failure) throw failure;
  return lookup(name, { all: true });
}
