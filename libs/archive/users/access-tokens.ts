import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { Site } from '#platform/config';
import { hashOf, newToken } from '#platform/credentials';
import { assigning, Database, Sql, sql, type Transaction } from '#platform/database';
import { t } from '#platform/i18n';
import { log } from '#platform/logging';
import { maintenanceMode } from '#platform/maintenance';
import { Invalid, required, textLine, validate, wholeNumber } from '#platform/rules';
import { lockAccount, MEMBER_FACTS, memberFrom, type MemberRow } from './member-facts.js';
import type { Member } from './member.js';

const MAX_TOKENS = 50;
/** So that a scanner of leaked secrets can know one. */
const PREFIX = 'ksp_';

/** What a personal token can be allowed. The names are stored, and are part of the API. */
export const SCOPES = {
  'works:read': { label: () => t('Read works as I can: chapter text, members-only works and my drafts') },
  'works:write': { label: () => t('Post, edit and delete my works and chapters, and so see them, drafts too') },
  'bookmarks:read': { label: () => t('Read my bookmarks, private ones too') },
  'bookmarks:write': { label: () => t('Add, edit and delete my bookmarks, and so see them, private ones too') },
  'history:read': { label: () => t('Read my history') },
  'updates:read': { label: () => t('Read my updates') },
};

export type TokenScope = keyof typeof SCOPES;

/** The secret in the address of a member's Updates feed is a token with this scope alone. It opens nothing in the API. */
const FOR_THE_FEED = 'feed';

export interface AccessToken {
  id: number;
  name: string;
  scopes: TokenScope[];
  createdAt: Date;
  expiresAt: Date | null;
  /** Only the day is kept. */
  usedAt: Date | null;
}

const schema = z.object({
  name: required(textLine(100)),
  scopes: z
    .array(z.enum(Object.keys(SCOPES), { error: () => t('Choose from the list.') }))
    .min(1, { error: () => t('Choose at least one.') }),
  days: wholeNumber(0, 3650, 0),
});

/** Secrets by which a member's programs act for them. Only their hashes are stored. */
@Injectable()
export class AccessTokens {
  constructor(
    private readonly db: Database,
    private readonly site: Site,
  ) {}

  async of(member: Member): Promise<AccessToken[]> {
    const rows = await sql`
      SELECT id, name, scopes, createdAt, expiresAt, usedAt FROM access_tokens WHERE userId = ${member.id} AND scopes <> ${FOR_THE_FEED} ORDER BY id DESC
    `.rows<Omit<AccessToken, 'scopes'> & { scopes: string }>(this.db.read);
    return rows.map((row) => ({ ...row, scopes: row.scopes.split(' ') as TokenScope[] }));
  }

  /** Returns the secret, which cannot be shown again. With no days, it never expires. */
  create(member: Member, input: z.input<typeof schema>): Promise<string> {
    const { name, scopes, days } = validate(schema, input);
    return this.db.transaction(async (tx) => {
      await lockAccount(tx, member);
      if (
        await sql`SELECT 1 FROM access_tokens WHERE userId = ${member.id} AND scopes <> ${FOR_THE_FEED} LIMIT 1 OFFSET ${MAX_TOKENS - 1}`.row(
          tx,
        )
      )
        throw new Invalid({ name: t('You can have {max} tokens. Revoke one to make another.', { max: MAX_TOKENS }) });
      if (await sql`SELECT 1 FROM access_tokens WHERE userId = ${member.id} AND name = ${name}`.row(tx))
        throw new Invalid({ name: t('You have a token of that name. Revoke it, or choose another.') });
      const expiresAt = days ? new Date(Date.now() + days * 86_400_000) : null;
      return insert(tx, member, { name, scopes: [...new Set(scopes)].join(' '), expiresAt });
    });
  }

  async revoke(member: Member, id: number): Promise<void> {
    await this.db.transaction((tx) =>
      sql`DELETE FROM access_tokens WHERE id = ${id} AND userId = ${member.id}`.run(tx),
    );
  }

  async holderOf(secret: string): Promise<{ member: Member; scopes: TokenScope[] } | undefined> {
    const row = await this.find(secret, sql`a.scopes <> ${FOR_THE_FEED}`);
    return row && { member: memberFrom(row), scopes: row.scopes.split(' ') as TokenScope[] };
  }

  async feedKeyMadeAt(member: Member): Promise<Date | undefined> {
    const own = sql`SELECT createdAt FROM access_tokens WHERE userId = ${member.id} AND scopes = ${FOR_THE_FEED}`;
    return (await own.row<AccessToken>(this.db.read))?.createdAt;
  }

  /** The one before it stops working. */
  renewFeedKey(member: Member): Promise<string> {
    return this.db.transaction(async (tx) => {
      await lockAccount(tx, member);
      await dropFeedKey(member).run(tx);
      return insert(tx, member, { name: '', scopes: FOR_THE_FEED, expiresAt: null });
    });
  }

  async revokeFeedKey(member: Member): Promise<void> {
    await this.db.transaction((tx) => dropFeedKey(member).run(tx));
  }

  async holderOfFeedKey(secret: string): Promise<Member | undefined> {
    const row = await this.find(secret, sql`a.scopes = ${FOR_THE_FEED}`);
    return row && memberFrom(row);
  }

  private async find(secret: string, kind: Sql): Promise<(MemberRow & { scopes: string }) | undefined> {
    const row = await sql`
      SELECT ${MEMBER_FACTS}, a.id AS tokenId, a.scopes, a.usedAt <=> CURDATE() AS isNoted FROM access_tokens a JOIN users u ON u.id = a.userId
      WHERE a.tokenHash = ${hashOf(secret)} AND ${kind} AND (a.expiresAt IS NULL OR a.expiresAt > NOW()) AND u.departure IS NULL
    `.row<MemberRow & { tokenId: number; scopes: string; isNoted: number }>(this.db.read);
    if (row && !row.isNoted && row.scopes !== FOR_THE_FEED && maintenanceMode(this.site.folder) === 'off')
      await this.db
        .transaction((tx) => sql`UPDATE access_tokens SET usedAt = CURDATE() WHERE id = ${row.tokenId}`.run(tx))
        .catch((err: unknown) => log.warn({ err }, 'The use of a token could not be noted'));
    return row;
  }
}

async function insert(
  tx: Transaction,
  member: Member,
  columns: { name: string; scopes: string; expiresAt: Date | null },
): Promise<string> {
  const secret = PREFIX + newToken();
  await sql`INSERT INTO access_tokens SET ${assigning({ ...columns, userId: member.id, tokenHash: hashOf(secret) })}`.run(
    tx,
  );
  return secret;
}

function dropFeedKey(member: Member): Sql {
  return sql`DELETE FROM access_tokens WHERE userId = ${member.id} AND scopes = ${FOR_THE_FEED}`;
}
