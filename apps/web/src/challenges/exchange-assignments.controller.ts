import { Controller, Delete, Get, Param, Post } from '@nestjs/common';
import { AssignmentReading, Assignments, type ListedAssignment } from '#archive/challenges';
import { canOwn } from '#archive/collections';
import type { Member, Viewer } from '#archive/users';
import { creatorName } from '#archive/works';
import { t } from '#platform/i18n';
import { collectionView } from '../collections/collection.view.js';
import { confirmPage } from '../forms/confirmation.js';
import { momentView } from '../frame/dates.js';
import { Access, WhenSuspended } from '../http/access.js';
import { CurrentMember, CurrentViewer, CurrentVisit, Id, PageNumber, wordFrom } from '../http/parameters.js';
import { page, Page, Reply, thenBack } from '../http/replies.js';
import type { Visit } from '../http/visit.js';
import { pagerFor } from '../listings/listing.view.js';
import { findForm, pilesView, wordsToFind } from '../lists/list.view.js';
import { paths, withParameter } from '../paths.js';
import { ChallengePages } from './challenge-pages.js';
import { assignmentMarks, assignmentPath, assignmentRow, numberedPrompts, sentPileLabels } from './challenge.view.js';

const STEPS_ASKED_ABOUT = ['sending', 'purging', 'defaulting'] as const;

@Controller('collections/:name/assignments')
export class ExchangeAssignmentsController {
  constructor(
    private readonly assignments: Assignments,
    private readonly pages: ChallengePages,
    private readonly reading: AssignmentReading,
  ) {}

  @Get()
  @Access('logged in')
  async index(
    @CurrentVisit() { viewer, query, url }: Visit,
    @Param('name') name: string,
    @PageNumber() pageNumber: number,
  ): Promise<Page> {
    const { collection, challenge } = await this.pages.toOversee(viewer, name, 'exchange');
    const view = collectionView(viewer, collection, 'assignments', t('Assignments'));
    if (!challenge.sentAt)
      return page('lists/page', {
        ...view,
        empty: t('No assignments have been sent. They are drafted under Matching.'),
      });
    const [path, owns] = [paths.collection(collection, 'assignments'), canOwn(collection).allowed];
    const { pile, views } = pilesView(path, query, sentPileLabels(), await this.reading.countsIn(collection));
    const found = await this.reading.in(viewer, collection, pile, wordsToFind(query), pageNumber);
    return page('lists/page', {
      ...view,
      views,
      links: owns && [
        { label: t('Default all who have not posted'), path: `${path}/defaulting` },
        { label: t('Purge all assignments'), path: `${path}/purging` },
      ],
      searchForm: findForm(path, t('Name'), query, ['status']),
      rows: found.items.map((assignment) => rowOf(assignment, owns)),
      empty: t('No assignment is in this list.'),
      pager: pagerFor(found, withParameter(url, 'status', pile)),
    });
  }

  @Get(':assignmentId')
  @Access('logged in')
  async show(
    @CurrentViewer() viewer: Viewer,
    @Param('name') name: string,
    @Id('assignmentId') id: number,
  ): Promise<Page> {
    const { collection } = await this.pages.open(viewer, name, 'exchange');
    const assignment = await this.reading.open(viewer, collection, id);
    const { isOwn, state, workId, dueAt } = assignment;
    const isToDo = Boolean(isOwn) && state === 'open';
    const heading = isOwn
      ? t('Your assignment: a gift for {name}', { name: creatorName(assignment) })
      : assignmentRow(assignment).title;
    return page('challenges/prompts', {
      ...collectionView(viewer, collection, isOwn ? null : 'assignments', heading),
      marks: assignmentMarks(assignment),
      intro: [
        isToDo &&
          workId &&
          t('Your work is not in the collection yet: it is a draft, or has been rejected or taken out.'),
      ],
      due: state === 'open' && dueAt && momentView(viewer, dueAt),
      links: [
        workId
          ? { label: t('The work'), path: paths.work({ id: workId }) }
          : isToDo && { label: t('Post your gift'), path: `/works/new?assignment_id=${id}`, isPrimary: true },
        isToDo && { label: t('Default'), path: assignmentPath(assignment, 'default') },
      ].filter(Boolean),
      prompts: numberedPrompts('exchange', assignment.requests),
    });
  }

  @Get(':assignmentId/default')
  @Access('member')
  async confirmDefault(
    @CurrentMember() member: Member,
    @Param('name') name: string,
    @Id('assignmentId') id: number,
  ): Promise<Page> {
    const { collection } = await this.pages.open(member, name, 'exchange');
    const assignment = await this.reading.open(member, collection, id);
    return confirmPage({
      title: t('Default on this assignment?'),
      mainClass: 'assignments-default',
      names: [
        t('For {about}, in {collectionTitle}', { about: creatorName(assignment), collectionTitle: collection.title }),
      ],
      consequence: t(
        'The moderators are told, so that they can find a pinch hitter. Your recipient is not. Only an owner can undo it.',
      ),
      action: assignmentPath(assignment, 'default'),
      button: t('Yes, default'),
      cancelPath: assignmentPath(assignment),
    });
  }

