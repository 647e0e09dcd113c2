import { Controller, Delete, Get } from '@nestjs/common';
import { AccountDeletion, AccountExport } from '#archive/leaving';
import type { Member } from '#archive/users';
import { isoDate, t } from '#platform/i18n';
import { BrowserLogins } from '../accounts/browser-logins.js';
import { text } from '../forms/fields.js';
import { FormDefinition, type FormOf } from '../forms/form.js';
import {
  Access,
  CurrentVisit,
  FileReply,
  OwnAccount,
  type Page,
  type Reply,
  type Visit,
  WhenSuspended,
  page,
  redirect,
} from '../http/index.js';
import { paths } from '../paths.js';
import { currentPassword, proofOf } from '../settings/account-changes.controller.js';
import { settingsLinks } from '../settings/settings.view.js';

const deletionForm = new FormDefinition({
  soleWorks: text('sole_author', () => t('Works that are yours alone')),
  sharedWorks: text('coauthor', () => t('Works that you made with others')),
  soleCollections: text('sole_collections', () => t('Collections that you alone own')),
  currentPassword,
});

@Controller('users/:username')
@WhenSuspended('if banned')
export class DeparturesController {
  constructor(
    private readonly deletion: AccountDeletion,
    private readonly exporter: AccountExport,
    private readonly logins: BrowserLogins,
  ) {}

  @Get('export')
  @Access('member')
  about(@OwnAccount() member: Member): Page {
    return page('leaving/export', {
      title: t('Your data'),
      mainClass: 'users-export dashboard',
      dashboard: settingsLinks(member, 'export'),
      exportPath: paths.userPage(member, 'export.zip'),
      orphanPath: paths.orphan('user', member),
      deletePath: paths.userPage(member, 'confirm_delete'),
    });
  }

  @Get('export.zip')
  @Access('member')
  async export(@OwnAccount() member: Member): Promise<Reply> {
    return new FileReply('application/zip', await this.exporter.of(member)).savedAs(
      `${member.username}-${isoDate(new Date())}.zip`,
    );
  }

  @Get('confirm_delete')
  @Access('member')
  confirm(@OwnAccount() member: Member): Promise<Page> {
    return this.deletionPage(member, deletionForm.with({}));
  }

  @Delete()
  @Access('member')
  async delete(@OwnAccount() member: Member, @CurrentVisit() visit: Visit): Promise<Reply> {
    const form = deletionForm.read(visit.fields);
    try {
      await this.deletion.delete(member, form.values, proofOf(visit));
      return redirect('/', t('Your account has been deleted.')).withCookie(await this.logins.end(visit));
    } catch (error) {
      return this.deletionPage(member, form.refusedBy(error));
    }
  }

  private async deletionPage(member: Member, form: FormOf<typeof deletionForm>): Promise<Page> {
    const orphaning = [
      { value: 'orphan', label: t('Orphan them, and take my name off') },
      { value: 'orphan_keeping_pseud', label: t('Orphan them, and leave my pseud’s name on') },
    ];
    const view = {
      title: t('Delete your account?'),
      mainClass: 'users-confirm_delete dashboard',
      dashboard: settingsLinks(member, 'export'),
      action: paths.user(member),
      exportPath: paths.userPage(member, 'export'),
      holdings: await this.deletion.holdingsOf(member),
      options: {
        sole: [...orphaning, { value: 'delete', label: t('Delete them, and email me a copy of each') }],
        collections: [
          { value: 'orphan', label: t('Orphan them, as they are') },
          { value: 'delete', label: t('Delete them, which reveals any work that they conceal') },
        ],
        shared: [...orphaning, { value: 'leave', label: t('Leave them to the other creators') }],
      },
    };
    return page('leaving/delete-account', { ...view, ...form.view }, form.status);
  }
}
