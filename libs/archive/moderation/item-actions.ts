import { Injectable } from '@nestjs/common';
import { type ActivityKind, ActivityLog, type Admin } from '#archive/admins';
import { Bookmarks, ExternalWorks } from '#archive/bookmarks';
import { CommentModeration, lockComment, removeComment } from '#archive/comments';
import { Orphaning } from '#archive/leaving';
import { SeriesWorks } from '#archive/series';
import { Works, workDeleted, workDiscarded } from '#archive/works';
import { Database, type Transaction, sql } from '#platform/database';
import { Events } from '#platform/events';
import { Outbox } from '#platform/mail';
import { enforce } from '#platform/rules';
import { type CleanHtml, plainTextOf } from '#text';
import { Copies } from './copies.js';
import { type Item, type ItemRef, subjectOf } from './item.js';
import { type ItemAction, canActOn } from './item.policy.js';
import { Items } from './items.js';
import { itemRemovedMail } from './moderation.mail.js';
import { WorkHiding } from './work-hiding.js';

const TABLES = {
  work: sql`works`,
  series: sql`series`,
  bookmark: sql`bookmarks`,
  comment: sql`comments`,
  external: sql`external_works`,
  user: sql`users`,
};

/** One door to all that admins do to works, series, bookmarks, comments and external works. */
@Injectable()
export class ItemActions {
  constructor(
    private readonly activities: ActivityLog,
    private readonly bookmarks: Bookmarks,
    private readonly comments: CommentModeration,
    private readonly copies: Copies,
    private readonly db: Database,
    private readonly events: Events,
    private readonly externals: ExternalWorks,
    private readonly hiding: WorkHiding,
    private readonly items: Items,
    private readonly orphaning: Orphaning,
    private readonly outbox: Outbox,
    private readonly series: SeriesWorks,
    private readonly works: Works,
  ) {}

  async perform(admin: Admin, ref: ItemRef, action: ItemAction): Promise<void> {
    const seen = await this.items.find(ref);
    enforce(canActOn(admin, seen, action));
    if (ref.kind === 'comment' && action !== 'seal') {
      await this.onComment(admin, seen, action);
      return;
    }
    if (ref.kind === 'bookmark' && action.endsWith('hide'))
      return this.bookmarks.setHidden(admin, ref.id, action === 'hide');

    const isCopied = action === 'seal' || (action === 'delete' && ref.kind !== 'work');
    const copyId = isCopied ? await this.copies.take(seen, { withDrafts: true }) : null;
    await this.db.transaction(async (tx) => {
      await sql`SELECT id FROM ${TABLES[ref.kind]} WHERE id = ${ref.id} FOR UPDATE`.row(tx);
      const item = await this.items.find(ref, tx);
      enforce(canActOn(admin, item, action));
      const summary =
        action === 'delete' || action === 'seal'
          ? await this.remove(tx, item, action, copyId)
          : await this.alter(tx, item, action);
      await this.activities.record(tx, admin, { action: logged(action, item), target: subjectOf(item), summary });
    });
  }

  private onComment(admin: Admin, { id, states }: Item, action: ItemAction): Promise<unknown> {
    if (action === 'delete') return this.comments.delete(admin, id);
    if (action.endsWith('hide')) return this.comments.setHidden(admin, id, action === 'hide');
    if (action.endsWith('freeze')) return this.comments.setFrozen(admin, id, action === 'freeze');
    return action === 'not_spam' && states.includes('suspect')
      ? this.comments.approve(admin, id)
      : this.comments.setSpam(admin, id, action === 'spam');
  }

  /** Returns what the log is to say. */
  private async alter(tx: Transaction, { kind, id }: Item, action: ItemAction): Promise<string> {
    if (action === 'strip_pseud')
      return (await this.works.change(tx, id, (work) => this.orphaning.stripPseuds(tx, work))).join(', ');
    if (action.endsWith('spam')) await this.hiding.judge(tx, id, action === 'spam' ? 'spam' : 'cleared');
    else
      await { work: this.hiding, series: this.series, external: this.externals }[kind as 'work'].setHidden(
        tx,
        id,
        action === 'hide',
      );
    return '';
  }

  private async remove(tx: Transaction, item: Item, action: 'delete' | 'seal', copyId: number | null): Promise<string> {
    const { kind, id } = item;
    if (kind === 'series') await this.series.dissolve(tx, id);
    if (kind === 'bookmark') await this.bookmarks.erase(tx, id);
    if (kind === 'comment') await removeComment(tx, await lockComment(tx, id));
    if (kind === 'external') await this.externals.erase(tx, id);
    if (kind === 'work') {
      await this.works.change(tx, id, (work) => (work.deleted = true));
      await (action === 'seal'
        ? this.events.record(tx, workDiscarded, { workId: id })
        : this.events.record(tx, workDeleted, { workId: id, byAdmin: true }));
    }
    if (action === 'seal') await this.copies.seal(tx, subjectOf(item));
    if (copyId) {
      const mails = item.creators.map(({ userId }) => ({
        key: `${kind}-${id}-${userId}`,
        payload: { kind, id, userId, copyId: action === 'seal' ? null : copyId },
      }));
      await this.outbox.promise(tx, itemRemovedMail, mails);
    }
    return action === 'seal' ? '' : snapshotOf(item);
  }
}

export function snapshotOf({ title, creators, details, texts }: Item): string {
  const parts = [title, creators.map(({ username }) => username).join(', '), ...Object.values(details)];
  return [...parts, ...Object.values(texts).map((html) => plainTextOf(html ?? ('' as CleanHtml)))]
    .filter(Boolean)
    .join(' · ');
}

function logged(action: ItemAction, { kind }: Item): ActivityKind {
  const phrases: Partial<Record<ItemAction, string>> = {
    spam: 'mark work as spam',
    not_spam: 'mark work as not spam',
    strip_pseud: 'strip orphaned pseud',
    seal: `remove ${kind} under seal`,
  };
  return (phrases[action] ?? `${action} ${kind}`) as ActivityKind;
}
