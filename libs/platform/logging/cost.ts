import { AsyncLocalStorage } from 'node:async_hooks';

/** Round trips made for one request. Tests hold pages to budgets with these. */
export interface Cost {
  sql: number;
  memcached: number;
  search: number;
}

const current = new AsyncLocalStorage<Cost>();

export function measureCost(work: (cost: Cost) => void): void {
  const cost = { sql: 0, memcached: 0, search: 0 };
  current.run(cost, work, cost);
}

export function spend(kind: keyof Cost): void {
  const cost = current.getStore();
  if (cost) cost[kind]++;
}
