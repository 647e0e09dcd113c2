import { Controller, Get } from '@nestjs/common';
import { AssignmentReading, Claims, SignUpReading } from '#archive/challenges';
import type { Member } from '#archive/users';
import { creatorName } from '#archive/works';
import type { Paged } from '#platform/database';
import { t } from '#platform/i18n';
import { memberCollectionsView } from '../collections/collection.view.js';
import { momentView } from '../frame/dates.js';
import { Access } from '../http/access.js';
import { OwnAccount, PageNumber } from '../http/parameters.js';
import { page, Page } from '../http/replies.js';
import { pagerFor } from '../listings/listing.view.js';
import { paths } from '../paths.js';
import { Subjects } from '../users/subjects.js';
import { assignmentMarks, assignmentPath, claimRow } from './challenge.view.js';

/** A member's own part in challenges. */
@Controller('users/:username')
export class OwnChallengesController {
  constructor(
    private readonly assignments: AssignmentReading,
    private readonly claims: Claims,
    private readonly signUps: SignUpReading,
    private readonly subjects: Subjects,
  ) {}

  @Get('signups')
  @Access('member')
  async ownSignUps(@OwnAccount() member: Member, @PageNumber() pageNumber: number): Promise<Page> {
    return this.listPage(
      member,
      'signups',
      t('Your sign-ups'),
      await this.signUps.of(member, pageNumber),
      (signUp) => ({
        title: signUp.title,
        path: paths.collection(signUp, `signups/${signUp.id}`),
        marks: signUp.isOpen && [t('Sign-ups are open')],
      }),
    );
  }

  @Get('assignments')
  @Access('member')
  async ownAssignments(@OwnAccount() member: Member, @PageNumber() pageNumber: number): Promise<Page> {
    return this.listPage(
      member,
      'assignments',
      t('Your assignments'),
      await this.assignments.of(member, pageNumber),
      (assignment) => ({
        title: t('For {about}, in {collectionTitle}', {
          about: creatorName(assignment),
          collectionTitle: assignment.collectionTitle,
        }),
        path: assignmentPath(assignment),
        marks: assignmentMarks(assignment),
        due: assignment.state === 'open' && assignment.dueAt && momentView(member, assignment.dueAt),
      }),
    );
  }

  @Get('claims')
  @Access('member')
  async ownClaims(@OwnAccount() member: Member, @PageNumber() pageNumber: number): Promise<Page> {
    return this.listPage(member, 'claims', t('Your claims'), await this.claims.of(member, pageNumber), (claim) => ({
      ...claimRow(claim, true),
      hint: claim.collectionTitle,
      marks: claim.isFulfilled && [t('Filled')],
      links: [
        claim.workId
          ? { label: t('The work'), path: paths.work({ id: claim.workId }) }
          : { label: t('Post a fill'), path: `/works/new?claim_id=${claim.id}` },
      ],
    }));
  }

  private async listPage<Item>(
    member: Member,
    current: 'signups' | 'assignments' | 'claims',
    title: string,
    found: Paged<Item>,
    rowOf: (item: Item) => object,
  ): Promise<Page> {
    return page('lists/page', {
      ...memberCollectionsView(member, await this.subjects.find(member, member.username), current, title),
      rows: found.items.map(rowOf),
      empty: t('You have none. Open gift exchanges and prompt memes are listed under Collections.'),
      pager: pagerFor(found, paths.userPage(member, current)),
    });
  }
}
