import { Denied } from './refusals.js';

/** A policy's answer. A write calls `enforce` on it; a page reads `allowed` before offering the button. */
export type Verdict = { allowed: true } | { allowed: false; reason: string };

export const allow: Verdict = { allowed: true };

export function deny(reason: string): Verdict {
  return { allowed: false, reason };
}

export function enforce(...verdicts: Verdict[]): void {
  for (const verdict of verdicts) {
    if (!verdict.allowed) throw new Denied(verdict.reason);
  }
}
