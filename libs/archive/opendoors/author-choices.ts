import { Injectable } from '@nestjs/common';
import { WorkCredits } from '#archive/cocreators';
import { ImportSources } from '#archive/importing';
import { OrphanAccount, Orphaning } from '#archive/leaving';
import { postChapters } from '#archive/posting';
import { accountActivated, IS_RESTRICTED, type Member } from '#archive/users';
import { type Credit, creditsOf, Work, workDeleted, Works } from '#archive/works';
import { Signatures } from '#platform/credentials';
import { assigning, Database, sql, type Transaction } from '#platform/database';
import { type BackgroundWork, Events, listen } from '#platform/events';
import { t } from '#platform/i18n';
import { defineMail, Outbox } from '#platform/mail';
import { LoginRequired } from '#platform/rules';
import { singleLine } from '#text';
import { authorNotified, type OriginalAuthor } from './original-authors.js';

export const claimLinkMail = defineMail<{ authorId: number }>('claim-link', 'bulk');
export const worksHandedOverMail = defineMail<{ userId: number; workIds: number[] }>('works-handed-over', 'bulk');

export const FATES = ['leave', 'claim', 'orphan_keeping_name', 'orphan', 'delete'] as const;
export type Fate = (typeof FATES)[number];

export type Wishes = Pick<OriginalAuthor, 'refusesMail' | 'refusesImports'>;

export interface WaitingWork {
  id: number;
  title: string;
  /** The name that they wrote it under. */
  name: string;
  /** Where it was copied from. */
  url: string | null;
  archivist: string | null;
}

type OriginalCredit = { name: string; archivistUserId: number | null };

/** So that an author can tell that the mail is genuine, and which work is meant. */
export function describeWaiting({ title, name, url, archivist }: WaitingWork): string {
  return url && archivist
    ? t('{title} by {name}, copied from {host} by {archivist}', { title, name, host: new URL(url).hostname, archivist })
    : t('{title} by {byline}', { title, byline: name });
}

/** What an original author can do with their works, from the link that they are sent or by having an account. */
@Injectable()
export class AuthorChoices implements BackgroundWork {
  readonly listeners = [
    listen(authorNotified, 'mail', ({ authorId }, eventId) => this.notify(authorId, eventId)),
    listen(accountActivated, 'mail', ({ userId }) => this.claimOnActivation(userId)),
  ];

  constructor(
    private readonly credits: WorkCredits,
    private readonly db: Database,
    private readonly events: Events,
    private readonly orphaning: Orphaning,
    private readonly orphans: OrphanAccount,
    private readonly outbox: Outbox,
    private readonly signatures: Signatures,
    private readonly sources: ImportSources,
    private readonly works: Works,
  ) {}

  keyOf({ id, spentLinks }: OriginalAuthor): string {
    return this.signatures.sign('claim link', `${id}-${spentLinks}`);
  }

  async withKey(key: string): Promise<OriginalAuthor | undefined> {
    const [id, spentLinks] = this.signatures.verify('claim link', key)?.split('-').map(Number) ?? [];
    const author = id ? await this.withId(id) : undefined;
    return author?.spentLinks === spentLinks ? author : undefined;
  }

  withId(id: number): Promise<OriginalAuthor | undefined> {
    return sql`SELECT * FROM original_authors WHERE id = ${id}`.row(this.db.read);
  }

  /** Not those that an archivist is still checking. */
  worksOf({ id }: Pick<OriginalAuthor, 'id'>): Promise<WaitingWork[]> {
    return sql`
      SELECT w.id, w.title, oc.name, s.url, u.username AS archivist FROM original_credits oc JOIN works w ON w.id = oc.workId
      LEFT JOIN import_sources s ON s.workId = w.id LEFT JOIN users u ON u.id = oc.archivistUserId
      WHERE oc.authorId = ${id} AND oc.notifiedAt IS NOT NULL AND NOT w.deleted ORDER BY w.id`.rows(this.db.read);
  }

  /**
   * Each work is a transaction of its own, and the link is spent last, so after a failure it can be used for the rest.
   * `upToId` keeps a choice from reaching a work that was imported after the page was opened.
   */
  async choose(
    author: OriginalAuthor,
    fate: Fate,
    wishes: Wishes,
    { member, upToId }: { member: Member | null; upToId: number },
  ): Promise<void> {
    if (fate === 'claim' && !member) throw new LoginRequired();
    await this.db.transaction((tx) =>
      sql`UPDATE original_authors SET ${assigning({ ...wishes })} WHERE id = ${author.id}`.run(tx),
    );
    if (fate === 'leave') return;

    const ids = (await this.worksOf(author)).map(({ id }) => id);
    for (const id of ids.filter((one) => one <= upToId)) {
      await this.settle(author.id, id, async (tx, work, credit) => {
        if (fate === 'claim') return this.handOver(tx, work, credit, await pseudOf(tx, member!.id, credit.name));
        if (fate !== 'delete') return this.orphan(tx, work, credit, fate === 'orphan_keeping_name');
        work.deleted = true;
        await this.events.record(tx, workDeleted, { workId: work.id });
      });
    }
    if (ids.every((id) => id <= upToId)) await this.spendLinks(author.id);
  }

