import { createRequire } from 'node:module';
import type * as Lists from '@zxcvbn-ts/language-common';

let common: Set<string> | undefined;

/** Among the 49,000 that have leaked most often. The list is loaded when it is first needed, since most processes never do. */
export function isCommonPassword(password: string): boolean {
  const load = (): typeof Lists => createRequire(import.meta.url)('@zxcvbn-ts/language-common') as typeof Lists;
  common ??= new Set(load().dictionary['passwords-common']);
  return common.has(password.toLowerCase());
}
