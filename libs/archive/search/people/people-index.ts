import { Injectable } from '@nestjs/common';
import { creatorName } from '#archive/works';
import { Database, inBatches, sql } from '#platform/database';
import { SearchServer } from '#platform/search';
import { type CleanHtml, folded, plainTextOf } from '#text';
import { FIELD, completionWordsOf } from '../indexes/analysis.js';
import { type Entry, SearchIndex } from '../indexes/search-index.js';

const BATCH_SIZE = 5000;

const PROPERTIES = {
  id: FIELD.number,
  /** The byline. */
  name: FIELD.words,
  pseud: FIELD.words,
  username: FIELD.words,
  description: FIELD.words,
  prefixes: FIELD.prefixes,
  names: FIELD.sortKey,
  nameOrder: FIELD.sortKey,
} as const;

type Row = {
  id: number;
  version: number;
  pseud: string;
  username: string;
  description: CleanHtml;
  activatedAt: Date | null;
};

/** Pseuds. It knows nothing of their works, so there is nothing here for an anonymous one to leave behind. */
@Injectable()
export class PeopleIndex extends SearchIndex {
  constructor(
    private readonly db: Database,
    server: SearchServer,
  ) {
    super(server, 'people', { _source: { includes: ['id'] }, properties: PROPERTIES });
  }

  idsAfter(id: number): Promise<number[]> {
    return sql`SELECT id FROM pseuds WHERE id > ${id} ORDER BY id LIMIT ${BATCH_SIZE}`.ids(this.db.read);
  }

  async updateAccount(userId: number): Promise<void> {
    const ids = await sql`SELECT id FROM pseuds WHERE userId = ${userId}`.ids(this.db.read);
    for (const batch of inBatches(ids, BATCH_SIZE)) await this.update(batch);
  }

  protected async load(ids: number[]): Promise<Entry[]> {
    const rows = await sql`
      SELECT p.id, p.version, p.name AS pseud, p.description, u.username, u.activatedAt FROM pseuds p JOIN users u ON u.id = p.userId
      WHERE p.id IN (${ids})`.rows<Row>(this.db.read);
    // Activation counts as a version, or a slow write from before it could take the pseud out again.
    return rows.map((row) => ({
      id: row.id,
      version: row.version + Number(Boolean(row.activatedAt)),
      document: row.activatedAt && documentOf(row),
    }));
  }
}

function documentOf({ id, pseud, username, description }: Row): Record<keyof typeof PROPERTIES, unknown> {
  const name = creatorName({ pseud, username });
  return {
    id,
    name,
    pseud,
    username,
    description: plainTextOf(description),
    prefixes: completionWordsOf(name),
    names: name,
    nameOrder: folded(name),
  };
}
