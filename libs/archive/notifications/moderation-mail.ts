import { Injectable } from '@nestjs/common';
import {
  Copies,
  type HistoryEntry,
  type ItemRef,
  emailReplacedMail,
  itemRemovedMail,
  standingMail,
  workHiddenMail,
} from '#archive/moderation';
import { Database, sql } from '#platform/database';
import { minuteIn, t } from '#platform/i18n';
import { type Mail, writes } from '#platform/mail';
import { safe } from '#platform/templates';
import { withoutImages } from '#text';
import { Letters } from './letters.js';
import { type Recipient, recipientOf } from './recipients.js';

const appeal = (): { closing: string; path: string } => ({
  closing: t('If you think that this is a mistake, write to the volunteers:'),
  path: '/support',
});

/** Tells members what admins have done to their accounts and creations. No admin is ever named. */
@Injectable()
export class ModerationMail {
  readonly writers = [
    writes(workHiddenMail, ({ workId, userId }) => this.workHidden(workId, userId)),
    writes(itemRemovedMail, ({ userId, copyId, ...item }) => this.itemRemoved(item, userId, copyId)),
    writes(standingMail, ({ historyId }) => this.standing(historyId)),
    writes(emailReplacedMail, ({ historyId, to }) => this.emailReplaced(historyId, to)),
  ];

  constructor(
    private readonly copies: Copies,
    private readonly db: Database,
    private readonly letters: Letters,
  ) {}

  private async workHidden(workId: number, userId: number): Promise<Mail | null> {
    const work = await sql`
      SELECT title, EXISTS (SELECT 1 FROM work_spam WHERE workId = w.id AND hidIt) AS asSpam FROM works w WHERE id = ${workId} AND hidden AND NOT deleted
        AND EXISTS (SELECT 1 FROM creatorships WHERE workId = w.id AND userId = ${userId})`.row<{
      title: string;
      asSpam: number;
    }>(this.db.read);
    const creator = await recipientOf(this.db.read, userId);
    if (!work || !creator) return null;
    const values = { title: work.title, path: this.letters.urlOf(`/works/${workId}`) };
    return this.letters.notice(creator, () => ({
      subject: work.asSpam ? t('“{title}” has been hidden as spam', values) : t('“{title}” has been hidden', values),
      paragraphs: [
        work.asSpam
          ? t('Your work “{title}” has been taken for spam, and hidden.', values)
          : t('The volunteers have hidden your work “{title}”.', values),
        t(
          'Readers cannot see it, but it has not been deleted. You can still open it at {path} when you are logged in.',
          values,
        ),
      ],
      ...appeal(),
    }));
  }

  private async itemRemoved({ kind, id }: ItemRef, userId: number, copyId: number | null): Promise<Mail | null> {
    const creator = await recipientOf(this.db.read, userId);
    if (!creator) return null;
    const item = copyId ? (await this.copies.open(null, copyId)).item : null;
    return this.letters.notice(creator, (site) => {
      const values = { site, kind, number: String(id) };
      const thing = t(
        '{kind, select, work {work} series {series} bookmark {bookmark} other {comment}} number {number}',
        values,
      );
      return {
        subject: t('Something of yours has been removed from {site}', values),
        paragraphs: [
          t('The volunteers have removed your {thing}.', { thing }),
          item ? t('Here is what it said.') : t('Because of what it held, no copy can be sent.'),
        ],
        quoted: item
          ? [item.kind === 'series' && item.title, item.details.tags, item.details.works].filter(Boolean).join('\n')
          : undefined,
        quotedHtml: Object.values(item?.texts ?? {}).map((html) => safe(withoutImages(html))),
        ...appeal(),
      };
    });
  }

  private async standing(historyId: number): Promise<Mail | null> {
    const [entry, member] = await this.entryAndMember(historyId);
    if (!entry || !member) return null;
    const zone = member.preferences.timeZone;
    const until = new Date(entry.createdAt.getTime() + Number(entry.detail) * 86_400_000);
    return this.letters.notice(member, (site) => {
      const banned = [
        t('Your account on {site} has been banned', { site }),
        t('You can still read, and delete or orphan your works, but not post, edit or comment.'),
      ];
      const [subject, meaning] =
        {
          warn: [
            t('A warning from the volunteers of {site}', { site }),
            t('This is a warning. Your account works as before.'),
          ],
          suspend: [
            t('Your account on {site} has been suspended', { site }),
            t('Until {time} ({zone}) you can read, but not post, edit, delete works or comment.', {
              time: minuteIn(until, zone),
              zone,
            }),
          ],
          lift: [t('Your account on {site} is open again', { site }), t('You can post and comment again.')],
        }[entry.action as 'warn'] ?? banned;
      return {
        subject: subject!,
        paragraphs: [meaning!, t('The policy and abuse team writes:')],
        quoted: entry.note,
        ...(entry.action !== 'lift' && appeal()),
      };
    });
  }

  private async emailReplaced(historyId: number, to: 'old' | 'new'): Promise<Mail | null> {
    const [entry, member] = await this.entryAndMember(historyId);
    if (!entry || !member) return null;
    return this.letters.notice({ ...member, email: to === 'old' ? entry.detail : member.email }, (site) => ({
      subject: t('A change of email address on {site}', { site }),
      paragraphs: [
        to === 'old'
          ? t('The volunteers have moved your account to another email address.')
          : t('The volunteers have moved your account to this email address.'),
      ],
      ...appeal(),
    }));
  }

  private async entryAndMember(historyId: number): Promise<[HistoryEntry?, Recipient?]> {
    const entry = await sql`SELECT * FROM account_history WHERE id = ${historyId}`.row<
      HistoryEntry & { userId: number }
    >(this.db.read);
    return [entry, entry && (await recipientOf(this.db.read, entry.userId))];
  }
}
