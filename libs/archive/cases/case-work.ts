import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { type ActivityKind, ActivityLog, type Admin, AdminAccounts, demand } from '#archive/admins';
import { Copies, type ItemRef, Items, itemNamedBy, subjectOf } from '#archive/moderation';
import { Database, type Reader, type Transaction, sql } from '#platform/database';
import { t } from '#platform/i18n';
import { Outbox } from '#platform/mail';
import { Invalid, NotFound, enforce, required, textLines, validate } from '#platform/rules';
import {
  type Case,
  type CaseState,
  MAX_MESSAGE_LENGTH,
  QUEUES,
  type Queue,
  addEntry,
  canHandle,
  caseAbout,
  caseMail,
} from './case.js';

const MAX_CORRESPONDENTS = 200;

const message = z.object({ text: required(textLines(MAX_MESSAGE_LENGTH)) });

/** Someone who can be written to from a case. */
export interface Correspondent {
  /** For a form. */
  key: string;
  role: 'sender' | 'creator';
  email: string;
  userId: number | null;
  username: string | null;
  language: string | null;
}

/** What volunteers do with a case. */
@Injectable()
export class CaseWork {
  constructor(
    private readonly activities: ActivityLog,
    private readonly admins: AdminAccounts,
    private readonly copies: Copies,
    private readonly db: Database,
    private readonly items: Items,
    private readonly outbox: Outbox,
  ) {}

  /** For something that a volunteer came across. Returns the case's number. */
  async openAbout(admin: Admin, ref: ItemRef): Promise<number> {
    enforce(canHandle(admin, { queue: 'abuse' }));
    const item = await this.items.find(ref);
    const copyId = await this.copies.take(item);
    return this.db.transaction(async (tx) => {
      const { id } = await caseAbout(tx, {
        queue: 'abuse',
        state: 'open',
        subject: subjectOf(item),
        path: item.path,
        title: item.title,
      });
      await sql`UPDATE cases SET state = 'open', queue = 'abuse', adminId = COALESCE(adminId, ${admin.adminId}) WHERE id = ${id}`.run(
        tx,
      );
      await this.note(tx, admin, id, 'open case', '', copyId);
      return id;
    });
  }

  /** The admin as acting for the case with the typed number, if any. */
  async actingFor(admin: Admin, typed: string | null): Promise<Admin> {
    if (!typed?.trim()) return admin;
    const found =
      await sql`SELECT * FROM cases WHERE id = ${Number(/^#?\s*(\d{1,15})$/.exec(typed.trim())?.[1] ?? 0)}`.row<Case>(
        this.db.read,
      );
    if (!found || !canHandle(admin, found).allowed)
      throw new Invalid({ caseId: t('You have no case with that number.') });
    return { ...admin, caseId: found.id };
  }

  assign(admin: Admin, id: number, assigneeId: number | null): Promise<void> {
    return this.change(admin, id, async (tx, { queue, adminId }) => {
      const assignee = (await this.admins.allowedTo(QUEUES[queue])).find((one) => one.id === assigneeId);
      if (assigneeId && !assignee) throw new Invalid({ assignee: t('Choose someone who handles such cases.') });
      if (assigneeId === adminId) return;
      await sql`UPDATE cases SET adminId = ${assigneeId} WHERE id = ${id}`.run(tx);
      await this.note(tx, admin, id, assignee ? 'assign case' : 'unassign case', assignee?.name);
    });
  }

  move(admin: Admin, id: number, queue: Queue): Promise<void> {
    return this.change(admin, id, async (tx, before) => {
      if (queue === before.queue) return;
      await sql`UPDATE cases SET queue = ${queue}, adminId = NULL, state = 'open' WHERE id = ${id}`.run(tx);
      await this.note(tx, admin, id, 'move case', queue);
    });
  }

  /** `seenId` is the newest entry on the page. A case is not closed over a message that came after it. */
  setState(admin: Admin, id: number, state: CaseState, seenId?: number): Promise<void> {
    return this.change(admin, id, (tx, before) => this.writeState(tx, admin, before, state, seenId));
  }

  async addNote(admin: Admin, id: number, input: { text: string }): Promise<void> {
    const { text } = validate(message, input);
    await this.change(admin, id, async (tx) => {
      await addEntry(tx, id, { kind: 'note', adminId: admin.adminId, text });
      await this.activities.record(tx, { ...admin, caseId: id }, { action: 'note case', target: `case ${id}` });
    });
  }

