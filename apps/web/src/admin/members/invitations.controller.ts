import { Controller, Delete, Get, Post } from '@nestjs/common';
import { type Admin, may } from '#archive/admins';
import type { Invitation } from '#archive/invitations';
import { InvitationGrants, SignUpInvitations, canBeSent } from '#archive/invitations';
import { SiteSettings } from '#archive/settings';
import { t, utcMinute } from '#platform/i18n';
import { checkbox, text } from '../../forms/fields.js';
import { FormDefinition, type FormOf } from '../../forms/form.js';
import { attempt } from '../../forms/laid-out.js';
import {
  Access,
  CurrentViewer,
  CurrentVisit,
  Fields,
  Id,
  Once,
  Page,
  type Reply,
  type Visit,
  backTo,
  redirect,
} from '../../http/index.js';
import { paths } from '../../paths.js';
import { listPage, searchIn } from '../console-lists.js';
import { askFirst, formPage } from '../console.view.js';
import type { Row } from '../../lists/rows.view.js';

const PATH = '/admin/invitations';

const inviteForm = new FormDefinition({ email: text('invitation[invitee_email]', () => t('Email address to invite')) });
const grantForm = new FormDefinition({
  count: text('invitation[number_of_invites]', () => t('Invitations for each')),
  onlyWithout: checkbox('invitation[only_without]', () => t('Only for members who have no unused invitation')),
});

@Controller(PATH)
export class AdminInvitationsController {
  constructor(
    private readonly grants: InvitationGrants,
    private readonly invitations: SignUpInvitations,
    private readonly settings: SiteSettings,
  ) {}

  @Get()
  @Access({ admin: 'look up invitations' })
  index(@CurrentVisit() visit: Visit): Promise<Page> {
    return this.show(visit, inviteForm.with({}));
  }

  @Post()
  @Access({ admin: 'send invitations' })
  @Once()
  invite(@CurrentViewer() admin: Admin, @CurrentVisit() visit: Visit): Promise<Reply> {
    const form = inviteForm.read(visit.fields);
    const invite = async (): Promise<Reply> => {
      await this.invitations.invite(admin, form.values);
      return redirect(PATH, t('The invitation is on its way.'));
    };
    return attempt(form, invite, (refused) => this.show(visit, refused));
  }

  @Get('for_all')
  @Access({ admin: 'give invitations to all members' })
  askForAll(@CurrentViewer() admin: Admin): Page {
    return grantPage(admin, grantForm.with({ count: '1' }));
  }

  @Post('for_all')
  @Access({ admin: 'give invitations to all members' })
  @Once()
  giveToAll(@CurrentViewer() admin: Admin, @Fields() fields: URLSearchParams): Promise<Reply> {
    const form = grantForm.read(fields);
    const give = async (): Promise<Reply> => {
      await this.grants.giveToAll(admin, form.values);
      return redirect(PATH, t('The invitations are being handed out.'));
    };
    return attempt(form, give, (refused) => grantPage(admin, refused));
  }

  @Post(':invitationId/mail')
  @Access({ admin: 'send invitations' })
  async resend(
    @CurrentViewer() admin: Admin,
    @CurrentVisit() visit: Visit,
    @Id('invitationId') id: number,
  ): Promise<Reply> {
    await this.invitations.resend(admin, id);
    return backTo(visit, PATH, t('The invitation is on its way.'));
  }

  @Get(':invitationId/confirm_delete')
  @Access({ admin: 'send invitations' })
  async confirmWithdraw(@CurrentViewer() admin: Admin, @Id('invitationId') id: number): Promise<Page> {
    const { title, hint } = invitationRow(await this.invitations.find(id));
    return askFirst(admin, PATH, {
      title: t('Withdraw this invitation?'),
      names: [title, hint!.filter(Boolean).join(' · ')],
      intro: [t('Its link stops working, and nobody is told.')],
      action: `${PATH}/${id}`,
      method: 'delete',
      button: t('Yes, withdraw it'),
      cancelPath: PATH,
    });
  }

  @Delete(':invitationId')
  @Access({ admin: 'send invitations' })
  @Once()
  async withdraw(@CurrentViewer() admin: Admin, @Id('invitationId') id: number): Promise<Reply> {
    await this.invitations.withdraw(admin, id);
    return redirect(PATH, t('The invitation has been withdrawn.'));
  }

  private async show(visit: Visit, form: FormOf<typeof inviteForm>): Promise<Page> {
    const [admin, { signUpsOpen, invitationRequired }] = [visit.viewer as Admin, await this.settings.read()];
    const maySend = may(admin, 'send invitations');
    return listPage(visit, PATH, {
      title: t('Invitations'),
      intro: [
        signUpsOpen
          ? !invitationRequired && t('Anyone can sign up just now, with or without one.')
          : t('Sign-up is closed, so no invitation works just now.'),
      ],
      links: may(admin, 'give invitations to all members')
        ? [{ label: t('Give some to all members'), path: `${PATH}/for_all` }]
        : [],
      form: maySend && {
        form,
        controls: { email: { type: 'email', required: true } },
        action: PATH,
        button: t('Invite'),
      },
      search: t('Email address, username or invitation link'),
      found: await this.invitations.search(...searchIn(visit)),
      row: (invitation) => ({
        ...invitationRow(invitation),
        buttons: [
          maySend &&
            invitation.email !== null &&
            canBeSent(invitation) && { label: t('Send again'), action: `${PATH}/${invitation.id}/mail` },
        ],
        links: [
          maySend &&
            !invitation.redeemedAt && { label: t('Withdraw…'), path: `${PATH}/${invitation.id}/confirm_delete` },
        ],
      }),
      empty: t('There are no invitations yet.'),
    });
  }
}

function invitationRow({ id, email, creator, createdAt, sentAt, redeemedAt, invitee, inviteeUserId }: Invitation): Row {
  return {
    title: email ?? t('Invitation {number}', { number: String(id) }),
    path: inviteeUserId !== null && paths.adminUser({ id: inviteeUserId }),
    marks: [redeemedAt ? t('Used') : !sentAt && t('Not sent')],
    hint: [
      creator ? t('from {name}', { name: creator }) : t('from the queue'),
      sentAt ? t('sent {time}', { time: utcMinute(sentAt) }) : t('made {time}', { time: utcMinute(createdAt) }),
      redeemedAt &&
        t('used {time} by {name}', { time: utcMinute(redeemedAt), name: invitee ?? t('an account that has gone') }),
    ],
  };
}

function grantPage(admin: Admin, form: FormOf<typeof grantForm>): Page {
  return formPage(admin, PATH, {
    title: t('Give invitations to all members?'),
    intro: [t('Every active member gets them, and an email to say so. This cannot be undone.')],
    form,
    controls: { count: { required: true, short: true, hint: t('From 1 to 19.') }, onlyWithout: { as: 'checkbox' } },
    action: `${PATH}/for_all`,
    button: t('Yes, give them'),
    cancelPath: PATH,
  });
}
