import { AsyncLocalStorage } from 'node:async_hooks';

/** Round trips made for one request, and how the fragment cache did. Metrics show these, and tests hold pages to budgets. */
export interface Cost {
  sql: number;
  memcached: number;
  search: number;
  fragmentsAsked: number;
  fragmentsFound: number;
}

const current = new AsyncLocalStorage<Cost>();

export function measureCost(work: (cost: Cost) => void): void {
  const cost = { sql: 0, memcached: 0, search: 0, fragmentsAsked: 0, fragmentsFound: 0 };
  current.run(cost, work, cost);
}

export function spend(kind: keyof Cost, amount = 1): void {
  const cost = current.getStore();
  if (cost) cost[kind] += amount;
}
