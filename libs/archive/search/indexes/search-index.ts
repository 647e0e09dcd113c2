import { createHash } from 'node:crypto';
import { setTimeout } from 'node:timers/promises';
import type { Client, estypes } from '@elastic/elasticsearch';
import { inBatches } from '#platform/database';
import type { SearchServer } from '#platform/search';
import { MAX_REACHABLE_RESULTS } from '../paging.js';
import { ANALYSIS } from './analysis.js';

const PURGED_VERSION = Number.MAX_SAFE_INTEGER;
const CONFLICT = 409;
/** Or a refresh waits up to 10 s for a merge. It is read only when the index is opened, and Elasticsearch refuses it. */
const FOR_OPENSEARCH = { 'index.merge_on_flush.enabled': false };
/** A search that found the old index just before the swap would fail if it were deleted at once. */
const LAST_SEARCH_DELAY = 1000;
const PARTS_IN_A_BATCH = 5;

/** A record as the index should have it. Of two writes that cross, the higher version stays. */
export interface Entry {
  id: number;
  version: number;
  /** Null if it may not be found. */
  document: object | null;
}

/**
 * One kind of record in the search server. Searches go through `alias`. While a new index is built beside that one it
 * has a second alias, and every change is written to both.
 */
export abstract class SearchIndex {
  readonly alias: string;
  protected readonly routing: string | undefined;
  private readonly nextAlias: string;
  /** An empty document that an index is made with. It is missing from one that was emptied, or has older mappings. */
  private readonly markerId: string;
  private readonly client: Client;

  constructor(
    private readonly server: SearchServer,
    kind: string,
    private readonly mappings: estypes.MappingTypeMapping,
    private readonly settings: estypes.IndicesIndexSettings = {},
  ) {
    this.client = server.indexing;
    this.alias = server.indexName(kind);
    this.nextAlias = `${this.alias}-next`;
    this.markerId = `marker-${createHash('sha256')
      .update(JSON.stringify([mappings, settings, ANALYSIS]))
      .digest('hex')
      .slice(0, 16)}`;
  }

  /** The next batch of records to fill an index with. */
  abstract idsAfter(id: number): Promise<number[]>;

  /** Those that still exist. */
  protected abstract load(ids: number[]): Promise<Entry[]>;

  isIntact(index = this.alias): Promise<boolean> {
    return this.client.exists({ index, id: this.markerId });
  }

  async liveName(): Promise<string | undefined> {
    return Object.keys(await this.client.indices.get({ index: this.alias, ignore_unavailable: true }))[0];
  }

  /** An index that is missing is passed over, since the build that is coming reads these records anyway. */
  async update(ids: number[], { untilVisible = false } = {}): Promise<void> {
    if (ids.length === 0) return;
    const operations = await this.operationsFor(ids);
    // In this order, so that a swap between the two cannot make both be missed.
    if (await this.isIntact(this.nextAlias)) await this.write(this.nextAlias, operations, untilVisible);
    if (await this.isIntact()) await this.write(this.alias, operations, untilVisible && 'wait_for');
  }

  /** Makes an empty index and returns its name. If the live one is lost, the new one takes over at once and fills in view. */
  async beginBuild(): Promise<string> {
    const live = (await this.isIntact()) ? await this.liveName() : undefined;
    await this.dropAllBut(live);
    if (live) await this.client.indices.deleteAlias({ index: live, name: this.nextAlias }, { ignore: [404] });

    const { version } = await this.client.info();
    const index = `${this.alias}-${Date.now()}`;
    await this.client.indices.create({
      index,
      aliases: { [this.nextAlias]: {}, ...(!live && { [this.alias]: {} }) },
      mappings: { ...this.mappings, dynamic: 'strict' },
      settings: {
        number_of_shards: this.server.shards,
        auto_expand_replicas: '0-1',
        refresh_interval: live ? '30s' : this.server.refreshInterval,
        max_result_window: MAX_REACHABLE_RESULTS,
        // How long a deleted document's version is remembered, to refuse a slow write of an older one.
        gc_deletes: '1h',
        analysis: ANALYSIS,
        ...this.settings,
        ...('distribution' in version && FOR_OPENSEARCH),
      },
    });
    await this.client.index({ index: this.nextAlias, id: this.markerId, document: {}, require_alias: true });
    return index;
  }

  /** False if it has been lost, or another build has taken its place. */
  async isBuilding(index: string): Promise<boolean> {
    return (await this.client.indices.existsAlias({ index, name: this.nextAlias })) && this.isIntact(index);
  }

  /** In parts, so that MariaDB reads one while the search server takes the one before. */
  async fill(ids: number[]): Promise<void> {
    let operations: object[] = [];
    for (const part of inBatches(ids, Math.ceil(ids.length / PARTS_IN_A_BATCH))) {
      [operations] = await Promise.all([
        this.operationsFor(part),
        operations.length > 0 && this.write(this.nextAlias, operations, false),
      ]);
    }
    await this.write(this.nextAlias, operations, false);
  }

  async finishBuild(index: string): Promise<void> {
    await this.client.indices.putSettings({ index, settings: { refresh_interval: this.server.refreshInterval } });
    await this.client.indices.refresh({ index });
    const old = await this.liveName();
    const isReplacing = old !== undefined && old !== index;
    const actions = [
      ...(isReplacing ? [{ remove: { index: old, alias: this.alias } }] : []),
      { add: { index, alias: this.alias } },
      { remove: { index, alias: this.nextAlias } },
    ];
    await this.client.indices.updateAliases({ actions });
    if (!isReplacing) return;
    await setTimeout(LAST_SEARCH_DELAY);
    await this.client.indices.delete({ index: old }, { ignore: [404] });
  }

  private async dropAllBut(kept: string | undefined): Promise<void> {
    const found = Object.keys(await this.client.indices.get({ index: `${this.alias}*` }));
    // Another site's prefix could begin with this alias.
    const ours = found.filter(
      (name) => name.startsWith(this.alias) && /^(?:-\d+)?$/.test(name.slice(this.alias.length)),
    );
    for (const index of ours.filter((name) => name !== kept))
      await this.client.indices.delete({ index }, { ignore: [404] });
  }

  private async operationsFor(ids: number[]): Promise<object[]> {
    const entries = new Map((await this.load(ids)).map((entry) => [entry.id, entry]));
    return ids.flatMap((id) => {
      const { version = PURGED_VERSION, document } = entries.get(id) ?? {};
      const target = { _id: String(id), version, version_type: 'external_gte', routing: this.routing };
      return document ? [{ index: target }, document] : [{ delete: target }];
    });
  }

  /** Throws if any item fails, so that its event is tried again. */
  private async write(index: string, operations: object[], refresh: boolean | 'wait_for'): Promise<void> {
    const reply = { filter_path: 'items.*.error.type,items.*.status' };
    const { items } = await this.client.bulk({ index, operations, refresh, require_alias: true, ...reply });
    const outcomes = items.flatMap((item) => Object.values(item));
    const failure = outcomes.find(({ error, status }) => error && status !== CONFLICT);
    if (failure) throw Object.assign(new Error('The search server refused a document.'), { code: failure.error?.type });
    // `wait_for` waits only for what this request wrote, and the newer write that it lost to may not be visible yet.
    if (refresh === 'wait_for' && outcomes.some(({ status }) => status === CONFLICT))
      await this.client.indices.refresh({ index });
  }
}
