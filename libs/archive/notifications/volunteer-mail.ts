import { Injectable } from '@nestjs/common';
import { AdminAccounts, AdminTokens, adminLinkRequested } from '#archive/admins';
import { commentApproved, commentPosted } from '#archive/comments';
import { SpamWorks, spamAlertMail } from '#archive/moderation';
import { usernameChanged } from '#archive/users';
import { Database, Sql, sql } from '#platform/database';
import { type BackgroundWork, type Round, listen } from '#platform/events';
import { t } from '#platform/i18n';
import { type Mail, Outbox, defineMail, writes } from '#platform/mail';
import { safe } from '#platform/templates';
import { withoutImages } from '#text';
import type { CleanHtml } from '#text';
import { type Addressee, Letters } from './letters.js';

const newsCommentMail = defineMail<{ commentId: number }>('news-comment', 'comments');

/** The mail that admins get. */
@Injectable()
export class VolunteerMail implements BackgroundWork {
  readonly listeners = [
    listen(adminLinkRequested, 'mail', ({ adminId }, eventId) => this.sendAdminLink(adminId, eventId)),
    listen(usernameChanged, 'mail', ({ userId }, eventId) => this.announceRename(userId, eventId)),
    listen(commentPosted, 'mail', ({ commentId }) => this.announceComment(commentId)),
    listen(commentApproved, 'mail', ({ commentId }) => this.announceComment(commentId)),
  ];
  readonly writers = [
    writes(newsCommentMail, ({ commentId }) => this.writeOfComment(commentId)),
    writes(spamAlertMail, ({ adminId, ...round }) => this.writeSpamAlert(adminId, round)),
  ];

  constructor(
    private readonly admins: AdminAccounts,
    private readonly db: Database,
    private readonly letters: Letters,
    private readonly outbox: Outbox,
    private readonly spamWorks: SpamWorks,
    private readonly tokens: AdminTokens,
  ) {}

  /** Those who appoint wranglers know them by name. */
  private async announceRename(userId: number, eventId: number): Promise<void> {
    const names = await sql`
      SELECT h.detail AS before_, u.username AS after FROM account_history h JOIN users u ON u.id = h.userId
      JOIN user_roles r ON r.userId = u.id AND r.role = 'tag_wrangler' WHERE u.id = ${userId} AND h.action = 'rename' ORDER BY h.id DESC LIMIT 1
    `.row<Record<'before_' | 'after', string>>(this.db.read);
    if (!names) return;
    for (const { id, name, email } of await this.admins.allowedTo('appoint wranglers')) {
      const subject = t('The wrangler {before} is now called {after}', { before: names.before_, after: names.after });
      const mail = this.letters.notice({ username: name, email }, () => ({
        subject,
        paragraphs: [subject],
        path: `/admin/users/${userId}`,
      }));
      await this.db.transaction((tx) => this.outbox.queue(tx, `event-${eventId}-admin-${id}`, () => mail));
    }
  }

  private async announceComment(commentId: number): Promise<void> {
    if (await newsComment(commentId).row(this.db.read))
      await this.db.transaction((tx) =>
        this.outbox.promise(tx, newsCommentMail, [{ key: String(commentId), payload: { commentId } }]),
      );
  }

  private async writeOfComment(commentId: number): Promise<Mail | null> {
    const row = await newsComment(commentId).row<Addressee & { title: string; content: CleanHtml }>(this.db.read);
    if (!row) return null;
    const subject = t('A comment on “{title}”', { title: row.title });
    return this.letters.notice(row, () => ({
      subject,
      paragraphs: [subject],
      quotedHtml: [safe(withoutImages(row.content))],
      path: `/comments/${commentId}`,
    }));
  }

  private async writeSpamAlert(adminId: number, round: Round): Promise<Mail | null> {
    const admin = (await this.admins.allowedTo('mark works as spam')).find(({ id }) => id === adminId);
    const accounts = await this.spamWorks.accountsIn(round);
    if (!admin || accounts.length === 0) return null;
    return this.letters.notice({ username: admin.name, email: admin.email }, (site) => ({
      subject: t('Works on {site} that may be spam', { site }),
      paragraphs: [t('These accounts have posted works that are waiting for review.')],
      quoted: accounts
        .map(({ username, works }) =>
          t('{username}: {works, plural, one {# work} other {# works}}', { username, works: Number(works) }),
        )
        .join('\n'),
      path: '/admin/spam/works',
    }));
  }

  private sendAdminLink(adminId: number, eventId: number): Promise<void> {
    const letter = {
      template: 'admin-password',
      subject: (site: string) => t('Choose your admin password for {site}', { site }),
    };
    return this.db.transaction(async (tx) => {
      const admin = await sql`
        SELECT name AS username, email FROM admins WHERE id = ${adminId} AND NOT locked
      `.row<{ username: string; email: string }>(tx);
      if (!admin) return;
      await this.outbox.queue(tx, `event-${eventId}-admin-${adminId}`, async () =>
        this.letters.write(letter, admin, await this.tokens.issue(tx, adminId, 'password')),
      );
    });
  }
}

/** With the admin who wrote the post. */
function newsComment(commentId: number): Sql {
  return sql`
    SELECT a.name AS username, a.email, n.title, c.content FROM comments c JOIN news_posts n ON n.id = c.newsId JOIN admins a ON a.id = n.adminId
    WHERE c.id = ${commentId} AND c.review IN ('approved', 'unreviewed') AND NOT (c.hidden OR c.deleted OR a.locked)`;
}
