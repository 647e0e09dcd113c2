import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { Database, type Transaction, listFrom, sql } from '#platform/database';
import { HtmlFields, NotFound, refuseIfEditedSince, textLine, validate } from '#platform/rules';
import { CLEANER_VERSION, type CleanHtml } from '#text';
import { type PseudChoice, lockAccount, pseudChoicesOf } from './member-facts.js';
import type { Member } from './member.js';
import { prefers } from './preference-definitions.js';
import { Pseud } from './pseud.entity.js';

const MAX_PROFILE_TITLE_LENGTH = 255;
export const MAX_BIO_LENGTH = 2000;
const PSEUDS_SHOWN = 100;
/** MariaDB would also match full-width letters and invisible characters, which no rule in traffic.yml could foresee. */
const USERNAME = /^\w+$/;

/** What anyone may know of an account. */
export interface PublicUser extends Member {
  createdAt: Date;
  /** Search engines are asked to leave their pages out. */
  noIndex: boolean;
  /** The pseud that was asked for, or else the default. */
  pseud: ShownPseud;
}

export type ShownPseud = Pick<
  Pseud,
  'id' | 'name' | 'isDefault' | 'description' | 'iconKey' | 'iconAlt' | 'iconComment'
>;

export interface ProfileDetails {
  title: string;
  bio: CleanHtml;
  edits: number;
}

@Injectable()
export class Profiles {
  constructor(
    private readonly db: Database,
    private readonly html: HtmlFields,
  ) {}

  /** With the named pseud, or else the default. */
  async findUser(username: string, pseudName?: string): Promise<PublicUser> {
    if (!USERNAME.test(username)) throw new NotFound();
    const row = await sql`
      SELECT u.id AS userId, u.username AS account, u.createdAt, ${prefers('noIndex')} AS noIndex,
        p.id, p.name, p.isDefault, p.description, p.iconKey, p.iconAlt, p.iconComment
      FROM users u JOIN pseuds p ON p.userId = u.id AND ${pseudName === undefined ? sql`p.isDefault = TRUE` : sql`p.name = ${pseudName}`}
      WHERE u.username = ${username} AND u.activatedAt IS NOT NULL AND u.departure IS NULL
    `.row<ShownPseud & { userId: number; account: string; createdAt: Date; noIndex: number }>(this.db.read);
    if (!row) throw new NotFound();
    const { userId, account, createdAt, noIndex, ...pseud } = row;
    return { id: userId, username: account, createdAt, noIndex: Boolean(noIndex), pseud };
  }

  pseudsOf(user: Member, limit = PSEUDS_SHOWN, offset = 0): Promise<Pseud[]> {
    return this.db.read.find(Pseud, { where: { userId: user.id }, order: { name: 'ASC' }, take: limit, skip: offset });
  }

  async pseudChoicesOf(member: Member): Promise<PseudChoice[]> {
    return listFrom(
      (await sql`SELECT ${pseudChoicesOf(member)} AS pseuds`.row<{ pseuds: string }>(this.db.read))?.pseuds,
    );
  }

  async detailsOf(user: Member, reader = this.db.read): Promise<ProfileDetails> {
    const details = await sql`SELECT title, bio, edits FROM profiles WHERE userId = ${user.id}`.row<ProfileDetails>(
      reader,
    );
    return details ?? { title: '', bio: '' as CleanHtml, edits: 0 };
  }

  /** `basedOn` is the profile's `edits` when the form was opened. `also` is saved with the change. */
  async update(
    member: Member,
    input: { title: string; bio: string },
    basedOn?: number,
    also?: (tx: Transaction) => Promise<void>,
  ): Promise<void> {
    const schema = z.object({ title: textLine(MAX_PROFILE_TITLE_LENGTH), bio: this.html.basic(MAX_BIO_LENGTH) });
    const { title, bio } = validate(schema, input);
    await this.db.transaction(async (tx) => {
      await lockAccount(tx, member);
      const saved = await this.detailsOf(member, tx);
      refuseIfEditedSince(saved, basedOn);
      await also?.(tx);
      const row = [member.id, title, bio, CLEANER_VERSION, saved.edits + 1];
      await sql`REPLACE INTO profiles (userId, title, bio, cleanerVersion, edits) VALUES (${row})`.run(tx);
    });
  }
}
