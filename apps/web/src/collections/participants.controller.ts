import { Controller, Delete, Get, Param, Post, Put } from '@nestjs/common';
import {
  canOwn,
  type Collection,
  CollectionReading,
  isMaintainer,
  type Participant,
  PARTICIPANT_ROLES,
  type ParticipantRole,
  Participants,
} from '#archive/collections';
import type { Member } from '#archive/users';
import { creatorName } from '#archive/works';
import { t } from '#platform/i18n';
import { type Option, text } from '../forms/fields.js';
import { FormDefinition, type FormOf } from '../forms/form.js';
import { attempt, laidOut } from '../forms/laid-out.js';
import { Access, WhenSuspended } from '../http/access.js';
import { CurrentMember, CurrentVisit, Id, pageNumberIn, wordFrom } from '../http/parameters.js';
import { page, Page, redirect, Reply, thenBack } from '../http/replies.js';
import type { Visit } from '../http/visit.js';
import { pagerFor } from '../listings/listing.view.js';
import { paths } from '../paths.js';
import { collectionView } from './collection.view.js';

const addingForm = new FormDefinition({
  names: text('participants_to_invite', () => t('People to add')),
  role: text('role', () => t('As')),
});

const ROLE_LABELS: Record<ParticipantRole, () => string> = {
  applicant: () => t('Asks to join'),
  invited: () => t('Invited'),
  member: () => t('Member'),
  moderator: () => t('Moderator'),
  owner: () => t('Owner'),
};

@Controller('collections/:name')
export class ParticipantsController {
  constructor(
    private readonly collections: CollectionReading,
    private readonly participants: Participants,
  ) {}

  @Get('participants')
  @Access('logged in')
  async index(@CurrentVisit() visit: Visit, @Param('name') name: string): Promise<Page> {
    return this.listPage(visit, await this.collections.openToOversee(visit.viewer, name), addingForm.with({}));
  }

  @Post('participants')
  @Access('member')
  async add(
    @CurrentMember() member: Member,
    @CurrentVisit() visit: Visit,
    @Param('name') name: string,
  ): Promise<Reply> {
    const collection = await this.collections.openToOversee(member, name);
    const form = addingForm.read(visit.fields);
    return attempt(
      form,
      async () => {
        await this.participants.add(member, collection.id, form.values);
        return redirect(paths.collection(collection, 'participants'), t('They have been added.'));
      },
      (refused) => this.listPage(visit, collection, refused),
    );
  }

  @Put('participants/:participantId')
  @Access('member')
  async setRole(
    @CurrentMember() member: Member,
    @CurrentVisit() visit: Visit,
    @Param('name') name: string,
    @Id('participantId') id: number,
  ): Promise<Reply> {
    const collection = await this.collections.openToOversee(member, name);
    const role = wordFrom([...PARTICIPANT_ROLES, 'none'], visit.fields.get('role'));
    return thenBack(visit, paths.collection(collection, 'participants'), async () => {
      await this.participants.setRole(member, collection.id, id, role === 'none' ? null : role);
      return role === 'none' ? t('They have been removed.') : t('The role has been changed.');
    });
  }

  @Post('membership')
  @Access('member')
  async join(@CurrentMember() member: Member, @Param('name') name: string): Promise<Reply> {
    const collection = await this.collections.open(member, name);
    const role = await this.participants.join(member, collection.id);
    return redirect(
      paths.collection(collection),
      role === 'applicant'
        ? t('You have asked to join. A moderator will decide.')
        : t('You are a member of this collection.'),
    );
  }

  @Delete('membership')
  @Access('member')
  @WhenSuspended('allowed')
  async leave(
    @CurrentMember() member: Member,
    @CurrentVisit() visit: Visit,
    @Param('name') name: string,
  ): Promise<Reply> {
    const collection = await this.collections.open(member, name);
    return thenBack(visit, paths.collection(collection), async () => {
      await this.participants.leave(member, collection.id);
      return t('You have left the collection.');
    });
  }

  private async listPage(
    { viewer, member, query }: Visit,
    collection: Collection,
    form: FormOf<typeof addingForm>,
  ): Promise<Page> {
    const action = paths.collection(collection, 'participants');
    const found = await this.participants.of(collection, pageNumberIn(query));
    const controls = {
      names: { suggest: 'pseud', required: true },
      role: { as: 'select-field' as const, options: roleOptions(['member', 'invited']) },
    };
    const view = {
      ...collectionView(viewer, collection, 'participants', t('Members')),
      intro: [
        t(
          'A member’s items need no review. A moderator reviews items and members, and an owner can also change the settings and the assignments.',
        ),
        collection.parentId &&
          t('The owners, moderators and members of “{title}” have the same roles here.', {
            title: collection.parentTitle!,
          }),
      ],
      form: isMaintainer(collection) && laidOut({ form, controls, action, button: t('Add') }),
      rows: found.items.map((participant) => rowOf(collection, participant, participant.userId === member?.id)),
      pager: pagerFor(found, action),
    };
    return page('lists/page', view, form.status);
  }
}

function roleOptions(roles: ParticipantRole[]): Option[] {
  return roles.map((role) => ({ value: role, label: ROLE_LABELS[role]() }));
}

function rowOf(collection: Collection, participant: Participant, isViewer: boolean): object {
  const { id, role } = participant;
  const [title, owns] = [creatorName(participant), canOwn(collection).allowed];
  const action = paths.collection(collection, `participants/${id}`);
  const button = (value: string, label: string): object => ({
    action,
    method: 'put',
    field: 'role',
    value,
    label,
    about: title,
    returns: true,
  });
  const mayChange = owns || (isMaintainer(collection) && !isMaintainer(participant));
  return {
    title,
    path: paths.pseud(participant, participant.pseud),
    marks: [ROLE_LABELS[role]()],
    buttons: [
      mayChange && role === 'applicant' && button('member', t('Approve')),
      isViewer
        ? { action: paths.collection(collection, 'membership'), method: 'delete', label: t('Leave') }
        : mayChange && button('none', t('Remove')),
    ].filter(Boolean),
    form: owns &&
      role !== 'applicant' && {
        action,
        method: 'put',
        controls: [
          {
            as: 'select-field',
            id: `role_${id}`,
            name: 'role',
            label: t('Role'),
            value: role,
            options: roleOptions([...new Set([role, 'member', 'moderator', 'owner'] as const)]),
          },
        ],
        button: t('Change'),
      },
  };
}
