import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { ActivityLog, type Admin, demand } from '#archive/admins';
import { canPublish, type Member, memberWithId } from '#archive/users';
import { hashOf, newToken } from '#platform/credentials';
import { Database, sql, type Stretch, stretchOfRows } from '#platform/database';
import { t } from '#platform/i18n';
import { Denied, enforce, LoginRequired, NotFound, required, textLine, validate } from '#platform/rules';

export interface ImportKey {
  id: number;
  name: string;
  createdAt: Date;
  revokedAt: Date | null;
}

/** The keys to the Open Doors API. Only their hashes are stored. */
@Injectable()
export class ImportKeys {
  constructor(
    private readonly activities: ActivityLog,
    private readonly db: Database,
  ) {}

  page(page: number): Promise<Stretch<ImportKey>> {
    return stretchOfRows(page, 50, (limit) =>
      sql`SELECT id, name, createdAt, revokedAt FROM import_keys ORDER BY revokedAt IS NOT NULL, id DESC ${limit}`.rows(
        this.db.read,
      ),
    );
  }

  /** Returns the key, which cannot be shown again. */
  async create(admin: Admin, input: { name: string }): Promise<string> {
    demand(admin, 'manage API keys');
    const [{ name }, key] = [validate(z.object({ name: required(textLine(100)) }), input), `ksi_${newToken()}`];
    await this.db.transaction(async (tx) => {
      const [id] = await sql`INSERT INTO import_keys (name, keyHash) VALUES (${name}, ${hashOf(key)}) RETURNING id`.ids(
        tx,
      );
      await this.activities.record(tx, admin, { action: 'create API key', target: `API key ${id}`, summary: name });
    });
    return key;
  }

  revoke(admin: Admin, id: number): Promise<void> {
    demand(admin, 'manage API keys');
    return this.db.transaction(async (tx) => {
      if (!(await sql`UPDATE import_keys SET revokedAt = NOW(3) WHERE id = ${id} AND revokedAt IS NULL`.run(tx)))
        throw new NotFound();
      await this.activities.record(tx, admin, { action: 'revoke API key', target: `API key ${id}` });
    });
  }

  async check(key: string): Promise<void> {
    if (!(await sql`SELECT 1 FROM import_keys WHERE keyHash = ${hashOf(key)} AND revokedAt IS NULL`.row(this.db.read)))
      throw new LoginRequired();
  }

  /** The account that a call acts for. */
  async archivistCalled(username: string): Promise<Member> {
    const [id] = await sql`
      SELECT u.id FROM users u JOIN user_roles r ON r.userId = u.id AND r.role = 'archivist' WHERE u.username = ${username.trim()}`.ids(
      this.db.read,
    );
    const archivist = id && (await memberWithId(this.db.read, id));
    if (!archivist) throw new Denied(t('“archivist” must be the username of an account that has the archivist role.'));
    enforce(canPublish(archivist));
    return archivist;
  }
}
