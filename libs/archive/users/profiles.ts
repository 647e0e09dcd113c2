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
    // MariaDB would also match full-width letters and invisible characters, which no rule in traffic.yml could foresee.
    if (!/^\w+$/.test(username)) throw new NotFound();
    const user = await sql`
      SELECT id, username, createdAt FROM users WHERE username = ${username} AND activatedAt IS NOT NULL
    `.row<PublicUser>(this.db.read);
    if (!user) throw new NotFound();
    return user;
  }

  async findPseud(user: Member, name: string): Promise<Pseud> {
    const pseud = await this.db.read.findOneBy(Pseud, { userId: user.id, name });
    if (!pseud) throw new NotFound();
    return pseud;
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
