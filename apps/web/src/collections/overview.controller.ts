import { Controller, Get, Param, Post } from '@nestjs/common';
import { AssignmentReading, Challenges, Claims, MatchReading } from '#archive/challenges';
import { canOwn, CollectionReading, Collections, CONCEALMENTS, ItemListings, Participants } from '#archive/collections';
import type { Member, Viewer } from '#archive/users';
import { t } from '#platform/i18n';
import { enforce } from '#platform/rules';
import { confirmPage } from '../forms/confirmation.js';
import { Access } from '../http/access.js';
import { CurrentMember, CurrentViewer, wordFrom } from '../http/parameters.js';
import { Page, redirect, Reply } from '../http/replies.js';
import { paths } from '../paths.js';
import { overviewPage } from './overview.view.js';

/** Where a collection's event stands, and its two reveals. */
@Controller('collections/:name')
export class OverviewController {
  constructor(
    private readonly assignments: AssignmentReading,
    private readonly challenges: Challenges,
    private readonly claims: Claims,
    private readonly collections: Collections,
    private readonly items: ItemListings,
    private readonly matches: MatchReading,
    private readonly participants: Participants,
    private readonly reading: CollectionReading,
  ) {}

  @Get('manage')
  @Access('logged in')
  async show(@CurrentViewer() viewer: Viewer, @Param('name') name: string): Promise<Page> {
    const collection = await this.reading.openToOversee(viewer, name);
    const challenge = collection.challenge && (await this.challenges.of(viewer, collection));
    const isExchange = challenge?.kind === 'exchange';
    return overviewPage(viewer, {
      collection,
      challenge,
      items: await this.items.countsOf({ collectionId: collection.id }),
      applicants: await this.participants.applicantCountOf(collection),
      matches: isExchange ? await this.matches.countsIn(challenge) : null,
      assignments: isExchange ? await this.assignments.countsIn(collection) : null,
      claims: challenge && !isExchange ? await this.claims.countsIn(collection) : null,
    });
  }

  @Get('reveals/:flag')
  @Access('member')
  async confirmReveal(
    @CurrentMember() member: Member,
    @Param('name') name: string,
    @Param('flag') word: string,
  ): Promise<Page> {
    const [collection, flag] = [await this.reading.open(member, name), wordFrom(CONCEALMENTS, word)];
    enforce(canOwn(collection));
    const waiting = (await this.items.countsOf({ collectionId: collection.id })).unreviewed_by_collection;
    const uncovered = (await this.assignments.countsIn(collection)).defaulted;
    const consequences = [
      flag === 'unrevealed'
        ? t('Its approved works can then be read, and recipients and prompters are emailed.')
        : t('Its approved works then show their creators’ names.'),
      flag === 'unrevealed' &&
        !collection.anonymous &&
        t('The collection is not anonymous, so they show their creators’ names too.'),
      waiting > 0 &&
        t('{waiting, plural, one {# item still awaits} other {# items still await}} review, and will stay concealed.', {
          waiting,
        }),
      uncovered > 0 &&
        t('{uncovered, plural, one {# default has} other {# defaults have}} no pinch hitter.', { uncovered }),
      t('What has been seen cannot be taken back.'),
    ];
    return confirmPage({
      title: flag === 'unrevealed' ? t('Reveal the works?') : t('Reveal the creators?'),
      mainClass: 'collections-reveal',
      names: [collection.title],
      consequence: consequences.filter(Boolean).join(' '),
      action: paths.collection(collection, `reveals/${flag}`),
      button: t('Yes, reveal them'),
      cancelPath: paths.collection(collection, 'manage'),
    });
  }

  @Post('reveals/:flag')
  @Access('member')
  async reveal(
    @CurrentMember() member: Member,
    @Param('name') name: string,
    @Param('flag') word: string,
  ): Promise<Reply> {
    const collection = await this.reading.open(member, name);
    await this.collections.reveal(member, collection.id, wordFrom(CONCEALMENTS, word));
    return redirect(
      paths.collection(collection, 'manage'),
      t('The reveal has begun. A large collection takes a few minutes.'),
    );
  }
}
