import { Injectable } from '@nestjs/common';
import { type News, type Subscriber, SubscriptionNews } from '#archive/subscriptions';
import { preferencesFrom } from '#archive/users';
import { bylineOf, bylineText } from '#archive/works';
import { Site } from '#platform/config';
import { Database, sql } from '#platform/database';
import { type BackgroundWork, type Round, Rounds, defineEvent, listen } from '#platform/events';
import { t } from '#platform/i18n';
import { type Mail, Outbox, defineMail, writes } from '#platform/mail';
import { type Letter, Letters } from './letters.js';
import { workNews } from './work-news.js';

const ITEMS_IN_A_MAIL = 50;

const roundBegun = defineEvent<Round>('subscriptions.roundBegun');
const batch = defineMail<{ round: number; subscriptionId: number }>('subscription', 'bulk');

/** Each hour, one mail for each subscription that has news. Posting only notes a release, however many will be told. */
@Injectable()
export class SubscriptionMail implements BackgroundWork {
  readonly listeners = [listen(roundBegun, 'mail-bulk', ({ until }) => this.announce(until))];
  readonly schedules = [this.rounds.every(this.site.settings.mail.subscriptionsInterval, roundBegun)];
  readonly writers = [writes(batch, ({ round, subscriptionId }) => this.write(round, subscriptionId))];

  constructor(
    private readonly db: Database,
    private readonly letters: Letters,
    private readonly news: SubscriptionNews,
    private readonly outbox: Outbox,
    private readonly rounds: Rounds,
    private readonly site: Site,
  ) {}

  private async announce(round: number): Promise<void> {
    await this.news.claim(round);
    for await (const ids of this.news.concerned(round)) {
      const mails = ids.map((subscriptionId) => ({
        key: `${round}-${subscriptionId}`,
        payload: { round, subscriptionId },
      }));
      await this.db.transaction((tx) => this.outbox.promise(tx, batch, mails));
    }
  }

  private async write(round: number, id: number): Promise<Mail | null> {
    const subscriber = await sql`
      SELECT o.*, u.username, u.email, u.preferences AS stored,
        COALESCE((SELECT title FROM series WHERE id = o.seriesId), (SELECT username FROM users WHERE id = o.creatorUserId)) AS name
      FROM subscriptions o JOIN users u ON u.id = o.userId WHERE o.id = ${id} AND u.departure IS NULL
    `.row<Subscriber & Record<'username' | 'email' | 'stored', string> & { name: string | null }>(this.db.read);
    const news = subscriber ? await this.news.for(subscriber, round) : [];
    if (!subscriber || news.length === 0) return null;

    const [first] = news as [News];
    const name = subscriber.name ?? first.title;
    const preferences = preferencesFrom(subscriber.stored);
    const letter: Letter = {
      template: 'news',
      subject: () => subjectFor(first, news.length - 1),
      stream: { kind: 'subscription', userId: subscriber.userId, id, name },
    };
    return this.letters.write(letter, { ...subscriber, preferences }, () => ({
      opening: t('There is news from your subscription to {name}.', { name }),
      works: news.slice(0, ITEMS_IN_A_MAIL).map((item) => workNews(item, preferences)),
      more: Math.max(0, news.length - ITEMS_IN_A_MAIL),
      path: `/users/${subscriber.username}/updates`,
    }));
  }
}

function subjectFor(first: News, more: number): string {
  const values = { byline: bylineText(bylineOf(first)), title: first.title, number: String(first.chapterNumber), more };
  return first.chapterId
    ? t('{byline} posted chapter {number} of “{title}”{more, plural, =0 {} other {, and # more}}', values)
    : t('{byline} posted “{title}”{more, plural, =0 {} other {, and # more}}', values);
}
