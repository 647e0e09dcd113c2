import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { totalmem } from 'node:os';
import { parseDocument } from 'yaml';
import type { DataFolder } from '#platform/config';
import type { Answers } from './answers.js';
import { CHALLENGES, TLS_FILES } from './certificate.js';

/** Puts the answers into keepsake.yml, and leaves its other settings and its comments as they are. */
export function saveSettings(folder: DataFolder, { domain, email, smtp, from, backupTo, s3 }: Answers): void {
  const file = folder.path('keepsake.yml');
  const document = parseDocument(existsSync(file) ? readFileSync(file, 'utf8') : '');
  const [, ...othersAlerted] = [
    (document.toJS() as { alerts?: { mail?: string[] } } | null)?.alerts?.mail ?? [],
  ].flat();
  const isFirstTime = document.getIn(['tls', 'challenges']) !== CHALLENGES;
  const settings = {
    site: { url: `https://${domain}` },
    ...(isFirstTime && {
      listen: { host: '0.0.0.0', port: 443 },
      tls: { ...TLS_FILES, redirectPort: 80, challenges: CHALLENGES },
    }),
    mail: { smtp, from },
    alerts: { mail: [...new Set([email, ...othersAlerted])] },
    backup: { to: backupTo, ...(backupTo.startsWith('s3://') && { s3 }) },
    database: { memory: document.getIn(['database', 'memory']) ?? `${Math.ceil(totalmem() / 2 ** 30) * 128}m` },
  };
  for (const [section, values] of Object.entries(settings)) {
    // A heading with nothing under it is not a map yet.
    if (!document.get(section)) document.set(section, document.createNode({}, { flow: false }));
    for (const [name, value] of Object.entries(values)) document.setIn([section, name], value);
  }
  mkdirSync(folder.root, { recursive: true, mode: 0o700 });
  writeFileSync(file, document.toString(), { mode: 0o600 });
}
