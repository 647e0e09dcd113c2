import { Injectable } from '@nestjs/common';
import { type Case, type CaseEntry, Reports, caseMail } from '#archive/cases';
import { Database, sql } from '#platform/database';
import { t } from '#platform/i18n';
import { type Mail, writes } from '#platform/mail';
import { Letters } from './letters.js';
import { recipientOf } from './recipients.js';

/** A sender's copy of their report, and the volunteers' answers. No volunteer is ever named. */
@Injectable()
export class CaseMail {
  readonly writers = [writes(caseMail, ({ entryId }) => this.write(entryId))];

  constructor(
    private readonly db: Database,
    private readonly letters: Letters,
    private readonly reports: Reports,
  ) {}

  private async write(entryId: number): Promise<Mail | null> {
    const entry =
      await sql`SELECT e.*, c.queue, c.path FROM case_entries e JOIN cases c ON c.id = e.caseId WHERE e.id = ${entryId}`.row<
        CaseEntry & Pick<Case, 'queue' | 'path'>
      >(this.db.read);
    if (!entry?.email) return null;
    const member = entry.userId ? await recipientOf(this.db.read, entry.userId) : undefined;
    const to = {
      ...member,
      email: entry.email,
      preferences: member?.preferences ?? { language: entry.language ?? '' },
    };
    const { page, role } = JSON.parse(entry.details ?? '{}') as { page?: string; role?: string };

    return this.letters.notice(to, (site) => {
      const values = { site, number: String(entry.caseId), summary: entry.summary };
      const common = { quoted: entry.text, path: this.reports.pathFor(entryId) };
      if (entry.kind === 'report')
        return {
          ...common,
          subject: t('We have your message: {summary} [#{number}]', values),
          paragraphs: [
            t('Thank you. A volunteer will read this, and answer by email. Here is your copy.'),
            Boolean(page) && t('Page: {page}', { page: this.letters.urlOf(page!) }),
          ],
          closing: t('To add to it, follow this link:'),
        };
      return {
        ...common,
        subject: t('A message from the volunteers of {site} [#{number}]', values),
        paragraphs: [
          role === 'creator' && t('This is about: {page}', { page: this.letters.urlOf(entry.path) }),
          entry.queue === 'abuse' ? t('The policy and abuse team writes:') : t('The support team writes:'),
        ],
        closing: t('Replies to this email are not read. To answer, follow this link:'),
      };
    });
  }
}
