import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { hasRole, type Member } from '#archive/users';
import { Work } from '#archive/works';
import { email } from '#platform/credentials';
import {
  Database,
  deleteInBatches,
  literally,
  type Reader,
  Sql,
  sql,
  type Stretch,
  stretchOfRows,
  type Transaction,
} from '#platform/database';
import { type BackgroundWork, defineEvent, Events } from '#platform/events';
import { t } from '#platform/i18n';
import { Denied, NotFound, validate } from '#platform/rules';

const PAGE_SIZE = 50;

export interface NamedAuthor {
  name: string;
  email: string;
}

/** Someone with no account here, whose works an archivist has imported. They are known by their address. */
export interface OriginalAuthor {
  id: number;
  email: string;
  refusesMail: boolean;
  refusesImports: boolean;
  /** Raised to end the links that they have been sent. */
  spentLinks: number;
  invitationId: number | null;
}

export type ListedAuthor = OriginalAuthor & { names: string | null; works: number; notifiedAt: Date | null };

/** They are to be told of their works. */
export const authorNotified = defineEvent<{ authorId: number }>('originalAuthor.notified');

/** What archivists and Open Doors volunteers do about original authors. */
@Injectable()
export class OriginalAuthors implements BackgroundWork {
  readonly schedules = [
    {
      name: 'forget original authors who have no works',
      everyMilliseconds: 3_600_000,
      run: () => this.forgetThoseWithoutWorks(),
    },
  ];

  constructor(
    private readonly db: Database,
    private readonly events: Events,
  ) {}

  async checkWilling(reader: Reader, authors: Pick<NamedAuthor, 'email'>[]): Promise<void> {
    if (
      await sql`SELECT 1 FROM original_authors WHERE email IN (${authors.map((author) => author.email)}) AND refusesImports`.row(
        reader,
      )
    )
      throw new Denied(t('Its author has asked that no more of their works be imported.'));
  }

  /** Call it inside `Works.change`. Two names with one address are one person's. */
  async credit(tx: Transaction, archivist: Member, work: Work, authors: NamedAuthor[]): Promise<void> {
    for (const author of authors)
      await sql`
        INSERT INTO original_credits (workId, authorId, name, archivistUserId) VALUES (${[work.id, await idFor(tx, author.email), author.name, archivist.id]})
        ON DUPLICATE KEY UPDATE name = IF(name = VALUES(name), name, LEFT(CONCAT(name, ', ', VALUES(name)), 255))`.run(
        tx,
      );
    await this.checkWilling(tx, authors);
  }

  /** Tells those who have not been told of these works, and returns how many they are. */
  notifyOf(archivist: Member, workIds: number[]): Promise<number> {
    return this.db.transaction((tx) =>
      this.notify(
        tx,
        sql`oc.workId IN (${workIds}) AND oc.archivistUserId = ${archivist.id} AND oc.notifiedAt IS NULL`,
      ),
    );
  }

  /** An archivist manages their own imports, and the Open Doors role everyone's. Null for anyone else. */
  async reachOf(member: Member): Promise<'all' | 'own' | null> {
    if (await hasRole(this.db.read, member.id, 'opendoors')) return 'all';
    return (await hasRole(this.db.read, member.id, 'archivist')) ? 'own' : null;
  }

  async find(member: Member, words: string, page: number): Promise<Stretch<ListedAuthor>> {
    const [managed, pattern] = [await this.managedBy(member), `%${literally(words)}%`];
    return stretchOfRows(page, PAGE_SIZE, (limit) =>
      sql`
        SELECT a.*, GROUP_CONCAT(DISTINCT oc.name SEPARATOR ', ' LIMIT 5) AS names, COUNT(oc.id) AS works, IF(COUNT(oc.notifiedAt) = COUNT(oc.id), MAX(oc.notifiedAt), NULL) AS notifiedAt
        FROM original_authors a LEFT JOIN original_credits oc ON oc.authorId = a.id AND NOT (SELECT deleted FROM works WHERE id = oc.workId)
        WHERE ${managed} AND (oc.id IS NOT NULL OR a.refusesImports) AND (a.email LIKE ${pattern} OR oc.name LIKE ${pattern})
        GROUP BY a.id ORDER BY a.id DESC ${limit}`.rows(this.db.read),
    );
  }

