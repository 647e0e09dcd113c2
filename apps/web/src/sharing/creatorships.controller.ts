import { Controller, Get, Post, Put } from '@nestjs/common';
import { CoCreators, type Invitation, Invitations } from '#archive/cocreators';
import type { Member } from '#archive/users';
import { bylineOf } from '#archive/works';
import { t } from '#platform/i18n';
import { Invalid } from '#platform/rules';
import { confirmPage } from '../forms/confirmation.js';
import {
  Access,
  CurrentMember,
  Fields,
  Id,
  Once,
  OwnAccount,
  type Page,
  type Reply,
  WhenSuspended,
  page,
  redirect,
} from '../http/index.js';
import { paths } from '../paths.js';
import { EditableWorks } from '../posting/editable-works.js';
import { subjectView } from '../users/dashboard.view.js';
import { Subjects } from '../users/subjects.js';

@Controller()
export class CreatorshipsController {
  constructor(
    private readonly coCreators: CoCreators,
    private readonly editable: EditableWorks,
    private readonly invitations: Invitations,
    private readonly subjects: Subjects,
  ) {}

  @Get('users/:username/creatorships')
  @Access('member')
  async index(@OwnAccount() member: Member): Promise<Page> {
    return page('sharing/invitations', {
      ...subjectView(member, await this.subjects.find(member, member.username), 'invitations'),
      title: t('Invitations to be a co-creator'),
      mainClass: 'creatorships-show dashboard',
      invitations: (await this.invitations.of(member)).map((invitation) => ({
        title: invitation.title,
        path: pathOf(invitation),
        what: describe(invitation),
        action: paths.invitation(invitation),
      })),
    });
  }

  @Put('creatorships/:invitationId')
  @Access('member')
  @Once()
  async answer(
    @CurrentMember() member: Member,
    @Id('invitationId') id: number,
    @Fields() fields: URLSearchParams,
  ): Promise<Reply> {
    const answer = fields.get('answer');
    if (answer !== 'accept' && answer !== 'decline')
      throw new Invalid({ answer: t('Accept the invitation, or decline it.') });
    const invitation = await this.invitations.answer(member, id, answer === 'accept');
    return answer === 'accept'
      ? redirect(pathOf(invitation), t('You are now a co-creator.'))
      : redirect(paths.userPage(member, 'creatorships'), t('You have declined the invitation.'));
  }

  /** The last creator is offered orphaning. */
  @Get('works/:workId/leave')
  @Access('member')
  async confirmLeaving(@CurrentMember() member: Member, @Id('workId') id: number): Promise<Reply> {
    const { work } = await this.editable.find(member, id);
    if (bylineOf(work, 'creator').creators.every(({ userId }) => userId === member.id))
      return redirect(
        work.draft ? paths.deleteWork(work) : paths.orphan('work', work),
        t('You are the only creator of this work, so there is nobody to leave it to.'),
      );
    return confirmPage({
      title: t('Take your name off this work?'),
      mainClass: 'works-leave',
      names: [work.title],
      consequence: t(
        'It stays with its other creators, and so do your chapters. You can no longer edit it, unless they invite you back.',
      ),
      action: paths.leaveWork(work),
      button: t('Yes, take my name off'),
      cancelPath: paths.work(work),
    });
  }

  @Post('works/:workId/leave')
  @WhenSuspended('if banned')
  @Access('member')
  @Once()
  async leave(@CurrentMember() member: Member, @Id('workId') id: number): Promise<Reply> {
    await this.coCreators.leaveWork(member, id);
    return redirect(paths.user(member), t('You are no longer a creator of that work.'));
  }
}

function pathOf({ workId, chapterId, seriesId }: Invitation): string {
  if (!workId) return paths.series({ id: seriesId! });
  return chapterId ? paths.chapter({ id: workId }, { id: chapterId }) : paths.work({ id: workId });
}

function describe({ workId, chapterNumber, pseud }: Invitation): string {
  if (chapterNumber) return t('Chapter {number}, as {pseud}', { number: String(chapterNumber), pseud });
  return workId ? t('The whole work, as {pseud}', { pseud }) : t('The series, as {pseud}', { pseud });
}
