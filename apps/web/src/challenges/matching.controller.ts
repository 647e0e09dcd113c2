import { Controller, Delete, Get, Param, Post } from '@nestjs/common';
import {
  AssignmentReading,
  Assignments,
  canMatch,
  type Challenge,
  type Lack,
  Matching,
  MatchReading,
  type Troubled,
} from '#archive/challenges';
import { canOwn, type Collection, isMaintainer } from '#archive/collections';
import type { Member } from '#archive/users';
import { creatorName } from '#archive/works';
import { t } from '#platform/i18n';
import { collectionView } from '../collections/collection.view.js';
import { checkbox, text } from '../forms/fields.js';
import { FormDefinition, type FormOf } from '../forms/form.js';
import { attempt, laidOut } from '../forms/laid-out.js';
import { Access } from '../http/access.js';
import { CurrentMember, CurrentVisit, Fields, Id, idFrom, pageNumberIn } from '../http/parameters.js';
import { page, Page, redirect, Reply, thenBack } from '../http/replies.js';
import type { Visit } from '../http/visit.js';
import { pagerFor } from '../listings/listing.view.js';
import { findForm, pilesView, wordsToFind } from '../lists/list.view.js';
import { paths, withParameter } from '../paths.js';
import { ChallengePages, type Venue } from './challenge-pages.js';
import { assignmentRow, reasonsFrom } from './challenge.view.js';

const pairForm = new FormDefinition({
  giver: text('giver', () => t('Giver')),
  recipient: text('recipient', () => t('Recipient')),
  isPinchHit: checkbox('pinch_hit', () => t('Write the giver in as a pinch hitter')),
});
type PairForm = FormOf<typeof pairForm>;

/** Matching an exchange, and reviewing the draft before it is sent. */
@Controller('collections/:name/matching')
export class MatchingController {
  constructor(
    private readonly assignments: Assignments,
    private readonly drafted: AssignmentReading,
    private readonly matches: MatchReading,
    private readonly matching: Matching,
    private readonly pages: ChallengePages,
  ) {}

  @Get()
  @Access('logged in')
  async show(@CurrentVisit() visit: Visit, @Param('name') name: string): Promise<Page> {
    return this.pageFor(visit, await this.pages.toOversee(visit.viewer, name, 'exchange'), pairForm.with({}));
  }

  @Post()
  @Access('member')
  async start(
    @CurrentMember() member: Member,
    @Fields() fields: URLSearchParams,
    @Param('name') name: string,
  ): Promise<Reply> {
    const { collection } = await this.pages.toOversee(member, name, 'exchange');
    return thenBack({ fields: new URLSearchParams() }, paths.collection(collection, 'matching'), async () => {
      await this.matching.start(
        member,
        collection.id,
        fields.has('signup_id') ? idFrom(fields.get('signup_id')) : undefined,
      );
      return t('Matching has begun.');
    });
  }

  @Delete()
  @Access('member')
  async cancel(@CurrentMember() member: Member, @Param('name') name: string): Promise<Reply> {
    const { collection } = await this.pages.toOversee(member, name, 'exchange');
    await this.matching.cancel(member, collection.id);
    return redirect(paths.collection(collection, 'matching'), t('Matching has been cancelled.'));
  }

  @Post('pairs')
  @Access('member')
  async pair(
    @CurrentMember() member: Member,
    @CurrentVisit() visit: Visit,
    @Param('name') name: string,
  ): Promise<Reply> {
    const venue = await this.pages.toOwn(member, name, 'exchange');
    const form = pairForm.read(visit.fields);
    return attempt(
      form,
      async () => {
        await this.assignments.pair(member, venue.collection.id, form.values);
        return redirect(paths.collection(venue.collection, 'matching'), t('The pair has been added.'));
      },
      (refused) => this.pageFor({ ...visit, url: paths.collection(venue.collection, 'matching') }, venue, refused),
    );
  }

  @Delete('pairs/:assignmentId')
  @Access('member')
  async unpair(
    @CurrentMember() member: Member,
    @CurrentVisit() visit: Visit,
    @Param('name') name: string,
    @Id('assignmentId') id: number,
  ): Promise<Reply> {
    const { collection } = await this.pages.toOwn(member, name, 'exchange');
    return thenBack(visit, paths.collection(collection, 'matching'), async () => {
      await this.assignments.unpair(member, collection.id, id);
      return t('The pair has been removed.');
    });
  }

