import { Controller, Get, Param } from '@nestjs/common';
import {
  PROMPT_TAG_TYPES,
  promptName,
  type PromptTag,
  SIDES,
  SIGN_UPS_FOR_A_SUMMARY,
  type SignUp,
  SignUpReading,
  TEXT_PARTS,
} from '#archive/challenges';
import { canOversee, type ChallengeKind } from '#archive/collections';
import { TagCompletion } from '#archive/search';
import { displayName, namesIn, OPEN_TYPES, typeLabel, type WorkTagType } from '#archive/tags';
import type { Viewer } from '#archive/users';
import { creatorName } from '#archive/works';
import { t } from '#platform/i18n';
import { enforce } from '#platform/rules';
import { asTyped, singleLine } from '#text';
import { collectionView } from '../collections/collection.view.js';
import { Access } from '../http/access.js';
import { Feature } from '../http/admission.js';
import { CurrentViewer, CurrentVisit, PageNumber, wordFrom } from '../http/parameters.js';
import { page, Page, Reply } from '../http/replies.js';
import { spreadsheet } from '../http/spreadsheet.js';
import type { Visit } from '../http/visit.js';
import { pagerFor } from '../listings/listing.view.js';
import { findForm, pilesView, wordsToFind } from '../lists/list.view.js';
import { paths } from '../paths.js';
import { ChallengePages } from './challenge-pages.js';
import { partLabel } from './sign-up.form.js';

@Controller()
export class SignUpListsController {
  constructor(
    private readonly completion: TagCompletion,
    private readonly pages: ChallengePages,
    private readonly reading: SignUpReading,
  ) {}

  @Get('collections/:name/signups')
  @Access('logged in')
  async index(
    @CurrentVisit() { viewer, query, url }: Visit,
    @Param('name') name: string,
    @PageNumber() pageNumber: number,
  ): Promise<Page> {
    const { collection, challenge } = await this.pages.toOversee(viewer, name);
    const found = await this.reading.list(challenge, wordsToFind(query), pageNumber);
    const path = paths.collection(collection, 'signups');
    return page('lists/page', {
      ...collectionView(viewer, collection, 'signups', t('Sign-ups')),
      links: [
        { label: t('Download as a spreadsheet'), path: `${path}.csv` },
        { label: t('Summary'), path: `${path}/summary` },
      ],
      searchForm: findForm(path, t('Name'), query),
      rows: found.items.map((entrant) => ({
        title: creatorName(entrant),
        path: `${path}/${entrant.id}`,
        hint:
          challenge.kind === 'meme'
            ? t('{requests, plural, one {# prompt} other {# prompts}}', { requests: entrant.requests })
            : t(
                '{requests, plural, one {# request} other {# requests}}, {offers, plural, one {# offer} other {# offers}}',
                { requests: entrant.requests, offers: entrant.offers },
              ),
      })),
      empty: t('There is no such sign-up yet. People sign up from the collection’s home page.'),
      pager: pagerFor(found, url),
    });
  }

  @Get('collections/:name/signups.csv')
  @Access('logged in')
  async download(@CurrentViewer() viewer: Viewer, @Param('name') name: string): Promise<Reply> {
    const { collection, challenge } = await this.pages.toOversee(viewer, name);
    const heading = [
      t('Pseud'),
      t('Username'),
      t('Request or offer'),
      ...PROMPT_TAG_TYPES.map(typeLabel),
      ...['optional', ...TEXT_PARTS].map(partLabel),
      t('Anonymous'),
    ];
    return spreadsheet(`${collection.name}-sign-ups.csv`, rowsOf(heading, challenge.kind, this.reading.all(challenge)));
  }

  @Get('collections/:name/signups/summary')
  @Access('anyone')
  async summary(
    @CurrentVisit() { viewer, query, url }: Visit,
    @Param('name') name: string,
    @PageNumber() pageNumber: number,
  ): Promise<Page> {
    const { collection, challenge } = await this.pages.open(viewer, name);
    // A meme's counts of people would tell how many are behind its anonymous prompts.
    if (challenge.kind === 'meme') enforce(canOversee(viewer, collection));
    const types = PROMPT_TAG_TYPES.filter((type) =>
      SIDES.some((side) => challenge.rules[`${side}.${type}.allowed`] > 0),
    );
    const labels = Object.fromEntries(
      (types.length > 0 ? types : (['fandom'] as const)).map((type) => [type, typeLabel(type)]),
    ) as Record<WorkTagType, string>;
    const { pile, views } = pilesView(paths.collection(collection, 'signups/summary'), query, labels);
    const found = await this.reading.summaryOf(challenge, pile, pageNumber);
    return page('challenges/summary', {
      ...collectionView(viewer, collection, null, t('Summary of sign-ups')),
      views: types.length > 1 && views,
      label: labels[pile],
      isExchange: challenge.kind === 'exchange',
      tags: found?.items,
      empty: found
        ? t('Nobody has chosen a tag of this type.')
        : t('The summary appears once {count} people have signed up.', { count: SIGN_UPS_FOR_A_SUMMARY }),
      pager: found && pagerFor(found, url),
    });
  }

  @Get('autocomplete/challenges/:name/:type')
  @Access('member')
  @Feature('autocomplete')
  async suggest(
    @CurrentVisit() { viewer, query }: Visit,
    @Param('name') name: string,
    @Param('type') word: string,
  ): Promise<{ id: string; name: string }[]> {
    const [{ challenge }, type] = [await this.pages.open(viewer, name), wordFrom(OPEN_TYPES, word)];
    const [term, fandoms] = ['term', 'fandom'].map((key) =>
      singleLine(query.get(key) ?? '')
        .slice(0, 2000)
        .toWellFormed(),
    ) as [string, string];
    const names =
      (await this.reading.suggestions(challenge, type, term, namesIn(fandoms))) ??
      (await this.completion.canonicals(term, [type], fandoms));
    return names.map((one) => ({ id: one, name: one }));
  }
}

/** One row for each request or offer. */
async function* rowsOf(
  heading: string[],
  kind: ChallengeKind,
  batches: AsyncIterable<SignUp[]>,
): AsyncGenerator<string[]> {
  yield heading;
  for await (const signUps of batches) {
    for (const { pseud, username, prompts } of signUps) {
      for (const { side, position, tags, anyTypes, title, description, url, anonymous } of prompts) {
        const names = (isWanted: (tag: PromptTag) => boolean): string =>
          tags.filter(isWanted).map(displayName).join(', ');
        const byType = PROMPT_TAG_TYPES.map((type) =>
          anyTypes.includes(type) ? t('Any') : names((tag) => tag.type === type && !tag.isOptional),
        );
        yield [
          pseud,
          username,
          promptName(kind, side, position),
          ...byType,
          names((tag) => tag.isOptional),
          title,
          asTyped(description),
          url,
          anonymous ? t('Yes') : '',
        ];
      }
    }
  }
}
