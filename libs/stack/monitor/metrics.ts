import { Counter, Gauge, Histogram, Registry } from 'prom-client';
import type { Readings } from './readings.js';
import type { RequestReport } from './reports.js';

const SECONDS = [0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30];
const ROUND_TRIPS = [0, 1, 2, 4, 6, 10, 15, 25, 50];

/** The site's Prometheus metrics. No label holds an address, a URL or a name of a person. */
export class Metrics {
  private readonly registry = new Registry();
  readonly contentType = this.registry.contentType;

  private readonly requests = this.counter('requests_total', 'Requests answered', ['class', 'status']);
  private readonly seconds = this.histogram('request_seconds', 'From first byte read to last byte sent', SECONDS);
  private readonly refusals = this.counter('refusals_total', 'Requests turned away', ['class', 'reason']);
  private readonly pageCache = this.counter('page_cache_total', 'Guest pages asked of the cache', ['result']);
  private readonly fragments = this.counter('fragment_cache_total', 'Fragments asked of memcached', ['result']);
  private readonly queries = this.histogram('page_sql_queries', 'SQL queries for a rendered page', ROUND_TRIPS);
  private readonly searches = this.histogram('page_searches', 'Searches for a rendered page', ROUND_TRIPS);
  private readonly lookUps = this.histogram(
    'page_cache_lookups',
    'Fragments asked for by a rendered page',
    ROUND_TRIPS,
  );

  private readonly up = this.gauge('up', 'Whether a server answers', ['server']);
  private readonly waiting = this.gauge('queue_waiting', 'Requests waiting in a queue', ['queue']);
  private readonly running = this.gauge('queue_running', 'Requests that a queue has let through', ['queue']);
  // With a label, these can be left out when MariaDB does not answer. A zero would be a lie.
  private readonly events = this.gauge('events_pending', 'Events that listeners have yet to finish', ['event']);
  private readonly lag = this.gauge('event_lag_seconds', 'The age of the oldest unfinished event', ['event']);

  count({ urlClass, status, seconds, refusal, cache, usage, weight }: RequestReport): void {
    const labels = { class: urlClass };
    this.requests.inc({ class: urlClass, status }, weight);
    for (let count = 0; count < weight; count++) this.seconds.observe(labels, seconds);
    if (refusal) this.refusals.inc({ class: urlClass, reason: refusal });
    if (cache) this.pageCache.inc({ result: cache }, weight);
    if (!usage) return;
    this.queries.observe(labels, usage.sql);
    this.searches.observe(labels, usage.search);
    this.lookUps.observe(labels, usage.fragmentsAsked);
    this.fragments.inc({ result: 'hit' }, usage.fragmentsFound);
    this.fragments.inc({ result: 'miss' }, Math.max(0, usage.fragmentsAsked - usage.fragmentsFound));
  }

  text({ answering, haproxy, backlog }: Readings): Promise<string> {
    for (const gauge of [this.up, this.waiting, this.running, this.events, this.lag]) gauge.reset();
    for (const [server, isUp] of Object.entries(answering)) this.up.set({ server }, Number(isUp));
    for (const { name, waiting, running } of haproxy?.queues ?? []) {
      const queue = name.replace(/^search-/, 'lane-').replace(/^queue-/, '');
      this.waiting.set({ queue }, waiting);
      this.running.set({ queue }, running);
    }
    if (backlog) {
      this.events.set({ event: 'any' }, backlog.events);
      this.lag.set({ event: 'any' }, backlog.oldestSeconds);
    }
    return this.registry.metrics();
  }

  private counter(name: string, help: string, labelNames: string[]): Counter {
    return new Counter({ name: `keepsake_${name}`, help, labelNames, registers: [this.registry] });
  }

  private gauge(name: string, help: string, labelNames: string[]): Gauge {
    return new Gauge({ name: `keepsake_${name}`, help, labelNames, registers: [this.registry] });
  }

  private histogram(name: string, help: string, buckets: number[]): Histogram {
    return new Histogram({
      name: `keepsake_${name}`,
      help,
      buckets,
      labelNames: ['class'],
      registers: [this.registry],
    });
  }
}
