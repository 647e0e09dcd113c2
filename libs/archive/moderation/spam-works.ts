import { Injectable } from '@nestjs/common';
import { ActivityLog, AdminAccounts } from '#archive/admins';
import { SiteFace } from '#archive/settings';
import { CREDITS, type Credits, workChanged, workConcealed } from '#archive/works';
import { Site } from '#platform/config';
import { Database, type Stretch, ifGiven, literally, sql, stretchOfRows } from '#platform/database';
import { type BackgroundWork, type Round, Rounds, defineEvent, listen } from '#platform/events';
import { Outbox } from '#platform/mail';
import { type CleanHtml, escapeText, listedPhraseIn, looksLikeSpam } from '#text';
import { spamAlertMail } from './moderation.mail.js';
import { WorkHiding } from './work-hiding.js';

/** An account's works are checked for this long, or for as long as its comments are. */
const DAYS_CHECKED = 14;
/** An advert makes its point early, and a long story would show every sign somewhere. */
const CHARACTERS_READ = 3000;

const alertDue = defineEvent<Round>('spamAlert.roundBegun');

export interface QueuedWork {
  id: number;
  title: string;
  summary: CleanHtml;
  credits: Credits;
  hidden: boolean;
  revisedAt: Date;
}

/** Finds new members' works that read like adverts, for a person to judge. No text leaves the site. */
@Injectable()
export class SpamWorks implements BackgroundWork {
  readonly listeners = [
    listen(workChanged, 'spam', ({ workId }) => this.check(workId)),
    listen(workConcealed, 'spam', ({ workId }) => this.check(workId)),
    listen(alertDue, 'mail-bulk', (round) => this.alert(round)),
  ];
  readonly schedules = [this.rounds.every(this.site.settings.mail.digestsInterval, alertDue)];

  constructor(
    private readonly activities: ActivityLog,
    private readonly admins: AdminAccounts,
    private readonly db: Database,
    private readonly face: SiteFace,
    private readonly hiding: WorkHiding,
    private readonly outbox: Outbox,
    private readonly rounds: Rounds,
    private readonly site: Site,
  ) {}

  /** Newest first. */
  list(kind: 'suspect' | 'spam' | 'hidden', title: string, page: number): Promise<Stretch<QueuedWork>> {
    const among =
      kind === 'hidden'
        ? sql`works w WHERE w.draft IN (TRUE, FALSE) AND w.hidden = TRUE`
        : sql`work_spam s STRAIGHT_JOIN works w ON w.id = s.workId WHERE s.verdict = ${kind}`;
    return stretchOfRows(page, 50, (limit) =>
      sql`
        SELECT w.id, w.title, w.summary, w.hidden, w.revisedAt, ${CREDITS} AS credits FROM (
          SELECT w.id FROM ${among} AND NOT w.deleted AND ${ifGiven(title, sql`w.title LIKE ${`%${literally(title)}%`}`)} ORDER BY w.id DESC ${limit}
        ) page JOIN works w ON w.id = page.id ORDER BY w.id DESC`.rows(this.db.read),
    );
  }

  /** Those whose works were found in a round and are still waiting, with the most first. */
  accountsIn({ since, until }: Round): Promise<{ id: number; username: string; works: number }[]> {
    return sql`
      SELECT u.id, u.username, COUNT(DISTINCT s.workId) AS works FROM work_spam s JOIN creatorships cr ON cr.workId = s.workId JOIN users u ON u.id = cr.userId
      WHERE s.verdict = 'suspect' AND s.createdAt > ${new Date(since)} AND s.createdAt <= ${new Date(until)} GROUP BY u.id ORDER BY works DESC LIMIT 200`.rows(
      this.db.read,
    );
  }

  /** A work that has been judged is not checked again. */
  private async check(workId: number): Promise<void> {
    const { newAccountDays, spamWords, hideSpamWorks } = this.face.now.settings;
    const isUnjudged = sql`w.id = ${workId} AND NOT (w.draft OR w.hidden OR w.deleted) AND NOT EXISTS (SELECT 1 FROM work_spam WHERE workId = w.id)`;
    const work = await sql`
      SELECT w.title, CONCAT_WS(' ', w.summary, w.notes, (SELECT LEFT(x.content, ${CHARACTERS_READ}) FROM chapters c JOIN chapter_texts x ON x.chapterId = c.id
        WHERE c.workId = w.id AND NOT c.draft ORDER BY c.position LIMIT 1)) AS text
      FROM works w WHERE ${isUnjudged} AND NOT EXISTS (SELECT 1 FROM creatorships cr JOIN users u ON u.id = cr.userId
        WHERE cr.workId = w.id AND u.createdAt < NOW() - INTERVAL ${Math.max(DAYS_CHECKED, newAccountDays)} DAY)
    `.row<{ title: string; text: string }>(this.db.read);
    const html = (work ? `${escapeText(work.title)} ${work.text.replace(/<[^>]*$/, '')}` : '') as CleanHtml;
    if (!looksLikeSpam(html) && !listedPhraseIn(html, spamWords)) return;

    await this.db.transaction(async (tx) => {
      if (!(await sql`SELECT 1 FROM works w WHERE ${isUnjudged} FOR UPDATE`.row(tx))) return;
      await this.hiding.judge(tx, workId, 'suspect', hideSpamWorks);
      if (hideSpamWorks)
        await this.activities.record(tx, null, { action: 'hide suspected spam', target: `work ${workId}` });
    });
  }

  private async alert(round: Round): Promise<void> {
    if ((await this.accountsIn(round)).length === 0) return;
    const admins = await this.admins.allowedTo('mark works as spam');
    const mails = admins.map(({ id }) => ({ key: `${round.until}-${id}`, payload: { ...round, adminId: id } }));
    await this.db.transaction((tx) => this.outbox.promise(tx, spamAlertMail, mails));
  }
}
