import { Controller, Get, Post, Put } from '@nestjs/common';
import { InvitationGrants, MAX_REQUESTED, SignUpInvitations, canBeSent } from '#archive/invitations';
import { InvitationLinks, type Member } from '#archive/users';
import { Site } from '#platform/config';
import { t } from '#platform/i18n';
import { text } from '../forms/fields.js';
import { FormDefinition, type FormOf } from '../forms/form.js';
import { type FormParts, attempt, laidOut } from '../forms/laid-out.js';
import { localMinute } from '../frame/dates.js';
import { Access, Fields, Id, Once, OwnAccount, Page, PageNumber, type Reply, page, redirect } from '../http/index.js';
import { earlierLater } from '../listings/listing.view.js';
import { paths } from '../paths.js';
import { settingsLinks } from '../settings/settings.view.js';

const requestForm = new FormDefinition({
  quantity: text('user_invite_request[quantity]', () => t('How many')),
  reason: text('user_invite_request[reason]', () => t('Who they are for')),
});
const sendForm = new FormDefinition({ email: text('invitation[invitee_email]', () => t('Email address')) });

/** The invitations that a member has to hand out. */
@Controller('users/:username/invitations')
export class InvitationsController {
  constructor(
    private readonly grants: InvitationGrants,
    private readonly invitations: SignUpInvitations,
    private readonly links: InvitationLinks,
    private readonly site: Site,
  ) {}

  @Get()
  @Access('member')
  index(@OwnAccount() member: Member, @PageNumber() pageNumber: number): Promise<Page> {
    return this.show(member, requestForm.with({ quantity: '1' }), pageNumber);
  }

  @Post()
  @Access('member')
  request(@OwnAccount() member: Member, @Fields() fields: URLSearchParams): Promise<Reply> {
    const form = requestForm.read(fields);
    const ask = async (): Promise<Reply> => {
      await this.grants.request(member, form.values);
      return redirect(paths.userPage(member, 'invitations'), t('The volunteers will answer by email.'));
    };
    return attempt(form, ask, (refused) => this.show(member, refused, 1));
  }

  @Put(':invitationId')
  @Access('member')
  @Once()
  send(
    @OwnAccount() member: Member,
    @Id('invitationId') id: number,
    @Fields() fields: URLSearchParams,
  ): Promise<Reply> {
    const [form, path] = [sendForm.read(fields), paths.userPage(member, 'invitations')];
    const send = async (): Promise<Reply> => {
      await this.invitations.send(member, id, form.values);
      return redirect(path, t('The invitation is on its way.'));
    };
    return attempt(form, send, (refused) => {
      const again = laidOut({
        form: refused,
        controls: { email: { type: 'email' } },
        action: `${path}/${id}`,
        method: 'put',
        button: t('Send'),
        cancelPath: path,
      });
      return page(
        'forms/page',
        { title: t('Send an invitation'), mainClass: 'invitations-edit', isNarrow: true, form: again },
        refused.status,
      );
    });
  }

  private async show(member: Member, form: FormOf<typeof requestForm>, pageNumber: number): Promise<Page> {
    const [path, { items, hasMore }] = [
      paths.userPage(member, 'invitations'),
      await this.invitations.of(member, pageNumber),
    ];
    const controls: FormParts['controls'] = {
      quantity: { required: true, short: true, hint: t('Up to {max}.', { max: MAX_REQUESTED }) },
      reason: { as: 'text-area', rows: 3, required: true },
    };
    const view = {
      title: t('Invitations to join'),
      mainClass: 'invitations-index dashboard',
      dashboard: settingsLinks(member, 'invitations'),
      invitations: items.map((invitation) => ({
        ...invitation,
        link: this.site.url + this.links.pathOf(invitation.id),
        sent: invitation.sentAt && localMinute(member, invitation.sentAt),
        action: canBeSent(invitation) && `${path}/${invitation.id}`,
      })),
      more: earlierLater(pageNumber, hasMore, path),
      waiting: await this.grants.requestOf(member),
      form: (await this.grants.canBeRequested()) && laidOut({ form, controls, action: path, button: t('Ask') }),
    };
    return page('invitations/index', view, form.status);
  }
}
