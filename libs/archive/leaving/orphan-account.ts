import { Injectable } from '@nestjs/common';
import { ORPHAN_ACCOUNT, pseudChanged } from '#archive/users';
import type { Credit } from '#archive/works';
import { type Transaction, sql } from '#platform/database';
import { Events } from '#platform/events';

/** It is made when it is first needed, with no password and an address that no form would accept. */
@Injectable()
export class OrphanAccount {
  constructor(private readonly events: Events) {}

  async pseudCalled(tx: Transaction, name = ORPHAN_ACCOUNT): Promise<Credit> {
    const userId = await this.id(tx);
    const find = sql`SELECT id, userId FROM pseuds WHERE userId = ${userId} AND name = ${name}`;
    const known = await find.row<Credit>(tx);
    if (known) return known;
    await sql`INSERT IGNORE INTO pseuds (userId, name, isDefault) VALUES (${[userId, name, name === ORPHAN_ACCOUNT]})`.run(
      tx,
    );
    const pseud = (await sql`${find} LOCK IN SHARE MODE`.row<Credit>(tx))!;
    await this.events.record(tx, pseudChanged, { pseudId: pseud.id });
    return pseud;
  }

  private async id(tx: Transaction): Promise<number> {
    const find = sql`SELECT id FROM users WHERE username = ${ORPHAN_ACCOUNT}`;
    const [known] = await find.ids(tx);
    if (known) return known;
    await sql`
      INSERT IGNORE INTO users (username, email, passwordHash, activatedAt)
      VALUES (${ORPHAN_ACCOUNT}, ${ORPHAN_ACCOUNT}, '', NOW())`.run(tx);
    const [id] = await sql`${find} LOCK IN SHARE MODE`.ids(tx);
    await sql`INSERT IGNORE INTO user_roles (userId, role) VALUES (${id!}, 'no_resets')`.run(tx);
    await this.pseudCalled(tx);
    return id!;
  }
}
