import { type Admin, type Permission, canAdmin } from '#archive/admins';
import { type Transaction, sql } from '#platform/database';
import { defineMail } from '#platform/mail';
import type { Verdict } from '#platform/rules';

export const QUEUES = { abuse: 'handle abuse reports', support: 'handle support requests' } satisfies Record<
  string,
  Permission
>;
export type Queue = keyof typeof QUEUES;

/** `spam` is for one whose only reports the spam check doubts. */
export const CASE_STATES = ['open', 'closed', 'spam'] as const;
export type CaseState = (typeof CASE_STATES)[number];

export const MAX_MESSAGE_LENGTH = 20_000;

export interface Case {
  id: number;
  queue: Queue;
  state: CaseState;
  /** What was reported, as `subjectOf` names it. Null for a support request. */
  subject: string | null;
  path: string;
  title: string;
  adminId: number | null;
  assignee: string | null;
  reports: number;
  /** The last word is from outside. */
  awaitsAnswer: number;
  createdAt: Date;
  changedAt: Date;
}

/** Reports and replies come from outside, and answers go there. Notes and changes stay with the volunteers. */
export interface CaseEntry {
  id: number;
  caseId: number;
  kind: 'report' | 'reply' | 'answer' | 'note' | 'change';
  admin: string | null;
  /** With `email`, whoever outside wrote it or is written to. */
  userId: number | null;
  username: string | null;
  email: string | null;
  language: string | null;
  summary: string;
  text: string;
  /** JSON: the reported address, or the sender's browser and so on. */
  details: string | null;
  copyId: number | null;
  createdAt: Date;
}

/** The sender's copy of a report, or an answer. */
export const caseMail = defineMail<{ entryId: number }>('case', 'comments');

export function canHandle(admin: Admin, { queue }: Pick<Case, 'queue'>): Verdict {
  return canAdmin(admin, QUEUES[queue]);
}

export async function addEntry(
  tx: Transaction,
  caseId: number,
  entry: Pick<CaseEntry, 'kind'> & Partial<CaseEntry> & { adminId?: number },
): Promise<number> {
  const {
    kind,
    adminId = null,
    userId = null,
    email = null,
    language = null,
    summary = '',
    text = '',
    details = null,
    copyId = null,
  } = entry;
  const [id] = await sql`
    INSERT INTO case_entries (caseId, kind, adminId, userId, email, language, summary, text, details, copyId)
    VALUES (${[caseId, kind, adminId, userId, email, language, summary, text, details, copyId]}) RETURNING id`.ids(tx);
  await sql`UPDATE cases SET changedAt = NOW(6) WHERE id = ${caseId}`.run(tx);
  return id!;
}

/** The one case about a subject, locked. It is made if there is none. */
export async function caseAbout(
  tx: Transaction,
  fresh: Pick<Case, 'queue' | 'state' | 'subject' | 'path' | 'title'>,
): Promise<Case> {
  const { queue, state, subject, path, title } = fresh;
  return (await sql`
    INSERT INTO cases (queue, state, subject, path, title) VALUES (${[queue, state, subject, path, title]})
    ON DUPLICATE KEY UPDATE id = id RETURNING *`.row<Case>(tx))!;
}
