import { Injectable } from '@nestjs/common';
import { AuthorChoices, claimLinkMail, describeWaiting, worksHandedOverMail } from '#archive/opendoors';
import { Database, sql } from '#platform/database';
import { t } from '#platform/i18n';
import { type Mail, writes } from '#platform/mail';
import { Letters } from './letters.js';
import { recipientOf } from './recipients.js';

const TITLES_IN_A_MAIL = 50;

/** Tells authors that their works have been imported from an archive that is closing. */
@Injectable()
export class OpenDoorsMail {
  readonly writers = [
    writes(claimLinkMail, ({ authorId }) => this.claimLink(authorId)),
    writes(worksHandedOverMail, ({ userId, workIds }) => this.handedOver(userId, workIds)),
  ];

  constructor(
    private readonly choices: AuthorChoices,
    private readonly db: Database,
    private readonly letters: Letters,
  ) {}

  private async claimLink(authorId: number): Promise<Mail | null> {
    const author = await this.choices.withId(authorId);
    const works = author && !author.refusesMail ? await this.choices.worksOf(author) : [];
    if (!author || works.length === 0) return null;
    return this.letters.notice({ email: author.email, username: works[0]!.name }, (site) => ({
      subject: t('Your {count, plural, one {work has} other {works have}} been imported to {site}', {
        site,
        count: works.length,
      }),
      paragraphs: [
        t(
          'So that nothing is lost from an archive that is closing, its archivist has copied what you posted there to {site}:',
          { site },
        ),
      ],
      quoted: titlesOf(works.map((work) => ({ title: describeWaiting(work) }))),
      closing: t(
        'You can claim, orphan or delete what was copied, or leave it as it is, and you can refuse more email and imports. Keep this link to yourself:',
      ),
      path: `/imported_works?key=${this.choices.keyOf(author)}`,
    }));
  }

  private async handedOver(userId: number, workIds: number[]): Promise<Mail | null> {
    const member = await recipientOf(this.db.read, userId);
    const works = await sql`SELECT title FROM works WHERE id IN (${workIds}) AND NOT deleted ORDER BY id`.rows<{
      title: string;
    }>(this.db.read);
    if (!member || works.length === 0) return null;
    return this.letters.notice(member, (site) => ({
      subject: t('{count, plural, one {An imported work is} other {Imported works are}} now on your account', {
        count: works.length,
      }),
      paragraphs: [
        t(
          'So that nothing is lost from an archive that is closing, its archivist has copied what you posted there to {site}:',
          { site },
        ),
      ],
      quoted: titlesOf(works),
      closing: t(
        'They were posted under your email address, so they are yours to edit, orphan or delete. If you want no more imported, tell Support. Only members can read these until you change that:',
      ),
      path: `/users/${member.username}/works/show_multiple`,
    }));
  }
}

function titlesOf(works: { title: string }[]): string {
  const more = works.length - TITLES_IN_A_MAIL;
  return [
    ...works.slice(0, TITLES_IN_A_MAIL).map(({ title }) => title),
    ...(more > 0 ? [t('and {more, number} more', { more })] : []),
  ].join('\n');
}
