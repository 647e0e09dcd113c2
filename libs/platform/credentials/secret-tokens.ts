import { createHash, randomBytes } from 'node:crypto';

export function newToken(): string {
  return randomBytes(24).toString('hex');
}

/** Only this is stored, so a copy of the database lets nobody in. */
export function hashOf(token: string): Buffer {
  return createHash('sha256').update(token).digest();
}
