import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import type { Member } from '#archive/users';
import { type Work, Works, accessFor, workAnnounced } from '#archive/works';
import { Site } from '#platform/config';
import { Database, type Transaction, sql } from '#platform/database';
import { Events } from '#platform/events';
import { languageCode, t } from '#platform/i18n';
import { Invalid, NotFound, textLine, validate, webAddress } from '#platform/rules';

const MAX_CITATIONS = 100;

const external = z.object({
  citedTitle: textLine(255).refine(Boolean, {
    error: () => t('Give the title of a work that is not on this archive.'),
  }),
  citedAuthor: textLine(500).refine(Boolean, {
    error: () => t('Give the author of a work that is not on this archive.'),
  }),
  citedLanguage: z
    .string()
    .default('')
    .transform((typed) => languageCode(typed) ?? ''),
});

export type CitationInput = z.input<typeof external> & { citedUrl: string; isTranslation: boolean };

/** "Inspired by" and "a translation of". The cited work links back only while its creators approve. */
@Injectable()
export class Citations {
  constructor(
    private readonly db: Database,
    private readonly events: Events,
    private readonly site: Site,
    private readonly works: Works,
  ) {}

  /** Call it inside `Works.change`. */
  async add(tx: Transaction, member: Member, work: Work, input: CitationInput, { quiet = false } = {}): Promise<void> {
    const citedUrl = input.citedUrl.trim().replace(/^(?=\/(?:works|chapters)\/)/, this.site.url);
    const url = validate(z.object({ citedUrl: webAddress }), { citedUrl }).citedUrl;
    const citedId = url.host === new URL(this.site.url).host ? await this.citableAt(tx, member, work, url) : null;
    const { citedTitle = '', citedAuthor = '', citedLanguage = '' } = citedId ? {} : validate(external, input);

    const earlier = await sql`SELECT citedWorkId, url FROM citations WHERE workId = ${work.id}`.rows<{
      citedWorkId: number | null;
      url: string;
    }>(tx);
    if (earlier.some((other) => (citedId ? other.citedWorkId === citedId : other.url === url.href))) return;
    if (earlier.length >= MAX_CITATIONS)
      throw refusal(t('A work can cite at most {max} others.', { max: MAX_CITATIONS }));

    const row = [
      work.id,
      citedId,
      citedId ? '' : url.href,
      citedTitle,
      citedAuthor,
      citedLanguage,
      input.isTranslation,
      quiet || !citedId,
    ];
    await sql`INSERT INTO citations (workId, citedWorkId, url, title, author, language, translation, announced) VALUES (${row})`.run(
      tx,
    );
    if (citedId && !work.draft) await this.events.record(tx, workAnnounced, { workId: work.id });
  }

  /** Call it inside `Works.change`. */
  async remove(tx: Transaction, work: Work, ids: number[]): Promise<void> {
    await sql`DELETE FROM citations WHERE workId = ${work.id} AND id IN (${ids})`.run(tx);
  }

  async setApproved(member: Member, id: number, approved: boolean): Promise<void> {
    const [citedId] = await sql`SELECT citedWorkId AS id FROM citations WHERE id = ${id}`.ids(this.db.read);
    if (!citedId) throw new NotFound();
    await this.works.editAs(member, citedId, (tx) =>
      sql`UPDATE citations SET approved = ${approved} WHERE id = ${id}`.run(tx),
    );
  }

  private async citableAt(tx: Transaction, member: Member, work: Work, { pathname }: URL): Promise<number> {
    const idAfter = (word: string): number =>
      Number(new RegExp(`/${word}/(\\d{1,15})(?:/|$)`).exec(pathname)?.[1] ?? 0);
    const id = idAfter('works') || sql`(SELECT workId FROM chapters WHERE id = ${idAfter('chapters')})`;
    const cited = await sql`
      SELECT w.id, EXISTS (
        SELECT 1 FROM creatorships cr JOIN user_roles r ON r.userId = cr.userId WHERE cr.workId = w.id AND r.role = 'protected_user'
      ) AS isProtected
      FROM works w WHERE w.id = ${id} AND NOT w.hidden AND ${accessFor(member)} IN ('open', 'unrevealed')
    `.row<{ id: number; isProtected: number }>(tx);
    if (!cited) throw refusal(t('There is no work at that address on this archive.'));
    if (cited.isProtected) throw refusal(t('That work cannot be cited.'));
    if (cited.id === work.id) throw refusal(t('A work cannot cite itself.'));
    return cited.id;
  }
}

function refusal(cause: string): Invalid {
  return new Invalid({ citedUrl: cause });
}