  async notifyAgain(member: Member, authorId: number): Promise<void> {
    const managed = await this.managedBy(member);
    await this.db.transaction(async (tx) => {
      if ((await lockAuthor(tx, authorId)).refusesMail) throw new Denied(t('They have asked for no more email.'));
      if (
        !(await this.notify(
          tx,
          sql`oc.authorId = ${authorId} AND ${managed} AND (oc.notifiedAt IS NULL OR oc.notifiedAt < NOW() - INTERVAL 1 DAY)`,
        ))
      )
        throw new Denied(t('An author can be written to again after a day.'));
    });
  }

  /** For an author whose old address is dead. Links that were sent to it no longer lead to these works. */
  async readdress(member: Member, authorId: number, input: { email: string }): Promise<void> {
    const [managed, address] = [await this.managedBy(member), validate(z.object({ email }), input).email];
    await this.db.transaction(async (tx) => {
      const { refusesMail, refusesImports } = await lockAuthor(tx, authorId);
      if (refusesMail || refusesImports)
        throw new Denied(t('Their wishes are recorded under this address, so it cannot be changed.'));
      await this.checkWilling(tx, [{ email: address }]);
      const heirId = await idFor(tx, address);
      if (
        !(await sql`UPDATE IGNORE original_credits oc SET authorId = ${heirId}, notifiedAt = NULL WHERE authorId = ${authorId} AND ${managed}`.run(
          tx,
        ))
      )
        throw new NotFound();
    });
  }

  /** For a wish that reaches the volunteers by other means. */
  async setRefusesImports(member: Member, input: { email: string }, refuses: boolean): Promise<void> {
    if ((await this.reachOf(member)) !== 'all') throw new Denied(t('That needs the Open Doors role.'));
    const address = validate(z.object({ email }), input).email;
    await this.db.transaction(async (tx) =>
      sql`UPDATE original_authors SET refusesImports = ${refuses} WHERE id = ${await idFor(tx, address)}`.run(tx),
    );
  }

  async forgetThoseWithoutWorks(): Promise<void> {
    const idle = sql`original_authors WHERE id NOT IN (SELECT authorId FROM original_credits)`;
    await deleteInBatches(
      this.db,
      sql`DELETE FROM invitations WHERE redeemedAt IS NULL AND id IN (SELECT invitationId FROM ${idle})`,
    );
    await deleteInBatches(this.db, sql`DELETE FROM ${idle} AND NOT refusesMail AND NOT refusesImports`);
  }

  /** A condition on the credits table as `oc`. */
  private async managedBy(member: Member): Promise<Sql> {
    const reach = await this.reachOf(member);
    if (!reach) throw new Denied(t('That page is for archivists and Open Doors volunteers.'));
    return reach === 'all' ? sql`TRUE` : sql`oc.archivistUserId = ${member.id}`;
  }

  private async notify(tx: Transaction, credits: Sql): Promise<number> {
    const authorIds = await sql`SELECT DISTINCT oc.authorId AS id FROM original_credits oc WHERE ${credits}`.ids(tx);
    await sql`UPDATE original_credits oc SET notifiedAt = NOW(3) WHERE ${credits}`.run(tx);
    for (const authorId of authorIds) await this.events.record(tx, authorNotified, { authorId });
    return authorIds.length;
  }
}

async function idFor(tx: Transaction, address: string): Promise<number> {
  return (
    await sql`INSERT INTO original_authors (email) VALUES (${address}) ON DUPLICATE KEY UPDATE id = id RETURNING id`.ids(
      tx,
    )
  )[0]!;
}

async function lockAuthor(tx: Transaction, id: number): Promise<OriginalAuthor> {
  const author = await sql`SELECT * FROM original_authors WHERE id = ${id} FOR UPDATE`.row<OriginalAuthor>(tx);
  if (!author) throw new NotFound();
  return author;
}
