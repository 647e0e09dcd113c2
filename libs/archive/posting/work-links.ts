import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { type CitationInput, Citations } from '#archive/citations';
import { CoCreators, Invitations, WorkCredits } from '#archive/cocreators';
import { Gifts } from '#archive/gifts';
import { SeriesWorks } from '#archive/series';
import { WorkSkins } from '#archive/skins';
import { type Member, nameList } from '#archive/users';
import type { Work } from '#archive/works';
import type { Transaction } from '#platform/database';
import { t } from '#platform/i18n';
import { Invalid, idList, optionalId, textLine, validate } from '#platform/rules';
import { MAX_TITLE_LENGTH } from './limits.js';

/** A field that is left out changes nothing. */
const schema = z.object({
  pseudIds: idList,
  coCreators: nameList,
  withdrawn: idList,
  recipients: z.union([z.undefined(), nameList]).optional(),
  seriesId: optionalId.default(null),
  seriesTitle: textLine(MAX_TITLE_LENGTH),
  leftSeries: idList,
  uncited: idList,
  skinId: optionalId.optional(),
});

export type LinksInput = z.input<typeof schema> & Partial<CitationInput>;

/** The parts of a work's form that tie it to people and to other things: creators, gifts, series, citations and skin. */
@Injectable()
export class WorkLinks {
  constructor(
    private readonly citations: Citations,
    private readonly coCreators: CoCreators,
    private readonly credits: WorkCredits,
    private readonly gifts: Gifts,
    private readonly invitations: Invitations,
    private readonly series: SeriesWorks,
    private readonly skins: WorkSkins,
  ) {}

  /** Call it inside `Works.change`. */
  async apply(tx: Transaction, member: Member, work: Work, input: LinksInput): Promise<void> {
    const links = validate(schema, input);
    if (links.pseudIds.length > 0) await this.credits.chooseOwn(tx, member, work, links.pseudIds);
    if (links.withdrawn.length > 0) await this.invitations.withdraw(tx, { workId: work.id }, links.withdrawn);
    await this.coCreators.addToWork(tx, member, work, links.coCreators);
    if (links.recipients) await this.gifts.giveTo(tx, member, work, links.recipients);
    if (links.skinId !== undefined) await this.skins.choose(tx, work, links.skinId);

    if (links.seriesId) await this.series.add(tx, member, work, { id: links.seriesId });
    if (links.seriesTitle) await this.series.add(tx, member, work, { title: links.seriesTitle });
    for (const seriesId of links.leftSeries) await this.series.remove(tx, seriesId, work.id);

    if (links.uncited.length > 0) await this.citations.remove(tx, work, links.uncited);
    const { citedUrl = '', isTranslation = false } = input;
    if (citedUrl.trim()) await this.citations.add(tx, member, work, { ...input, citedUrl, isTranslation });
    else if (input.citedTitle?.trim() || input.citedAuthor?.trim())
      throw new Invalid({ citedUrl: t('Give the address of the work that you cite.') });
  }
}