  private async notify(authorId: number, eventId: number): Promise<void> {
    const author = await this.withId(authorId);
    if (!author) return;
    const [userId] = await sql`SELECT u.id FROM users u WHERE u.email = ${author.email} AND ${CAN_RECEIVE}`.ids(
      this.db.read,
    );
    if (userId) return this.claimAll(author, userId);
    if (author.refusesMail) return;

    await this.db.transaction(async (tx) => {
      if (
        await sql`SELECT 1 FROM original_authors WHERE id = ${authorId} AND invitationId IS NULL FOR UPDATE`.row(tx)
      ) {
        const [invitationId] =
          await sql`INSERT INTO invitations (email, sentAt) VALUES (${author.email}, NOW()) RETURNING id`.ids(tx);
        await sql`UPDATE original_authors SET invitationId = ${invitationId!} WHERE id = ${authorId}`.run(tx);
      }
      await this.outbox.promise(tx, claimLinkMail, [{ key: String(eventId), payload: { authorId } }]);
    });
  }

  private async claimOnActivation(userId: number): Promise<void> {
    const author = await sql`
      SELECT a.* FROM users u JOIN original_authors a ON a.email = u.email WHERE u.id = ${userId} AND ${CAN_RECEIVE}`.row<OriginalAuthor>(
      this.db.read,
    );
    if (author) await this.claimAll(author, userId);
  }

  /**
   * The mail is queued first, since after a crash the works would no longer be waiting. It is named by the last of them,
   * since two events can find the same works at once.
   */
  private async claimAll(author: OriginalAuthor, userId: number): Promise<void> {
    const workIds = (await this.worksOf(author)).map(({ id }) => id);
    if (workIds.length === 0) return;
    if (!author.refusesMail)
      await this.db.transaction((tx) =>
        this.outbox.promise(tx, worksHandedOverMail, [
          { key: `${author.id}-${workIds.at(-1)}`, payload: { userId, workIds: workIds.slice(0, 1000) } },
        ]),
      );
    for (const id of workIds)
      await this.settle(author.id, id, async (tx, work, credit) =>
        this.handOver(tx, work, credit, await pseudOf(tx, userId, credit.name)),
      );
    await this.spendLinks(author.id);
  }

  private settle(
    authorId: number,
    workId: number,
    act: (tx: Transaction, work: Work, credit: OriginalCredit) => Promise<void>,
  ): Promise<void> {
    return this.db.transaction((tx) =>
      this.works.change(tx, workId, async (work) => {
        const credit =
          await sql`DELETE FROM original_credits WHERE workId = ${workId} AND authorId = ${authorId} RETURNING name, archivistUserId`.row<OriginalCredit>(
            tx,
          );
        if (!credit || work.deleted) return;
        // Their name leaves the byline, and a form that the archivist has open is out of date.
        work.concealments++;
        work.edits++;
        await this.sources.settle(tx, workId);
        await act(tx, work, credit);
      }),
    );
  }

  /** The archivist leaves once none of the authors that they imported it for is still waiting. */
  private async handOver(
    tx: Transaction,
    work: Work,
    { archivistUserId }: OriginalCredit,
    heir: Credit,
  ): Promise<void> {
    await this.credits.add(tx, work, heir);
    const isNeeded =
      await sql`SELECT 1 FROM original_credits WHERE workId = ${work.id} AND archivistUserId = ${archivistUserId}`.row(
        tx,
      );
    const leaving = (await creditsOf(tx, work)).filter(
      ({ id, userId }) => userId === archivistUserId && id !== heir.id,
    );
    if (!isNeeded && leaving.length > 0) await this.credits.remove(tx, work, leaving);
  }

  private async orphan(tx: Transaction, work: Work, credit: OriginalCredit, keepsName: boolean): Promise<void> {
    const heir = await this.orphans.pseudCalled(tx, (keepsName && asPseudName(credit.name)) || undefined);
    await this.handOver(tx, work, credit, heir);
    // Nobody is left to post it.
    if ((await this.orphaning.closeIfOrphaned(tx, work, heir)) && work.draft) await postChapters(tx, work, 'all');
  }

  private async spendLinks(authorId: number): Promise<void> {
    await this.db.transaction((tx) =>
      sql`UPDATE original_authors SET spentLinks = spentLinks + 1 WHERE id = ${authorId}`.run(tx),
    );
  }
}

/** With the users table as `u`. */
const CAN_RECEIVE = sql`u.activatedAt IS NOT NULL AND u.departure IS NULL AND NOT COALESCE(${IS_RESTRICTED}, FALSE)`;

/** Their pseud of that name, or else their default. */
async function pseudOf(tx: Transaction, userId: number, name: string): Promise<Credit> {
  return (await sql`SELECT id, userId FROM pseuds WHERE userId = ${userId} ORDER BY name = ${name} DESC, isDefault DESC LIMIT 1`.row<Credit>(
    tx,
  ))!;
}

/** Other archives allow more in a name than a pseud can hold. Blank if nothing is left. */
function asPseudName(name: string): string {
  const fitted = Array.from(
    singleLine(
      name
        .normalize('NFC')
        .replace(/['’]/g, '')
        .replace(/[^\p{L}\p{M}\p{Nd} _-]/gu, ' '),
    ),
  )
    .slice(0, 40)
    .join('')
    .trim();
  return /[\p{L}\p{Nd}]/u.test(fitted) && fitted.toLowerCase() !== 'new' ? fitted : '';
}
