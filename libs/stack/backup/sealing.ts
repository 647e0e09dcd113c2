import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { type DataFolder, SetupProblem } from '#platform/config';
import { programPath } from '../servers/server.js';
import { type Bytes, piped } from './piped.js';

/** Everything in a backup is compressed by zstd and encrypted by age. Making one needs only the public half of the key. */

export interface BackupKey {
  secret: string;
  recipient: string;
}

export function keyFileOf(folder: DataFolder): string {
  return folder.path('backup.key');
}

/** Makes the key if the site has none. */
export async function recipientOf(folder: DataFolder): Promise<{ recipient: string; isNew: boolean }> {
  const file = folder.path('backup/recipient');
  const hasKey = existsSync(keyFileOf(folder));
  if (!hasKey && existsSync(file)) return { recipient: readFileSync(file, 'utf8').trim(), isNew: false };
  if (!hasKey)
    writeFileSync(keyFileOf(folder), await text(piped(['age-keygen'])), { mode: 0o600, flush: true, flag: 'wx' });
  const { recipient } = await readKey(keyFileOf(folder));
  keepRecipient(folder, recipient);
  return { recipient, isNew: !hasKey };
}

export function keepRecipient(folder: DataFolder, recipient: string): void {
  mkdirSync(folder.path('backup'), { recursive: true, mode: 0o700 });
  writeFileSync(folder.path('backup/recipient'), `${recipient}\n`, { flush: true });
}

/** The key may have been through a password manager, a mail or Notepad, so only its one line counts. */
export async function readKey(file: string): Promise<BackupKey> {
  if (!existsSync(file)) throw new SetupProblem(`There is no key at ${file}. Name the backup’s key with --key.`);
  const secret = /AGE-SECRET-KEY-1[A-Z\d]+/i.exec(readFileSync(file, 'utf8'))?.[0].toUpperCase();
  const recipient = secret && (await text(piped(['age-keygen', '-y'], [Buffer.from(secret)])).catch(() => ''));
  if (!recipient)
    throw new SetupProblem(
      `${file} is not a backup’s key. It should have one whole line that begins AGE-SECRET-KEY-1.`,
    );
  return { secret, recipient: recipient.trim() };
}

/** In the names of a backup's parts, to tell whose they are. */
export function fingerprintOf(recipient: string): string {
  return createHash('sha256').update(recipient).digest('hex').slice(0, 8);
}

export function sealed(plain: Bytes, recipient: string): Bytes {
  return piped([programPath('age'), '--recipient', recipient], piped([programPath('zstd'), '--quiet'], plain));
}

export function unsealed(stored: Bytes, keyFile: string): Bytes {
  return piped(
    [programPath('zstd'), '--quiet', '--decompress'],
    piped([programPath('age'), '--decrypt', '--identity', keyFile], stored),
  );
}
