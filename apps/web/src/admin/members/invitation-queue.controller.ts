import { Controller, Delete, Get, Post, Put } from '@nestjs/common';
import { type Admin, may } from '#archive/admins';
import { InvitationGrants, InvitationQueue } from '#archive/invitations';
import { SiteSettings } from '#archive/settings';
import { t, utcMinute } from '#platform/i18n';
import { text } from '../../forms/fields.js';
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
  PageNumber,
  type Reply,
  type Visit,
  redirect,
} from '../../http/index.js';
import { earlierLater } from '../../listings/listing.view.js';
import { paths } from '../../paths.js';
import { listPage, searchIn } from '../console-lists.js';
import { askFirst, consolePage } from '../console.view.js';

const [QUEUE, REQUESTS] = ['/admin/invitation_queue', '/admin/invitation_requests'];

const countForm = new FormDefinition({ count: text('count', () => t('How many')) });

@Controller()
export class InvitationQueueController {
  constructor(
    private readonly grants: InvitationGrants,
    private readonly queue: InvitationQueue,
    private readonly settings: SiteSettings,
  ) {}

  @Get(QUEUE)
  @Access({ admin: 'prune the invitation queue' })
  index(@CurrentVisit() visit: Visit): Promise<Page> {
    return this.show(visit, countForm.with({}));
  }

  @Post(QUEUE)
  @Access({ admin: 'send invitations' })
  @Once()
  release(@CurrentViewer() admin: Admin, @CurrentVisit() visit: Visit): Promise<Reply> {
    const form = countForm.read(visit.fields);
    const release = async (): Promise<Reply> =>
      redirect(
        QUEUE,
        t('{count, plural, one {# person has} other {# people have}} been invited.', {
          count: await this.queue.release(admin, form.values),
        }),
      );
    return attempt(form, release, (refused) => this.show(visit, refused));
  }

  @Get(`${QUEUE}/:entryId/confirm_delete`)
  @Access({ admin: 'prune the invitation queue' })
  async confirmRemove(@CurrentViewer() admin: Admin, @Id('entryId') id: number): Promise<Page> {
    return askFirst(admin, QUEUE, {
      title: t('Take this address out of the queue?'),
      names: [(await this.queue.find(id)).email],
      intro: [t('They are not told. If they join again, they start at the end.')],
      action: `${QUEUE}/${id}`,
      method: 'delete',
      button: t('Yes, take it out'),
      cancelPath: QUEUE,
    });
  }

  @Delete(`${QUEUE}/:entryId`)
  @Access({ admin: 'prune the invitation queue' })
  async remove(@CurrentViewer() admin: Admin, @Id('entryId') id: number): Promise<Reply> {
    await this.queue.remove(admin, id);
    return redirect(QUEUE, t('It is out of the queue.'));
  }

  @Get(REQUESTS)
  @Access({ admin: 'send invitations' })
  async requests(@CurrentViewer() admin: Admin, @PageNumber() pageNumber: number): Promise<Page> {
    const { items, hasMore } = await this.grants.requests(pageNumber);
    return consolePage(admin, REQUESTS, 'admin/members/requests', {
      title: t('Requests for invitations'),
      requests: items.map((request) => ({
        ...request,
        path: paths.adminUser({ id: request.userId }),
        time: utcMinute(request.createdAt),
        counts: Array.from({ length: request.quantity }, (_, fewer) => request.quantity - fewer),
      })),
      more: earlierLater(pageNumber, hasMore, REQUESTS),
    });
  }

  @Put(`${REQUESTS}/:entryId`)
  @Access({ admin: 'send invitations' })
  @Once()
  async answer(
    @CurrentViewer() admin: Admin,
    @Id('entryId') id: number,
    @Fields() fields: URLSearchParams,
  ): Promise<Reply> {
    await this.grants.answer(admin, id, countForm.read(fields).values);
    return redirect(REQUESTS, t('The member has been told.'));
  }

  private async show(visit: Visit, form: FormOf<typeof countForm>): Promise<Page> {
    const {
      signUpsOpen,
      invitationRequired,
      invitationsPerBatch: count,
      hoursBetweenBatches: hours,
    } = await this.settings.read();
    return listPage(visit, QUEUE, {
      title: t('Invitation queue'),
      intro: [
        signUpsOpen && invitationRequired
          ? t('The first {count, number} are invited every {hours, plural, one {hour} other {# hours}}.', {
              count,
              hours,
            })
          : t('The queue moves only while sign-up is by invitation.'),
      ],
      form: may(visit.viewer as Admin, 'send invitations') && {
        form,
        controls: { count: { required: true, short: true } },
        action: QUEUE,
        button: t('Invite the first ones now'),
      },
      search: t('Part of an address'),
      found: await this.queue.search(...searchIn(visit)),
      row: ({ id, email, createdAt }) => ({
        title: email,
        hint: [utcMinute(createdAt)],
        links: [{ label: t('Take out…'), path: `${QUEUE}/${id}/confirm_delete` }],
      }),
      empty: t('Nobody is waiting.'),
    });
  }
}
