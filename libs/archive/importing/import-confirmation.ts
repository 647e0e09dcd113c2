import { Injectable } from '@nestjs/common';
import { Citations } from '#archive/citations';
import { Gifts } from '#archive/gifts';
import { columnsFrom, postChapters, PostingFields, type WorkDetails, type WorkInput } from '#archive/posting';
import { SeriesEditing, SeriesWorks } from '#archive/series';
import { WorkSkins } from '#archive/skins';
import { NO_FANDOM, WARNINGS_WITHHELD } from '#archive/tags';
import { lockAccount, type Member, Pseuds } from '#archive/users';
import { type Work, Works } from '#archive/works';
import { Site } from '#platform/config';
import { Database, sql, type Transaction } from '#platform/database';
import { languageCode, t } from '#platform/i18n';
import { Invalid } from '#platform/rules';
import { ImportSources } from './import-sources.js';
import { fileProblem } from './source.js';
import { type StagedWork, StagedWorks } from './staged-works.js';

/** What the importer is asked once, for all the works. */
export interface Confirmation {
  pseudIds?: number[];
  restricted?: boolean;
  /** Whether those who would hear of a new work are told. */
  notify?: boolean;
  post: boolean;
  /** These fill what a file does not give, or with `override` replace what it does. */
  tags: Partial<
    Pick<
      WorkInput,
      'language' | 'rating' | 'warnings' | 'categories' | 'fandoms' | 'relationships' | 'characters' | 'freeforms'
    >
  >;
  override?: boolean;
  /** These replace what the file gives, unless they are blank. */
  texts?: Partial<Pick<WorkInput, 'title' | 'summary' | 'notes'>>;
  /** What a higher area saves with the work, before it is posted. */
  also?: (tx: Transaction, work: Work) => Promise<void>;
}

/** Turns a staged import into a work. */
@Injectable()
export class ImportConfirmation {
  constructor(
    private readonly citations: Citations,
    private readonly db: Database,
    private readonly fields: PostingFields,
    private readonly gifts: Gifts,
    private readonly pseuds: Pseuds,
    private readonly series: SeriesWorks,
    private readonly seriesEditing: SeriesEditing,
    private readonly site: Site,
    private readonly skins: WorkSkins,
    private readonly sources: ImportSources,
    private readonly staged: StagedWorks,
    private readonly works: Works,
  ) {}

  /** Throws `Invalid` for a choice that the posting form would refuse. */
  detailsOf(
    { input }: Pick<StagedWork, 'input'>,
    { tags, override, restricted, texts = {} }: Confirmation,
  ): WorkDetails {
    const filled = (fields: object): object =>
      Object.fromEntries(Object.entries(fields).filter(([, value]) => String(value ?? '').trim()));
    const fallbacks = {
      language: languageCode(this.site.settings.site.language) ?? 'en',
      fandoms: NO_FANDOM,
      warnings: [WARNINGS_WITHHELD],
    };
    const chosen = override ? { ...filled(input), ...filled(tags) } : { ...filled(tags), ...filled(input) };
    return this.fields.work({
      ...fallbacks,
      ...chosen,
      ...filled(texts),
      restricted: Boolean(restricted || input.restricted),
      content: null,
    });
  }

  /** Returns notices about whatever could not be carried over. */
  confirm(member: Member, staged: StagedWork, choices: Confirmation): Promise<string[]> {
    const details = this.detailsOf(staged, choices);
    return this.db.transaction(async (tx) => {
      if (!(await this.staged.take(tx, member, staged.id)))
        throw fileProblem(t('This has been imported or discarded already.'));
      await this.recordSource(tx, member, staged);
      return this.works.change(tx, staged.id, async (work) => {
        const dated =
          await sql`SELECT 1 FROM chapters WHERE workId = ${work.id} AND position = 1 AND publishedAt IS NOT NULL`.row(
            tx,
          );
        Object.assign(work, columnsFrom(details), { deleted: false, backdated: Boolean(dated), createdAt: new Date() });
        await this.works.credit(tx, work, await this.pseuds.own(tx, member, choices.pseudIds ?? []));
        await this.works.replaceTags(tx, work, details.tags);
        if (!choices.notify) await sql`UPDATE chapters SET quiet = TRUE WHERE workId = ${work.id}`.run(tx);
        const notices = await this.link(tx, member, work, staged, { quiet: !choices.notify });

        await choices.also?.(tx, work);
        const posted = staged.chapters.filter(({ draft }) => !draft).map(({ id }) => id);
        if (choices.post && posted.length > 0) await postChapters(tx, work, posted, { withFirst: false });
        else if (choices.post) notices.push(t('This was a draft, and has stayed one.'));
        return notices;
      });
    });
  }

  private async recordSource(tx: Transaction, member: Member, { id, source }: StagedWork): Promise<void> {
    if (!source) return;
    await lockAccount(tx, member);
    if (source.isFetched && (await this.sources.isRepeat(tx, member, source.url, source)))
      throw fileProblem(t('That address has been imported already.'));
    await this.sources.record(tx, member, id, source.url);
  }

  /** A link that is refused does not stop the import. */
  private async link(
    tx: Transaction,
    member: Member,
    work: Work,
    { series, links, source }: StagedWork,
    manner: { quiet: boolean },
  ): Promise<string[]> {
    const notices: string[] = [];
    const attempt = async (name: string, step: () => Promise<void>): Promise<boolean> => {
      try {
        await step();
        return true;
      } catch (error) {
        if (!(error instanceof Invalid)) throw error;
        notices.push(t('{name} was not carried over. {cause}', { name, cause: error.message }));
        return false;
      }
    };

    for (const { title, part, about } of series) {
      await attempt(title, async () => {
        const added = await this.series.add(tx, member, work, { title }, part);
        if (about && added.edits === 0) await this.seriesEditing.rewrite(tx, added, { title, ...about });
      });
    }
    for (const { url, title, author, language, translation } of links.citations) {
      const citation = {
        citedUrl: url,
        citedTitle: title,
        citedAuthor: author,
        citedLanguage: language,
        isTranslation: translation,
      };
      await attempt(title, () => this.citations.add(tx, member, work, citation, manner));
    }
    // On another archive, a recipient's name may belong to someone else.
    const isFromHere = source?.url.startsWith(`${this.site.url}/`);
    const given: string[] = [];
    for (const name of isFromHere ? links.recipients : [])
      if (
        await attempt(t('The gift to {name}', { name }), () =>
          this.gifts.giveTo(tx, member, work, [...given, name], manner),
        )
      )
        given.push(name);
    if (!isFromHere && links.recipients.length > 0)
      notices.push(
        t('This was a gift for {names}. To give it here, name them on its Edit page.', {
          names: links.recipients.join(', '),
        }),
      );

    if (links.skin)
      await attempt(t('The work skin'), () => this.skins.adopt(tx, work, { title: work.title, source: links.skin }));
    return notices;
  }
}
