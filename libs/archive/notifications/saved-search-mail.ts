import { Injectable } from '@nestjs/common';
import { SavedSearches, savedSearchMail } from '#archive/subscriptions';
import { WorkReading } from '#archive/works';
import { Database } from '#platform/database';
import { t } from '#platform/i18n';
import { type Mail, writes } from '#platform/mail';
import { Letters } from './letters.js';
import { recipientOf } from './recipients.js';
import { workNews } from './work-news.js';

/** Writes the daily mail of a followed tag or a saved search. */
@Injectable()
export class SavedSearchMail {
  readonly writers = [writes(savedSearchMail, (found) => this.write(found))];

  constructor(
    private readonly db: Database,
    private readonly letters: Letters,
    private readonly searches: SavedSearches,
    private readonly works: WorkReading,
  ) {}

  private async write({
    userId,
    searchId,
    works: matches,
    total,
  }: NonNullable<typeof savedSearchMail.payload>): Promise<Mail | null> {
    const [recipient, search] = [await recipientOf(this.db.read, userId), await this.searches.find(userId, searchId)];
    if (!recipient || !search?.mailedUntil) return null;
    const now = await this.works.searchable(matches.map(([id]) => id));
    // One that has been concealed since may have matched on what is now secret.
    const works = matches.flatMap(([id, concealments]) =>
      now.flatMap(({ facts }) => (facts?.id === id && facts.concealments === concealments ? facts : [])),
    );
    if (works.length === 0) return null;

    const subject = (): string => t('New and updated works: {name}', { name: search.name });
    return this.letters.write(
      { template: 'news', subject, stream: { kind: 'search', userId, id: searchId, name: search.name } },
      recipient,
      () => ({
        opening: t('These works are new or updated in “{name}”, which you follow.', { name: search.name }),
        works: works.map((work) => workNews(work, recipient.preferences)),
        more: total - matches.length,
        path: `/users/${recipient.username}/updates/${searchId}`,
      }),
    );
  }
}
