import { Injectable } from '@nestjs/common';
import { ActivityLog, type Admin, demand } from '#archive/admins';
import { Bookmarks } from '#archive/bookmarks';
import { Collections, soleCollectionsOf } from '#archive/collections';
import { CommentRemoval } from '#archive/comments';
import { soleTagSetsOf, TagSets } from '#archive/tagsets';
import { namesChanged } from '#archive/users';
import { workDeleted, Works } from '#archive/works';
import { Database, deleteInBatches, type Sql, sql } from '#platform/database';
import { type BackgroundWork, defineEvent, Events, listen } from '#platform/events';
import { t } from '#platform/i18n';
import { Denied } from '#platform/rules';
import { memberToActOn } from './account-lookup.js';

const purgeRequested = defineEvent<{ userId: number }>('spammer.purgeRequested');

/** Removes all that a banned account has put on the site. A work that it shares with others stays. */
@Injectable()
export class SpammerPurge implements BackgroundWork {
  readonly listeners = [listen(purgeRequested, 'purge', ({ userId }) => this.purge(userId))];

  constructor(
    private readonly activities: ActivityLog,
    private readonly bookmarks: Bookmarks,
    private readonly collections: Collections,
    private readonly comments: CommentRemoval,
    private readonly db: Database,
    private readonly events: Events,
    private readonly tagSets: TagSets,
    private readonly works: Works,
  ) {}

  async extentFor(
    admin: Admin,
    userId: number,
  ): Promise<Record<'works' | 'bookmarks' | 'comments', number> & { username: string }> {
    demand(admin, 'warn, suspend and ban');
    const { username, banned } = await memberToActOn(this.db.read, userId);
    if (!banned) throw new Denied(t('Only a banned account can be purged.'));
    const counts = (await sql`
      SELECT (SELECT COUNT(*) FROM (${soleWorksOf(userId)}) sole) AS works, (SELECT COUNT(*) FROM bookmarks WHERE userId = ${userId}) AS bookmarks,
        (SELECT COUNT(*) FROM comments WHERE userId = ${userId}) AS comments`.row<Record<string, number>>(
      this.db.read,
    ))!;
    return {
      username,
      works: Number(counts.works),
      bookmarks: Number(counts.bookmarks),
      comments: Number(counts.comments),
    };
  }

  async request(admin: Admin, userId: number): Promise<void> {
    const { username, works, bookmarks, comments } = await this.extentFor(admin, userId);
    await this.db.transaction(async (tx) => {
      await this.events.record(tx, purgeRequested, { userId });
      const summary = `${username}: ${works} works, ${bookmarks} bookmarks, ${comments} comments`;
      await this.activities.record(tx, admin, { action: 'purge spammer', target: `user ${userId}`, summary });
    });
  }

  private async purge(userId: number): Promise<void> {
    // A ban that was lifted in time saves what is left.
    if (!(await sql`SELECT 1 FROM users WHERE id = ${userId} AND banned`.row(this.db.read))) return;
    for (const workId of await soleWorksOf(userId).ids(this.db.read)) {
      await this.db.transaction(async (tx) => {
        if (!(await sql`SELECT 1 FROM works WHERE id = ${workId} AND NOT deleted FOR UPDATE`.row(tx))) return;
        await this.works.change(tx, workId, (work) => (work.deleted = true));
        await this.events.record(tx, workDeleted, { workId, byAdmin: true });
      });
    }
    for (const id of await soleCollectionsOf(userId).ids(this.db.read))
      await this.db.transaction((tx) => this.collections.erase(tx, id));
    for (const id of await soleTagSetsOf(userId).ids(this.db.read))
      await this.db.transaction((tx) => this.tagSets.erase(tx, id));
    await deleteInBatches(this.db, sql`DELETE FROM sign_ups WHERE userId = ${userId}`, 10);
    await this.bookmarks.release({ userId });
    await this.comments.removeWhere(sql`userId = ${userId}`);
    await deleteInBatches(
      this.db,
      sql`DELETE FROM pseud_icons WHERE pseudId IN (SELECT id FROM pseuds WHERE userId = ${userId})`,
      20,
    );
    await this.db.transaction(async (tx) => {
      await sql`DELETE FROM profiles WHERE userId = ${userId}`.run(tx);
      await sql`UPDATE pseuds SET description = '', iconKey = NULL, iconAlt = '', iconComment = '', version = version + 1 WHERE userId = ${userId}`.run(
        tx,
      );
      await this.events.record(tx, namesChanged, { userId });
    });
  }
}

function soleWorksOf(userId: number): Sql {
  return sql`SELECT DISTINCT w.id FROM creatorships cr JOIN works w ON w.id = cr.workId WHERE cr.userId = ${userId} AND NOT w.deleted
    AND NOT EXISTS (SELECT 1 FROM creatorships WHERE workId = w.id AND userId <> ${userId})`;
}
