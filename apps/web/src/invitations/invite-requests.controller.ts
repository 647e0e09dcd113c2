import { Controller, Get, Post } from '@nestjs/common';
import { InvitationQueue } from '#archive/invitations';
import { Registration } from '#archive/users';
import { t } from '#platform/i18n';
import { text } from '../forms/fields.js';
import { FormDefinition, type FormOf } from '../forms/form.js';
import { attempt, laidOut } from '../forms/laid-out.js';
import { Access, Feature, Fields, Once, Page, QueryText, type Reply, page, redirect } from '../http/index.js';

const queueForm = new FormDefinition({ email: text('invite_request[email]', () => t('Email address')) });

/** The queue for an invitation. */
@Controller('invite_requests')
export class InviteRequestsController {
  constructor(
    private readonly queue: InvitationQueue,
    private readonly registration: Registration,
  ) {}

  @Get()
  @Access('anyone')
  async form(): Promise<Reply> {
    return (await this.registration.needsInvitation()) ? this.queuePage(queueForm.with({})) : redirect('/signup');
  }

  @Post()
  @Access('guest')
  @Feature('sign-ups')
  @Once()
  async join(@Fields() fields: URLSearchParams): Promise<Reply> {
    if (!(await this.registration.needsInvitation())) return redirect('/signup');
    const form = queueForm.read(fields);
    return attempt(
      form,
      () => this.queue.join(form.values).then(() => redirect('/invite_requests/sent')),
      (refused) => this.queuePage(refused),
    );
  }

  @Get('sent')
  @Access('anyone')
  async sent(): Promise<Page> {
    const message = (await this.queue.isOpen())
      ? t('We have sent an email to the address that you gave, with your place in the queue.')
      : t('If that address is in the queue, we have sent it an email with its place.');
    return page('accounts/mail-sent', { title: t('Check your email'), mainClass: 'invite_requests-create', message });
  }

  @Get('status')
  @Access('anyone')
  async status(@QueryText('token') token: string): Promise<Page> {
    const place = await this.queue.placeFor(token);
    const intro = place
      ? t('You are number {position, number}. We expect to invite you on {expectedAt, date, long}.', place)
      : t('You are no longer in the queue. If your turn has come, your invitation has been emailed to you.');
    return page('forms/page', {
      title: t('Your place in the queue'),
      mainClass: 'invite_requests-show',
      isNarrow: true,
      intro: [intro],
    });
  }

  private async queuePage(form: FormOf<typeof queueForm>): Promise<Page> {
    const isOpen = await this.queue.isOpen();
    const controls = { email: { type: 'email', autocomplete: 'email', required: true } };
    const view = {
      title: t('An account needs an invitation'),
      mainClass: 'invite_requests-index',
      isNarrow: true,
      intro: [
        t('If you have one, follow the link in it. A member may have one to give you.'),
        isOpen
          ? t(
              'Or join the queue, and we will email you one when your turn comes. If you have joined already, this tells you your place.',
            )
          : t('The queue is closed to newcomers just now. If you are in it, this tells you your place.'),
      ],
      form: laidOut({
        form,
        controls,
        action: '/invite_requests',
        button: isOpen ? t('Join the queue') : t('Email me my place'),
      }),
    };
    return page('forms/page', view, form.status);
  }
}