  @Post(':assignmentId/default')
  @Access('member')
  @WhenSuspended('allowed')
  default(@CurrentVisit() visit: Visit, @Param('name') name: string, @Id('assignmentId') id: number): Promise<Reply> {
    return this.act(visit, name, `assignments/${id}`, t('The assignment is defaulted.'), (member, collectionId) =>
      this.assignments.default(member, collectionId, id),
    );
  }

  @Delete(':assignmentId/default')
  @Access('member')
  undoDefault(
    @CurrentVisit() visit: Visit,
    @Param('name') name: string,
    @Id('assignmentId') id: number,
  ): Promise<Reply> {
    return this.act(visit, name, 'assignments', t('The assignment is open again.'), (member, collectionId) =>
      this.assignments.undoDefault(member, collectionId, id),
    );
  }

  @Post(':assignmentId/pinch_hit')
  @Access('member')
  pinchHit(@CurrentVisit() visit: Visit, @Param('name') name: string, @Id('assignmentId') id: number): Promise<Reply> {
    return this.act(
      visit,
      name,
      'assignments',
      t('The pinch hitter has been sent the assignment.'),
      (member, collectionId) => this.assignments.pinchHit(member, collectionId, id, visit.fields.get('giver') ?? ''),
    );
  }

  @Get([...STEPS_ASKED_ABOUT])
  @Access('member')
  async confirm(
    @CurrentMember() member: Member,
    @CurrentVisit() { url }: Visit,
    @Param('name') name: string,
  ): Promise<Page> {
    const { collection } = await this.pages.toOwn(member, name, 'exchange');
    const step = wordFrom(STEPS_ASKED_ABOUT, /assignments\/(\w+)\/?(?:\?|$)/.exec(url)?.[1]);
    const [title, consequence, button] = {
      sending: [
        t('Send the assignments?'),
        t('Each giver is emailed their recipient’s requests, and the matching is locked.'),
        t('Yes, send them'),
      ],
      purging: [
        t('Purge all assignments?'),
        t('They are deleted and the matching is unlocked. Nobody is told. Works that have been posted stay.'),
        t('Yes, purge them'),
      ],
      defaulting: [
        t('Default all who have not posted?'),
        t('A work that awaits review counts as posted. You can undo each default.'),
        t('Yes, default them'),
      ],
    }[step] as [string, string, string];
    const [action, cancelPath] = [
      paths.collection(collection, `assignments/${step}`),
      paths.collection(collection, 'manage'),
    ];
    return confirmPage({
      title,
      mainClass: `assignments-${step}`,
      names: [collection.title],
      consequence,
      action,
      button,
      cancelPath,
    });
  }

  @Post('sending')
  @Access('member')
  send(@CurrentVisit() visit: Visit, @Param('name') name: string): Promise<Reply> {
    return this.act(visit, name, 'manage', t('The assignments are on their way.'), (member, id) =>
      this.assignments.send(member, id),
    );
  }

  @Post('purging')
  @Access('member')
  purge(@CurrentVisit() visit: Visit, @Param('name') name: string): Promise<Reply> {
    return this.act(visit, name, 'manage', t('The assignments have been purged.'), (member, id) =>
      this.assignments.purge(member, id),
    );
  }

  @Post('defaulting')
  @Access('member')
  defaultAll(@CurrentVisit() visit: Visit, @Param('name') name: string): Promise<Reply> {
    return this.act(visit, name, 'assignments', t('All who have not posted are defaulted.'), (member, id) =>
      this.assignments.defaultAll(member, id),
    );
  }

  private async act(
    visit: Visit,
    name: string,
    landing: string,
    notice: string,
    write: (member: Member, collectionId: number) => Promise<unknown>,
  ): Promise<Reply> {
    const { collection } = await this.pages.open(visit.member, name, 'exchange');
    return thenBack(visit, paths.collection(collection, landing), async () => {
      await write(visit.member!, collection.id);
      return notice;
    });
  }
}

function rowOf(assignment: ListedAssignment, owns: boolean): object {
  const { id, state, isCovered, workId } = assignment;
  const row = assignmentRow(assignment);
  const button = { action: assignmentPath(assignment, 'default'), about: row.title, returns: true };
  return {
    ...row,
    links: workId && [{ label: t('The work'), path: paths.work({ id: workId }) }],
    buttons:
      owns &&
      (state === 'open'
        ? [{ ...button, label: t('Default') }]
        : state === 'defaulted' && [{ ...button, method: 'delete', label: t('Undo the default') }]),
    form: owns &&
      state === 'defaulted' &&
      !isCovered && {
        action: assignmentPath(assignment, 'pinch_hit'),
        controls: [
          {
            as: 'text-field',
            id: `giver_${id}`,
            name: 'giver',
            label: t('Pinch hitter'),
            suggest: 'pseud',
            one: true,
            required: true,
          },
        ],
        button: t('Assign'),
      },
  };
}