  private async pageFor(visit: Visit, venue: Venue, form: PairForm): Promise<Page> {
    const { collection, challenge } = venue;
    const { matchState, sentAt, isOpen } = challenge;
    const action = paths.collection(collection, 'matching');
    const mayMatch = isMaintainer(collection) && canMatch(challenge).allowed;
    const mayEdit = mayMatch && canOwn(collection).allowed;
    const isDrafted = matchState === 'done' && !sentAt;
    const lacking = isDrafted ? await this.matches.countsIn(challenge) : null;
    const controls = {
      giver: { suggest: 'pseud', one: true, required: true },
      recipient: { suggest: 'pseud', one: true, required: true },
      isPinchHit: {
        as: 'checkbox' as const,
        hint: t('A pinch hitter can be any member. Any other giver must be a potential match.'),
      },
    };
    const view = {
      ...collectionView(visit.viewer, collection, 'matching', t('Matching')),
      standing: sentAt
        ? t('The assignments have been sent, so the matching is locked.')
        : standingOf(matchState, isOpen),
      progress: matchState === 'running' && { value: challenge.matchProgress },
      links: mayEdit &&
        lacking &&
        lacking.giver + lacking.recipient === 0 && [
          {
            label: t('Send the assignments'),
            path: paths.collection(collection, 'assignments/sending'),
            isPrimary: true,
          },
        ],
      buttons: [
        (isDrafted ? mayEdit : mayMatch) && {
          action,
          label: isDrafted ? t('Match again, dropping this draft') : t('Match the sign-ups'),
          kind: !isDrafted && 'primary',
        },
        matchState === 'running' && isMaintainer(collection) && { action, method: 'delete', label: t('Cancel') },
      ].filter(Boolean),
      ...(sentAt || matchState === 'running'
        ? {}
        : lacking
          ? await this.draftView(visit, venue, lacking, mayEdit)
          : await this.warningsView(visit, venue)),
      form: mayEdit && isDrafted && laidOut({ form, controls, action: `${action}/pairs`, button: t('Add the pair') }),
      isRefused: form.status !== 200,
    };
    return page('challenges/matching', view, form.status);
  }

  private async warningsView({ query, url }: Visit, { collection, challenge }: Venue): Promise<object> {
    const found = await this.matches.troubledIn(challenge, null, pageNumberIn(query));
    return {
      rows: found.items.map((person) => troubledRow(collection, person)),
      empty:
        challenge.signUps < 2
          ? t('Matching needs at least two sign-ups.')
          : t('At the last trial, everyone could be matched.'),
      pager: pagerFor(found, url),
    };
  }

  private async draftView(
    { viewer, query, url }: Visit,
    { collection, challenge }: Venue,
    lacking: Record<Lack, number>,
    mayEdit: boolean,
  ): Promise<object> {
    const path = paths.collection(collection, 'matching');
    const counts = { ...lacking, ...(await this.drafted.countsIn(collection)) };
    const { pile, views } = pilesView(
      path,
      query,
      { giver: t('No giver'), recipient: t('No recipient'), all: t('All pairs'), duplicates: t('Doubled up') },
      counts,
    );
    const shared = { views, empty: t('Nobody is in this list.') };
    if (pile === 'giver' || pile === 'recipient') {
      const found = await this.matches.troubledIn(challenge, pile, pageNumberIn(query));
      const rows = found.items.map((person) => ({
        ...troubledRow(collection, person),
        form: mayEdit && prospectsForm(`${path}/pairs`, pile, person),
      }));
      return { ...shared, rows, pager: pagerFor(found, withParameter(url, 'status', pile)) };
    }
    const found = await this.drafted.in(viewer, collection, pile, wordsToFind(query), pageNumberIn(query));
    const rows = found.items.map((assignment) => {
      const row = assignmentRow(assignment);
      return {
        ...row,
        marks: assignment.isPinchHit && [t('Pinch hit')],
        buttons: mayEdit && [
          {
            action: `${path}/pairs/${assignment.id}`,
            method: 'delete',
            label: t('Remove'),
            about: row.title,
            returns: true,
          },
        ],
      };
    });
    return {
      ...shared,
      rows,
      searchForm: findForm(path, t('Name'), query, ['status']),
      pager: pagerFor(found, withParameter(url, 'status', pile)),
    };
  }
}

function standingOf(state: Challenge['matchState'], isOpen: boolean): string {
  return {
    none: isOpen
      ? t(
          'While sign-ups are open they are matched on trial, a little after each change. Anyone listed here would be left out as things stand.',
        )
      : t('Sign-ups are closed, so they can be matched. Anyone listed here was left out at the last trial.'),
    running: t('Matching is under way. You need not keep this page open.'),
    invalid: t('Matching stopped, because these sign-ups break the rules. Mend or delete them, and match again.'),
    failed: t('Matching ran out of time or memory. Ask those who run the archive to allow the worker more.'),
    done: t(
      'This draft matches as many people as any arrangement could. An owner can send it once everyone has a giver and a recipient.',
    ),
  }[state];
}

function troubledRow(collection: Collection, person: Troubled): object {
  return {
    title: creatorName(person),
    path: paths.collection(collection, `signups/${person.id}`),
    text: reasonsFrom(person.obstacles).join('\n'),
  };
}

/** Lets the owner choose among a person's best potential matches. */
function prospectsForm(action: string, lack: Lack, { id, username, prospects }: Troubled): object | false {
  const options = prospects.map((prospect) => ({ value: prospect.username, label: creatorName(prospect) }));
  return (
    options.length > 0 && {
      action,
      controls: [
        { as: 'hidden-field', name: lack === 'giver' ? 'recipient' : 'giver', value: username },
        {
          as: 'select-field',
          id: `${lack}_${id}`,
          name: lack,
          label: lack === 'giver' ? t('Potential givers') : t('Potential recipients'),
          options,
        },
      ],
      button: t('Pair'),
    }
  );
}
