import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { Database, sql } from '#platform/database';
import { HtmlFields, NotFound, refuseIfEditedSince, textLine, validate } from '#platform/rules';
import { CLEANER_VERSION, type CleanHtml } from '#text';
import type { Member } from './member.js';
import { Pseud } from './pseud.entity.js';

const MAX_PROFILE_TITLE_LENGTH = 255;
export const MAX_BIO_LENGTH = 2000;
const PSEUDS_SHOWN = 100;
/** MariaDB would also match full-width letters and invisible characters, which no rule in traffic.yml could foresee. */
const USERNAME = /^\w+$/;

/** What anyone may know of an account. */
export interface PublicUser extends Member {
  createdAt: Date;
}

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

  async findUser(username: string): Promise<PublicUser> {
    if (!USERNAME.test(username)) throw new NotFound();
    const user = await sql`
      SELECT id, username, createdAt FROM users WHERE username = ${username} AND activatedAt IS NOT NULL
    `.row<PublicUser>(this.db.read);
    if (!user) throw new NotFound();
    return user;
  }

  async findPseud(username: string, name: string): Promise<{ user: Member; pseud: Pick<Pseud, 'id' | 'name'> }> {
    if (!USERNAME.test(username)) throw new NotFound();
    const row = await sql`
      SELECT u.id AS userId, u.username, p.id, p.name FROM users u JOIN pseuds p ON p.userId = u.id
      WHERE u.username = ${username} AND u.activatedAt IS NOT NULL AND p.name = ${name}
    `.row<Member & { userId: number; name: string }>(this.db.read);
    if (!row) throw new NotFound();
    return { user: { id: row.userId, username: row.username }, pseud: { id: row.id, name: row.name } };
  }

  pseudsOf(user: Member): Promise<Pseud[]> {
    return this.db.read.find(Pseud, { where: { userId: user.id }, order: { name: 'ASC' }, take: PSEUDS_SHOWN });
  }

  async detailsOf(user: Member, reader = this.db.read): Promise<ProfileDetails> {
    const details = await sql`SELECT title, bio, edits FROM profiles WHERE userId = ${user.id}`.row<ProfileDetails>(
      reader,
    );
    return details ?? { title: '', bio: '' as CleanHtml, edits: 0 };
  }

  /** `basedOn` is the profile's `edits` when the form was opened. */
  async update(member: Member, input: { title: string; bio: string }, basedOn?: number): Promise<void> {
    const schema = z.object({ title: textLine(MAX_PROFILE_TITLE_LENGTH), bio: this.html.basic(MAX_BIO_LENGTH) });
    const { title, bio } = validate(schema, input);
    await this.db.transaction(async (tx) => {
      await sql`SELECT id FROM users WHERE id = ${member.id} FOR UPDATE`.row(tx);
      const saved = await this.detailsOf(member, tx);
      refuseIfEditedSince(saved, basedOn);
      const row = [member.id, title, bio, CLEANER_VERSION, saved.edits + 1];
      await sql`REPLACE INTO profiles (userId, title, bio, cleanerVersion, edits) VALUES (${row})`.run(tx);
    });
  }
}
