import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { Fulfilment } from '#archive/challenges';
import { type CitationInput, Citations } from '#archive/citations';
import { CoCreators, Invitations, WorkCredits } from '#archive/cocreators';
import { Collecting, collectionList } from '#archive/collections';
import { Gifts } from '#archive/gifts';
import { SeriesWorks } from '#archive/series';
import { WorkSkins } from '#archive/skins';
import { type Member, nameList } from '#archive/users';
import type { Work } from '#archive/works';
import type { Transaction } from '#platform/database';
import { t } from '#platform/i18n';
import { idList, Invalid, optionalId, textLine, validate } from '#platform/rules';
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
  collections: z.union([z.undefined(), collectionList]).optional(),
  addedCollections: collectionList,
  removedCollections: collectionList,
  assignmentIds: z.union([z.undefined(), idList]).optional(),
  claimIds: z.union([z.undefined(), idList]).optional(),
});

export type LinksInput = z.input<typeof schema> & Partial<CitationInput>;

/** The parts of a work's form that tie it to people and to other things: creators, gifts, collections, series, citations and skin. */
@Injectable()
export class WorkLinks {
  constructor(
    private readonly citations: Citations,
    private readonly coCreators: CoCreators,
    private readonly collecting: Collecting,
    private readonly credits: WorkCredits,
    private readonly fulfilment: Fulfilment,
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
    await this.collectAndGive(tx, member, work, links);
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

  private async collectAndGive(
    tx: Transaction,
    member: Member,
    work: Work,
    links: z.output<typeof schema>,
  ): Promise<void> {
    const { collectionIds, recipients, prompterIds } = await this.fulfilment.choose(tx, member, work, {
      assignment: links.assignmentIds,
      claim: links.claimIds,
    });
    await this.collecting.chooseForWork(tx, member, work, {
      only: links.collections,
      add: links.addedCollections,
      remove: links.removedCollections,
      ids: collectionIds,
    });
    if (links.recipients)
      await this.gifts.giveTo(tx, member, work, links.recipients, {
        expectedBy: prompterIds,
        owedTo: recipients.map(({ userId }) => userId),
      });
    for (const recipient of recipients) await this.gifts.giveOwed(tx, work, recipient);
  }
}
