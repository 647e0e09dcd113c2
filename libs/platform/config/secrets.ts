import { randomBytes } from 'node:crypto';
import { existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import type { DataFolder } from './folders.js';

export interface Secrets {
  /** Signs cookies and form tokens. */
  signing: string;
  mariadb: string;
  redis: string;
}

/** The site's generated passwords. They are made on first use, and only the folder's owner can read them. */
export function readSecrets(folder: DataFolder): Secrets {
  const file = folder.path('secrets.json');
  if (!existsSync(file)) {
    const secrets: Secrets = { signing: generate(), mariadb: generate(), redis: generate() };
    writeFileSync(`${file}.new`, JSON.stringify(secrets, null, 2), { mode: 0o600, flush: true });
    renameSync(`${file}.new`, file);
  }
  return JSON.parse(readFileSync(file, 'utf8')) as Secrets;
}

function generate(): string {
  return randomBytes(32).toString('hex');
}
