import type { Site } from '#platform/config';
import { askDatabase } from './clients.js';

/** A node is well if it has a quorum and is in step (state 4), or is only giving a copy to another (state 2). */
export const NODE_CHECK = `SELECT IF(
  SUM(CONCAT(variable_name, '=', variable_value) IN ('WSREP_LOCAL_STATE=4', 'WSREP_LOCAL_STATE=2', 'WSREP_CLUSTER_STATUS=Primary', 'WSREP_READY=ON')) = 3
  AND @@read_only = 0 AND @@wsrep_reject_queries = 'NONE', 'galera-up', 'galera-no') AS answer
  FROM information_schema.global_status WHERE variable_name LIKE 'wsrep%'`;

export interface NodeState {
  name: string;
  address: string;
  isWell: boolean;
  /** In words, for the operator. */
  state: string;
  /** How many transactions it has committed. */
  position: number | null;
}

export function nodeStates(site: Site): Promise<NodeState[]> {
  return Promise.all((site.settings.servers.galera ?? []).map((_, index) => nodeState(site, index)));
}

export async function nodeState(site: Site, index: number): Promise<NodeState> {
  const address = site.settings.servers.galera![index]!;
  const url = Object.assign(new URL(site.databaseUrl), { host: address, pathname: '' });
  const rows = await askDatabase<{ Variable_name: string; Value: string }>(
    url.href,
    "SHOW GLOBAL STATUS LIKE 'wsrep%'",
  ).catch(() => []);
  const status = Object.fromEntries(
    rows.map(({ Variable_name, Value }) => [Variable_name.replace('wsrep_', ''), Value]),
  );
  const hasQuorum = status.cluster_status === 'Primary';
  return {
    name: `mariadb-${index + 1}`,
    address,
    isWell: hasQuorum && status.ready === 'ON' && ['2', '4'].includes(status.local_state ?? ''),
    state: hasQuorum ? status.local_state_comment!.toLowerCase() : rows.length > 0 ? 'no quorum' : 'no answer',
    position: Number(status.last_committed) >= 0 ? Number(status.last_committed) : null,
  };
}