  /** For an item that went before it could be removed under seal. */
  sealCopies(admin: Admin, id: number): Promise<void> {
    demand(admin, 'remove content under seal');
    return this.change(admin, id, async (tx, { subject }) => {
      const ref = itemNamedBy(subject);
      if (!ref || (await this.items.read(ref, tx))) throw new NotFound();
      await this.copies.seal(tx, subject!);
      await this.note(tx, admin, id, 'seal copies');
    });
  }

  /** Each gets a mail of their own, which names neither the volunteer nor the others. */
  async answer(
    admin: Admin,
    id: number,
    input: { text: string; recipients: string[] },
    closing?: { seenId?: number },
  ): Promise<void> {
    const { text } = validate(message, input);
    await this.change(admin, id, async (tx, before) => {
      const recipients = (await this.correspondentsOf(before, tx)).filter(({ key }) => input.recipients.includes(key));
      if (recipients.length === 0) throw new Invalid({ recipients: t('Choose who is to get it.') });
      for (const { email, userId, language, role } of recipients) {
        const details = JSON.stringify({ role });
        const entryId = await addEntry(tx, id, {
          kind: 'answer',
          adminId: admin.adminId,
          email,
          userId,
          language,
          text,
          details,
        });
        await this.outbox.promise(tx, caseMail, [{ key: String(entryId), payload: { entryId } }]);
      }
      await this.activities.record(
        tx,
        { ...admin, caseId: id },
        { action: 'answer case', target: `case ${id}`, summary: String(recipients.length) },
      );
      if (closing) await this.writeState(tx, admin, before, 'closed', closing.seenId);
    });
  }

  /** Those who have written or been written to, and the creators of what was reported. */
  async correspondentsOf({ id, subject }: Case, reader: Reader = this.db.read): Promise<Correspondent[]> {
    const ref = itemNamedBy(subject);
    const creatorIds = (
      ref ? await this.items.accountsBehind(ref, await this.items.read(ref, reader), reader) : []
    ).map((account) => account.id);
    const all = await sql`
      (SELECT CONCAT('entry-', MIN(e.id)) AS \`key\`, IF(MAX(e.kind = 'report'), 'sender', 'creator') AS role, e.email, MAX(e.userId) AS userId,
          MAX(u.username) AS username, MAX(e.language) AS language
        FROM case_entries e LEFT JOIN users u ON u.id = e.userId WHERE e.caseId = ${id} AND e.email IS NOT NULL GROUP BY e.email
        ORDER BY MAX(e.id) DESC LIMIT ${MAX_CORRESPONDENTS})
      UNION ALL SELECT CONCAT('user-', id), 'creator', email, id, username, NULL FROM users
        WHERE id IN (${creatorIds})`.rows<Correspondent>(reader);
    // Anyone can type a creator's address into a report, so the two roles are kept apart.
    return all.filter(
      (one, place) => place === all.findIndex(({ email, role }) => email === one.email && role === one.role),
    );
  }

  private async writeState(
    tx: Transaction,
    admin: Admin,
    { id, state: before }: Case,
    state: CaseState,
    seenId?: number,
  ): Promise<void> {
    const unseen = sql`SELECT 1 FROM case_entries WHERE caseId = ${id} AND kind IN ('report', 'reply')
      AND createdAt > (SELECT createdAt FROM case_entries WHERE id = ${seenId ?? 0}) LIMIT 1`;
    if (state !== 'open' && (await unseen.row(tx)))
      throw new Invalid({
        text: t('A message has come in since you opened this page, so nothing was done. Read it, and then try again.'),
      });
    if (state === before) return;
    await sql`UPDATE cases SET state = ${state} WHERE id = ${id}`.run(tx);
    const actions = { open: 'open case', closed: 'close case', spam: 'mark case as spam' } as const;
    await this.note(tx, admin, id, actions[state]);
  }

  private async note(
    tx: Transaction,
    admin: Admin,
    id: number,
    action: ActivityKind,
    text = '',
    copyId?: number,
  ): Promise<void> {
    await addEntry(tx, id, { kind: 'change', adminId: admin.adminId, summary: action, text, copyId });
    await this.activities.record(tx, { ...admin, caseId: id }, { action, target: `case ${id}`, summary: text });
  }

  private change(admin: Admin, id: number, write: (tx: Transaction, before: Case) => Promise<unknown>): Promise<void> {
    return this.db.transaction(async (tx) => {
      const before = await sql`SELECT * FROM cases WHERE id = ${id} FOR UPDATE`.row<Case>(tx);
      if (!before) throw new NotFound();
      enforce(canHandle(admin, before));
      await write(tx, before);
    });
  }
}
