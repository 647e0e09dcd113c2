import { Controller, Delete, Get, Post } from '@nestjs/common';
import type { Admin } from '#archive/admins';
import { EmailBlocklist } from '#archive/invitations';
import { t, utcMinute } from '#platform/i18n';
import { text } from '../../forms/fields.js';
import { FormDefinition, type FormOf } from '../../forms/form.js';
import { attempt } from '../../forms/laid-out.js';
import {
  Access,
  CurrentViewer,
  CurrentVisit,
  Id,
  Page,
  type Reply,
  type Visit,
  backTo,
  redirect,
} from '../../http/index.js';
import { listPage, searchIn } from '../console-lists.js';

const PATH = '/admin/blocked_emails';

const blockForm = new FormDefinition({ email: text('email', () => t('Email address to block')) });

@Controller(PATH)
export class EmailBlocklistController {
  constructor(private readonly blocklist: EmailBlocklist) {}

  @Get()
  @Access({ admin: 'keep the email blocklist' })
  index(@CurrentVisit() visit: Visit): Promise<Page> {
    return this.show(visit, blockForm.read(visit.query));
  }

  @Post()
  @Access({ admin: 'keep the email blocklist' })
  add(@CurrentViewer() admin: Admin, @CurrentVisit() visit: Visit): Promise<Reply> {
    const form = blockForm.read(visit.fields);
    const add = async (): Promise<Reply> =>
      redirect(PATH, t('{address} is blocked.', { address: await this.blocklist.add(admin, form.values) }));
    return attempt(form, add, (refused) => this.show(visit, refused));
  }

  @Delete(':entryId')
  @Access({ admin: 'keep the email blocklist' })
  async remove(@CurrentViewer() admin: Admin, @CurrentVisit() visit: Visit, @Id('entryId') id: number): Promise<Reply> {
    await this.blocklist.remove(admin, id);
    return backTo(visit, PATH, t('That address is no longer blocked.'));
  }

  private async show(visit: Visit, form: FormOf<typeof blockForm>): Promise<Page> {
    const hint = t(
      'It cannot sign up, join the queue or comment as a guest, and it loses its place in the queue. Letter case, a +suffix and the dots of a Gmail address are ignored.',
    );
    return listPage(visit, PATH, {
      title: t('Email blocklist'),
      form: { form, controls: { email: { type: 'email', required: true, hint } }, action: PATH, button: t('Block it') },
      search: t('Part of an address'),
      found: await this.blocklist.search(...searchIn(visit)),
      row: ({ id, mailbox, createdAt }) => ({
        title: mailbox,
        hint: [utcMinute(createdAt)],
        buttons: [{ label: t('Unblock'), action: `${PATH}/${id}`, method: 'delete' }],
      }),
      empty: t('No address is blocked.'),
    });
  }
}
