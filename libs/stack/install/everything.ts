import { BACKUP_PROGRAMS } from '../backup/backups.js';
import { MARIADB_PROGRAMS } from '../database/mariadb.js';
import type { Report } from '../stack.js';
import { FONTS, ensureTypst } from './converters.js';
import { type Program, installMissing } from './debian-packages.js';
import { ensureOpenSearch } from './opensearch.js';

const SERVERS: Program[] = ['nginx', 'haproxy', 'memcached', 'redis-server', ...MARIADB_PROGRAMS];

/** For a site on one machine whose user cannot install anything later, as in a service or a container. */
export async function installEverything(say: Report, more: Program[] = []): Promise<void> {
  const { signal } = new AbortController();
  await Promise.all([
    installMissing([...SERVERS, ...BACKUP_PROGRAMS, ...FONTS, 'pt-online-schema-change', ...more], say),
    ensureOpenSearch(say, signal),
  ]);
  await ensureTypst(say, signal);
}
