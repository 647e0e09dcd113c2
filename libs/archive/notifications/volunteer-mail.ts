import { Injectable } from '@nestjs/common';
import { AdminTokens, adminLinkRequested } from '#archive/admins';
import { TagComments, tagCommentPosted } from '#archive/wrangling';
import { Database, sql } from '#platform/database';
import { type BackgroundWork, listen } from '#platform/events';
import { t } from '#platform/i18n';
import { Outbox } from '#platform/mail';
import { safe } from '#platform/templates';
import { escapeTagName, withoutImages } from '#text';
import { Letters } from './letters.js';

/** The mail that admins and wranglers get. */
@Injectable()
export class VolunteerMail implements BackgroundWork {
  readonly listeners = [
    listen(adminLinkRequested, 'mail', ({ adminId }, eventId) => this.sendAdminLink(adminId, eventId)),
    listen(tagCommentPosted, 'mail', ({ commentId }) => this.sendTagComment(commentId)),
  ];

  constructor(
    private readonly comments: TagComments,
    private readonly db: Database,
    private readonly letters: Letters,
    private readonly outbox: Outbox,
    private readonly tokens: AdminTokens,
  ) {}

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

  private async sendTagComment(commentId: number): Promise<void> {
    const comment = await this.comments.withAudience(commentId);
    if (!comment) return;
    const { author, tag, content, audience } = comment;
    const letter = { template: 'tag-comment', subject: () => t('A comment on the tag {tag}', { tag }) };
    const path = `/tags/${encodeURIComponent(escapeTagName(tag))}/comments`;
    for (const wrangler of audience) {
      const write = (): ReturnType<Letters['write']> =>
        this.letters.write(letter, wrangler, { author, tag, path, content: safe(withoutImages(content)) });
      await this.db.transaction((tx) => this.outbox.queue(tx, `tag-comment-${commentId}-user-${wrangler.id}`, write));
    }
  }
}
