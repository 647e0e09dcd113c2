import { Client, Transport, errors } from '@elastic/elasticsearch';
import { Injectable, type OnApplicationShutdown } from '@nestjs/common';
import { Site } from '#platform/config';
import { t } from '#platform/i18n';
import { logOutage, spend } from '#platform/logging';
import { Unavailable } from '#platform/rules';
import { type SearchLane, searchLanePort } from '#platform/traffic';

type VisitorLane = Exclude<SearchLane, 'indexing'>;

/** Speaks plain JSON and skips the check of the product's name, which suits both Elasticsearch and OpenSearch. */
class PlainTransport extends Transport {
  constructor(options: ConstructorParameters<typeof Transport>[0]) {
    super({ ...options, productCheck: undefined, vendoredHeaders: undefined });
  }
}

/** The search server, always reached through HAProxy. Use only what both Elasticsearch and OpenSearch offer. */
@Injectable()
export class SearchServer implements OnApplicationShutdown {
  readonly indexing: Client;
  private readonly forVisitors: Record<VisitorLane, Client>;

  constructor(private readonly site: Site) {
    this.indexing = this.connect('indexing', 60_000);
    this.forVisitors = { queries: this.connect('queries', 8000), autocomplete: this.connect('autocomplete', 2000) };
  }

  get shards(): number {
    return this.site.settings.search.shards;
  }

  /** In the search server's spelling. */
  get refreshInterval(): string {
    return `${this.site.settings.search.refreshInterval}ms`;
  }

  indexName(kind: string): string {
    return `${this.site.settings.search.indexPrefix}-${kind}`;
  }

  /** For a visitor's request. When search is down the page says so: nothing falls back to scanning MariaDB. */
  async query<Result>(ask: (client: Client) => Promise<Result>, lane: VisitorLane = 'queries'): Promise<Result> {
    spend('search');
    try {
      return await ask(this.forVisitors[lane]);
    } catch (err) {
      const status = err instanceof errors.ResponseError ? err.statusCode : undefined;
      if (status === 400 || !(err instanceof errors.ElasticsearchClientError)) throw err;
      logOutage(err, 'Search is not answering');
      throw new Unavailable(
        t('Search is not answering just now. Works can still be read, and search should be back shortly.'),
        'search-down',
      );
    }
  }

  async onApplicationShutdown(): Promise<void> {
    await Promise.all([this.indexing, ...Object.values(this.forVisitors)].map((client) => client.close()));
  }

  private connect(lane: SearchLane, requestTimeout: number): Client {
    const { username, password, pathname } = this.site.searchServerUrl;
    return new Client({
      node: `http://${this.site.haproxy.host}:${searchLanePort(this.site, lane)}${pathname}`,
      auth: username ? { username: decodeURIComponent(username), password: decodeURIComponent(password) } : undefined,
      Transport: PlainTransport,
      requestTimeout,
      maxRetries: 0,
      // Less than HAProxy's, or a query could be sent down a connection that it is closing.
      agent: { keepAliveTimeout: 4000, keepAliveMaxTimeout: 4000 },
    });
  }
}
