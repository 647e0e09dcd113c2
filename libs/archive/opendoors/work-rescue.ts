import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { Collecting, collectionList } from '#archive/collections';
import { type Confirmation, Importer, ImportSources, MAX_URLS_IN_BULK } from '#archive/importing';
import { namesIn } from '#archive/tags';
import type { Member } from '#archive/users';
import { Site } from '#platform/config';
import { email } from '#platform/credentials';
import { Database } from '#platform/database';
import { t } from '#platform/i18n';
import { Invalid, required, textLine, validate, webAddress } from '#platform/rules';
import { exportedList, exportedSwitch, exportedText, type RescueOutcome, outcomesOf } from './batch.js';
import { type NamedAuthor, OriginalAuthors } from './original-authors.js';

/** No work is begun in the last part of a batch's time, where it could not be finished. */
const SHARE_FOR_BEGINNING = 0.75;

export const rescueOptions = z.object({
  post_without_preview: exportedSwitch(true),
  restricted: exportedSwitch(false),
  override_tags: exportedSwitch(true),
  send_claim_emails: exportedSwitch(false),
  encoding: exportedText,
  collection_names: exportedList,
});

const item = z.object(
  {
    chapter_urls: z
      .array(webAddress, { error: () => t('Give a list of addresses.') })
      .min(1, { error: () => t('Give at least one address.') })
      .max(MAX_URLS_IN_BULK, { error: () => t('Give at most {max} addresses at once.', { max: MAX_URLS_IN_BULK }) }),
    external_author_name: exportedText,
    external_author_email: exportedText,
    external_coauthor_name: exportedText,
    external_coauthor_email: exportedText,
    title: exportedText,
    summary: exportedText,
    notes: exportedText,
    language_code: exportedText,
    rating: exportedText,
    warnings: exportedList,
    categories: exportedList,
    fandoms: exportedList,
    relationships: exportedList,
    characters: exportedList,
    additional_tags: exportedList,
    collection_names: exportedList,
  },
  { error: () => t('Give each item as an object.') },
);

type Options = z.output<typeof rescueOptions>;

/** An archivist imports the works of an archive that is closing, on behalf of their authors. */
@Injectable()
export class WorkRescue {
  constructor(
    private readonly authors: OriginalAuthors,
    private readonly collecting: Collecting,
    private readonly db: Database,
    private readonly importer: Importer,
    private readonly site: Site,
    private readonly sources: ImportSources,
  ) {}

  async importAll(
    archivist: Member,
    items: unknown[],
    options: Options,
  ): Promise<{ outcomes: RescueOutcome[]; authorsTold: number }> {
    const [begunAt, timeout] = [Date.now(), this.site.settings.workshop.timeout];
    const later: RescueOutcome = {
      status: 'not_attempted',
      messages: [t('There was not time for this one. Send it again.')],
    };
    const outcomes = await outcomesOf(items, async (given) => {
      if (Date.now() >= begunAt + SHARE_FOR_BEGINNING * timeout) return later;
      return this.importOne(archivist, validate(item, given), options, begunAt + timeout).catch((error: unknown) => {
        // Only the first has had all of the time.
        if (error instanceof Invalid && Date.now() >= begunAt + timeout && given !== items[0]) return later;
        throw error;
      });
    });
    const ids = outcomes.flatMap(({ id }) => id ?? []);
    return { outcomes, authorsTold: options.send_claim_emails ? await this.authors.notifyOf(archivist, ids) : 0 };
  }

  /** As a guest would be led to it, so that a key alone finds no draft. */
  findAll(urls: string[]): Promise<RescueOutcome[]> {
    return outcomesOf(urls, async (typed) => {
      const id = await this.sources.workFrom(null, validate(z.object({ url: webAddress }), { url: typed }).url.href);
      return {
        id,
        status: id ? 'found' : 'not_found',
        messages: [id ? t('It has been imported.') : t('No posted work came from that address.')],
      };
    });
  }

  private async importOne(
    archivist: Member,
    work: z.output<typeof item>,
    options: Options,
    deadline: number,
  ): Promise<RescueOutcome> {
    const urls = [...new Set(work.chapter_urls.map(({ href }) => href))];
    if (
      (await this.sources.isSettled(urls[0]!)) ||
      (await this.sources.isRepeat(this.db.read, archivist, urls[0]!, { isFetched: true }))
    )
      return {
        status: 'already_imported',
        id: await this.sources.workFrom(archivist, urls[0]!),
        messages: [t('That address has been imported already.')],
      };

    const authors = authorsOf(work);
    await this.authors.checkWilling(this.db.read, authors);
    const { collection_names: collections } = validate(z.object({ collection_names: collectionList }), {
      collection_names: `${options.collection_names},${work.collection_names}`,
    });
    const {
      language_code: language,
      rating,
      fandoms,
      relationships,
      characters,
      additional_tags: freeforms,
      title,
      summary,
      notes,
    } = work;
    const choices: Confirmation = {
      post: options.post_without_preview,
      restricted: options.restricted || authors.length > 0,
      override: options.override_tags,
      tags: {
        language,
        rating,
        warnings: namesIn(work.warnings),
        categories: namesIn(work.categories),
        fandoms,
        relationships,
        characters,
        freeforms,
      },
      texts: { title, summary, notes },
      also: async (tx, saved) => {
        await this.authors.credit(tx, archivist, saved, authors);
        await this.collecting.chooseForWork(tx, archivist, saved, { add: collections });
      },
    };
    const { id, notices } = await this.importer.importAddresses(archivist, urls, choices, {
      deadline,
      encoding: options.encoding,
    });
    return { status: 'created', id, messages: [t('It has been imported.'), ...notices] };
  }
}

/** With neither a name nor an address, the work is the archivist's own. */
function authorsOf(work: z.output<typeof item>): NamedAuthor[] {
  return (['external_author', 'external_coauthor'] as const).flatMap((who) => {
    const [nameField, emailField] = [`${who}_name`, `${who}_email`] as const;
    if (!work[nameField].trim() && !work[emailField].trim()) return [];
    const checked = validate(z.object({ [nameField]: required(textLine(255)), [emailField]: email }), work);
    return { name: checked[nameField]!, email: checked[emailField]! };
  });
}
